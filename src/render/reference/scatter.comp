// One vertex of each path: adds what its ray found, takes a light sample, and chooses the next ray.
#include "gpu/append.glsl"
#include "gpu/list_pass.glsl"
#include "render/reference/sampling.glsl"
#include "render/view.glsl"
#include "shading/weather/sky.glsl"

PARAMETERS(ReferenceScatter);

const bool FIRST = VARIANT == REFERENCE_FIRST_BOUNCE;

// A path goes on for certain while it carries more than the inverse of these. The earlier the bounce, the more its
// noise shows. They are near the least time to one error in a dark scene and in a bright one.
const float FIRST_SURVIVAL_FACTOR = 50.0;
const float EARLY_SURVIVAL_FACTOR = 12.0;
const float LATE_SURVIVAL_FACTOR = 3.0;
const uint EARLY_BOUNCES = 3u;
const float MOST_SURVIVAL = 0.97;  // So that paths between perfect mirrors end too

void add_radiance(uint path, vec3 light, float alpha) {
    light = mix(vec3(0.0), min(light, 1e30), greaterThan(light, vec3(0.0)));
    if (FIRST && !HAS(MEDIA)) {
        pass.radiance.at[path] = vec4(light, alpha);
    } else if (FIRST || light != vec3(0.0)) {
        pass.radiance.at[path] += vec4(light, FIRST ? alpha : 0.0);
    }
}

vec3 emission_found(Path path, Hit hit, HitSurface surface, vec3 wo) {
    vec3 emission = HAS(EMISSION) ? emission_at(pass.world.materials, surface.point, wo) : vec3(0.0);
    if (!FIRST && HAS(TRIANGLE_LIGHTS) && path.pdf > 0.0 && emission != vec3(0.0)) {
        const Receiver receiver = Receiver(path.scattered_at, unpack_receiver_normal(path.normal));
        const uint trail = trail_of(pass.world.lights, hit.instance, hit.triangle);
        emission *= mis_weight(
            path.pdf, local_pdf(pass.world.lights, receiver, trail, surface.triangle.corners, surface.point.position));
    }
    if (FIRST && HAS(TRIANGLE_LIGHTS) && (pass.view.flags & VIEW_HIDES_EMITTERS) != 0u &&
        trail_of(pass.world.lights, hit.instance, hit.triangle) != 0u) {
        emission = vec3(0.0);
    }
    if (HAS(UNLIT) && path.pdf == 0.0) {
        emission += unlit_color_at(pass.world.materials, surface.point);
    }
    return emission;
}

// Whether the last light sample could have come straight through glass that the path now meets.
bool follows_shadow_ray(Path path) {
    return path.pdf > 0.0 && pass.caustics == 0u;
}

void send_shadow_ray(Path path, vec3 gain, Ray ray) {
    if (largest(gain) > 0.0) {
        const uint slot = append_slot(pass.shadow_count);
        pass.shadow_rays.at[slot] = ray;
        pass.pending.at[slot] = PendingLight(min(gain, 1e30), pass.first_light + path.number);
    }
}

// Russian roulette.
bool survives(inout Path path, float u) {
    const float strength = largest(path.throughput);
    const float survival = pass.bounce < EARLY_BOUNCES
                               ? min(strength * (FIRST ? FIRST_SURVIVAL_FACTOR : EARLY_SURVIVAL_FACTOR), 1.0)
                               : min(strength * LATE_SURVIVAL_FACTOR, MOST_SURVIVAL);
    path.throughput /= survival;
    return u < survival;
}

void send_path(Path path, Ray ray) {
    const uint slot = append_slot(pass.next_count);
    pass.next_rays.at[slot] = ray;
    pass.next_paths.at[slot] = path;
}

#include "render/reference/media.glsl"
#include "render/subsurface/walk.glsl"

