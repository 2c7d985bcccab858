// Directions toward a triangle: even over its solid angle where that is large, and over its area otherwise.
// Corners are given relative to the point being lit.
#ifndef DAPPLE_SHADING_LIGHTS_TRIANGLE_SAMPLING_GLSL
#define DAPPLE_SHADING_LIGHTS_TRIANGLE_SAMPLING_GLSL

// Below this many steradians the spherical formulas lose their digits, and area sampling is as good.
const float LARGE_SOLID_ANGLE = 0.02;

mat3 on_unit_sphere(mat3 corners) {
    return mat3(normalize(corners[0]), normalize(corners[1]), normalize(corners[2]));
}

// Van Oosterom and Strackee 1983.
float solid_angle(mat3 unit) {
    const float across = 1.0 + dot(unit[0], unit[1]) + dot(unit[0] + unit[1], unit[2]);
    return 2.0 * atan(max(abs(determinant(unit)), 1e-20), across);
}

// Per unit solid angle, toward a point of the triangle.
float triangle_pdf(mat3 corners, vec3 point) {
    const float angle = solid_angle(on_unit_sphere(corners));
    const vec3 area_normal = 0.5 * cross(corners[1] - corners[0], corners[2] - corners[0]);
    return angle > LARGE_SOLID_ANGLE ? 1.0 / angle
                                     : dot(point, point) / max(abs(dot(area_normal, normalize(point))), 1e-30);
}

// Returns a point of the triangle.
vec3 sample_triangle(mat3 corners, vec2 u) {
    const mat3 unit = on_unit_sphere(corners);
    const float angle = solid_angle(unit);
    if (!(angle > LARGE_SOLID_ANGLE)) {
        const float along = sqrt(u.x);
        return corners[0] + along * mix(corners[1] - corners[0], corners[2] - corners[0], u.y);
    }
    // Arvo's method in the form of Peters 2021: cut off a share of the area at one edge, then pick along the cut.
    const float cosine = cos(0.5 * u.x * angle);
    const float sine = sin(0.5 * u.x * angle);
    const vec3 mirror = (abs(determinant(unit)) * cosine - dot(unit[0] + unit[1], unit[2]) * sine) * unit[0] +
                        (1.0 + dot(unit[0], unit[1])) * sine * unit[2];
    const vec3 cut = 2.0 * dot(unit[0], mirror) / max(dot(mirror, mirror), 1e-30) * mirror - unit[0];
    const float span = dot(unit[1], cut);
    const float height = mix(1.0, span, u.y);
    const float share = span * span < 1.0 ? sqrt(max(1.0 - height * height, 0.0) / (1.0 - span * span)) : u.y;
    const vec3 direction = (height - share * span) * unit[1] + share * cut;

    const vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    return direction * (dot(normal, corners[0]) / dot(normal, direction));
}

#endif
