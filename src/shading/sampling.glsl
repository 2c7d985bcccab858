// From uniform numbers to directions.
#ifndef DAPPLE_SHADING_SAMPLING_GLSL
#define DAPPLE_SHADING_SAMPLING_GLSL

const float PI = 3.14159265358979;

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// Right-handed and orthonormal, with the vector as its third column (Duff et al. 2017).
mat3 basis_around(vec3 unit_z) {
    const float side = unit_z.z < 0.0 ? -1.0 : 1.0;
    const vec2 scaled = unit_z.xy / -(side + unit_z.z);
    const float shared_term = unit_z.x * scaled.y;
    return mat3(side * vec3(side + unit_z.x * scaled.x, shared_term, -unit_z.x),
                vec3(shared_term, side + unit_z.y * scaled.y, -unit_z.y), unit_z);
}

// The unit vector at this height along Z, a share of the way round it.
vec3 direction_at_height(float height, float turn) {
    const float angle = 2.0 * PI * turn;
    return vec3(sqrt(max(1.0 - height * height, 0.0)) * vec2(cos(angle), sin(angle)), height);
}

// About +Z with density cos / pi. Equal areas of the square become equal areas of the disc below the hemisphere.
vec3 cosine_direction(vec2 u) {
    return direction_at_height(sqrt(max(1.0 - u.x, 1e-8)), u.y);
}

#endif
