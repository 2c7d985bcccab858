#include "gpu/list_pass.glsl"
#include "render/catcher/passes.h"
#include "shading/hit.glsl"
#include "shading/random.glsl"

PARAMETERS(CatcherAim);

void main() {
    const uint index = thread_index();
    if (index >= pass.count) {
        return;
    }
    const Hit hit = pass.hits.at[index];
    Ray rays[2] = {SKIPPED_RAY, SKIPPED_RAY};
    vec2 offered = vec2(0.0);
    if (hit.instance != ABSENT && pass.catches.at[hit.instance] == 0u) {
        pass.sums.at[index].on_others += 1.0;
    } else if (hit.instance != ABSENT) {
        const Ray ray = pass.camera_rays.at[index];
        const HitSurface surface = hit_surface(pass.world.geometry, ray, hit, mat2x3(0.0));
        const float side = dot(ray.direction, surface.point.front) > 0.0 ? -1.0 : 1.0;
        const vec3 face = surface.point.front * side;
        const vec4 lifted = lifted_point(surface, face);
        const uint key = scramble(index, pass.seed);
        const vec3 u = stratified_noise(pass.turn, scramble(2u, key));
        const uint flags = seeded(MASK_ALL, uint(u.z * 65536.0));

        const LightSample light = sample_lights(pass.world, Receiver(lifted.xyz, face), 0u,
                                                stratified_noise(pass.turn, scramble(1u, key)), u.z);
        const vec3 outward = basis_around(face) * cosine_direction(u.xy);
        offered = vec2(luminance(light.light) * light.peak_share * max(dot(light.direction, face), 0.0),
                       PI * luminance(environment_without_peaks(pass.world.lights.environment, outward)));
        rays[0] = Ray(lifted.xyz, offered.x > 0.0 ? light.reach : 0.0, light.direction, flags);
        rays[1] = Ray(lifted.xyz, offered.y > 0.0 ? UNLIMITED_REACH : 0.0, outward, flags);
        pass.sums.at[index].on_catcher += 1.0;
    }
    [[unroll]] for (uint which = 0u; which < 2u; ++which) {
        pass.rays.at[which * pass.count + index] = rays[which];
        pass.offered.at[which * pass.count + index] = offered[which];
    }
}
