// From a queue to its answers, for every tracer on the device. The includer has `pass.job`, and defines find().
#ifndef DAPPLE_TRACE_QUESTIONS_GLSL
#define DAPPLE_TRACE_QUESTIONS_GLSL

#include "trace/walk.h"

const uint QUESTION = VARIANT & QUESTION_BITS;

// The closest triangle that counts, or for FIND_ANY any. Then only whether its source is ABSENT is defined.
struct Met {
    uint source;
    uint first_instance;
    float distance;
    bool front;
};

const Met NOTHING_MET = Met(ABSENT, 0u, 0.0, false);

Met find(uint index, Ray ray, Passed passed);

uint ray_count() {
    return min(pass.job.count.at[0], pass.job.capacity);
}

Ray load_ray(uint index) {
    Ray ray = pass.job.rays.at[index];
    ray.flags &= pass.job.kept_flags;
    return ray;
}

Hit hit_or_miss(Met met) {
    return met.source == ABSENT ? Hit(ABSENT, 0u, 0.0)
                                : hit_of(pass.job.world, met.source, met.first_instance, met.distance);
}

void store_answer(uint index, Met met) {
    if (QUESTION == FIND_CLOSEST) {
        pass.job.hits.at[index] = hit_or_miss(met);
    } else {
        pass.job.answers.at[index] = met.source == ABSENT ? pass.job.if_clear : pass.job.if_met;
    }
}

void answer(uint index) {
    if (index >= ray_count() || (QUESTION == WALK_THROUGH && pass.job.answers.at[index] == 0u)) {
        return;
    }
    const Ray ray = load_ray(index);
    if (QUESTION != WALK_THROUGH) {
        store_answer(index, is_traced(ray) ? find(index, ray, nothing_passed()) : NOTHING_MET);
    } else if (is_traced(ray)) {
        Walk walk = begin_walk();
        while (walk.going) {
            const Met met = find(index, search_ray(pass.job.world, ray), walk.passed);
            walk = walk_on(pass.job.world, ray, walk, Found(hit_or_miss(met), met.front));
        }
        pass.job.answers.at[index] = end_walk(walk, ray);
    }
}

#endif
