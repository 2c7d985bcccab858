// Notes where each path has met a surface, and sends it on: mirrored, scattered, or straight through.
#include "audio/trace/paths.glsl"
#include "geometry/surface_point.glsl"
#include "gpu/list_pass.glsl"

PARAMETERS(SoundBounce);

// Below this, paths that went through would be too few to say anything. Leaves and curtains are above it.
const float LEAST_FOLLOWED_TRANSMISSION = 0.05;

// `late_share` is negative at a vertex that the path leaves still mirrored, as an early reflection would be.
void follow(uint path, Hit hit, inout Ray ray, inout PathVertex vertex) {
    vec4 arriving = vec4(1.0);
    bool is_mirrored = pass.bounce < pass.mirrored_bounces;
    if (pass.bounce > 0u) {
        const PathVertex before = pass.vertices.at[(pass.bounce - 1u) * pass.paths.paths + path];
        arriving = before.leaving;
        vertex.travelled = before.travelled;
        is_mirrored = is_mirrored && before.late_share < 0.0;
    }
    const Triangle triangle = triangle_of(pass.world.geometry, hit.instance, hit.triangle);
    const AcousticSurface surface = pass.world.surfaces.at[pass.world.geometry.instances.at[hit.instance].material];
    const vec3 weights = weights_at(triangle, ray.origin + ray.direction * hit.distance, ray.direction);
    vertex.normal = dot(triangle.front, ray.direction) < 0.0 ? triangle.front : -triangle.front;
    vertex.position = position_at(triangle.corners, weights) + vertex.normal * triangle.rounding;
    vertex.travelled += hit.distance;
    vertex.reflected = arriving * surface.reflected;
    vertex.late_share = is_mirrored ? surface.scattering : 1.0;

    const float through = dot(surface.transmitted, vec4(0.25));
    const float passing =
        through > LEAST_FOLLOWED_TRANSMISSION ? through / (through + dot(surface.reflected, vec4(0.25))) : 0.0;
    const vec3 u = white_noise(scramble(path, pass.paths.seed + pass.bounce));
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
    const uint path = thread_index();
    if (path >= pass.paths.paths) {
        return;
    }
    const Hit hit = pass.hits.at[path];
    Ray ray = NO_RAY;
    PathVertex vertex = PathVertex(vec3(0.0), 0.0, vec3(0.0), 0.0, vec4(0.0), vec4(0.0));
    if (hit.instance != ABSENT) {
        ray = pass.rays.at[path];
        follow(path, hit, ray, vertex);
    }
    pass.rays.at[path] = ray;
    pass.vertices.at[pass.bounce * pass.paths.paths + path] = vertex;
    if (pass.bounce < MIRROR_ORDERS && path < MIRROR_PATHS) {
        pass.facets.at[path * MIRROR_ORDERS + pass.bounce] =
            vec4(vertex.normal, dot(pass.paths.listener - vertex.position, vertex.normal));
    }
}
