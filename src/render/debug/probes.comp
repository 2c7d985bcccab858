// Draws each probe that holds light as a ball, among surfaces that are tinted by the cascade that serves them.
#include "gpu/pixel_pass.glsl"
#include "render/debug/colors.glsl"
#include "render/debug/passes.h"
#include "render/gbuffer/surfaces.glsl"
#include "render/probes/probes.glsl"
#include "render/view.glsl"

PARAMETERS(DebugProbes);

// In probe spacings.
const float BALL_RADIUS = 0.07;
const float STRIDE = 0.8;        // Less than 1 - 2 * BALL_RADIUS, so that some step is nearest to every ball on the way
const float NEAREST_BALL = 1.0;  // A nearer one would fill the picture

const uint MOST_STEPS = 200u;

// From the finest, and then beyond the last.
const vec3 CASCADE_COLORS[CASCADES + 1u] = {vec3(0.6, 0.3, 0.3), vec3(0.3, 0.55, 0.3), vec3(0.3, 0.4, 0.7),
                                            vec3(0.55, 0.5, 0.2), vec3(0.3)};

// Relative to its brightest side, since the view has no exposure.
vec3 ball_color(uint slot, vec3 normal) {
    float brightest = 1e-30;
    for (uint face = 0u; face < PROBE_FACES; ++face) {
        brightest = max(brightest, largest(unpack_light(pass.probes.faces.at[slot * PROBE_FACES + face]).rgb));
    }
    return probe_irradiance(pass.probes.faces, slot, normal) / brightest;
}

void draw_first_ball(ProbeGrid grid, Ray ray, inout vec3 color) {
    const uint resolution = pass.probes.resolution;
    float along = 0.0;
    for (uint taken = 0u; taken < MOST_STEPS; ++taken) {
        const vec3 point = ray.origin + ray.direction * along;
        const int cascade = min(cascade_at(grid, resolution, point, 0.0), int(CASCADES) - 1);
        const int level = grid.finest_level + cascade;
        const float spacing = spacing_of(level);
        if (along > ray.reach + spacing) {
            return;
        }
        along += STRIDE * spacing;

        const ivec3 cell = ivec3(round(point / spacing - LATTICE_SHIFT));
        const vec3 offset = (probe_position(cell, level) - ray.origin) / spacing;
        const float middle = dot(offset, ray.direction);
        const vec3 aside = offset - ray.direction * middle;
        const float half_chord = sqrt(max(BALL_RADIUS * BALL_RADIUS - dot(aside, aside), 0.0));
        const uint slot = probe_slot(wrap_cell(cell, resolution), level, resolution);
        if (half_chord > 0.0 && middle > NEAREST_BALL && (middle - half_chord) * spacing < ray.reach &&
            pass.probes.updates.at[slot] > 0u &&
            cascade_at(grid, resolution, probe_position(cell, level), 0.0) == cascade) {
            color = ball_color(slot, normalize(-aside - ray.direction * half_chord));
            return;
        }
    }
}

void main() {
    if (!inside(this_pixel(), pass.size)) {
        return;
    }
    const ProbeGrid grid = pass.probes.grid.at[0];
    const ivec2 pixel = sampled_pixel(this_pixel(), pass.view.size, pass.size);
    Ray ray = camera_ray(pass.view, (vec2(this_pixel()) + 0.5) * vec2(pass.view.size) / vec2(pass.size), 0u);
    vec3 color = vec3(0.0);
    if (has_surface(pass.surfaces, pixel)) {
        const Surface surface = surface_at(pass.surfaces, pixel);
        const int cascade = min(cascade_at(grid, pass.probes.resolution, surface.lifted.xyz, 0.0), int(CASCADES));
        color = displayed_as(CASCADE_COLORS[cascade] * relief(surface.bsdf.normal, surface.wo));
        ray.reach = distance(surface.lifted.xyz, ray.origin);
    }
    draw_first_ball(grid, ray, color);
    pass.picture.at[pixel_index(this_pixel(), pass.size)] = vec4(color, 1.0);
}
