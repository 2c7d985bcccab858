#ifndef DAPPLE_SHADING_WORLD_H
#define DAPPLE_SHADING_WORLD_H

#include "shading/lights/light_table.h"
#include "shading/material/material_table.h"

SHARED_BEGIN

// Everything that shading a hit reads.
struct WorldTables {
    GeometryTable geometry;
    MaterialTable materials;
    LightTable lights;
};

SHARED_END

#endif
