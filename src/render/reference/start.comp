#include "gpu/list_pass.glsl"
#include "render/reference/sampling.glsl"
#include "render/view.glsl"

PARAMETERS(ReferenceStart);

void main() {
    const uint path = thread_index();
    if (path < pass.batch.pixels * pass.batch.samples) {
        const uint pixel = pass.batch.first_pixel + path / pass.batch.samples;
        const vec3 u = path_noise(pass.batch, path, 0u);
        const vec2 place = vec2(pixel % pass.view.size.x, pixel / pass.view.size.x) + u.xy;
        pass.rays.at[path] = camera_ray(pass.view, place, uint(u.z * 65536.0));
    }
}
