// The first stretch leaves the listener, and each other goes on from where the last tracing ended the one before it.
#include "audio/trace/paths.glsl"
#include "gpu/list_pass.glsl"

PARAMETERS(SoundStart);

void main() {
    const uint index = thread_index();
    if (index / pass.paths.paths * STRETCH >= pass.paths.bounces) {
        return;
    }
    Ray ray = NO_RAY;
    if (index < pass.paths.paths) {
        ray = Ray(pass.paths.listener, UNLIMITED_REACH, first_direction(pass.paths, index, 0u), MASK_ALL);
    } else if (IS_SET(pass.earlier_rays)) {
        ray = pass.earlier_rays.at[pass.earlier_first_ray + index - pass.paths.paths];
    }
    pass.rays.at[pass.first_ray + index] = ray;
}
