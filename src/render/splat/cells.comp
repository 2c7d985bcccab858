// Merges each cell's texels, and weighs it by the light that it gives to what the camera sees.
#include "gpu/list_pass.glsl"
#include "render/splat/merging.glsl"
#include "shading/packing.glsl"

PARAMETERS(SplatCells);

// Added to each cosine, so that a patch which lights only what the survey has missed still gets a virtual light.
const float SURVEY_DOUBT = 0.02;

uvec2 hilbert_place(uint index, uint side) {
    uvec2 place = uvec2(0u);
    for (uint half_side = 1u; half_side < side; half_side *= 2u, index /= 4u) {
        const uvec2 quarter = uvec2(index / 2u, index ^ (index / 2u)) & 1u;
        if (quarter.y == 0u) {
            place = quarter.x == 1u ? half_side - 1u - place.yx : place.yx;
        }
        place += quarter * half_side;
    }
    return place;
}

VirtualLight light_of(LightTexel texel) {
    const vec3 arriving = unpack_light(texel.arriving).rgb;
    const vec2 shape = unpackHalf2x16(texel.shape);
    return VirtualLight(texel.position, texel.area / PI, unpack_direction(texel.normal) * shape.y, 0.0,
                        arriving * unpack_reflectance(texel.diffuse), 0.0, arriving * unpack_reflectance(texel.glossy),
                        0.0, unpack_direction(texel.mirrored) * shape.x, 0.0, vec3(0.0), 0.0);
}

// The mean irradiance at the surveyed points, for each unit of flux.
float relevance_of(VirtualLight cell) {
    const float flatness = length(cell.normal);
    vec2 sum = vec2(0.0);
    for (uint index = 0u; index < SPLAT_SURVEY; ++index) {
        const SurveyedPoint surveyed = pass.survey.at[index];
        if (surveyed.blur > 0.0) {
            const vec3 offset = surveyed.point - cell.position;
            const float squared = dot(offset, offset) + surveyed.blur + cell.softness;
            const vec3 direction = offset * inversesqrt(squared);
            sum += vec2((matte_spread(dot(cell.normal, direction), flatness) + SURVEY_DOUBT) *
                            (max(-dot(surveyed.normal, direction), 0.0) + SURVEY_DOUBT) / (PI * squared),
                        1.0);
        }
    }
    return sum.x / max(sum.y, 1.0);
}

void main() {
    const uint index = thread_index();
    if (index >= pass.count) {
        return;
    }
    const uint across = pass.side / SPLAT_CELL_SIDE;
    const uvec2 corner = hilbert_place(index % (across * across), across) * SPLAT_CELL_SIDE;
    const uint first = (index / (across * across) * pass.side + corner.y) * pass.side + corner.x;
    PatchSums sums = NO_PATCHES;
    vec3 anchor = vec3(0.0);
    [[unroll]] for (uint tap = 0u; tap < SPLAT_CELL_SIDE * SPLAT_CELL_SIDE; ++tap) {
        const VirtualLight light =
            light_of(pass.texels.at[first + tap / SPLAT_CELL_SIDE * pass.side + tap % SPLAT_CELL_SIDE]);
        anchor = sums.position.w > 0.0 ? anchor : light.position;
        add_patch(sums, light, anchor, 1.0);
    }
    VirtualLight cell = merged(sums, anchor);
    cell.relevance = sums.position.w > 0.0 ? relevance_of(cell) : 0.0;
    pass.cells.at[index] = cell;
    pass.weights.at[index] = sums.position.w * cell.relevance;
}
