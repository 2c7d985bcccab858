// Finds a way around what hides a source, and pulls it taut like a string. A group works on one route: each thread
// tries a change, the tracer says which are clear, and the next pass starts from the shortest of those.
#include "audio/trace/paths.glsl"
#include "gpu/list_pass.glsl"

PARAMETERS(SoundPull);

const float BEND_COST = 0.01;  // Metres, so that a bend stays only where there is an edge
const float FINEST_STEP = 0.002;
const float SEED_LIFT = 0.02;
const uint MOST_SEED_SLOTS = 16u;
const float OPENING_RADIUS = 0.35;  // An opening narrower than this lets through less than a bare edge does

shared float costs[GROUP_SIZE];

// The listener, the bends, and then the source as often as it takes to fill the list.
struct Line {
    vec3 points[MOST_BENDS + 2u];
    uint bends;
};

// These two index by constants alone, which keeps the points in registers.
vec3 point_of(Line line, uint wanted) {
    vec3 point = line.points[0];
    [[unroll]] for (uint index = 1u; index < MOST_BENDS + 2u; ++index) {
        point = index == wanted ? line.points[index] : point;
    }
    return point;
}

void move_point(inout Line line, uint wanted, vec3 point) {
    [[unroll]] for (uint index = 1u; index <= MOST_BENDS; ++index) {
        line.points[index] = index == wanted ? point : line.points[index];
    }
}

void insert_bend(inout Line line, uint place, vec3 point) {
    [[unroll]] for (uint index = MOST_BENDS; index > 1u; --index) {
        line.points[index] = index > place ? line.points[index - 1u] : line.points[index];
    }
    move_point(line, place, point);
    ++line.bends;
}

void remove_bend(inout Line line, uint place) {
    [[unroll]] for (uint index = 1u; index <= MOST_BENDS; ++index) {
        line.points[index] = index >= place ? line.points[index + 1u] : line.points[index];
    }
    --line.bends;
}

Line line_of(Route route, vec3 source) {
    Line line;
    line.points[0] = pass.paths.listener;
    [[unroll]] for (uint index = 0u; index < MOST_BENDS; ++index) {
        line.points[index + 1u] = index < route.count ? route.bends[index] : source;
    }
    line.points[MOST_BENDS + 1u] = source;
    line.bends = route.count;
    return line;
}

Route route_of(Line line, bool is_clear) {
    return Route(vec3[](line.points[1], line.points[2], line.points[3]), line.bends, is_clear ? 1u : 0u, 0u);
}

float length_of(Line line) {
    float total = 0.0;
    [[unroll]] for (uint leg = 0u; leg < ROUTE_LEGS; ++leg) {
        total += distance(line.points[leg], line.points[leg + 1u]);
    }
    return total;
}

vec3 toward(vec3 from, vec3 to) {
    return (to - from) / max(distance(from, to), 1e-9);
}

Line straight_line(vec3 source) {
    return line_of(Route(vec3[](source, source, source), 0u, 0u, 0u), source);
}

// The shortest of this thread's share of the paths that reach the source.
Line seed_from_paths(uint source, vec3 center, uint lane) {
    Line best = straight_line(center);
    float shortest = UNLIMITED_REACH;
    for (uint slot = lane; slot < min(pass.paths.window, MOST_SEED_SLOTS * GROUP_SIZE); slot += GROUP_SIZE) {
        Line line = straight_line(center);
        vec3 last_normal = vec3(0.0);
        for (uint bounce = 0u; bounce < min(MOST_BENDS, pass.paths.bounces); ++bounce) {
            const PathVertex vertex =
                pass.vertices.at[bounce * pass.paths.paths + path_in_window(pass.paths, source, slot)];
            if (dot(vertex.position - point_of(line, line.bends), last_normal) < -SEED_LIFT) {
                break;  // It went through a surface
            }
            last_normal = vertex.normal;
            move_point(line, ++line.bends, vertex.position + SEED_LIFT * vertex.normal);
            const float total = vertex.travelled + distance(vertex.position, center);
            if (total < shortest && faces(vertex, center) &&
                pass.blocked_connections.at[connection_index(pass.paths, source, bounce, slot)] == 0u) {
                shortest = total;
                best = line;
            }
        }
    }
    return best;
}

