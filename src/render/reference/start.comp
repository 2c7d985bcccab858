#include "gpu/list_pass.glsl"
#include "render/reference/sampling.glsl"
#include "render/view.glsl"

PARAMETERS(ReferenceStart);

const uint LENS_DECISION = ~0u;  // The bounces count up from 1

void main() {
    const uint path = thread_index();
    if (path < pass.batch.pixels * pass.batch.samples) {
        const uint pixel = pass.batch.first_pixel + path / pass.batch.samples;
        const vec3 u = path_noise(pass.batch, path, 0u);
        const vec2 place = vec2(pixel % pass.view.size.x, pixel / pass.view.size.x) + u.xy;
        Ray ray = camera_ray(pass.view, place, uint(u.z * 65536.0));
        if (pass.aperture > 0.0) {
            // A thin lens: the ray leaves from a point of the aperture, and meets the pinhole's in the plane of focus.
            const vec2 on_lens = pass.aperture * cosine_direction(path_noise(pass.batch, path, LENS_DECISION).xy).xy;
            const vec3 per_depth = unproject(pass.view, place, 1.0) - vec3(on_lens * pass.inverse_focus.at[0], 0.0);
            ray.origin = pass.view.origin + pass.view.axes * (vec3(on_lens, 0.0) + per_depth * pass.view.near);
            ray.direction = normalize(pass.view.axes * per_depth);
        }
        pass.rays.at[path] = ray;
    }
}
