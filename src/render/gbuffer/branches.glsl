// Sends lines of sight on through sharp mirrors, glass and blended surfaces (primary surface replacement: Zimmer et al.
// 2015). A pixel's line may split once, into the two layers. The including shader declares `pass`.

const float NEGLIGIBLE_SHARE = 0.004;

// Once a line cannot split, a branch with less than this share of the light is left to glints, and a stronger one
// is taken in that share of the frames.
const float WEAK_BRANCH = 0.12;

// A curved mirror or lens shows a small image close to its own surface.
const float CURVED_FLATNESS = 0.03;

// Where a line of sight has arrived.
struct Meeting {
    Ray ray;
    mat2x3 axes;  // The camera's right and down, as the line has carried them here
    HitSurface surface;
    Bsdf bsdf;
    vec3 u;
};

Ray ray_along(Meeting at, SharpBranch branch, uint flags) {
    return leaving_ray(lifted_point(at.surface, at.bsdf.face), at.bsdf.face, branch.direction, UNLIMITED_REACH, flags);
}

void send_on(Sightline line, Meeting at, SharpBranch branch, uint flags) {
    line.throughput *= branch.weight;
    line.right = pack_direction(at.axes[0]);
    line.down = pack_direction(at.axes[1]);
    if (HAS(MEDIA | LIVE_MATERIALS) && line.role != LINE_IS_GLINT) {
        // For fog and shores, should the line end in the sky.
        pass.views.at[line.target] = (pack_direction(-branch.direction) & ~SEEN_INDIRECTLY) |
                                     ((flags & RAY_SKIPS_BACKS) != 0u ? 0u : SEEN_INDIRECTLY);
        pass.throughputs.at[line.target] = pack_reflectance(line.throughput);
    }
    enqueue(line, ray_along(at, branch, flags));
}

// The corners' normals tell, since in the middle of any facet the shading normal is the facet's own.
bool is_curved(Meeting at) {
    const Triangle triangle = at.surface.triangle;
    const uint first =
        HAS(VERTEX_NORMALS) ? pass.world.geometry.instances.at[triangle.instance].streams.normals : ABSENT;
    float agreement = dot(at.bsdf.normal, at.bsdf.face);
    if (first != ABSENT) {
        uvec3 bits;
        const mat3 normals = corner_directions(pass.world.geometry, first, triangle.vertices, bits);
        agreement = any(equal(bits, uvec3(NO_DIRECTION)))
                        ? agreement
                        : min(agreement, min(dot(normals[0], normals[1]), dot(normals[0], normals[2])));
    }
    return agreement < 0.99999;
}

void bend(Sightline line, Meeting at, SharpBranch branch) {
    const vec3 normal = at.bsdf.normal;
    const bool reflects = dot(branch.direction, at.bsdf.face) > 0.0;
    const bool curved = is_curved(at) && dot(branch.direction, at.ray.direction) < 0.99999;

    // A curved surface carries its image along. A flat mirror's image moves twice as far as it does along its normal.
    const vec3 back = step_back(at.surface) * line.flatness;
    const vec3 carried = curved ? back : (reflects ? 2.0 * dot(back, normal) * normal : vec3(0.0));
    line.shift += carried * mat3(at.axes[0], at.axes[1], forward_of(at.axes, at.ray.direction));
    line.flatness = curved ? CURVED_FLATNESS : line.flatness;

    if (reflects) {
        at.axes = mat2x3(reflect(at.axes[0], normal), reflect(at.axes[1], normal));
    } else {
        line.media = media_beyond(line.media, at.surface.point, at.bsdf);
    }
    send_on(line, at, branch, at.ray.flags & ~RAY_SKIPS_BACKS);
}

// The nearest blended surface goes to the second layer, over whatever the first finds behind it. Any further one is
// there in the share of frames that its alpha gives. Returns whether this one is seen, and then `line` says where.
bool blend(inout Sightline line, Meeting at) {
    const float alpha = coverage_at(pass.world.materials, at.surface.point);
    const bool splits = line.role == LINE_MAY_SPLIT && alpha > NEGLIGIBLE_SHARE && alpha < 1.0 - NEGLIGIBLE_SHARE;
    const bool is_seen = splits || at.u.x < alpha;
    if (splits) {
        line.role = LINE_HAS_SPLIT;
    }
    if (splits || !is_seen) {
        send_on(line, at, SharpBranch(at.ray.direction, vec3(splits ? 1.0 - alpha : 1.0)), at.ray.flags);
    }
    if (splits) {
        line.target += layer_area();
        line.throughput *= alpha;
    }
    return is_seen;
}

// Returns whether the surface itself is to be stored, and then `line` says where and `taken` without which lobes.
bool branch_out(inout Sightline line, Meeting at, out uint taken) {
    const vec3 wo = -at.ray.direction;
    const SharpBranch reflection = sharp_reflection(at.bsdf, wo);
    const SharpBranch refraction = sharp_refraction(at.bsdf, wo);
    const float reflected = largest(reflection.weight);
    const float refracted = largest(refraction.weight);
    taken = 0u;
    if (reflected + refracted == 0.0) {
        return true;
    }
    const float scattered = largest(total_albedo(without_sharp_lobes(at.bsdf), wo));
    const bool scatters = scattered > NEGLIGIBLE_SHARE;

    if (line.role != LINE_MAY_SPLIT || (!scatters && refracted == 0.0)) {
        if (scatters && scattered >= max(reflected, refracted) * 0.25) {
            return true;  // Its glossy ray will follow the sharp lobes one step
        }
        float chance = reflected / (reflected + refracted);
        chance = chance < WEAK_BRANCH ? 0.0 : (chance > 1.0 - WEAK_BRANCH ? 1.0 : chance);
        if (chance == 0.0 || chance == 1.0) {
            const SharpBranch weak = chance == 0.0 ? reflection : refraction;
            remember_branch(line, ray_along(at, weak, 0u), line.throughput * weak.weight,
                            chance == 0.0 ? line.media : media_beyond(line.media, at.surface.point, at.bsdf));
        }
        SharpBranch chosen = at.u.y < chance ? reflection : refraction;
        chosen.weight /= at.u.y < chance ? chance : 1.0 - chance;
        bend(line, at, chosen);
        return false;
    }

    line.role = LINE_HAS_SPLIT;
    Sightline second = line;
    second.target += layer_area();
    if (refracted > 0.0) {
        bend(line, at, refraction);
        if (scatters) {
            line = second;
            taken = REFRACTION_TAKEN;
            return true;
        }
    }
    if (reflected > 0.0) {
        bend(second, at, reflection);
    }
    taken = REFLECTION_TAKEN;
    return scatters;
}
