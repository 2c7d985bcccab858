// Each pixel takes the probes that its neighbours on the same surface have seen, toward its own normal.
#include "gpu/pixel_pass.glsl"
#include "render/denoise/history.glsl"
#include "render/gbuffer/surfaces.glsl"
#include "render/probe_light/passes.h"
#include "render/probes/probes.glsl"

PARAMETERS(ProbeLightResolve);

vec3 light_at(Surface surface, uint index) {
    const vec3 point = surface.lifted.xyz;
    if (local_spacing(pass.probes.grid.at[0], pass.probes.resolution, point) >= UNLIMITED_REACH) {
        return environment_without_peaks(pass.lights.environment, surface.bsdf.normal);
    }
    const float back = translucent_chance(surface.bsdf);
    const ivec2 own = this_pixel() / int(PROBE_CELL_SIDE);
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 9; ++tap) {
        const ProbeSighting sighting =
            pass.sightings.at[pixel_index(clamp_pixel(own + ivec2(tap % 3, tap / 3) - 1, pass.cells), pass.cells)];
        const vec3 offset = sighting.from - point;
        const float agreement = dot(unpack_direction(sighting.face), surface.bsdf.face);
        const float off_plane = abs(dot(offset, surface.bsdf.face)) / max(length(offset), 1e-20);
        const float weight = smoothstep(-0.2, 0.9, agreement) * (1.0 - smoothstep(0.2, 0.7, off_plane));
        if (sighting.slot != ABSENT && weight > 0.0 && pass.probes.updates.at[sighting.slot] > 0u) {
            vec3 light = probe_irradiance(pass.probes.faces, sighting.slot, surface.bsdf.normal);
            if (back > 0.0) {
                light = mix(light, probe_irradiance(pass.probes.faces, sighting.slot, -surface.bsdf.normal), back);
            }
            sum += vec4(light, 1.0) * weight;
        }
    }
    return sum.a > 0.0 ? sum.rgb / sum.a : light_in_history(pass.earlier_light, pass.ancestors.at[index]);
}

void main() {
    if (inside(this_pixel(), pass.surfaces.size)) {
        const uint index = pixel_index(this_pixel(), pass.surfaces.size);
        pass.diffuse.at[index] = has_surface(pass.surfaces, this_pixel())
                                     ? pack_light(light_at(surface_at(pass.surfaces, this_pixel()), index))
                                     : uvec2(0u);
    }
}
