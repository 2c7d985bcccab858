// Part of gather/light.comp. A ray may scatter in fog before its hit, and is then lit as a hit is, by a light sample
// and a probe. So the probes hold the fog's multiple scattering, and surfaces get the fog's glow.

bool scatters_in_fog(Ray ray, Hit hit, float weight, uint key, inout vec3 point, inout vec3 albedo) {
    MediaTable media = pass.world.lights.media;
    const vec3 u = white_noise(key + 3u);
    const float reach = hit.instance != ABSENT ? hit.distance : ray.reach;
    const FogCollision collision = collide_with_fog(media, ray.origin, ray.direction, reach, u.x);
    if (collision.distance == NEVER) {
        return false;
    }
    point = ray.origin + ray.direction * collision.distance;
    albedo = collision.albedo * weight;
    if (HAS(DISTANT_LIGHTS | LOCAL_LIGHTS)) {
        const LightSample light = sample_lights(pass.world, Receiver(point, vec3(0.0)), 0u, white_noise(key + 1u), u.y);
        lit.direct = pack_light(albedo * light.light *
                                (light.peak_share * phase(media.fog.anisotropy, dot(ray.direction, light.direction))));
        light_ray = Ray(point, light.reach, light.direction, MASK_ALL);
    }
    return true;
}

// A probe's irradiance already scatters with a mean cosine of 2/3, so the normal is drawn with what is left.
vec3 probe_normal_in_fog(vec3 direction, uint key) {
    const float left = clamp(1.5 * pass.world.lights.media.fog.anisotropy, -0.99, 0.99);
    return sample_phase(left, direction, white_noise(key + 4u).xy);
}
