// Adds up the virtual lights for each listed surface.
//
// A light's volume is where its intensity over the squared distance is above `least`: an egg on its normal for the
// diffuse part, and a club along its lobe for the glossy one (Dachsbacher and Stamminger 2006). A subgroup skips the
// lights whose volumes miss all its points, and since those give exactly nothing, the order of the list cannot show.
#include "gpu/list_pass.glsl"
#include "render/light_map/flux.glsl"
#include "render/splat/nodes.glsl"

PARAMETERS(SplatLight);

// `facing` and `alignment` are the direction's dot products with the light's normal and lobe.
vec3 intensity_of(VirtualLight light, float facing, float alignment) {
    vec3 intensity = light.diffuse * (matte_spread(facing, light.flatness) / PI);
    if (HAS(SPECULAR) && light.glossy != vec3(0.0)) {
        intensity += light.glossy * (light.glossy_peak * exp(light.sharpness * (alignment - 1.0)) * step(0.0, facing));
    }
    return intensity;
}

bool reaches(VirtualLight light, vec3 center, float radius) {
    const vec3 offset = center - light.position;
    const float nearest = max(length(offset) - radius, 0.0);
    const vec2 along = vec2(dot(light.normal, offset), dot(light.lobe, offset)) + radius;
    const vec2 cosines = min(max(along / max(nearest, 1e-20), along / (length(offset) + radius + 1e-20)), 1.0);
    return 1.01 * luminance(intensity_of(light, cosines.x, cosines.y)) >
           light.least * (nearest * nearest + light.softness);
}

void main() {
    const uint count = pass.count.at[0];
    if (group_index() * GROUP_SIZE >= count) {
        return;
    }
    const uint entry = pass.list.at[min(thread_index(), count - 1u)];
    const uint index = entry & ((1u << SPLAT_LEVEL_SHIFT) - 1u);
    const bool is_pixel = entry == index;
    vec3 point;
    vec3 normal;
    float back = 0.0;
    if (is_pixel) {
        const Surface surface =
            surface_at(pass.surfaces, ivec2(index % pass.surfaces.size.x, index / pass.surfaces.size.x));
        point = surface.lifted.xyz;
        normal = surface.bsdf.normal;
        back = translucent_chance(surface.bsdf);
    } else {
        point = pass.nodes.at[index].point;
        normal = unpack_direction(pass.nodes.at[index].normal);
    }
    const vec3 lower = subgroupMin(point);
    const vec3 upper = subgroupMax(point);
    const uvec4 threads = subgroupBallot(true);
    const uint rank = subgroupBallotExclusiveBitCount(threads);

    vec3 irradiance = vec3(0.0);
    vec3 toward = vec3(0.0);
    for (uint first = 0u; first < pass.light_count; first += subgroupBallotBitCount(threads)) {
        const uint tested = min(first + rank, pass.light_count - 1u);
        const bool is_near = tested == first + rank &&
                             reaches(pass.lights.at[tested], 0.5 * (lower + upper), 0.501 * distance(lower, upper));
        const uvec4 near = subgroupBallot(is_near);
        [[unroll]] for (uint word = 0u; word < GROUP_SIZE / 32u; ++word) {
            for (uint bits = near[word]; bits != 0u; bits &= bits - 1u) {
                const VirtualLight light =
                    pass.lights.at[min(first + 32u * word + uint(findLSB(bits)), pass.light_count - 1u)];
                const vec3 offset = point - light.position;
                const float squared = dot(offset, offset);
                const vec3 direction = offset * inversesqrt(squared + 1e-24);
                const vec3 arriving = intensity_of(light, dot(light.normal, direction), dot(light.lobe, direction)) /
                                      (squared + light.softness);
                const float brightness = luminance(arriving);
                const float cosine = -dot(normal, direction);
                const float share = brightness > light.least ? (cosine > 0.0 ? 1.0 - back : -back) : 0.0;
                irradiance += arriving * (cosine * share);
                toward -= direction * (brightness * share);
            }
        }
    }
    if (thread_index() >= count) {
        return;
    }
    if (is_pixel) {
        pass.pixel_light.at[index] = pack_light(irradiance / PI);
    } else {
        toward /= max(max(luminance(irradiance), length(toward) / 64.0), 1e-36);
        pass.node_light.at[index] = pack_node_light(NodeLight(irradiance / PI, toward));
    }
}
