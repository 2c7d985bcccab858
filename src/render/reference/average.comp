// Folds a batch into each pixel's running mean, in a fixed order so that the picture repeats.
#include "gpu/list_pass.glsl"
#include "render/reference/passes.h"

PARAMETERS(ReferenceAverage);

void main() {
    const PathBatch batch = pass.batch;
    if (thread_index() >= batch.pixels) {
        return;
    }
    vec4 sum = vec4(0.0);
    for (uint taken = 0u; taken < batch.samples; ++taken) {
        sum += pass.radiance.at[thread_index() * batch.samples + taken];
    }
    const uint pixel = batch.first_pixel + thread_index();
    const vec4 before = batch.first_sample == 0u ? vec4(0.0) : pass.picture.at[pixel];
    const float share = float(batch.samples) / float(batch.first_sample + batch.samples);
    pass.picture.at[pixel] = max(before + (sum / float(batch.samples) - before) * share, 0.0);
}
