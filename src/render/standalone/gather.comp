#include "gpu/list_pass.glsl"
#include "render/standalone/passes.h"
#include "render/view.glsl"

PARAMETERS(StandaloneGather);

void main() {
    const PathBatch batch = pass.batch;
    if (thread_index() >= batch.pixels) {
        return;
    }
    const float share = 1.0 / float(batch.samples);
    PixelGuide mean = PixelGuide(vec3(0.0), 0.0, vec3(0.0), 0.0, vec3(0.0), 0.0, vec4(0.0));
    vec4 light = vec4(0.0);
    for (uint taken = 0u; taken < batch.samples; ++taken) {
        const uint path = thread_index() * batch.samples + taken;
        const PathGuide guide = pass.guides.at[path];
        const vec4 radiance = pass.radiance.at[path];
        const vec3 reflected = max(radiance.rgb - guide.seen, 0.0);
        light += share * vec4(reflected, luminance(reflected) * luminance(reflected));
        mean.seen += share * vec4(guide.seen, radiance.a);
        if (guide.distance != 0.0) {
            mean.normal += unpack_direction(guide.normal);
            mean.albedo += share * (guide.albedo + ALBEDO_FLOOR);
            mean.distance += abs(guide.distance);
            mean.coverage += share;
        }
    }
    const uint pixel = batch.first_pixel + thread_index();
    if (mean.coverage > 0.0) {
        mean.normal *= share / mean.coverage;
        mean.distance *= share / mean.coverage;
        const Ray ray = camera_ray(pass.view, vec2(pixel % pass.view.size.x, pixel / pass.view.size.x) + 0.5, 0u);
        mean.position = ray.origin - pass.view.origin + ray.direction * mean.distance;
        light /= vec4(mean.albedo, luminance(mean.albedo) * luminance(mean.albedo));
    } else {
        mean.seen.rgb += light.rgb;  // Of fog
        light = vec4(0.0);
    }
    pass.pixels.at[pixel] = mean;
    pass.light.at[pixel] = light;
}
