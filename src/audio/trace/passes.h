// A vec4 of sound has a number for each band. Energies are beside that of the source, heard from a metre away.
#ifndef DAPPLE_AUDIO_TRACE_PASSES_H
#define DAPPLE_AUDIO_TRACE_PASSES_H

#include "trace/ray.h"

SHARED_BEGIN

struct AcousticSurface {
    vec4 reflected;
    vec4 transmitted;
    float scattering;
    uint rustles;
    uvec2 unused;
};
BUFFER_OF(AcousticSurface, 16);

struct AcousticTables {
    GeometryTable geometry;
    IN(AcousticSurface) surfaces;  // For each material
};

// What a ray of the host's met first, and what gets through all that it met.
struct Touch {
    vec4 transmitted;
    vec3 normal;     // Facing the ray
    float distance;  // UNLIMITED_REACH for a miss
    uint material;
    uint entered;  // The material whose front face it crossed last, or ABSENT
    uvec2 unused;
};
BUFFER_OF(Touch, 16);

const uint FIRST_CROSSING = 1u;  // A VARIANT

struct SoundCross {
    AcousticTables world;
    OUT(Ray) rays;
    IN(Hit) hits;
    OUT(Touch) touches;
    uint count;
    uint piercing;  // How many of them go on
};

// Where a path from the listener meets a surface.
struct PathVertex {
    vec3 position;
    float travelled;
    vec3 normal;
    float late_share;  // Of what a source gives it, the part that no early reflection carries
    vec4 reflected;    // What the path keeps of energy that is reflected here
    vec4 leaving;      // What it keeps on its next leg. 0 once it has left the scene
};
BUFFER_OF(PathVertex, 16);

// Early reflections are found for this many bounces, among the planes that the first few paths meet.
const uint MIRROR_ORDERS = 2u;
const uint MIRROR_PATHS = 1024u;

// A bounce must wait for the one before it, and on a GPU that wait is most of the cost. So a tracing takes each path
// one stretch further, and has as many generations of paths under way as they have stretches.
const uint STRETCH = 4u;

// After the first stretch the sound is spread so evenly that one vertex in this many is joined to the sources.
const uint LATE_THINNING = 4u;

// Each source is joined to a window of the paths, and the windows go round.
struct PathLayout {
    vec3 listener;
    uint generation;
    uint paths;
    uint bounces;
    uint window;
    uint sources;
};

// The paths' rays lie in the queue from `first_ray` on, stretch after stretch.
struct SoundStart {
    OUT(Ray) rays;
    IN(Ray) earlier_rays;  // As the last tracing left them, or null
    PathLayout paths;
    uint first_ray;
    uint earlier_first_ray;
};

struct SoundBounce {
    AcousticTables world;
    OUT(Ray) rays;
    IN(Hit) hits;
    OUT(PathVertex) vertices;  // Bounce after bounce
    IN(PathVertex) earlier_vertices;
    OUT(vec4) facets;  // A normal, and the listener's height above the plane. Path after path
    PathLayout paths;
    uint first_ray;
    uint step;  // Within the stretch
    uint mirrored_bounces;
};

struct SoundConnect {
    IN(PathVertex) vertices;
    IN(vec4) sources;  // Centre and radius
    OUT(Ray) rays;
    PathLayout paths;
};

// The columns that paths are summed in, for each source.
const uint SUM_ENERGY = 0u;
const uint SUM_LAST_HALF = 1u;  // Of the bounces, from which those that were not traced are extrapolated
const uint SUM_DIRECTION = 2u;  // The direction that the middle bands come from, times their energy; and that energy
const uint SUM_ONSET =
    3u;  // x / y is the length of the paths with the fewest bounces; z is the variance of that energy
// Three each, over the legs of that half: the energy before, the energy after, and that times the length.
const uint SUM_ALL_LEGS = 4u;
const uint SUM_SEEN_LEGS = 7u;  // Those that start in sight of the source
const uint SUM_COUNT = 10u;

struct SoundGather {
    IN(PathVertex) vertices;
    IN(vec4) sources;
    IN(uint) blocked;
    OUT(vec4) sums;  // SUM_COUNT for each group
    vec4 air;        // The energy's loss a metre, as an exponent
    PathLayout paths;
    uint groups;  // For each source
};

const uint MOST_BENDS = 3u;
const uint ROUTE_LEGS = MOST_BENDS + 1u;
const uint ROUTES_A_SOURCE = 2u;  // The best so far, and a challenger

// A way from the listener to a source, around what lies between them.
struct Route {
    vec3 bends[MOST_BENDS];
    uint count;
    uint is_clear;
    uint unused;
};
BUFFER_OF(Route, 16);

// VARIANTs. A pass tries GROUP_SIZE changes of each route, from the best that the pass before it tried.
const uint FIRST_PULL = 1u;
const uint LAST_PULL = 2u;  // Writes the best, and tries how wide the opening at each bend is

// Each source has this many rays to points of its sphere, the first to its middle.
const uint SIGHT_RAYS = 32u;

struct SoundPull {
    IN(Route) earlier;
    IN(uint) blocked;  // For the legs of those
    OUT(Route) routes;
    OUT(Ray) rays;
    IN(vec4) sources;
    IN(Touch) touches;  // Start with the sources' sight rays
    IN(PathVertex) vertices;
    IN(uint) blocked_connections;
    PathLayout paths;
    uint round;
};

SHARED_END

#endif
