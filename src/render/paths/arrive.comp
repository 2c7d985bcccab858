// Notes where each path's first ray has ended. One that has left the scene ends here, since the frame's direct light
// shares the sky with it otherwise than the path tracer's does.
#include "gpu/list_pass.glsl"
#include "render/paths/passes.h"
#include "shading/hit.glsl"

PARAMETERS(PathsArrive);

vec3 sky_along(vec3 direction, float pdf) {
    if (VARIANT != PATHS_GLOSSY) {
        return environment_without_peaks(pass.world.lights.environment, direction);
    }
    const uint first_sun = pdf > 0.0 ? pass.first_sun : 0u;
    return environment_along(pass.world.lights, first_sun, direction, pdf) +
           suns_along(pass.world.lights, first_sun, direction, pdf, 0u);
}

void main() {
    const uint index = thread_index();
    if (index >= pass.count.at[0]) {
        return;
    }
    const vec3 direction = pass.rays.at[index].direction;
    const Hit hit = pass.hits.at[index];
    const Path path = pass.paths.at[index];
    FirstStretch stretch = FirstStretch(pack_direction(direction), UNLIMITED_REACH, pack_direction(-direction));
    if (hit.instance == ABSENT) {
        pass.radiance.at[path.number] = vec4(path.throughput * sky_along(direction, path.pdf), 0.0);
        pass.paths.at[index].throughput = vec3(0.0);
    } else {
        const vec3 front = triangle_of(pass.world.geometry, hit.instance, hit.triangle).front;
        stretch.distance = hit.distance;
        stretch.normal = pack_direction(faceforward(front, direction, front));
    }
    pass.stretches.at[path.number] = stretch;
}