// In the open no path finds the top of a wall, so these swing out from the straight line, once or twice.
Line swung_out(vec3 center, vec3 u, vec3 v) {
    Line line = straight_line(center);
    const vec3 from = line.points[0];
    const vec3 across = basis_around(toward(from, center)) * direction_at_height(0.0, u.x);
    const vec3 offset = across * (2.0 + distance(from, center)) * exp2(-6.0 * u.y);
    insert_bend(line, 1u, mix(from, center, v.x) + offset);
    if (u.z < 0.5) {
        insert_bend(line, 1u, mix(from, center, v.x * v.y) + offset);
    }
    return line;
}

// Round upright edges the shortest way climbs evenly, and over level ones it runs straight as seen from above.
void straighten(inout Line line, vec3 axes, float share) {
    float spans[ROUTE_LEGS];
    float total = 0.0;
    [[unroll]] for (uint leg = 0u; leg < ROUTE_LEGS; ++leg) {
        total += length((line.points[leg + 1u] - line.points[leg]) * (1.0 - axes));
        spans[leg] = total;
    }
    [[unroll]] for (uint index = 1u; index <= MOST_BENDS; ++index) {
        const vec3 even = mix(line.points[0], line.points[MOST_BENDS + 1u], spans[index - 1u] / max(total, 1e-9));
        line.points[index] += (even - line.points[index]) * axes * share;
    }
}

void change(inout Line line, uint lane, vec3 u, vec3 v, vec3 w) {
    const uint bend = 1u + min(uint(w.x * float(line.bends)), line.bends - 1u);
    const vec3 here = point_of(line, bend);
    const vec3 before = point_of(line, bend - 1u);
    const vec3 after = point_of(line, bend + 1u);
    const float widest = max(0.5 * length_of(line), 2.0 * FINEST_STEP);
    const float size = FINEST_STEP * pow(widest / FINEST_STEP, u.z);
    const vec3 shake = size * sphere_direction(u.xy);
    const vec3 back = toward(here, before) * min(size, distance(here, before));
    const vec3 onward = toward(here, after) * min(size, distance(here, after));
    const uint kind = lane % 16u;
    if (kind < 5u) {  // Along a leg, toward the edge that it touches
        move_point(line, bend, mix(here, v.x < 0.5 ? before : after, v.y * v.y) + shake * v.z * 0.05);
    } else if (kind < 8u) {
        move_point(line, bend, here + back * v.x + onward * v.y + shake * v.z * 0.3);
    } else if (kind < 10u) {
        move_point(line, bend, here + shake);
    } else if (kind < 12u) {  // All together, which also follows an edge that has moved
        [[unroll]] for (uint index = 1u; index <= MOST_BENDS; ++index) {
            line.points[index] += index <= line.bends ? shake : vec3(0.0);
        }
    } else if (kind == 12u) {
        const vec3 axes = v.x < 0.6 ? vec3(0.0, 1.0, 0.0) : (v.x < 0.8 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0));
        straighten(line, axes, min(2.0 * v.y, 1.0));
    } else if (kind == 13u && line.bends > 1u) {
        remove_bend(line, bend);
    } else if (line.bends < MOST_BENDS) {  // Cuts the corner
        move_point(line, bend, mix(here, after, v.x));
        insert_bend(line, bend, mix(here, before, v.y));
    } else {  // Two bends become one between them, which frees one for elsewhere
        const uint first = min(bend, MOST_BENDS - 1u);
        const vec3 merged = mix(point_of(line, first), point_of(line, first + 1u), v.x) + shake;
        remove_bend(line, first);
        move_point(line, first, merged);
    }
}

