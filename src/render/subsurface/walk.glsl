// The path tracer's random walk below a surface. While a path is there, `scattered_at` holds the medium's albedo.
// The including shader declares `pass` and send_path().
#include "render/subsurface/medium.glsl"

const uint WALK_DECISIONS = 0x20000000u;  // Beyond those of any bounce
const float MOST_WALK_SURVIVAL = 0.999;

// Returns whether the path has scattered before its hit, and so is done with for this round.
bool walks_on(Path path, Ray ray, Hit hit) {
    const float free_path = subsurface_distance_of(pass.world.materials, path.media.x);
    if (free_path == 0.0 || hit.instance == ABSENT) {
        return false;
    }
    const vec3 choices = path_noise(pass.batch, path.number, WALK_DECISIONS + 2u * pass.bounce);
    const float way = -log(1.0 - choices.x) * free_path;
    if (way >= hit.distance) {
        return false;
    }
    path.throughput *= path.scattered_at;
    const float survival = min(4.0 * largest(path.throughput), MOST_WALK_SURVIVAL);
    if (choices.y < survival) {
        const vec2 u = path_noise(pass.batch, path.number, WALK_DECISIONS + 2u * pass.bounce + 1u).xy;
        path.throughput /= survival;
        send_path(path, Ray(ray.origin + ray.direction * way, UNLIMITED_REACH,
                            direction_at_height(1.0 - 2.0 * u.x, u.y), ray.flags));
    }
    return true;
}

// All of the diffuse lobe goes through, and from inside there is no other.
Bsdf opened_to_walks(Bsdf bsdf, Path path, uint material, vec3 wo) {
    if (subsurface_distance_of(pass.world.materials, material) == 0.0) {
        return bsdf;
    }
    Layers layers = bsdf.layers;
    if (path.media.x == material) {
        layers = matte_layers(layers.face, layers.face, uvec2(0u));
    }
    layers.translucency = 1.0;
    layers.translucent_color = vec3(1.0);
    return bsdf_of(layers, wo);
}

void cross_into_walk(inout Path path, Bsdf bsdf, uint material, BsdfSample next) {
    if (next.through_glass || dot(next.direction, bsdf.face) >= 0.0 ||
        subsurface_distance_of(pass.world.materials, material) == 0.0) {
        return;
    }
    if (path.media.x == material) {
        path.media = uvec2(path.media.y, ABSENT);
        return;
    }
    const vec3 similarity = similarity_of(bsdf.layers.base_color);
    path.media = uvec2(material, path.media.x);
    path.scattered_at = 1.0 - similarity * similarity;
    path.pdf = 0.0;
}
