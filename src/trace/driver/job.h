#ifndef DAPPLE_TRACE_DRIVER_JOB_H
#define DAPPLE_TRACE_DRIVER_JOB_H

#include "geometry/crowd_table.h"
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
    uvec2 crowd_level;
};

// A stock mesh.
struct DriverShape {
    uvec2 address;
    uvec2 first_sources;
    uint is_double_sided;  // The lowest of an instance's flags
    uint unused;
};
BUFFER_OF(DriverShape, 8);

struct DriverCrowd {
    IN(CrowdPage) pages;
    IN(MemberChoice) choices;
    IN(Instance) instances;
    IN(DriverShape) shapes;
    OUT(DriverObject) objects;
    OUT(uvec4) rows;  // Four for each of the driver's instances
    uint page_count;
    uint first_object;
    uint first_instance;
    uint parts_per_member;
};

SHARED_END

#endif
