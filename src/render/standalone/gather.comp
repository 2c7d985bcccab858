#include "geometry/directions.h"
#include "gpu/list_pass.glsl"
#include "render/standalone/passes.h"
#include "shading/sampling.glsl"

PARAMETERS(StandaloneGather);

// An albedo near 1 would multiply the noise without end.
const float BRIGHTEST_TAIL = 0.85;

// The bounces that were not traced are taken to go on from the last one as a geometric series.
vec3 tail_factor() {
    IN(uint) sums = pass.tail_sums;
    const vec3 albedo = vec3(sums.at[0], sums.at[1], sums.at[2]) / (TAIL_STEPS * float(max(sums.at[3], 1u)));
    return 1.0 / (1.0 - min(albedo, BRIGHTEST_TAIL)) - 1.0;
}

void main() {
    const PathBatch batch = pass.batch;
    if (thread_index() >= batch.pixels) {
        return;
    }
    const float share = 1.0 / float(batch.samples);
    PixelGuide mean = PixelGuide(vec3(0.0), 0.0, vec3(0.0), 0.0, vec4(0.0));
    const vec3 tail = tail_factor();
    vec4 light = vec4(0.0);
    for (uint taken = 0u; taken < batch.samples; ++taken) {
        const uint path = thread_index() * batch.samples + taken;
        const PathGuide guide = pass.guides.at[path];
        const vec4 radiance = pass.radiance.at[path];
        vec3 reflected = radiance.rgb - guide.seen + tail * (radiance - pass.before_last.at[path]).rgb;
        for (uint bounce = 0u; bounce <= pass.last_bounce; ++bounce) {
            const vec3 sampled = pass.lights.at[bounce * batch.pixels * batch.samples + path].rgb;
            reflected += bounce < pass.last_bounce ? sampled : sampled * (1.0 + tail);
        }
        reflected = max(reflected, 0.0);
        light += share * vec4(reflected, luminance(reflected) * luminance(reflected));
        mean.seen += share * vec4(guide.seen, radiance.a);
        if (guide.distance != 0.0) {
            mean.normal += unpack_direction(guide.normal);
            mean.albedo += share * (guide.albedo + ALBEDO_FLOOR);
            mean.nearness += 1.0 / abs(guide.distance);
            mean.coverage += share;
        }
    }
    const uint pixel = batch.first_pixel + thread_index();
    if (mean.coverage > 0.0) {
        mean.normal *= share / mean.coverage;
        mean.nearness *= share / mean.coverage;
        light /= vec4(mean.albedo, luminance(mean.albedo) * luminance(mean.albedo));
    } else {
        mean.seen.rgb += light.rgb;  // Of fog
        light = vec4(0.0);
    }
    pass.pixels.at[pixel] = mean;
    pass.light.at[pixel] = light;
}
