// A group for each virtual light. The curve of cells is cut into stretches of equal weight, and each stretch becomes
// one light. A cut may divide a cell, so the lights glide as the weights change, and never jump.
#include "gpu/list_pass.glsl"
#include "render/splat/merging.glsl"

PARAMETERS(SplatMerge);

const float MOST_SHARPNESS = 128.0;

shared PatchSums partial_sums[GROUP_SIZE];

// Up to and with this cell.
float sum_through(uint cell) {
    return pass.run_starts.at[cell / pass.run_length] + pass.sums.at[cell];
}

// The first cell whose sum is above the value.
uint cell_past(float value) {
    uint cell = 0u;
    for (uint step = 1u << findMSB(pass.count); step > 0u; step >>= 1u) {
        cell += cell + step < pass.count && sum_through(cell + step - 1u) <= value ? step : 0u;
    }
    return cell;
}

PatchSums sum_over_group(PatchSums own) {
    const uint thread = gl_LocalInvocationIndex;
    for (uint half_count = GROUP_SIZE / 2u; half_count > 0u; half_count /= 2u) {
        partial_sums[thread] = own;
        barrier();
        const PatchSums other = partial_sums[thread ^ half_count];
        own = PatchSums(own.position + other.position, own.normal + other.normal, own.diffuse + other.diffuse,
                        own.glossy + other.glossy, own.lobe + other.lobe);
        barrier();
    }
    return own;
}

void main() {
    const float each = pass.run_starts.at[SPLAT_SCAN_THREADS] / float(pass.light_count);
    const vec2 stretch = each * vec2(group_index(), group_index() + 1u);
    const uint first = cell_past(stretch.x);
    const uint last = cell_past(stretch.y);
    const vec3 anchor = pass.cells.at[first].position;

    // Flux counts by its relevance, so that a roof in the stretch adds nothing to a floor that lights the view.
    PatchSums sums = NO_PATCHES;
    for (uint cell = first + gl_LocalInvocationIndex; cell <= last; cell += GROUP_SIZE) {
        const vec2 span = vec2(cell > 0u ? sum_through(cell - 1u) : 0.0, sum_through(cell));
        const float within = min(span.y, stretch.y) - max(span.x, stretch.x);
        if (within > 0.0) {
            const VirtualLight light = pass.cells.at[cell];
            add_patch(sums, light, anchor, within / (span.y - span.x) * light.relevance);
        }
    }
    VirtualLight light = merged(sum_over_group(sums), anchor);
    if (gl_LocalInvocationIndex != 0u) {
        return;
    }
    const float scale = light.relevance > 0.0 ? 1.0 / light.relevance : 0.0;
    light.diffuse *= scale;
    light.glossy *= scale;
    light.flatness = length(light.normal);

    // The lobe whose mean direction is as long (Banerjee et al. 2005).
    const float cosine = clamp(length(light.lobe), 1e-3, 0.999);
    light.sharpness = min(cosine * (3.0 - cosine * cosine) / (1.0 - cosine * cosine), MOST_SHARPNESS);
    light.glossy_peak = light.sharpness / (2.0 * PI * (1.0 - exp(-2.0 * light.sharpness)));
    light.lobe = robust_normalize(light.lobe);
    light.least = pass.cutoff * each;
    pass.lights.at[group_index()] = light;
}
