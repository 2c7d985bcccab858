// What air, fog and clouds do to the light of each layer. The including shader declares `pass`.

// The camera's ray up to the first thing that it meets, which the layers share.
struct FirstLeg {
    Sight sight;
    bool meets_sky;
    float distance;
    Haze haze;
};

// A layer's light as it reaches the camera, less the first leg's own.
vec3 through_media(FirstLeg leg, uint index, bool has_surface, vec3 light) {
    LightTable lights = pass.world.lights;
    MediaTable media = lights.media;
    const Sight sight = leg.sight;
    const bool is_direct = leg.meets_sky;
    const bool is_camera_ray = is_direct || (pass.surfaces.views.at[index] & SEEN_INDIRECTLY) == 0u;
    if (is_camera_ray && (has_surface || (pass.view.flags & VIEW_BACKGROUND) != 0u)) {
        return light * leg.haze.veil.transmittance;
    }

    // Behind mirrors and glass the G-buffer has the last direction, whether or not a surface lies at its end.
    const vec3 throughput = is_direct ? vec3(1.0) : unpack_reflectance(pass.surfaces.throughputs.at[index]);
    const vec3 direction = is_direct ? sight.direction : -unpack_direction(pass.surfaces.views.at[index]);
    const vec3 start = sight.origin + sight.direction * (leg.meets_sky ? 0.0 : leg.distance);
    const vec3 way = has_surface ? pass.surfaces.points.at[index].xyz - start
                                 : direction * distance_to_ground(media.air, start, direction);
    const float further = max(length(way), 1e-20);
    const bool is_straight = dot(way, sight.direction) > 0.9999 * further;

    const Haze haze =
        is_straight && !is_direct ? media_along(pass.volume, media, sight, leg.distance + further) : leg.haze;
    if (!has_surface && has_air(media.air)) {
        // The G-buffer took the sky from its map, with the sun before any cloud. The volume has it in more detail.
        const vec3 mapped = environment_along(lights, 0u, direction, 0.0);
        const vec3 near_sun = direction - media.clouds.light.toward;
        const bool may_be_sun = dot(near_sun, near_sun) < 1.1 * SUN_RADIUS * SUN_RADIUS;
        const vec3 rest = max(light - 1.004 * throughput * mapped, 0.0);
        if (is_straight) {
            const vec3 beyond = beyond_air(media, start, direction);
            const vec3 disc = may_be_sun && further > 0.99 * FARTHEST_MEDIUM ? rest : vec3(0.0);
            light = throughput * beyond + (may_be_sun ? disc : rest) / max(haze.air_transmittance, 1e-9);
        } else if (may_be_sun) {
            light = throughput * mapped + rest * cloud_shadow(media, start);
        }
    }
    if (is_straight) {
        return light * haze.veil.transmittance + throughput * max(haze.veil.light - leg.haze.veil.light, 0.0);
    }

    // The volume does not go where a mirror sends the line, so the fog there is lit like that in front of the mirror.
    const float clearness = exp(-fog_depth(media.fog, start, way / further, further).a);
    Veil bent = Veil(leg.haze.fog_color * (1.0 - clearness), vec3(clearness));
    if (has_surface && has_air(media.air)) {
        bent = before(bent, air_around(media, start + 0.5 * way, way / further, further));
    }
    return (light * bent.transmittance + throughput * bent.light) * leg.haze.veil.transmittance;
}

FirstLeg first_leg(Sight sight, Hit hit) {
    MediaTable media = pass.world.lights.media;
    const bool meets_sky = hit.instance == ABSENT;
    float distance = meets_sky ? distance_to_ground(media.air, sight.origin, sight.direction) : hit.distance;
    distance = meets_sky && (pass.view.flags & VIEW_BACKGROUND) != 0u ? 0.0 : distance;
    return FirstLeg(sight, meets_sky, distance, media_along(pass.volume, media, sight, distance));
}

// Where clouds are most of what a pixel shows, the temporal reconstructor must follow them and not what lies behind.
void follow_clouds(FirstLeg leg, uint index) {
    const Sight sight = leg.sight;
    if (!IS_SET(pass.volume.clouds) || !(leg.meets_sky || leg.haze.veil.transmittance.g < 0.3) ||
        (pass.volume.blown == vec3(0.0) && shows_the_same(pass.view, pass.previous_view))) {
        return;
    }
    const uvec2 size = pass.volume.cloud_size;
    const CloudPixel clouds =
        pass.volume.clouds.at[pixel_index(clamp_pixel(ivec2(sight.share * vec2(size)), size), size)];
    if (clouds.knots.w < leg.distance && clouds.transmittance < (leg.meets_sky ? 0.999 : 0.3)) {
        const vec3 point = sight.origin + sight.direction * clouds.knots.w - pass.volume.blown;
        const vec2 way = sight_of(pass.previous_view, point).xy - sight.share;
        pass.motions.at[index].offset = clamp(way * vec2(pass.view.size), -1e5, 1e5);
    }
}
