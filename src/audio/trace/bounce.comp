// Notes where each path has met a surface, and sends it on: mirrored, scattered, or straight through.
#include "audio/trace/paths.glsl"
#include "geometry/surface_point.glsl"
#include "gpu/list_pass.glsl"

PARAMETERS(SoundBounce);

// Leaves and curtains pass more than this, and paths go through them in proportion.
const float LEAST_THIN_TRANSMISSION = 0.05;

// Walls pass so little that paths would never find the next room, so this share of them goes through anyway. They do so
// only in their first half, since the second measures the decay, which that would make noisy.
const float WALL_PASSING = 0.1;
const float THICKEST_WALL = 1.0;

float chance_of_passing(AcousticSurface surface, uint bounce) {
    const float through = dot(surface.transmitted, vec4(0.25));
    if (through > LEAST_THIN_TRANSMISSION) {
        return through / (through + dot(surface.reflected, vec4(0.25)));
    }
    return through > 0.0 && 2u * bounce + 2u <= pass.paths.bounces ? WALL_PASSING : 0.0;
}

// `late_share` is negative at a vertex that the path leaves still mirrored, as an early reflection would be.
void follow(uint path, uint bounce, Hit hit, inout Ray ray, inout PathVertex vertex) {
    vec4 arriving = vec4(1.0);
    bool is_mirrored = bounce < pass.mirrored_bounces;
    vec3 entered = vec3(0.0);  // The normal of a face that it has just passed through
    if (bounce > 0u) {
        const uint index = (bounce - 1u) * pass.paths.paths + path;
        const PathVertex before = pass.step > 0u ? pass.vertices.at[index] : pass.earlier_vertices.at[index];
        arriving = before.leaving;
        vertex.travelled = before.travelled;
        is_mirrored = is_mirrored && before.late_share < 0.0;
        entered = dot(ray.direction, before.normal) < 0.0 ? before.normal : vec3(0.0);
    }
    const Triangle triangle = triangle_of(pass.world.geometry, hit.instance, hit.triangle);
    const AcousticSurface surface = pass.world.surfaces.at[pass.world.geometry.instances.at[hit.instance].material];
    const vec3 weights = weights_at(triangle, ray.origin + ray.direction * hit.distance, ray.direction);
    vertex.normal = dot(triangle.front, ray.direction) < 0.0 ? triangle.front : -triangle.front;
    vertex.position = position_at(triangle.corners, weights) + vertex.normal * triangle.rounding;
    vertex.travelled += hit.distance;
    const bool is_wall = dot(surface.transmitted, vec4(0.25)) <= LEAST_THIN_TRANSMISSION;
    if (is_wall && dot(entered, triangle.front) < -0.7 && hit.distance < THICKEST_WALL) {
        // Out through the solid's second face, which is no mirror, takes nothing more, and sees no source.
        ray.origin = vertex.position - 2.0 * triangle.rounding * vertex.normal;
        vertex.normal = vec3(0.0);
        vertex.leaving = arriving;
        return;
    }
    vertex.reflected = arriving * surface.reflected;
    vertex.late_share = is_mirrored ? surface.scattering : 1.0;

    const float passing = chance_of_passing(surface, bounce);
    const vec3 u = white_noise(scramble(bounce * pass.paths.paths + path, pass.paths.generation));
    ray.origin = vertex.position;
    if (u.z < passing) {
        ray.origin -= 2.0 * triangle.rounding * vertex.normal;
        vertex.leaving = arriving * surface.transmitted / passing;
        return;
    }
    vertex.leaving = vertex.reflected / (1.0 - passing);
    if (u.z < mix(passing, 1.0, surface.scattering)) {
        ray.direction = basis_around(vertex.normal) * cosine_direction(u.xy);
    } else {
        ray.direction = normalize(reflect(ray.direction, vertex.normal));
        vertex.late_share = is_mirrored ? -max(vertex.late_share, 1e-20) : vertex.late_share;
    }
}

void main() {
    const uint path = thread_index() % pass.paths.paths;
    const uint bounce = thread_index() / pass.paths.paths * STRETCH + pass.step;
    if (bounce >= pass.paths.bounces) {
        return;
    }
    const Hit hit = pass.hits.at[pass.first_ray + thread_index()];
    Ray ray = NO_RAY;
    PathVertex vertex = PathVertex(vec3(0.0), 0.0, vec3(0.0), 0.0, vec4(0.0), vec4(0.0));
    if (hit.instance != ABSENT) {
        ray = pass.rays.at[pass.first_ray + thread_index()];
        follow(path, bounce, hit, ray, vertex);
    }
    pass.rays.at[pass.first_ray + thread_index()] = ray;
    pass.vertices.at[bounce * pass.paths.paths + path] = vertex;
    if (bounce < MIRROR_ORDERS && path < MIRROR_PATHS) {
        pass.facets.at[path * MIRROR_ORDERS + bounce] =
            vec4(vertex.normal, dot(pass.paths.listener - vertex.position, vertex.normal));
    }
}
