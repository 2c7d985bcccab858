// Whether a triangle that a ray crosses counts. All tracers ask these functions, on the host and on the device.
#ifndef DAPPLE_TRACE_CANDIDATE_H
#define DAPPLE_TRACE_CANDIDATE_H

#include "trace/world_table.h"

TRACE_BEGIN

// Rays of no reach meet nothing, and so do those that no tracer could follow: not finite, or of no direction.
SHARED_FUNCTION bool is_traced(Ray ray) {
    const float size = dot(abs(ray.direction), vec3(1.0f));
    return ray.reach > 0.0f && size > 0.0f && size + dot(abs(ray.origin), vec3(1.0f)) < 1e18f;
}

// `texel` is a whole number, held as a float so that no coordinate can overflow. `wrap` is a Wrap.
SHARED_FUNCTION uint wrap_texel(float texel, uint last, uint wrap) {
    const float period = float(last + 1u) * (wrap == 2u ? 2.0f : 1.0f);
    const float repeated = wrap == 1u ? texel : texel - period * floor((texel + 0.5f) / period);
    const float folded = wrap == 2u ? min(repeated, period - 1.0f - repeated) : repeated;
    return min(uint(clamp(folded, 0.0f, 65535.0f)), last);
}

// From 0 to 255.
SHARED_FUNCTION float plane_texel(IN(uint) texels, TexelPlane plane, uint column, uint row, bool srgb) {
    const uint index = row * ((plane.last_texel & 0xFFFFu) + 1u) + column;
    const float value = float((texels.at[plane.first_word + (index >> 2u)] >> ((index & 3u) * 8u)) & 255u);
    if (!srgb) {
        return value;
    }
    return value <= 10.0f ? value / 12.92f : 255.0f * pow((value / 255.0f + 0.055f) / 1.055f, 2.4f);
}

// From 0 to 255, and exactly the texels' value where they agree.
SHARED_FUNCTION float sample_plane(IN(uint) texels, TexelPlane plane, vec2 at, bool srgb) {
    if (plane.first_word == ABSENT) {
        return 255.0f;
    }
    const vec2 centered = (plane.modes & PLANE_NEAREST) != 0u ? floor(at) : at - 0.5f;
    const vec2 corner = floor(centered);
    const vec2 share = centered - corner;
    const uint left = wrap_texel(corner.x, plane.last_texel & 0xFFFFu, plane.modes & 3u);
    const uint right = wrap_texel(corner.x + 1.0f, plane.last_texel & 0xFFFFu, plane.modes & 3u);
    const uint top = wrap_texel(corner.y, plane.last_texel >> 16u, (plane.modes >> 2u) & 3u);
    const uint bottom = wrap_texel(corner.y + 1.0f, plane.last_texel >> 16u, (plane.modes >> 2u) & 3u);
    const vec2 lefts =
        vec2(plane_texel(texels, plane, left, top, srgb), plane_texel(texels, plane, left, bottom, srgb));
    const vec2 rights =
        vec2(plane_texel(texels, plane, right, top, srgb), plane_texel(texels, plane, right, bottom, srgb));
    const vec2 rows = lefts + (rights - lefts) * share.x;
    return rows.x + (rows.y - rows.x) * share.y;
}

// A multiply-xorshift finaliser: each bit of the input flips about half of the output.
SHARED_FUNCTION uint scramble(uint bits) {
    bits = (bits ^ (bits >> 16u)) * 0x7FEB352Du;
    bits = (bits ^ (bits >> 15u)) * 0x846CA68Bu;
    return bits ^ (bits >> 16u);
}

// In [0, 1). A blended triangle is there for a ray if its alpha is above this.
SHARED_FUNCTION float blend_threshold(uint ray_flags, uint instance, uint triangle) {
    return float(scramble(scramble(scramble(ray_flags >> RAY_SEED_SHIFT) + instance) + triangle) >> 8u) / 16777216.0f;
}

// A triangle that a ray crosses.
struct Candidate {
    uint source;
    uint first_instance;  // Of its object
    vec2 weights;         // Of the second and third corner
};

SHARED_FUNCTION Hit hit_of(WorldTable world, uint source, uint first_instance, float distance) {
    const Source entry = world.sources.at[source];
    Hit hit;
    hit.instance = first_instance + (entry.member & ~SINGLE_SIDED);
    hit.triangle = entry.triangle;
    hit.distance = distance;
    return hit;
}

// `sidedness` has the triangle's SINGLE_SIDED bit.
SHARED_FUNCTION bool is_skipped(uint ray_flags, bool front, uint sidedness) {
    return !front && (ray_flags & RAY_SKIPS_BACKS) != 0u && (sidedness & SINGLE_SIDED) != 0u;
}

// The alpha test. A walk meets every blended surface that is not wholly clear.
SHARED_FUNCTION bool is_covered(WorldTable world, Candidate candidate, uint ray_flags, bool walking) {
    if (!MAY_MEET(WORLD_CUTOUTS | WORLD_BLENDED) || candidate.source >= world.coverage_count) {
        return true;
    }
    const Coverage coverage = world.coverages.at[candidate.source];
    const vec2 weights = candidate.weights;
    const vec2 at = coverage.texel_origin + coverage.texel_edge_1 * weights.x + coverage.texel_edge_2 * weights.y;
    const vec3 alphas = coverage.alphas;
    const float alpha = sample_plane(world.texels, coverage.plane, at, false) *
                        (alphas.x + (alphas.y - alphas.x) * weights.x + (alphas.z - alphas.x) * weights.y);
    if (MAY_MEET(WORLD_BLENDED) && (coverage.plane.modes & PLANE_BLENDED) != 0u) {
        const Hit hit = hit_of(world, candidate.source, candidate.first_instance, 0.0f);
        return alpha > (walking || (ray_flags & RAY_MEETS_BLENDED) != 0u
                            ? 0.0f
                            : 255.0f * blend_threshold(ray_flags, hit.instance, hit.triangle));
    }
    return alpha >= 255.0f;
}

// What a walk has behind it. Hits up to `beyond` are at the same place as the last one, and each face of an instance
// counts once there: so a shared edge is one crossing, and two solids that touch are two.
struct Passed {
    float from;  // Only hits further than this are wanted
    float beyond;
    uvec4 faces;  // By face_key(), or ABSENT
};

SHARED_FUNCTION Passed nothing_passed() {
    Passed passed;
    passed.from = 0.0f;
    passed.beyond = -1.0f;
    passed.faces = uvec4(ABSENT);
    return passed;
}

SHARED_FUNCTION uint face_key(uint instance, bool front) {
    return instance * 2u + (front ? 1u : 0u);
}

SHARED_FUNCTION bool is_new(WorldTable world, Candidate candidate, bool front, float distance, Passed passed) {
    if (distance > passed.beyond) {
        return true;
    }
    const Hit hit = hit_of(world, candidate.source, candidate.first_instance, distance);
    return distance > passed.from && !any(equal(passed.faces, uvec4(face_key(hit.instance, front))));
}

// `passed` matters only in a walk.
SHARED_FUNCTION bool counts(WorldTable world, Candidate candidate, bool front, float distance, uint ray_flags,
                            bool walking, Passed passed) {
    return (!walking || is_new(world, candidate, front, distance, passed)) &&
           is_covered(world, candidate, ray_flags, walking);
}

SHARED_END

#endif
