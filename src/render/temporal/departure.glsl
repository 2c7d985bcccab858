// A surface that starts to move leaves an outline in history, which looks just like a wire that this frame has missed.
// So it says where it came from. A departure is one word, and the largest is of the nearest surface: 12 bits of inverse
// depth, and the lowest 10 bits of its motion on each axis, in quarters of the output's pixels.

uint pack_departure(Witness witness) {
    const uint nearness =
        clamp(floatBitsToUint(witness.inverse_depth) >> 17u, 95u << 6u, (159u << 6u) - 1u) - (95u << 6u);
    const uvec2 quarters = uvec2(ivec2(round(unpackHalf2x16(witness.motion) * 4.0))) & 1023u;
    return (nearness << 20u) | (quarters.y << 10u) | quarters.x;
}

// Where the witness's surface was, in this frame's pixels.
ivec2 place_departed(Witness witness, uvec2 size, uvec2 output_size) {
    return this_pixel() + ivec2(round(unpackHalf2x16(witness.motion) * vec2(size) / vec2(output_size)));
}

// Whether a surface at least as near has left that place for somewhere more than a pixel away.
bool is_left_behind(Witness witness, uint departure) {
    const uint own = pack_departure(witness);
    const ivec2 apart = bitfieldExtract(ivec2(uvec2(departure, departure >> 10u) - uvec2(own, own >> 10u)), 0, 10);
    return departure != 0u && departure >> 20u >= own >> 20u && max(abs(apart.x), abs(apart.y)) > 4;
}
