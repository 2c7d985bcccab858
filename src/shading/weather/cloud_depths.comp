// The wind moves the clouds as a whole, so this table lasts until the sun moves.
#include "gpu/list_pass.glsl"
#include "shading/weather/cloud_shape.glsl"
#include "shading/weather/passes.h"

PARAMETERS(WeatherCloudDepths);

const float LONGEST_PATH = 4.0;  // In thicknesses of the layer

float depth_along(vec3 start, vec3 direction, uint steps) {
    CloudTable clouds = pass.clouds;
    const float left = direction.y < 0.0 ? start.y : clouds.thickness - start.y;
    const float stride = min(left / max(abs(direction.y), 1e-6), LONGEST_PATH * clouds.thickness) / float(steps);
    float depth = 0.0;
    for (uint index = 0u; index < steps; ++index) {
        const vec3 point = start + direction * ((float(index) + 0.5) * stride);
        depth += cloud_density(clouds, point, cloud_inside(clouds, point), 0.0) * stride;
    }
    return min(depth, 6.0e4);
}

void main() {
    const uvec3 size = CLOUD_DEPTHS_SIZE;
    const uint index = thread_index();
    if (index >= size.x * size.y * size.z) {
        return;
    }
    const vec3 cell = vec3(index % size.x, index / (size.x * size.z), index / size.x % size.z);
    const vec3 point =
        cell / vec3(size.x, size.y - 1u, size.z) * vec3(pass.clouds.period, pass.clouds.thickness, pass.clouds.period);

    // A sun on the horizon shines along the layer, and at its base must still meet the clouds.
    vec3 toward = pass.clouds.light.toward;
    toward.y = cell.y == 0.0 ? max(toward.y, LOWEST_SHADOW_RISE) : toward.y;
    pass.depths.at[index] =
        packHalf2x16(vec2(depth_along(point, toward, 24u), depth_along(point, vec3(0.0, 1.0, 0.0), 10u)));
}
