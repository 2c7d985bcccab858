// What every pass does with a tracer's answer, and how rays leave a surface.
#ifndef DAPPLE_SHADING_HIT_GLSL
#define DAPPLE_SHADING_HIT_GLSL

#include "shading/lights/lights.glsl"
#include "shading/media.glsl"

const Ray SKIPPED_RAY = Ray(vec3(0.0), 0.0, vec3(0.0, 1.0, 0.0), 0u);

struct HitSurface {
    Triangle triangle;
    vec3 weights;
    SurfacePoint point;
};

HitSurface hit_surface(GeometryTable geometry, Ray ray, Hit hit, mat2x3 spread) {
    HitSurface surface;
    surface.triangle = triangle_of(geometry, hit.instance, hit.triangle);
    surface.weights = weights_at(surface.triangle, ray.origin + ray.direction * hit.distance, ray.direction);
    surface.point = surface_point(geometry, surface.triangle, surface.weights, ray.direction, spread);
    return surface;
}

// A point lifted off its triangle on the side of `face`, and the height that it was lifted by.
vec4 lifted_point(HitSurface surface, vec3 face) {
    return vec4(surface.point.position + face * surface.triangle.rounding, surface.triangle.rounding);
}

// A ray from a lifted point, moved to the other side of the triangle if that is where it goes.
Ray leaving_ray(vec4 lifted, vec3 face, vec3 direction, float reach, uint flags) {
    const float drop = dot(direction, face) < 0.0 ? 2.0 * lifted.w : 0.0;
    return Ray(lifted.xyz - face * drop, reach, direction, flags);
}

// The flags' seed, from any well-mixed bits.
uint seeded(uint flags, uint bits) {
    return flags | (bits << RAY_SEED_SHIFT);
}

#endif
