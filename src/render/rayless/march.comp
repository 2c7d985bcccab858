// Finds where a ray ends among the triangles that the camera sees, on the screen or in the cube around it. The depths
// lead to a triangle, and the triangle itself gives the exact place.
#include "geometry/surface_point.glsl"
#include "gpu/list_pass.glsl"
#include "render/raster/map.glsl"
#include "render/rayless/passes.h"
#include "shading/random.glsl"

PARAMETERS(RaylessMarch);

const int HALVINGS = 5;
const int REFINEMENTS = 3;

// In texels' widths: how far from what a texel shows a point may lie and still be on it.
const float SURFACE_TOLERANCE = 3.0;

const Hit MISSED = Hit(ABSENT, 0u, 0.0);

// What the camera sees toward a point.
struct Sight {
    Hit hit;
    float behind;  // How far the point lies behind that
    float width;
};

Sight sight_in(MapTable map, uint number, MapView view, vec3 seen, vec2 place) {
    const Hit hit = visible_triangle(map, texel_index(map, number, ivec2(place)));
    return Sight(hit, seen.z - hit.distance, texel_width(view, seen.z));
}

Sight sight_of(vec3 point, bool of_glass) {
    if ((VARIANT & MARCH_ON_SCREEN) != 0u) {
        const MapView view = pass.screen.views.at[0];
        const vec3 seen = seen_from(view, point);
        const vec2 place = place_in(view, seen);
        if (seen.z > view.near && is_within(place, pass.screen.size, 0.0)) {
            return of_glass ? sight_in(pass.glass_backs, 0u, view, seen, place)
                            : sight_in(pass.screen, 0u, view, seen, place);
        }
    }
    if (of_glass) {
        return Sight(MISSED, -UNLIMITED_REACH, 0.0);
    }
    const uint face = cube_face(point - pass.cube.views.at[0].origin);
    const MapView view = pass.cube.views.at[face];
    const vec3 seen = seen_from(view, point);
    return sight_in(pass.cube, face, view, seen, clamp(place_in(view, seen), 0.0, 1e6));
}

// Negative if the ray does not meet the plane.
float distance_to(Ray ray, Triangle triangle) {
    const float distance = dot(triangle.corners[0] - ray.origin, triangle.front) / dot(ray.direction, triangle.front);
    return distance > 0.0 && distance < min(ray.reach, 1e18) ? distance : -1.0;
}

bool holds(Triangle triangle, vec3 point) {
    const vec2 weights = (point - triangle.corners[0]) * weight_gradients(triangle, triangle.front);
    return min(weights.x, weights.y) >= 0.0 && weights.x + weights.y <= 1.0;
}

// Goes from a triangle's plane to what is seen where the ray meets it, until the two agree.
Hit settle(Ray ray, Hit candidate, vec3 eye, bool of_glass, bool was_in_front) {
    for (int turn = 0; turn < REFINEMENTS && candidate.instance != ABSENT; ++turn) {
        const Triangle triangle = triangle_of(pass.geometry, candidate.instance, candidate.triangle);
        candidate.distance = distance_to(ray, triangle);
        if (candidate.distance < 0.0) {
            break;
        }
        const vec3 point = ray.origin + ray.direction * candidate.distance;
        if (holds(triangle, point)) {
            return candidate;
        }
        // The right triangle may be too small for any texel to show it. A neighbour will do, but not one of the
        // surface that the ray is leaving, which it crosses from behind.
        const Sight sight = sight_of(point, of_glass);
        const bool enters = was_in_front && dot(ray.direction, triangle.front) * dot(point - eye, triangle.front) > 0.0;
        const bool is_last = turn + 1 == REFINEMENTS ||
                             (sight.hit.instance == candidate.instance && sight.hit.triangle == candidate.triangle);
        if (is_last) {
            return enters && abs(sight.behind) < SURFACE_TOLERANCE * sight.width ? candidate : MISSED;
        }
        candidate = sight.hit;
    }
    return MISSED;
}

// Steps are spread over the angle that the ray sweeps as the camera sees it, most closely at its start.
Hit march(Ray ray, float dither, bool of_glass, out Hit last_behind) {
    const vec3 eye = pass.cube.views.at[0].origin;
    const float scale = max(distance(ray.origin, eye), 1e-12);
    // A GPU divides by multiplying with the inverse, and that of an unlimited reach is rounded to zero.
    const float reach = min(ray.reach, 1e4 * scale);
    const float whole = reach / (reach + scale);
    float before = 0.0;
    bool was_in_front = !of_glass;  // A ray that leaves glass starts on its back
    last_behind = MISSED;
    for (uint step = 1u; step <= pass.steps; ++step) {
        const float share = step == pass.steps ? 1.0 : (float(step) - dither) / float(pass.steps);
        const float swept = whole * share * (0.25 + 0.75 * share);
        const float way = scale * swept / (1.0 - swept);
        Sight sight = sight_of(ray.origin + ray.direction * way, of_glass);
        const Hit seen = sight.hit;
        if (sight.behind > 0.0 && (seen.instance != last_behind.instance || seen.triangle != last_behind.triangle)) {
            vec2 span = vec2(before, way);
            for (int halving = 0; halving < HALVINGS && last_behind.instance == ABSENT; ++halving) {
                const float middle = 0.5 * (span.x + span.y);
                const Sight there = sight_of(ray.origin + ray.direction * middle, of_glass);
                span = there.behind > 0.0 ? vec2(span.x, middle) : vec2(middle, span.y);
                sight = there.behind > 0.0 ? there : sight;
            }
            const Hit hit = settle(ray, sight.hit, eye, of_glass, was_in_front);
            if (hit.instance != ABSENT) {
                return hit;
            }
        }
        last_behind = sight.behind > 0.0 ? seen : MISSED;
        was_in_front = was_in_front || sight.behind < -SURFACE_TOLERANCE * sight.width;
        before = way;
    }
    return MISSED;
}

void main() {
    const uint index = thread_index();
    if (index >= pass.count.at[0]) {
        return;
    }
    Ray ray = pass.rays.at[index];
    Hit hit = MISSED;
    if (ray.reach > 0.0) {
        const uvec3 bits = floatBitsToUint(ray.origin + ray.direction);
        const float dither = 0.999 * white_noise(scramble(scramble(bits.x, bits.y), bits.z + pass.key)).x;
        Hit beyond = MISSED;
        const bool meets_glass = (VARIANT & MARCH_TO_GLASS) != 0u && (ray.flags & MASK_GLASS) != 0u;
        for (int layer = meets_glass ? 0 : 1; layer < 2; ++layer) {
            const Hit found = march(ray, dither, layer == 0, beyond);
            hit = found.instance != ABSENT ? found : hit;
            ray.reach = found.instance != ABSENT ? found.distance : ray.reach;
        }
        // It has ended on something that the camera cannot see. What the cube shows in its direction stands in.
        if (ray.reach == UNLIMITED_REACH && beyond.instance != ABSENT) {
            const float way = distance_to(ray, triangle_of(pass.geometry, beyond.instance, beyond.triangle));
            hit = Hit(beyond.instance, beyond.triangle, way > 0.0 ? min(way, 4.0 * beyond.distance) : beyond.distance);
        }
    }
    pass.hits.at[index] = hit;
}
