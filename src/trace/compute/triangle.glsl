// The watertight ray-triangle test of Woop, Benthin and Wald (2013). The ray is turned so that it runs mostly along z
// and sheared so that it runs exactly along it; a vertex then lands on the same point for every triangle that has it.
#ifndef DAPPLE_TRACE_COMPUTE_TRIANGLE_GLSL
#define DAPPLE_TRACE_COMPUTE_TRIANGLE_GLSL

struct ShearedRay {
    vec3 origin;  // With its axes turned
    vec3 shear;   // Of x and y per unit of z, and the distance per unit of z
    uint axis;    // Which becomes z
};

ShearedRay shear_ray(vec3 origin, vec3 direction) {
    const vec3 size = abs(direction);
    const uint axis = size.x > max(size.y, size.z) ? 0u : (size.y > size.z ? 1u : 2u);
    const vec3 turned = axis == 0u ? direction.yzx : (axis == 1u ? direction.zxy : direction);
    return ShearedRay(axis == 0u ? origin.yzx : (axis == 1u ? origin.zxy : origin), vec3(-turned.xy, 1.0) / turned.z,
                      axis);
}

uvec3 turned_axes(ShearedRay ray) {
    return uvec3(ray.axis == 2u ? 0u : ray.axis + 1u, ray.axis == 0u ? 2u : ray.axis - 1u, ray.axis);
}

struct Intersection {
    float distance;  // Not a number if the triangle is seen edge on
    vec2 weights;
    bool front;
};

// Whether the ray's line passes through the triangle. Each column holds one turned axis of the three corners.
bool intersect(ShearedRay ray, mat3 axes, out Intersection result) {
    precise const vec3 z = axes[2] - ray.origin.z;
    precise const vec3 x = fma(vec3(ray.shear.x), z, axes[0] - ray.origin.x);
    precise const vec3 y = fma(vec3(ray.shear.y), z, axes[1] - ray.origin.y);
    // Rounding may make an edge's two products equal but never swaps them, and equal counts as inside.
    precise const vec3 left = x.yzx * y.zxy;
    precise const vec3 right = y.yzx * x.zxy;
    if (!all(greaterThanEqual(left, right)) && !all(lessThanEqual(left, right))) {
        return false;
    }
    // Kahan's difference of products, without which a ray that leaves a sliver could meet it again.
    precise const vec3 areas = fma(x.yzx, y.zxy, -right) - fma(y.yzx, x.zxy, -right);
    const float scale = 1.0 / (areas.x + areas.y + areas.z);
    const vec3 weights = areas * scale;
    result = Intersection(dot(weights, z) * ray.shear.z, weights.yz, scale * ray.shear.z < 0.0);
    return true;
}

#endif
