// A pass with one thread for each entry of a list. Threads past the end must do nothing.
#include "gpu/shared.h"

layout(local_size_x = GROUP_SIZE) in;

uint group_index() {
    return gl_WorkGroupID.y * GROUPS_PER_ROW + gl_WorkGroupID.x;
}

uint thread_index() {
    return group_index() * GROUP_SIZE + gl_LocalInvocationID.x;
}
