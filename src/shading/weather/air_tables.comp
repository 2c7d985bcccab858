#include "gpu/pixel_pass.glsl"
#include "shading/weather/air.glsl"
#include "shading/weather/passes.h"

PARAMETERS(WeatherAirTables);

const uint DIRECTIONS = 64u;
const uint STEPS = 20u;
const float GOLDEN_TURN = 0.381966;

// For `glows`: light that has scattered once, evenly, and the share of the air's own glow that comes back. All later
// orders are then a geometric series. For `skylights`: all light from above.
vec3 scattered_light(float height, float rise) {
    AirTable air = pass.air;
    const bool is_glow = pass.which == AIR_GLOWS;
    const vec3 toward = vec3(sqrt(1.0 - rise * rise), rise, 0.0);
    const vec3 origin = air.foot + vec3(0.0, height, 0.0);
    vec3 light = vec3(0.0);
    vec3 returned = vec3(0.0);
    for (uint ray = 0u; ray < DIRECTIONS; ++ray) {
        const float share = (float(ray) + 0.5) / float(DIRECTIONS);
        const vec3 direction =
            direction_at_height(is_glow ? 1.0 - 2.0 * share : sqrt(share), fract(float(ray) * GOLDEN_TURN)).xzy;
        const float to_ground = distance_to_ground(air, origin, direction);
        const float reach = min(max(span_below(course_from(height, direction.y), AIR_TOP).y, 0.0), to_ground);
        vec3 transmittance = vec3(1.0);
        for (uint index = 0u; index < STEPS; ++index) {
            const vec2 roots = vec2(index, index + 1u) / float(STEPS);
            const vec2 ends = roots * roots * reach;
            const vec3 point = origin + direction * (0.5 * (ends.x + ends.y));
            const float its_height = height_of(air, point);
            const float its_rise = dot(up_at(air, point), toward);
            const AirMix here = air_mix(its_height, air.haze);
            const vec3 scattering = here.molecules + here.aerosols;
            const Veil unit = even_veil(transmittance, here.extinction, ends.y - ends.x);
            const vec3 direct = direct_share(air, its_height, its_rise);
            if (is_glow) {
                light += unit.light * scattering * direct / (4.0 * PI);
                returned += unit.light * scattering;
            } else {
                light += PI * unit.light *
                         (direct * air_scattering(here, dot(direction, toward)) +
                          scattering * scattered_share(air.glows, its_height, its_rise));
            }
            transmittance *= unit.transmittance;
        }
        if (to_ground < FARTHEST_MEDIUM) {
            light += transmittance * air.ground_color * direct_share(air, 0.0, rise) * (max(rise, 0.0) / PI);
            returned += transmittance * air.ground_color;
        }
    }
    return light / (float(DIRECTIONS) - returned);
}

void main() {
    const uvec2 size = pass.which == AIR_DEPTHS ? AIR_DEPTHS_SIZE : AIR_GLOWS_SIZE;
    if (!inside(this_pixel(), size)) {
        return;
    }
    const vec2 place = vec2(this_pixel()) / vec2(size - 1u);
    const float height = place.y * place.y * AIR_TOP;
    vec3 value;
    if (pass.which == AIR_DEPTHS) {
        value = air_depth_from(height, mix(horizon_from(height), 1.0, place.x * place.x), pass.air.haze);
    } else {
        const float root = mix(-TWILIGHT_ROOT, 1.0, place.x);
        value = log(scattered_light(height, min(root * abs(root), 1.0)) + 1e-14);
    }
    pass.table.at[pixel_index(this_pixel(), size)] = vec4(value, 0.0);
}
