#ifndef DAPPLE_SHADING_PACKING_GLSL
#define DAPPLE_SHADING_PACKING_GLSL

// Four non-negative numbers in 64 bits: 14 bits each under one float's exponent. Unlike half floats, this holds
// starlight and the sun alike, so stored light does not depend on the exposure. NaN becomes 0.
uvec2 pack_light(vec4 value) {
    value = mix(vec4(0.0), min(value, 1e18), greaterThan(value, vec4(0.0)));
    const float most = max(max(value.x, value.y), max(value.z, value.w));
    const uint exponent = max(floatBitsToUint(most * 1.0001) >> 23u, 20u);
    const uvec4 steps = uvec4(value * uintBitsToFloat((267u - exponent) << 23u) + 0.5);
    return uvec2(steps.x | (steps.y << 14u) | (exponent << 28u),
                 steps.z | (steps.w << 14u) | ((exponent >> 4u) << 28u));
}

vec4 unpack_light(uvec2 bits) {
    const uint exponent = (bits.x >> 28u) | ((bits.y >> 28u) << 4u);
    const ivec4 steps = ivec4(uvec4(bits.x, bits.x >> 14u, bits.y, bits.y >> 14u) & 0x3FFFu);
    return vec4(steps) * uintBitsToFloat((max(exponent, 20u) - 13u) << 23u);
}

uvec2 pack_light(vec3 value) {
    return pack_light(vec4(value, 0.0));
}

// A reflectance in 32 bits, with finer steps near black.
uint pack_reflectance(vec3 share) {
    const uvec3 steps = uvec3(sqrt(clamp(share, 0.0, 1.0)) * vec3(2047.0, 2047.0, 1023.0) + 0.5);
    return steps.x | (steps.y << 11u) | (steps.z << 22u);
}

vec3 unpack_reflectance(uint bits) {
    const vec3 root = vec3(ivec3(bits & 2047u, (bits >> 11u) & 2047u, bits >> 22u)) / vec3(2047.0, 2047.0, 1023.0);
    return root * root;
}

#endif
