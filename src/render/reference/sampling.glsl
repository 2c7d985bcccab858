#include "render/reference/passes.h"
#include "shading/random.glsl"

// Three numbers for one decision of a path, stratified over the samples of its pixel.
vec3 path_noise(PathBatch batch, uint path, uint decision) {
    const uint pixel = batch.first_pixel + path / batch.samples;
    return stratified_noise(batch.first_sample + path % batch.samples, scramble(decision, scramble(pixel, batch.seed)));
}
