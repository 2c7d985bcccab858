// The stretch of each ray up to its hit, for the glass that it went through.
#include "gpu/list_pass.glsl"
#include "render/gather/gathered.h"

PARAMETERS(GatherAimGlass);

void main() {
    const uint index = thread_index();
    if (index < pass.count.at[0]) {
        const Ray ray = pass.rays.at[index];
        const Hit hit = pass.hits.at[index];
        pass.glass_rays.at[index] =
            Ray(ray.origin, hit.instance == ABSENT ? ray.reach : hit.distance, ray.direction, MASK_GLASS);
    }
}
