#ifndef DAPPLE_RENDER_QUERY_PASSES_H
#define DAPPLE_RENDER_QUERY_PASSES_H

#include "render/view.h"
#include "trace/ray.h"

SHARED_BEGIN

struct QueryAim {
    OUT(Ray) ray;
    View view;
    vec2 place;  // In pixels
};

SHARED_END

#endif
