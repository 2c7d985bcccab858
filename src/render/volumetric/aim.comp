// Chooses a point of fog in each froxel, and aims rays from it. The point is always one that the camera sees, so light
// from behind a wall or under the ground never enters the volume.
#include "gpu/list_pass.glsl"
#include "render/gather/gather.glsl"
#include "render/volumetric/passes.h"
#include "render/volumetric/volume.glsl"

PARAMETERS(VolumetricAim);

const bool AMBIENT = VARIANT == FROXELS_AMBIENT;

// Fog that is thinner than this in a froxel, or that so little light gets out of, is not worth a ray.
const float FAINTEST_FOG = 1e-6;

bool choose_point(ivec3 cell, vec3 u, out vec3 point, out vec3 direction) {
    FogTable fog = pass.world.lights.media.fog;
    const uvec2 size = pass.view.size;
    const ivec2 pixel = clamp_pixel(ivec2((vec2(cell.xy) + u.xy) / vec2(pass.grid.size.xy) * vec2(size)), size);
    const Hit hit = pass.camera_hits.at[tiled_index_of(pixel, size)];
    const Ray ray = camera_ray(pass.view, vec2(pixel) + 0.5 + pass.view.jitter, 0u);
    const float seen = hit.instance != ABSENT
                           ? 0.995 * hit.distance
                           : distance_to_ground(pass.world.lights.media.air, ray.origin, ray.direction);
    const float near = slice_distance(pass.grid, float(cell.z));
    const float length = min(slice_distance(pass.grid, float(cell.z + 1)), seen) - near;
    direction = ray.direction;
    point = ray.origin + direction * near;
    if (length <= 0.0) {
        return false;
    }
    const float depth = fog_depth(fog, point, direction, length).a;
    if (depth * exp(-fog_depth(fog, ray.origin, direction, near).a) < FAINTEST_FOG) {
        return false;
    }
    // By how much of the fog's light comes from there, where the layer is most of it.
    const float own = layer_depth(fog, point.y, direction.y, length);
    const float drawn = layer_distance(fog, point.y, direction.y, -log(1.0 - u.z * (1.0 - exp(-own))));
    point += direction * (own > 0.5 * depth && own > 1e-3 ? min(drawn, length) : u.z * length);
    return true;
}

void main() {
    const uint count = froxel_count(pass.grid);
    const uint index = thread_index();
    const uint rays = AMBIENT ? AMBIENT_RAYS : 1u;
    if (index >= count * rays) {
        return;
    }
    const ivec3 cell = froxel_cell(pass.grid, index / rays);
    const uint turn = pass.moment.frame * rays + index % rays;
    const uint key = scramble(uint(cell.z), pass.moment.seed + VARIANT);
    const vec3 u = screen_noise(cell.xy, turn, key);
    const vec3 v = stratified_noise(turn, scramble(index / rays, key));
    MediaTable media = pass.world.lights.media;
    vec3 point;
    vec3 direction;
    const bool is_seen = choose_point(cell, u, point, direction);
    if (AMBIENT) {
        pass.rays.at[index] = is_seen ? Ray(point, UNLIMITED_REACH, sample_phase(media.fog.anisotropy, direction, v.xy),
                                            gather_flags(uint(v.z * 65536.0)))
                                      : SKIPPED_RAY;
        return;
    }

    FroxelLight light = FroxelLight(vec3(0.0), vec3(0.0), is_seen ? 1.0 : 0.0, 0u);
    const uint first_sun = (VARIANT & FROXELS_SUN) != 0u ? 1u : 0u;
    if (first_sun == 1u) {
        const LightSample sun = sample_sun(pass.world.lights.suns.at[0], v.xy);
        light.first = vec3(is_seen ? through_media(media, point, sun.direction, sun.reach) : 0.0);
        pass.rays.at[index] = light.first.x > 1e-4 ? Ray(point, sun.reach, sun.direction, MASK_ALL) : SKIPPED_RAY;
    }
    if ((VARIANT & FROXELS_LAMPS) != 0u) {
        LightSample lamp = NO_LIGHT;
        if (is_seen) {
            lamp = sample_lights(pass.world, Receiver(point, vec3(0.0)), first_sun, v,
                                 white_noise(index + turn * count).x);
            light.second = lamp.light * lamp.peak_share * phase(media.fog.anisotropy, dot(direction, lamp.direction));
        }
        pass.rays.at[first_sun * count + index] =
            light.second != vec3(0.0) ? Ray(point, lamp.reach, lamp.direction, MASK_ALL) : SKIPPED_RAY;
    }
    pass.unshadowed.at[index] = light;
}
