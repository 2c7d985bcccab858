// Reads a texture at a point of a surface: through a sampler on a GPU, and by hand on the CPU device.
#ifndef DAPPLE_GEOMETRY_TEXTURE_GLSL
#define DAPPLE_GEOMETRY_TEXTURE_GLSL

#include "geometry/surface_point.glsl"
#include "geometry/texture_table.h"
#include "gpu/textures.glsl"

const float MOST_ANISOTROPY = 8.0;  // The same as the samplers'

// The curved part of the sRGB function as a polynomial, within 0.13% and exact at white: twelve calls of pow() would
// cost as much as the loads.
vec3 linear_from_srgb(vec3 code) {
    const vec3 high = 0.51696788 + code * (0.67693547 + code * (-0.32146958 + code * 0.09373346));
    const vec3 curve = 0.00091569 + code * (0.03291708 + code * high);
    return mix(curve, code / 12.92, lessThan(code, vec3(0.04045)));
}

// By the footprint's short axis, as anisotropic filtering chooses. Jitter and accumulation then cover the long one.
float level_of_detail(vec4 footprint_in_texels) {
    const vec2 across = footprint_in_texels.xy;
    const vec2 down = footprint_in_texels.zw;
    const float long_axis = sqrt(max(max(dot(across, across), dot(down, down)), 1e-12));
    const float short_axis = abs(across.x * down.y - across.y * down.x) / long_axis;
    return log2(max(short_axis, long_axis / MOST_ANISOTROPY));
}

// Bilinear, from the nearest level alone: a second level would double the loads.
vec4 read_buffer_texture(IN(uint) texels, uint place, uint shape, vec2 uv, vec4 footprint) {
    const uvec2 top_size = uvec2(shape & 0xFFFFu, shape >> 16);
    const float detail = level_of_detail(footprint * vec4(top_size, top_size));
    const int level = clamp(int(detail + 0.5), 0, findMSB(top_size.x | top_size.y));
    const ivec2 size = max(ivec2(top_size >> level), 1);
    const uint first = (place >> TEXTURE_FLAG_BITS) * TEXEL_ALIGNMENT + level_start(top_size, level);

    const bvec2 clamps = bvec2(place & uvec2(TEXTURE_CLAMPS_U, TEXTURE_CLAMPS_V));
    const bvec2 mirrors = bvec2(place & uvec2(TEXTURE_MIRRORS_U, TEXTURE_MIRRORS_V));
    const bvec2 stops = bvec2(uvec2(clamps) | uvec2(mirrors));
    vec2 inside = mix(fract(uv), clamp(uv, 0.0, 1.0), clamps);
    inside = mix(inside, 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0), mirrors);

    const vec2 position = inside * vec2(size) - 0.5;
    const ivec2 before = clamp(ivec2(floor(position)), ivec2(-1), size - 1);
    const ivec2 low = mix(before, mix(size - 1, ivec2(0), stops), lessThan(before, ivec2(0)));
    const ivec2 high = mix(before + 1, mix(ivec2(0), size - 1, stops), equal(before + 1, size));
    vec2 blend = position - vec2(before);
    if ((place & TEXTURE_NEAREST) != 0u && detail <= 0.0) {
        blend = step(0.5, blend);
    }

    vec4 corners[4];
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const ivec2 texel = mix(low, high, bvec2(corner & 1, corner & 2));
        corners[corner] = unpackUnorm4x8(texels.at[first + uint(texel.y * size.x + texel.x)]);
    }
    if ((place & TEXTURE_SRGB) != 0u) {
        [[unroll]] for (int corner = 0; corner < 4; ++corner) {
            corners[corner].rgb = linear_from_srgb(corners[corner].rgb);
        }
    }
    return mix(mix(corners[0], corners[1], blend.x), mix(corners[2], corners[3], blend.x), blend.y);
}

vec4 read_image_texture(uint place, uint shape, vec2 uv, vec4 footprint) {
    vec4 texel =
        textureGrad(BINDLESS(place >> TEXTURE_FLAG_BITS, shape & TEXTURE_SAMPLER_MASK), uv, footprint.xy, footprint.zw);
    if (HAS(NORMAL_MAPS) && (shape & TEXTURE_LACKS_Z) != 0u) {
        const vec2 tilt = 2.0 * texel.xy - 1.0;
        texel.z = 0.5 + 0.5 * sqrt(max(1.0 - dot(tilt, tilt), 0.0));
    }
    if (HAS(NORMAL_MAPS) && (shape & TEXTURE_LACKS_SPREAD) != 0u) {
        texel.a = 0.0;
    }
    return texel;
}

// Linear values. A normal map's alpha is the standard deviation of the tilts that filtering has averaged away.
vec4 read_texture(TextureTable table, uint binding, SurfacePoint point) {
    const uint place = table.bindings.at[binding].place;
    const uint shape = table.bindings.at[binding].shape;
    const bool second = (place & TEXTURE_SECOND_UVS) != 0u;
    vec2 uv = second ? point.uvs[1] : point.uvs[0];
    vec4 footprint = second ? point.footprints[1] : point.footprints[0];
    if ((place & TEXTURE_TRANSFORMED) != 0u) {
        const mat2x3 rows = mat2x3(table.bindings.at[binding].u_row, table.bindings.at[binding].v_row);
        uv = vec3(uv, 1.0) * rows;
        footprint = vec4(footprint.xy * mat2(rows), footprint.zw * mat2(rows));
    }
    vec4 texel = vec4(1.0);
    if (HAS(IMAGE_TEXTURES) && (!HAS(BUFFER_TEXTURES) || (place & TEXTURE_IS_IMAGE) != 0u)) {
        texel = read_image_texture(place, shape, uv, footprint);
    } else if (HAS(BUFFER_TEXTURES)) {
        texel = read_buffer_texture(table.texels, place, shape, uv, footprint);
    }
    return texel;
}

#endif
