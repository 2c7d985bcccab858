// Chooses each member's level of detail, leans it in the wind and away from pushers, and writes its instances.
#include "geometry/crowd_table.h"
#include "gpu/list_pass.glsl"

PARAMETERS(CrowdPlace);

const float SHRINKING = 0.08;     // The share of its range over which it does
const float LIVELY_RANGE = 30.0;  // In its own heights. Further off, its sway would be a fraction of a pixel
const float GUST_SPEED = 5.0;     // Metres a second

mat3 rotation_of(vec4 turn) {
    const mat3 spin = mat3(0.0, turn.z, -turn.y, -turn.z, 0.0, turn.x, turn.y, -turn.x, 0.0);
    return mat3(1.0) + 2.0 * (turn.w * spin + spin * spin);
}

// Gusts are bands that travel with the wind. Between them a plant swings at its own pace, which is slower if it is
// tall.
vec2 wind_lean(vec2 place, float height, float phase) {
    const Stirring air = pass.stirring;
    const vec2 toward = air.wind / max(length(air.wind), 1e-9);
    const vec2 at =
        vec2(dot(place, toward) - GUST_SPEED * air.time, place.x * toward.y - place.y * toward.x) / air.gust_size;
    const float gust = 0.5 + 0.3 * sin(6.28 * at.x + 2.0 * sin(2.9 * at.y)) + 0.2 * sin(14.3 * at.x + 5.1 * at.y);
    const float swing = 4.2 * inversesqrt(height + 0.5) * air.time + phase;
    return air.wind * (0.2 + gust * (0.7 + 0.3 * sin(swing))) +
           vec2(-air.wind.y, air.wind.x) * (0.3 * gust * sin(1.37 * swing + phase));
}

vec2 away_from(vec3 pusher, float radius, vec3 base, vec2 size) {
    const vec2 offset = base.xz - pusher.xz;
    const float above = max(max(pusher.y - base.y - size.y, base.y - pusher.y), 0.0);
    const float nearness =
        smoothstep(1.0, 0.35, length(offset) / (radius + size.x)) * smoothstep(2.0, 1.0, above / radius);
    return offset / (length(offset) + 0.15 * radius) * nearness;
}

// At most of length 1.
vec2 pushed_lean(vec3 base, vec2 size) {
    vec2 sum = vec2(0.0);
    for (uint index = 0u; index < pass.stirring.push_count; ++index) {
        const Push push = pass.stirring.pushes[index];
        const vec3 way = push.now - push.earlier;
        const float along = clamp(dot(base - push.earlier, way) / max(dot(way, way), 1e-12), 0.0, 1.0);
        sum += away_from(push.now, push.radius, base, size) +
               along * away_from(push.earlier + way * along, push.radius, base, size);
    }
    return sum / max(length(sum), 1.0);
}

void main() {
    if (group_index() >= pass.page_count) {
        return;
    }
    const CrowdPage page = pass.pages.at[group_index()];
    const uint slot = page.page * PAGE_SLOTS + gl_LocalInvocationID.x;
    const Member member = pass.members.at[slot];
    const MemberKind kind = pass.kinds.at[member.kind];
    const float size = max(member.scale.x, member.scale.y);
    const float height = kind.height * member.scale.y;
    const float distance = length(member.position - pass.camera);
    const float range = page.filled == ABSENT ? 0.0 : member.range * pass.range;
    const float grown = clamp((1.0 - distance / max(range, 1e-9)) / SHRINKING, 0.0, 1.0);

    // Neighbours change form at different distances, so that no line shows where they do.
    const float chance = fract(member.rotation.y * 937.0);
    const float gap =
        length(member.position + vec3(0.0, kind.middle * member.scale.y, 0.0) - pass.camera) - kind.radius * size;
    const uint level =
        uint(dot(step(kind.distances, vec4(gap * (0.8 + 0.4 * chance) / (size * pass.detail))), vec4(1.0)));
    const uint mesh =
        grown < 0.01 || range == 0.0 ? ABSENT : (level == 0u ? kind.nearest : kind.first_simpler + level - 1u);

    const float liveliness = clamp(4.0 - 4.0 * distance / (LIVELY_RANGE * (height + 1.0)), 0.0, 1.0);
    const bool is_fresh = page.filled == pass.update;
    const MemberChoice before = is_fresh ? MemberChoice(ABSENT, 0u) : pass.choices.at[slot];
    const bool is_same = !is_fresh && mesh == before.mesh && (before.stamp & 1u) == 0u;
    const bool is_stirred =
        pass.is_stirred != 0u && mesh != ABSENT && kind.sway + kind.yield > 0.0 && (liveliness > 0.0 || level == 0u);
    if (is_same && !is_stirred && (mesh == ABSENT || distance < (1.0 - 2.0 * SHRINKING) * range)) {
        return;
    }

    vec2 lean = vec2(0.0);
    if (liveliness > 0.0) {
        lean = liveliness * (kind.sway * wind_lean(member.position.xz + pass.origin, height, 6.28 * chance) +
                             kind.yield * pushed_lean(member.position, vec2(kind.spread * member.scale.x, height)));
    }
    // A shear that keeps the length of its upright axis.
    const mat3 shear = mat3(vec3(1.0, 0.0, 0.0), normalize(vec3(lean.x, 1.0, lean.y)), vec3(0.0, 0.0, 1.0));
    const mat3 linear = shear * rotation_of(member.rotation);
    const vec2 scale = member.scale * max(grown, 0.01);
    const mat4x3 transform = mat4x3(linear[0] * scale.x, linear[1] * scale.y, linear[2] * scale.x, member.position);

    const uint first = pass.first_instance + slot * pass.parts_per_member;
    const mat4x3 earlier = before.mesh == ABSENT ? transform : pass.instances.at[first].world_from_mesh;
    if (is_same && !is_stirred && earlier == transform) {
        return;
    }
    pass.choices.at[slot] = MemberChoice(mesh, 2u * pass.update + (earlier != transform ? 1u : 0u));
    for (uint part = 0u; part < pass.parts_per_member; ++part) {
        Instance instance = pass.prototypes.at[(mesh == ABSENT ? 0u : mesh) * pass.parts_per_member + part];
        instance.streams.triangles = mesh == ABSENT ? ABSENT : instance.streams.triangles;
        instance.world_from_mesh = transform;
        instance.tint = member.tint;
        pass.instances.at[first + part] = instance;
        pass.previous_transforms.at[first + part] = earlier;
    }
}
