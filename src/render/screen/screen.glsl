// Finds where a ray ends in the picture.
#ifndef DAPPLE_RENDER_SCREEN_SCREEN_GLSL
#define DAPPLE_RENDER_SCREEN_SCREEN_GLSL

#include "gpu/pixels.glsl"
#include "render/screen/screen_light.h"
#include "render/view.glsl"

struct OnScreen {
    uint index;    // ABSENT if the point is outside the picture, or its pixel cannot be used
    float behind;  // How far the point lies behind that pixel's plane, as a share of its depth
};

OnScreen locate(ScreenTable screen, vec3 point) {
    const vec3 seen = (point - screen.view.origin) * screen.view.axes;
    const vec2 place = project(screen.view, seen) - screen.view.jitter;
    const float depth = depth_of(screen.view, seen);
    if (!(depth > 0.0 && all(greaterThan(place, vec2(0.0))) && all(lessThan(place, vec2(screen.view.size))))) {
        return OnScreen(ABSENT, 0.0);
    }
    const uint index = pixel_index(ivec2(place), screen.view.size);
    const float inverse_depth = screen.pixels.at[index].inverse_depth;
    if (inverse_depth <= 0.0) {
        return OnScreen(ABSENT, 0.0);
    }
    const float tilt = dot(unpackHalf2x16(screen.slopes.at[index]), fract(place) - 0.5);
    return OnScreen(index, depth * inverse_depth * (1.0 + tilt) - 1.0);
}

vec3 normal_on_screen(ScreenTable screen, uint index) {
    return unpackSnorm4x8(screen.guides.at[index].normal).xyz;
}

// The pixel that shows this very point of a surface, or ABSENT.
uint pixel_showing(ScreenTable screen, vec3 point, vec3 normal) {
    const OnScreen found = locate(screen, point);
    const float depth = depth_of(screen.view, (point - screen.view.origin) * screen.view.axes);
    const bool matches =
        found.index != ABSENT && abs(found.behind) < min(0.002, 2.0 * pixel_extent(screen.view, depth).y / depth);
    return matches && dot(normal_on_screen(screen, found.index), normal) > 0.8 ? found.index : ABSENT;
}

// Steps along the start of a ray, and returns the pixel whose front it has just passed through, or ABSENT. It gives up
// wherever the ray goes behind something, since the picture does not say what is there. The ray is in the open as far
// as `clear`, which is a step short of its last place in front of the picture: that one may lie in a surface.
uint march(ScreenTable screen, Ray ray, float range, uint steps, float dither, out float clear) {
    clear = 0.0;
    const float stride = range / float(steps);
    const float depth = max(depth_of(screen.view, (ray.origin - screen.view.origin) * screen.view.axes), 1e-20);
    for (uint step = 0u; step < steps; ++step) {
        const OnScreen found =
            locate(screen, ray.origin + ray.direction * (stride * (float(step) + 0.5 + 0.5 * dither)));
        if (found.index == ABSENT) {
            break;
        }
        if (found.behind > 0.0) {
            const vec3 normal = normal_on_screen(screen, found.index);
            const float approach = -dot(normal, ray.direction);
            const float sunk = found.behind * depth * abs(dot(normal, forward_at(screen.view, ray.origin)));
            return approach > 0.2 && sunk < stride * approach && found.behind * depth < 2.0 * stride ? found.index
                                                                                                     : ABSENT;
        }
        clear = max(stride * (float(step) - 0.5 + 0.5 * dither), 0.0);
    }
    return ABSENT;
}

#endif
