#ifndef DAPPLE_TRACE_BENCHMARK_RAYS_H
#define DAPPLE_TRACE_BENCHMARK_RAYS_H

#include "trace/ray.h"

SHARED_BEGIN

struct BenchmarkRays {
    GeometryTable geometry;
    IN(Ray) camera;
    IN(Hit) hits;
    OUT(Ray) diffuse;
    OUT(Ray) shadow;
    vec3 toward_sun;
    uint count;
};

SHARED_END

#endif
