// From a triangle and the ray that met it to the attributes of the point.
#ifndef DAPPLE_GEOMETRY_SURFACE_POINT_GLSL
#define DAPPLE_GEOMETRY_SURFACE_POINT_GLSL

#include "geometry/directions.h"
#include "geometry/features.h"
#include "geometry/instance.h"

struct Triangle {
    uint instance;
    uvec3 vertices;
    mat3 corners;    // In the world
    vec3 front;      // Unit normal of the front face
    float rounding;  // How far a ray must start from the plane to be sure of leaving it
};

// Directions are those of the front face, whichever side the ray came from.
struct SurfacePoint {
    vec3 position;
    vec3 front;    // Of the triangle's plane
    vec3 normal;   // Interpolated, unit length, on the same side of the plane as `front`
    vec4 tangent;  // Interpolated and not orthogonalised; w is the bitangent's sign. Zero if the mesh has none
    vec2 uvs[2];
    vec4 footprints[2];  // The change in each uv across the ray's width (xy) and height (zw); zero for a thin ray
    vec4 color;
    uint material;
};

// Thirty-two times the relative error of one rounding: enough for the transform, the interpolation, and any tracer's
// own arithmetic in either space (Pharr et al., "Physically Based Rendering", 6.8).
const float RELATIVE_ROUNDING = 1.0 / 524288.0;

float largest(vec3 value) {
    return max(value.x, max(value.y, value.z));
}

// Unit length for vectors whose squares would overflow or vanish.
vec3 robust_normalize(vec3 value) {
    const float size = largest(abs(value));
    return size > 0.0 ? normalize(value / size) : vec3(0.0, 1.0, 0.0);
}

// Carries normals as `linear` carries points, up to a factor.
mat3 cofactors(mat3 linear) {
    return mat3(cross(linear[1], linear[2]), cross(linear[2], linear[0]), cross(linear[0], linear[1]));
}

Triangle triangle_of(GeometryTable geometry, uint instance, uint triangle) {
    const mat4x3 transform = geometry.instances.at[instance].world_from_mesh;
    const mat3 linear = mat3(transform);
    const uint first = geometry.instances.at[instance].streams.positions;
    Triangle result;
    result.instance = instance;
    result.vertices = geometry.triangles.at[geometry.instances.at[instance].streams.triangles + triangle];
    const vec3 a = geometry.positions.at[first + result.vertices.x];
    const vec3 b = geometry.positions.at[first + result.vertices.y];
    const vec3 c = geometry.positions.at[first + result.vertices.z];
    const vec3 ab = linear * (b - a);
    const vec3 ac = linear * (c - a);
    const vec3 corner = linear * a + transform[3];
    result.corners = mat3(corner, corner + ab, corner + ac);
    result.front = robust_normalize(cross(ab, ac)) * geometry.instances.at[instance].handedness;

    const vec3 magnitude =
        mat3(abs(linear[0]), abs(linear[1]), abs(linear[2])) * max(abs(a), max(abs(b), abs(c))) + abs(transform[3]);
    const float extent = largest(max(abs(ab), abs(ac)));
    result.rounding = RELATIVE_ROUNDING * (0.5 * dot(abs(result.front), magnitude) + 0.125 * extent);
    return result;
}

// The weights of the second and third corner per unit of movement across a ray of this direction.
mat2x3 weight_gradients(Triangle triangle, vec3 direction) {
    const vec3 across_ac = cross(direction, triangle.corners[2] - triangle.corners[0]);
    const vec3 across_ab = cross(triangle.corners[1] - triangle.corners[0], direction);
    const float area = dot(triangle.corners[1] - triangle.corners[0], across_ac);
    return mat2x3(across_ac, across_ab) * (abs(area) > 1e-36 ? 1.0 / area : 0.0);
}

// The weights of the corners where a ray crosses the triangle, kept just inside it: a point on the very edge of a floor
// could otherwise be rounded to the far side of the wall that stands there. `near` is any point of the ray close by.
vec3 weights_at(Triangle triangle, vec3 near, vec3 direction) {
    const vec2 last_two = (near - triangle.corners[0]) * weight_gradients(triangle, direction);
    const mat2x3 slopes = weight_gradients(triangle, triangle.front);
    const vec3 steepness = vec3(length(slopes[0] + slopes[1]), length(slopes[0]), length(slopes[1]));
    const float magnitude =
        largest(max(abs(triangle.corners[0]), max(abs(triangle.corners[1]), abs(triangle.corners[2]))));
    const vec3 margin = clamp(steepness * magnitude * RELATIVE_ROUNDING, 1e-7, 0.01);
    const vec3 weights = max(vec3(1.0 - last_two.x - last_two.y, last_two), margin);
    return weights / (weights.x + weights.y + weights.z);
}

