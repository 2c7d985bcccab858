// Adds each particle to the pixels that it covers, as an optical depth and a colour. Sums need no order (McGuire and
// Bavoil 2013). A particle is a soft capsule, never narrower than a pixel, and fainter by what it has been widened.
#include "gpu/list_pass.glsl"
#include "render/particles/particle.glsl"
#include "render/volumetric/volume.glsl"

PARAMETERS(ParticlesDraw);

const bool IN_BANDS = VARIANT == PARTICLES_IN_BANDS;

const float LEAST_RADIUS = 1.15;  // In pixels. Below this, the sum over pixels would depend on where the particle is
const float MOST_PIXELS_ALONE = 160.0;
const int BAND_ROWS = 16;
const int BAND_LANES = 16;  // The threads that share a row
const float FAINTEST_COVERAGE = 5e-4;

struct Sprite {
    vec2 head;
    vec2 trail;  // From the head to the tail
    float radius;
    float coverage;
    float distance;
    float size;
    vec3 light;
    uint key;
};

bool sprite_of(uint slot, out Sprite sprite) {
    EffectTable effect = pass.effect;
    const View view = pass.view;
    const Particle particle = pass.particles.at[slot];
    const float share = share_of_step(effect, pass.clock, slot);
    if (particle.state < PARTICLE_FLYING || (effect.collision == COLLISION_DIE && share > particle.flown)) {
        return false;
    }
    const vec3 point = position_of(effect, particle, share);
    const vec3 seen = (point - view.origin) * view.axes;
    const float depth = depth_of(view, seen);
    if (depth <= view.near) {
        return false;
    }
    const Life life = life_of(effect, slot, pass.clock.next_step - (slot < pass.clock.next_slot ? 0u : 1u));
    const float age = age_of(effect, life, share);
    const vec4 color_and_size = curve_at(effect, CURVE_COLOR, age);
    const float streak = share > particle.flown ? 0.0 : min(effect.streak, age * life.span * effect.step);
    vec3 tail = seen - particle.velocity * view.axes * streak;
    tail = depth_of(view, tail) > 0.25 * depth ? tail : seen;

    // A soft spot of this radius covers as much as a disc of the particle's size.
    sprite.size = color_and_size.a * life.size;
    const float radius = 0.866 * sprite.size / pixel_extent(view, depth).y;
    sprite.radius = max(radius, LEAST_RADIUS);
    sprite.head = project(view, seen);
    sprite.trail = shortest_way(view, project(view, tail) - sprite.head);
    const vec2 middle = sprite.head + 0.5 * sprite.trail - 0.5 * vec2(view.size);
    if (age >= 1.0 || any(greaterThan(abs(middle), 0.5 * (vec2(view.size) + abs(sprite.trail)) + sprite.radius))) {
        return false;
    }

    const vec4 glow_and_opacity = curve_at(effect, CURVE_GLOW, age);
    const float trail = length(sprite.trail);
    const float widened = radius * (radius + trail) / (sprite.radius * (sprite.radius + trail));
    const float nearness = max(sprite.radius, 0.5 * trail) / float(view.size.y);
    sprite.coverage = min(glow_and_opacity.a, 1.0) * widened * (1.0 - smoothstep(0.25, 0.6, nearness));
    sprite.distance = sight_of(view, point).z;
    sprite.key = life.key;
    const ParticleLight light = pass.lights.at[slot];
    sprite.light = color_and_size.rgb * (light.direct + light.ambient) + glow_and_opacity.rgb;
    if (HAS(MEDIA)) {
        const Sight sight = sight_at(view, clamp(sprite.head / vec2(view.size), 0.0, 1.0));
        const Veil veil = haze_along(pass.volume, pass.media.fog, sight, sprite.distance).veil;
        sprite.light = veil.light + veil.transmittance * sprite.light;
    }
    return sprite.coverage > FAINTEST_COVERAGE;
}

// Lumps of smoke, of a mean of 1, at a place in the unit disc.
float lumps_at(vec2 place, uint key) {
    const vec3 shifts = 2.0 * PI * white_noise(key + 3u);
    const vec2 turned = mat2(cos(shifts.z), sin(shifts.z), -sin(shifts.z), cos(shifts.z)) * place;
    const vec2 bent = 3.4 * turned + shifts.xy + 0.9 * sin(5.3 * turned.yx + shifts.yx);
    const vec2 fine = 2.7 * bent.yx + 0.8 * sin(4.1 * bent);
    return max(1.0 + 0.9 * sin(bent.x) * sin(bent.y) + 0.45 * sin(fine.x) * sin(fine.y), 0.0);
}

