// Height fog and bodies of fog. Each has a closed form for its optical depth, and for the inverse of that.
#ifndef DAPPLE_SHADING_WEATHER_FOG_GLSL
#define DAPPLE_SHADING_WEATHER_FOG_GLSL

#include "shading/random.glsl"
#include "shading/weather/air.glsl"

const float NEVER = 3.0e38;

// A ray that climbs less than this share of the falloff is taken to be level.
const float LEVEL_CLIMB = 0.01;

bool has_fog(FogTable fog) {
    return fog.density > 0.0 || fog.body_count > 0u;
}

float layer_share(FogTable fog, float y) {
    return exp(-max(y - fog.height, 0.0) / fog.falloff);
}

// The integral of layer_share() from y upward.
float layer_above(FogTable fog, float y) {
    return max(fog.height - y, 0.0) + fog.falloff * layer_share(fog, y);
}

float layer_depth(FogTable fog, float y, float rise, float distance) {
    const float climb = rise * distance;
    return fog.density * (abs(climb) < LEVEL_CLIMB * fog.falloff
                              ? distance * layer_share(fog, y + 0.5 * climb)
                              : (layer_above(fog, y) - layer_above(fog, y + climb)) / rise);
}

// At which layer_depth() reaches a value.
float layer_distance(FogTable fog, float y, float rise, float depth) {
    if (fog.density <= 0.0) {
        return NEVER;
    }
    const float length = depth / fog.density;
    const float if_level = length / max(layer_share(fog, y), 1e-20);
    if (abs(rise * if_level) < LEVEL_CLIMB * fog.falloff) {
        return length / max(layer_share(fog, y + 0.5 * rise * if_level), 1e-20);
    }
    const float left = (layer_above(fog, y) - length * rise) / fog.falloff;
    const float reached = fog.height + fog.falloff * (left > 1.0 ? 1.0 - left : -log(max(left, 1e-30)));
    return left > 0.0 ? max((reached - y) / rise, 0.0) : NEVER;
}

// Where a line crosses a body. Its density there is even in a box, and a parabola in an ellipsoid.
struct Chord {
    float middle;
    float half_length;  // Not above 0 for a miss
    float density;      // In the middle
    bool is_even;
};

Chord chord_through(FogBody body, vec3 origin, vec3 direction) {
    const mat3 turn = mat3(body.turn.x, 0.0, body.turn.y, 0.0, 1.0, 0.0, -body.turn.y, 0.0, body.turn.x);
    const vec3 start = turn * (origin - body.center) * body.inverse_half_size;
    const vec3 pace = turn * direction * body.inverse_half_size;
    if (body.is_box != 0u) {
        const vec3 slowness = 1.0 / mix(pace, vec3(1e-20), lessThan(abs(pace), vec3(1e-20)));
        const vec3 entries = -start * slowness - abs(slowness);
        const vec3 exits = -start * slowness + abs(slowness);
        const float entry = max(entries.x, max(entries.y, entries.z));
        const float exit = min(exits.x, min(exits.y, exits.z));
        return Chord(0.5 * (entry + exit), 0.5 * (exit - entry), body.density, true);
    }
    const float middle = -dot(start, pace) / dot(pace, pace);
    const vec3 nearest = start + pace * middle;
    const float inside = max(1.0 - dot(nearest, nearest), 0.0);
    return Chord(middle, sqrt(inside / dot(pace, pace)), body.density * inside, false);
}

// From the chord's middle.
float chord_depth(Chord chord, float distance) {
    const float along = clamp((distance - chord.middle) / chord.half_length, -1.0, 1.0);
    return chord.density * chord.half_length * (chord.is_even ? along : along - along * along * along / 3.0);
}

float chord_distance(Chord chord, float depth) {
    const float reached = (chord_depth(chord, 0.0) + depth) / (chord.density * chord.half_length);
    const float along = chord.is_even ? reached : 2.0 * sin(asin(clamp(1.5 * reached, -1.0, 1.0)) / 3.0);
    return reached < (chord.is_even ? 1.0 : 2.0 / 3.0) ? max(chord.middle + along * chord.half_length, 0.0) : NEVER;
}

// The optical depth of scattering in rgb, and of extinction in a.
vec4 fog_depth(FogTable fog, vec3 origin, vec3 direction, float distance) {
    distance = min(distance, FARTHEST_MEDIUM);
    vec4 depth = vec4(fog.albedo, 1.0) * layer_depth(fog, origin.y, direction.y, distance);
    for (uint index = 0u; index < fog.body_count; ++index) {
        const FogBody body = fog.bodies.at[index];
        const Chord chord = chord_through(body, origin, direction);
        if (chord.half_length > 0.0) {
            depth += vec4(body.albedo, 1.0) * (chord_depth(chord, distance) - chord_depth(chord, 0.0));
        }
    }
    return max(depth, 0.0);
}

struct FogCollision {
    float distance;  // NEVER if the ray gets through
    vec3 albedo;
};

// Each part of the fog draws a free path of its own, and the shortest counts (Kutz et al. 2017).
FogCollision collide_with_fog(MediaTable media, vec3 origin, vec3 direction, float reach, float u) {
    FogTable fog = media.fog;
    FogCollision nearest = FogCollision(layer_distance(fog, origin.y, direction.y, -log(1.0 - u)), fog.albedo);
    for (uint index = 0u; index < fog.body_count; ++index) {
        const FogBody body = fog.bodies.at[index];
        const Chord chord = chord_through(body, origin, direction);
        if (chord.half_length > 0.0 && chord.density > 0.0) {
            const float distance =
                chord_distance(chord, -log(1.0 - white_noise(scramble(floatBitsToUint(u), index)).x));
            nearest = distance < nearest.distance ? FogCollision(distance, body.albedo) : nearest;
        }
    }
    const float end = reach < FARTHEST_MEDIUM ? reach : distance_to_ground(media.air, origin, direction);
    return nearest.distance < end ? nearest : FogCollision(NEVER, vec3(0.0));
}

// Where a ray goes on to, with the density of phase().
vec3 sample_phase(float anisotropy, vec3 direction, vec2 u) {
    const float even = 2.0 * u.x - 1.0;
    const float pulled = (even + anisotropy) / (1.0 + anisotropy * even);
    const float cosine = pulled + 0.5 * anisotropy * (1.0 - pulled * pulled);
    return basis_around(direction) * direction_at_height(cosine, u.y);
}

#endif
