// A walk through glass asks for one hit after another. Each search keeps the nearest few, so most walks need only one:
// a frame waits for its slowest ray, and that one has many surfaces to cross.

const uint MOST_KEPT = 8u;

Met kept[MOST_KEPT];  // Nearest first
uint kept_count = 0u;
uint kept_taken = 0u;
bool kept_all = false;

// Of two triangles at one distance the lower source wins, so the answer does not depend on how the tree was built.
bool comes_before(float distance, uint source, Met other) {
    return distance < other.distance || (distance == other.distance && source < other.source);
}

// Returns the hit that any further one must come before, which is `bound` while there is room.
Met keep(Met found, Met bound) {
    uint place = kept_count;
    while (place > 0u && comes_before(found.distance, found.source, kept[place - 1u])) {
        --place;
    }
    // Spatial splits list a triangle more than once.
    if (place > 0u && kept[place - 1u] == found) {
        return bound;
    }
    kept_count = min(kept_count + 1u, MOST_KEPT);
    for (uint later = kept_count - 1u; later > place; --later) {
        kept[later] = kept[later - 1u];
    }
    kept[place] = found;
    return kept_count == MOST_KEPT ? kept[MOST_KEPT - 1u] : bound;
}

// The nearest kept hit that the walk has not passed.
Met take_kept(Passed passed) {
    while (kept_taken < kept_count) {
        const Met next = kept[kept_taken++];
        if (is_new(pass.job.world, Candidate(next.source, next.first_instance, vec2(0.0)), next.front, next.distance,
                   passed)) {
            return next;
        }
    }
    return NOTHING_MET;
}
