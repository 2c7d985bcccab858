// Fog, air and clouds on a path. The including shader declares `pass`.
//
// Fog is traced exactly, with any number of scatterings. Air and clouds are marched along camera rays with the light
// that the real-time frame gives them, and later rays find them in the sky's map.

const uint FOG_DECISIONS = 0x40000000u;  // Beyond those of any bounce
const uvec2 SKY_STEPS = uvec2(12u, 192u);

// What a camera ray gains on its way, and at its end if that is the sky.
Veil camera_veil(Ray ray, float reach, bool meets_sky, vec2 u) {
    MediaTable media = pass.world.lights.media;
    const SkySeen seen = march_sky(media, ray.origin, ray.direction, reach, SKY_STEPS, u);
    Veil veil = seen.veil;
    if (meets_sky) {
        veil.light += veil.transmittance * beyond_air(media, ray.origin, ray.direction);
        if (distance_to_ground(media.air, ray.origin, ray.direction) == FARTHEST_MEDIUM) {
            veil.light +=
                seen.cloud_transmittance * suns_along(pass.world.lights, 0u, ray.direction, 0.0, LIGHT_IN_SKY);
        }
    }
    return veil;
}

void scatter_in_fog(Path path, Ray ray, FogCollision collision) {
    const float anisotropy = pass.world.lights.media.fog.anisotropy;
    const vec3 point = ray.origin + ray.direction * collision.distance;
    const vec3 choices = path_noise(pass.batch, path.number, 3u * pass.bounce + 1u);
    path.throughput *= collision.albedo;
    if (HAS(DISTANT_LIGHTS | LOCAL_LIGHTS)) {
        const LightSample light = sample_lights(pass.world, Receiver(point, vec3(0.0)), 0u,
                                                path_noise(pass.batch, path.number, 3u * pass.bounce + 2u), choices.x);
        const float value = phase(anisotropy, dot(ray.direction, light.direction));
        send_shadow_ray(path, path.throughput * light.light * (value * mis_weight(light.pdf, value)),
                        Ray(point, light.reach, light.direction, seeded(MASK_ALL, uint(choices.x * 16777216.0))));
    }
    if (survives(path, choices.y)) {
        const vec2 u = path_noise(pass.batch, path.number, 3u * pass.bounce + 3u).xy;
        const vec3 direction = sample_phase(anisotropy, ray.direction, u);
        path.scattered_at = point;
        path.pdf = phase(anisotropy, dot(ray.direction, direction));
        path.normal = NO_DIRECTION;
        send_path(path, Ray(point, UNLIMITED_REACH, direction, seeded(MASK_ALL, uint(choices.z * 65536.0))));
    }
}

// Returns whether the ray gets to its hit, or to an environment that is still to be added.
bool cross_media(inout Path path, Ray ray, Hit hit) {
    MediaTable media = pass.world.lights.media;
    const bool meets_sky = hit.instance == ABSENT;
    if ((FIRST && meets_sky && (pass.view.flags & VIEW_BACKGROUND) != 0u) || path.media.x != ABSENT) {
        return true;
    }
    const vec3 u = path_noise(pass.batch, path.number, FOG_DECISIONS + pass.bounce);
    const float reach = meets_sky ? UNLIMITED_REACH : hit.distance;
    const FogCollision collision = collide_with_fog(media, ray.origin, ray.direction, reach, u.x);
    const bool scatters = collision.distance < NEVER;
    const bool is_marched = FIRST && has_air(media.air);
    if (is_marched) {
        const Veil veil = camera_veil(ray, min(reach, collision.distance), meets_sky && !scatters, u.yz);
        add_radiance(path.number, veil.light, 0.0);
        path.throughput = veil.transmittance;
    }
    if (scatters) {
        scatter_in_fog(path, ray, collision);
    }
    if (FIRST && (scatters || (is_marched && meets_sky))) {
        add_radiance(path.number, vec3(0.0), 1.0);
        return false;
    }
    return !scatters;
}
