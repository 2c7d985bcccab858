// Offers one sample of a triangle to the map.
#ifndef DAPPLE_RENDER_RASTER_TEXEL_GLSL
#define DAPPLE_RENDER_RASTER_TEXEL_GLSL

#include "render/raster/triangle.glsl"
#include "render/raster/wide.glsl"
#include "shading/material/material.glsl"
#include "shading/random.glsl"

// As for a ray with the pass's flags.
bool is_there(uvec3 names, uint index, Paint paint) {
    SurfacePoint point;
    point.uvs = vec2[2](paint.uvs.xy, paint.uvs.zw);
    point.footprints = vec4[2](vec4(0.0), vec4(0.0));
    point.color = vec4(1.0, 1.0, 1.0, paint.alpha);
    point.material = pass.geometry.instances.at[names.x].material;
    const float coverage = coverage_at(pass.materials, point);
    if ((names.z & ITEM_BLENDED) == 0u || (pass.flags & RAY_MEETS_BLENDED) != 0u) {
        return coverage > 0.0;
    }
    return coverage > white_noise(scramble(scramble(index, pass.flags), scramble(names.x, names.y))).x;
}

// `names` are the instance, the triangle and the state.
void offer(uvec3 names, ivec2 texel, float depth, Paint paint) {
    const uint index = texel_index(pass.map, names.z & ITEM_VIEW, texel);
    if (VARIANT == RASTER_DEPTH_ONLY) {
        const uint bits = floatBitsToUint(max(depth, 1e-30));
        if (!is_tested(names.z) || (bits < pass.texels.at[index] && is_there(names, index, paint))) {
            atomicMin(pass.texels.at[index], bits);
        }
        return;
    }
    const uint bits = floatBitsToUint(clamp(depth * pass.map.depth_scale, uintBitsToFloat(LEAST_DEPTH), 0.99));
    const uint kept = (bits - LEAST_DEPTH) >> (pass.map.id_bits + DEPTH_BITS - 64u);
    const uint64_t key = (uint64_t(kept) << pass.map.id_bits) | (uint64_t(names.x) << pass.map.triangle_bits) | names.y;
    if (!is_tested(names.z) || (uint(key >> 32u) <= pass.texels.at[2u * index + 1u] && is_there(names, index, paint))) {
        atomicMin(WIDE(pass.texels).at[index], key);
    }
}

#endif
