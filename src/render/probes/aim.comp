// A spherical Fibonacci set of rays from each listed probe, turned at random.
#include "gpu/list_pass.glsl"
#include "render/gather/gather.glsl"
#include "render/probes/passes.h"
#include "render/probes/probes.glsl"
#include "shading/random.glsl"
#include "shading/sampling.glsl"

PARAMETERS(ProbesAim);

vec3 on_sphere(vec2 u) {
    const float height = 1.0 - 2.0 * u.x;
    return vec3(sqrt(max(1.0 - height * height, 0.0)) * vec2(cos(2.0 * PI * u.y), sin(2.0 * PI * u.y)), height);
}

void main() {
    const uint index = thread_index();
    if (index >= pass.ray_count.at[0]) {
        return;
    }
    const uint slot = pass.slots.at[index / pass.rays_per_probe];
    const uint number = index % pass.rays_per_probe;
    const ivec4 probe = probe_in_slot(pass.grid.at[0], pass.resolution, slot);
    const uint key = scramble(slot, pass.key);
    const vec3 u = white_noise(key);
    const vec3 spoke =
        on_sphere(vec2((float(number) + 0.5) / float(pass.rays_per_probe), float(number) * 0.618034 + u.z));
    pass.rays.at[index] = Ray(probe_position(probe.xyz, probe.w), UNLIMITED_REACH,
                              basis_around(on_sphere(u.xy)) * spoke, gather_flags(scramble(number, key)));
}