void sample_light(Path path, Bsdf bsdf, vec3 wo, vec4 lifted, vec3 u, vec3 choices) {
    const LightSample light = sample_lights(pass.world, receiver_at(lifted.xyz, bsdf), 0u, u, choices.x);
    if (light.light == vec3(0.0)) {
        return;
    }
    BsdfValue value = evaluate_bsdf(bsdf, wo, light.direction);
    if (HAS(TRANSMISSION) && follows_shadow_ray(path) && dot(light.direction, bsdf.face) < 0.0) {
        value.specular = vec3(0.0);  // An earlier shadow ray has already come through this glass
    }
    const uint flags = seeded(MASK_ALL, uint(choices.x * 16777216.0));
    send_shadow_ray(path,
                    path.throughput * (value.diffuse + value.specular) * light.light * mis_weight(light.pdf, value.pdf),
                    leaving_ray(lifted, bsdf.face, light.direction, light.reach, flags));
}

void main() {
    const uint index = thread_index();
    if (index >= pass.count.at[0]) {
        return;
    }
    Path path = Path(vec3(1.0), index, vec3(0.0), 0.0, NO_DIRECTION, IN_AIR);
    if (!FIRST) {
        path = pass.paths.at[index];
    }
    const Ray ray = pass.rays.at[index];
    const Hit hit = pass.hits.at[index];
    if (FIRST && HAS(MEDIA)) {
        pass.radiance.at[path.number] = vec4(0.0);
    }
    if ((HAS(SUBSURFACE) && walks_on(path, ray, hit)) || (HAS(MEDIA) && !cross_media(path, ray, hit))) {
        return;
    }
    if (hit.instance == ABSENT) {
        LightTable lights = pass.world.lights;
        const vec3 sky = FIRST ? backdrop(pass.view, lights, ray.direction)
                               : environment_along(lights, 0u, ray.direction, path.pdf) +
                                     suns_along(lights, 0u, ray.direction, path.pdf, 0u) *
                                         through_clouds(lights.media, ray.origin, ray.direction);
        add_radiance(path.number, path.throughput * sky, pass.transparent != 0u ? 0.0 : 1.0);
        return;
    }
    path.throughput *= transmittance_within(pass.world.materials, path.media, hit.distance);

    const vec3 wo = -ray.direction;
    const HitSurface surface = hit_surface(pass.world.geometry, ray, hit, mat2x3(0.0));
    add_radiance(path.number, path.throughput * emission_found(path, hit, surface, wo), 1.0);

    Bsdf bsdf = for_throughput(bsdf_among(pass.world.materials, surface.point, wo, path.media), path.throughput);
    if (HAS(SUBSURFACE)) {
        bsdf = opened_to_walks(bsdf, path, surface.point.material, wo);
    }
    const vec4 lifted = lifted_point(surface, bsdf.face);
    const vec3 choices = path_noise(pass.batch, path.number, 3u * pass.bounce + 1u);
    if (HAS(DISTANT_LIGHTS | LOCAL_LIGHTS)) {
        sample_light(path, bsdf, wo, lifted, path_noise(pass.batch, path.number, 3u * pass.bounce + 2u), choices);
    }

    const BsdfSample next = sample_bsdf(bsdf, wo, path_noise(pass.batch, path.number, 3u * pass.bounce + 3u));
    path.throughput *= next.weight;
    if (!survives(path, choices.y)) {
        return;
    }

    // Shadow rays go straight through glass, so a ray that follows them is weighed as if the glass were not there.
    // That holds for one that is reflected inside solid glass too, or the light that it finds would be counted twice.
    const bool stays_inside = HAS(TRANSMISSION) && next.sharp && bsdf.layers.solid && bsdf.layers.from_behind;
    if (!((next.through_glass || stays_inside) && follows_shadow_ray(path))) {
        path.scattered_at = lifted.xyz;
        path.pdf = next.sharp ? 0.0 : next.pdf;
        path.normal = pack_direction(receiver_at(lifted.xyz, bsdf).normal);
    }
    if (HAS(TRANSMISSION) && next.through_glass) {
        path.media = media_beyond(path.media, surface.point, bsdf);
    }
    if (HAS(SUBSURFACE)) {
        cross_into_walk(path, bsdf, surface.point.material, next);
    }
    const uint flags = seeded(MASK_ALL, uint(choices.z * 65536.0));
    send_path(path, leaving_ray(lifted, bsdf.face, next.direction, UNLIMITED_REACH, flags));
}
