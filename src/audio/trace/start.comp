#include "audio/trace/paths.glsl"
#include "gpu/list_pass.glsl"

PARAMETERS(SoundStart);

void main() {
    const uint path = thread_index();
    if (path < pass.paths.paths) {
        pass.rays.at[path] = Ray(pass.paths.listener, UNLIMITED_REACH, first_direction(pass.paths, path), MASK_ALL);
    }
}