void draw_pixel(Sprite sprite, ivec2 pixel) {
    const vec2 offset = vec2(pixel) + 0.5 - sprite.head;
    const float along = clamp(dot(offset, sprite.trail) / max(dot(sprite.trail, sprite.trail), 1e-9), 0.0, 1.0);
    const vec2 place = (offset - sprite.trail * along) / sprite.radius;
    const float inward = max(1.0 - dot(place, place), 0.0);
    float coverage = sprite.coverage * inward * inward;
    if (coverage < FAINTEST_COVERAGE) {
        return;
    }
    const ivec2 rendered = ivec2((vec2(pixel) + 0.5) * vec2(pass.rendered_size) / vec2(pass.view.size));
    const uint hit = tiled_index_of(clamp_pixel(rendered, pass.rendered_size), pass.rendered_size);
    if (pass.camera_hits.at[hit].instance != ABSENT) {
        coverage *= clamp((pass.camera_hits.at[hit].distance - sprite.distance) / sprite.size + 0.5, 0.0, 1.0);
    }
    if (pass.effect.puffiness > 0.0) {
        // Puffs do not shade each other. Each is a little darker underneath and in its hollows, as if they did.
        const float lumps = lumps_at(place, sprite.key);
        coverage *= mix(1.0, lumps, pass.effect.puffiness);
        sprite.light *= 1.0 + pass.effect.puffiness * (0.2 * (lumps - 1.25) - 0.45 * place.y);
    }
    if (coverage <= 0.0) {
        return;
    }
    const uint index = pixel_index(pixel, pass.view.size);
    const float depth = -log(1.0 - min(coverage, 0.99));
    const vec3 units = sprite.light * (depth / light_unit(pass.picture.at[index].rgb, pass.brightest.at[0]));
    const uvec4 added = uvec4(vec4(min(units, 6.0e7), depth * DEPTH_UNITS) + 0.5);
    [[unroll]] for (uint word = 0u; word < 4u; ++word) { atomicAdd(pass.sums.at[4u * index + word], added[word]); }
}

// Every `lanes`th pixel of a row, from the `lane`th.
void draw_row(Sprite sprite, int row, int lane, int lanes) {
    const float slowness = 1.0 / (abs(sprite.trail.y) < 1e-6 ? 1e-6 : sprite.trail.y);
    const vec2 alongs =
        clamp((float(row) + 0.5 - sprite.head.y + vec2(-1.0, 1.0) * sprite.radius) * slowness, 0.0, 1.0);
    const vec2 ends = sprite.head.x + sprite.trail.x * alongs;
    const int last = min(int(floor(max(ends.x, ends.y) + sprite.radius - 0.5)), int(pass.view.size.x) - 1);
    for (int x = max(int(ceil(min(ends.x, ends.y) - sprite.radius - 0.5)), 0) + lane; x <= last; x += lanes) {
        draw_pixel(sprite, ivec2(x, row));
    }
}

void main() {
    if (IN_BANDS ? group_index() >= min(pass.band_count.at[0], pass.most_bands) : thread_index() >= pass.effect.count) {
        return;
    }
    const uvec2 band = IN_BANDS ? pass.bands.at[group_index()] : uvec2(thread_index(), 0u);
    Sprite sprite;
    if (!sprite_of(band.x, sprite)) {
        return;
    }
    const int first = max(int(ceil(sprite.head.y + min(sprite.trail.y, 0.0) - sprite.radius - 0.5)), 0);
    const int end =
        min(int(floor(sprite.head.y + max(sprite.trail.y, 0.0) + sprite.radius + 0.5)), int(pass.view.size.y));
    if (IN_BANDS) {
        const int lane = int(gl_LocalInvocationID.x);
        for (int row = int(band.y) + lane / BAND_LANES; row < min(int(band.y) + BAND_ROWS, end);
             row += int(GROUP_SIZE) / BAND_LANES) {
            draw_row(sprite, row, lane % BAND_LANES, BAND_LANES);
        }
    } else if (2.0 * sprite.radius * (2.0 * sprite.radius + length(sprite.trail)) <= MOST_PIXELS_ALONE) {
        for (int row = first; row < end; ++row) {
            draw_row(sprite, row, 0, 1);
        }
    } else if (first < end) {
        const uint count = uint((end - first + BAND_ROWS - 1) / BAND_ROWS);
        const uint place = atomicAdd(pass.band_count.at[0], count);
        for (uint index = 0u; index < count && place + index < pass.most_bands; ++index) {
            pass.bands.at[place + index] = uvec2(band.x, uint(first) + index * uint(BAND_ROWS));
        }
    }
}
