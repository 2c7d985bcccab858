// Random numbers, keyed by pixel, frame or sample, and seed.
#ifndef DAPPLE_SHADING_RANDOM_GLSL
#define DAPPLE_SHADING_RANDOM_GLSL

// The finaliser of MurmurHash3.
uint scramble(uint value) {
    value = (value ^ (value >> 16u)) * 0x85EBCA6Bu;
    value = (value ^ (value >> 13u)) * 0xC2B2AE35u;
    return value ^ (value >> 16u);
}

uint scramble(uint first, uint second) {
    return scramble(first * 0x9E3779B9u + scramble(second + 0x7F4A7C15u));
}

// Fractions of 2^32, as floats below 1.
vec3 unit_floats(uvec3 bits) {
    return vec3(ivec3(bits >> 8u)) / 16777216.0;
}

uvec3 three_hashes(uint key) {
    const uint first = scramble(key + 0x68E31DA4u);
    const uint second = scramble(first + 0xB5297A4Du);
    return uvec3(first, second, scramble(second + 0x1B56C4E9u));
}

// Independent and uniform for each key.
vec3 white_noise(uint key) {
    return unit_floats(three_hashes(key));
}

// A rank-1 lattice sequence: every aligned run of 2^k indices is an evenly spread set. The generator gave the largest
// spacing between points, from 8 to 4,096 of them, in a search over odd numbers.
uvec3 lattice_point(uint index, uint key) {
    // Each bit is flipped by a hash of the bits below it (Laine and Karras 2011), which shuffles the runs' order.
    uint fraction = bitfieldReverse(index) + key;
    fraction ^= fraction * 0x6C50B47Cu;
    fraction ^= fraction * 0xB82F1E52u;
    fraction ^= fraction * 0xC7AFE638u;
    fraction ^= fraction * 0x8D22F6E6u;
    return fraction * uvec3(1u, 1555u, 1467u) + three_hashes(key);
}

// Evenly spread over `index`, and independent between keys.
vec3 stratified_noise(uint index, uint key) {
    return unit_floats(lattice_point(index, key));
}

// Each frame moves on by irrational steps, which never fall in with the lattice: the plastic number's powers
// (Roberts 2018) for the first two numbers, and the golden ratio for the third.
const uvec3 FRAME_STEP = uvec3(0xC13FA9A9u, 0x91E10DA6u, 0x9E3779B9u);

uint spread_bits(uint value) {
    value = (value | (value << 8u)) & 0x00FF00FFu;
    value = (value | (value << 4u)) & 0x0F0F0F0Fu;
    value = (value | (value << 2u)) & 0x33333333u;
    return (value | (value << 1u)) & 0x55555555u;
}

// Evenly spread both over neighbouring pixels (Ahmed and Wonka 2020) and over frames, so filters average it well.
vec3 screen_noise(ivec2 pixel, uint frame, uint key) {
    const uint morton = spread_bits(uint(pixel.x)) | (spread_bits(uint(pixel.y)) << 1u);
    return unit_floats(lattice_point(morton, key) + frame * FRAME_STEP);
}

#endif
