// The ground and the rocks of a landscape: each point takes one of up to eight materials, projected along an axis.
// Choosing where others would blend keeps it at one material's cost, and gives the ragged edges that real ground has.
#ifndef DAPPLE_GEOMETRY_SURFACE_LAYERS_GLSL
#define DAPPLE_GEOMETRY_SURFACE_LAYERS_GLSL

// From 0 to 1.
vec4 lattice_values(uvec4 x, uvec4 y) {
    uvec4 bits = x * 0x8DA6B343u ^ y * 0xD8163841u;
    bits = (bits ^ (bits >> 15u)) * 0x2C1B3C6Du;
    return vec4(bits >> 16u) / 65536.0;
}

float value_noise(vec2 at) {
    const uvec2 cell = uvec2(ivec2(floor(at)));
    const vec2 blend = smoothstep(0.0, 1.0, fract(at));
    const vec4 values = lattice_values(cell.x + uvec4(0, 1, 0, 1), cell.y + uvec4(0, 0, 1, 1));
    const vec2 row = mix(values.xy, values.zw, blend.y);
    return mix(row.x, row.y, blend.x);
}

// Nearly even from 0 to 1, in blotches with frayed edges.
float blotches(vec3 position) {
    const vec2 at = position.xz + position.y * vec2(0.62, -0.78);
    const float sum =
        0.5 * value_noise(at * 0.6) + 0.3 * value_noise(mat2(2.7, 2.0, -2.0, 2.7) * at) + 0.2 * value_noise(at * 29.0);
    return smoothstep(0.18, 0.82, sum);
}

void apply_layers(GeometryTable geometry, uint table, uvec3 vertices, vec3 weights, vec3 direction, mat2x3 spread,
                  inout SurfacePoint point) {
    mat2x4 shares = mat2x4(0.0);
    [[unroll]] for (int corner = 0; corner < 3; ++corner) {
        const uvec2 bytes = geometry.colors.at[table + LAYER_TABLE_ENTRIES + vertices[corner]];
        shares += weights[corner] * mat2x4(unpackUnorm4x8(bytes.x), unpackUnorm4x8(bytes.y));
    }
    const float chance = blotches(point.position);
    float left = 0.001 + 0.998 * chance;
    uint layer = 0u;
    [[unroll]] for (int index = 0; index < 7; ++index) {
        left -= shares[index / 4][index % 4];
        layer += left > 0.0 ? 1u : 0u;
    }
    const uvec2 materials = geometry.colors.at[table + layer / 4u];
    point.material = bitfieldExtract((layer & 2u) == 0u ? materials.x : materials.y, int(layer & 1u) * 16, 16);

    const vec3 facing = abs(point.normal) + (fract(3.0 * chance) - 0.5) * vec3(0.2, 0.0, -0.2);
    const bool is_level = facing.y > max(facing.x, facing.z);
    const vec3 down = is_level ? vec3(0.0, 0.0, 1.0) : vec3(0.0, -1.0, 0.0);
    const vec3 right = is_level || facing.z > facing.x ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0);
    const mat2x3 axes = mat2x3(right, down);
    point.uvs[0] = point.position * axes;
    point.tangent = vec4(right, dot(cross(point.normal, right), down) < 0.0 ? 1.0 : -1.0);

    // Beds and stains, larger than any texture, keep a cliff from turning into one colour in the distance.
    const float along = point.position.x + 0.8 * point.position.z;
    const float beds = value_noise(vec2(0.012 * along, 0.19 * point.position.y + 0.01 * along));
    const float stains = value_noise(vec2(0.14 * along, 0.02 * point.position.y));
    point.color.rgb *=
        mix(1.0, (0.62 + 0.6 * beds) * (0.6 + 0.65 * stains), smoothstep(0.75, 0.5, abs(point.normal.y)));

    // The ray's width, slid along it onto the surface.
    const float approach = dot(direction, point.front);
    const vec2 slides = (point.front * spread) * (abs(approach) > 1e-6 ? 1.0 / approach : 0.0);
    point.footprints[0] = vec4((spread[0] - direction * slides.x) * axes, (spread[1] - direction * slides.y) * axes);
}

#endif
