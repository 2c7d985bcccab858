// Whether the start of a ray passes behind something on the screen.
#include "gpu/list_pass.glsl"
#include "render/raster/map.glsl"
#include "render/rayless/passes.h"
#include "shading/random.glsl"

PARAMETERS(RaylessOcclude);

const float MOST_STEPS = 10.0;
const float THICKNESS = 5.0;  // Enough for a floor that is seen at 12 degrees

// In texels: a ray that is shorter on the screen than the first finds nothing, and none is followed past the second.
const float SHORTEST_WAY = 1.5;
const float LONGEST_WAY = 0.25;  // Of the screen's height

// The farthest of the four texels around a place, which no point of a plane among them lies behind.
float farthest_around(MapTable map, uint view, vec2 place) {
    const ivec2 corner = ivec2(floor(place - 0.5));
    float farthest = 0.0;
    [[unroll]] for (int tap = 0; tap < 4; ++tap) {
        farthest = max(farthest, visible_depth(map, texel_index(map, view, corner + ivec2(tap & 1, tap >> 1))));
    }
    return farthest;
}

bool is_blocked(Ray ray) {
    MapTable map = pass.screen;
    const uint number = map.view_count == CUBE_FACES ? cube_face(ray.origin - map.views.at[0].origin) : 0u;
    const MapView view = map.views.at[number];
    const vec3 start = seen_from(view, ray.origin);
    const float width = texel_width(view, start.z);
    const float reach = min(0.95 * ray.reach, LONGEST_WAY * float(map.size.y) * width);
    if (start.z <= view.near || reach < SHORTEST_WAY * width) {
        return false;
    }
    const uvec3 bits = floatBitsToUint(ray.origin + ray.direction);
    const float dither = white_noise(scramble(scramble(bits.x, bits.y), bits.z + pass.key)).x;
    const float steps = min(ceil(reach / (SHORTEST_WAY * width)), MOST_STEPS);
    for (float step = 1.0; step <= steps; ++step) {
        const float share = (step - dither) / steps;
        const float way = reach * share * (0.4 + 0.6 * share);
        const vec3 seen = start + (ray.direction * view.axes) * way;
        const vec2 place = place_in(view, seen);
        if (seen.z <= view.near || !is_within(place, map.size, 0.5)) {
            break;
        }
        // Nothing says how thick a thing is. The further the ray has come, the deeper it may have sunk into it.
        const float behind = seen.z - farthest_around(map, number, place);
        if (behind > width && behind < width + min(THICKNESS * way, reach)) {
            return true;
        }
    }
    return false;
}

void main() {
    const uint index = thread_index();
    if (index < pass.count.at[0]) {
        const Ray ray = pass.rays.at[index];
        pass.answers.at[index] = (ray.flags & MASK_SOLID) != 0u && is_blocked(ray) ? pass.if_met : pass.if_clear;
    }
}
