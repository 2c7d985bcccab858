// The part of each unblocked shadow ray that lies outside the box.
#include "gpu/list_pass.glsl"
#include "render/coarse/passes.h"

PARAMETERS(CoarseBeyond);

void main() {
    const uint index = thread_index();
    if (index >= pass.count.at[0]) {
        return;
    }
    Ray ray = pass.rays.at[index];
    const vec3 room = mix(pass.upper - ray.origin, ray.origin - pass.lower, lessThan(ray.direction, vec3(0.0)));
    const vec3 exits = max(room, 0.0) / max(abs(ray.direction), 1e-12);
    const float exit = min(exits.x, min(exits.y, exits.z));
    ray.origin += ray.direction * exit;
    ray.reach = pass.transmittance.at[index] == 0u ? 0.0 : max(ray.reach - exit, 0.0);
    pass.further.at[index] = ray;
}