vec3 position_at(mat3 corners, vec3 weights) {
    return corners[0] + ((corners[1] - corners[0]) * weights.y + (corners[2] - corners[0]) * weights.z);
}

mat3 corner_directions(GeometryTable geometry, uint first, uvec3 vertices, out uvec3 bits) {
    mat3 directions;
    [[unroll]] for (int corner = 0; corner < 3; ++corner) {
        bits[corner] = geometry.directions.at[first + vertices[corner]];
        directions[corner] = bits[corner] == NO_DIRECTION ? vec3(0.0) : unpack_direction(bits[corner]);
    }
    return directions;
}

#include "geometry/surface_layers.glsl"

// `spread` holds two vectors across the ray that span its width and height where it meets the triangle.
SurfacePoint surface_point(GeometryTable geometry, Triangle triangle, vec3 weights, vec3 direction, mat2x3 spread) {
    const Streams streams = geometry.instances.at[triangle.instance].streams;
    const mat3 linear = mat3(geometry.instances.at[triangle.instance].world_from_mesh);
    SurfacePoint point;
    point.position = position_at(triangle.corners, weights);
    point.front = triangle.front;
    point.normal = triangle.front;
    point.tangent = vec4(0.0);
    point.color = vec4(1.0);
    point.material = geometry.instances.at[triangle.instance].material;

    uvec3 bits;
    if (HAS(VERTEX_NORMALS) && streams.normals != ABSENT) {
        const vec3 normal = corner_directions(geometry, streams.normals, triangle.vertices, bits) * weights;
        if (dot(normal, normal) > 1e-12) {
            point.normal = robust_normalize(cofactors(linear) * normal);
            point.normal *= dot(point.normal, point.front) < 0.0 ? -1.0 : 1.0;
        }
    }
    if (HAS(VERTEX_TANGENTS) && streams.tangents != ABSENT) {
        const vec3 tangent = corner_directions(geometry, streams.tangents, triangle.vertices, bits) * weights;
        const float side = ((bits.x & 1u) != 0u ? -1.0 : 1.0) * geometry.instances.at[triangle.instance].handedness;
        point.tangent = vec4(robust_normalize(linear * tangent), side);
    }

    const mat2 weight_steps = transpose(weight_gradients(triangle, direction)) * spread;
    [[unroll]] for (int set = 0; set < 2; ++set) {
        const uint first = set == 0 ? streams.uvs : streams.second_uvs;
        point.uvs[set] = vec2(0.0);
        point.footprints[set] = vec4(0.0);
        if (HAS(set == 0 ? VERTEX_UVS : VERTEX_SECOND_UVS) && first != ABSENT) {
            const vec2 origin = geometry.uvs.at[first + triangle.vertices.x];
            const mat2 edges = mat2(geometry.uvs.at[first + triangle.vertices.y] - origin,
                                    geometry.uvs.at[first + triangle.vertices.z] - origin);
            point.uvs[set] = origin + edges * weights.yz;
            point.footprints[set] = vec4(edges * weight_steps[0], edges * weight_steps[1]);
        }
    }
    if (HAS(VERTEX_COLORS) && streams.colors != ABSENT) {
        point.color = vec4(0.0);
        [[unroll]] for (int corner = 0; corner < 3; ++corner) {
            const uvec2 halves = geometry.colors.at[streams.colors + triangle.vertices[corner]];
            point.color += weights[corner] * vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
        }
    }
    if (HAS(LANDSCAPE)) {
        point.color.rgb *= 1.0 + unpackSnorm4x8(geometry.instances.at[triangle.instance].tint).rgb;
        const uint layers = geometry.instances.at[triangle.instance].layers;
        if (layers != 0u) {
            apply_layers(geometry, layers, triangle.vertices, weights, direction, spread, point);
        }
    }
    return point;
}

#endif