// The shortest clear one of the last pass; or else its first, which is the one that it started from.
Line best_earlier(vec3 center, uint lane, out bool is_clear) {
    const uint thread = thread_index();
    const Line mine = line_of(pass.earlier.at[thread], center);
    uint blocked = mine.bends == 0u ? 1u : 0u;
    [[unroll]] for (uint leg = 0u; leg < ROUTE_LEGS; ++leg) { blocked |= pass.blocked.at[thread * ROUTE_LEGS + leg]; }
    costs[lane] = blocked != 0u ? UNLIMITED_REACH : length_of(mine) + BEND_COST * float(mine.bends);
    barrier();
    uint best = 0u;
    float least = UNLIMITED_REACH;
    for (uint other = 0u; other < GROUP_SIZE; ++other) {
        best = costs[other] < least ? other : best;
        least = min(least, costs[other]);
    }
    is_clear = least < UNLIMITED_REACH;
    return line_of(pass.earlier.at[thread - lane + best], center);
}

// Moves one bend to a point of a disc across the route. Half of those are clear at a bare edge.
void try_opening(Line line, bool is_clear, float radius, uint lane) {
    const uint bends = max(line.bends, 1u);
    const uint bend = 1u + lane % bends;
    const vec3 before = point_of(line, bend - 1u);
    const vec3 after = point_of(line, bend + 1u);
    const float golden_turn = 0.381966;
    const vec3 across = direction_at_height(0.0, golden_turn * float(lane / bends));
    const vec3 moved = point_of(line, bend) + basis_around(toward(before, after)) * across * OPENING_RADIUS *
                                                  sqrt((float(lane) + 0.5) / float(GROUP_SIZE));
    pass.rays.at[2u * thread_index()] = is_clear ? ray_between(before, moved, 0.0) : NO_RAY;
    pass.rays.at[2u * thread_index() + 1u] =
        is_clear ? ray_between(moved, after, bend == bends ? radius : 0.0) : NO_RAY;
}

void main() {
    const uint lane = gl_LocalInvocationID.x;
    const uint source = group_index() / ROUTES_A_SOURCE;
    const vec4 sphere = pass.sources.at[source];
    const bool is_hidden = pass.touches.at[source * SIGHT_RAYS].distance < UNLIMITED_REACH;

    Line line = straight_line(sphere.xyz);
    bool is_clear = false;
    if (is_hidden && VARIANT == FIRST_PULL) {
        line = line_of(pass.earlier.at[group_index()], sphere.xyz);
        is_clear = line.bends > 0u;  // As far as is known
    } else if (is_hidden) {
        line = best_earlier(sphere.xyz, lane, is_clear);
    }
    if (VARIANT == LAST_PULL) {
        if (lane == 0u) {
            pass.routes.at[group_index()] = route_of(line, is_clear);
        }
        try_opening(line, is_clear, sphere.w, lane);
        return;
    }
    if (is_hidden && lane > 0u) {
        const uint key = scramble(thread_index(), scramble(pass.paths.generation, pass.round));
        const vec3 u = white_noise(key);
        const vec3 v = white_noise(key + 1u);
        const vec3 w = white_noise(key + 2u);
        if (is_clear || (line.bends > 0u && w.y < 0.5)) {
            change(line, lane, u, v, w);
        } else {
            // The paths are the same in each round, so it is enough to look through them twice.
            line =
                pass.round < 2u && w.z < 0.75 ? seed_from_paths(source, sphere.xyz, lane) : straight_line(sphere.xyz);
            line = line.bends > 0u ? line : swung_out(sphere.xyz, u, v);
        }
    }
    pass.routes.at[thread_index()] = route_of(line, false);
    [[unroll]] for (uint leg = 0u; leg < ROUTE_LEGS; ++leg) {
        const bool is_used = line.bends > 0u && leg <= line.bends;
        pass.rays.at[thread_index() * ROUTE_LEGS + leg] =
            is_used ? ray_between(line.points[leg], line.points[leg + 1u], leg == line.bends ? sphere.w : 0.0) : NO_RAY;
    }
}
