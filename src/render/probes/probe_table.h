// Four cascades of irradiance probes. Level L is a lattice of spacing 2^L that is fixed in the world, and a cascade is
// the window of one level around a moving centre; so scrolling and refitting move no probe that stays in use.
#ifndef DAPPLE_RENDER_PROBES_PROBE_TABLE_H
#define DAPPLE_RENDER_PROBES_PROBE_TABLE_H

#include "gpu/shared.h"

SHARED_BEGIN

const uint CASCADES = 4u;
const uint PROBE_FACES = 6u;

struct ProbeGrid {
    vec3 center;
    float wanted_level;  // Smoothed over frames
    int finest_level;
};
BUFFER_OF(ProbeGrid, 4);

struct ProbeTable {
    IN(ProbeGrid) grid;
    IN(uint) updates;  // How many each probe has had. 0 if it holds nothing
    // An ambient cube for each probe (McTaggart 2004): irradiance / pi toward +X, -X, +Y and so on, by pack_light().
    IN(uvec2) faces;
    uint resolution;
    uint unused;
};

SHARED_END

#endif
