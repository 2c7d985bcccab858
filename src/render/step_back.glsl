#ifndef DAPPLE_RENDER_STEP_BACK_GLSL
#define DAPPLE_RENDER_STEP_BACK_GLSL

#include "shading/hit.glsl"

// How far a point of an instance that may move has come since the last frame, reversed.
vec3 step_back(GeometryTable geometry, IN(mat4x3) previous_transforms, HitSurface surface) {
    const uint instance = surface.triangle.instance;
    const uvec3 now = geometry.instances.at[instance].streams.positions + surface.triangle.vertices;
    const uvec3 then = geometry.instances.at[instance].streams.previous_positions + surface.triangle.vertices;
    IN(vec3) at = geometry.positions;
    const vec3 point_now = mat3(at.at[now.x], at.at[now.y], at.at[now.z]) * surface.weights;
    const vec3 bend = mat3(at.at[then.x] - at.at[now.x], at.at[then.y] - at.at[now.y], at.at[then.z] - at.at[now.z]) *
                      surface.weights;
    const mat4x3 earlier = previous_transforms.at[instance];
    return (earlier - geometry.instances.at[instance].world_from_mesh) * vec4(point_now, 1.0) + mat3(earlier) * bend;
}

#endif
