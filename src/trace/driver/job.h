#ifndef DAPPLE_TRACE_DRIVER_JOB_H
#define DAPPLE_TRACE_DRIVER_JOB_H

#include "trace/world_table.h"

TRACE_BEGIN

// Found by an instance's custom index.
struct DriverObject {
    uvec2 first_sources;  // By geometry
    uint first_instance;
    uint unused;
};
BUFFER_OF(DriverObject, 16);

struct DriverJob {
    Job job;
    IN(DriverObject) objects;
    uvec2 fixed_level;  // The addresses of the top levels
    uvec2 moving_level;
};

SHARED_END

#endif
