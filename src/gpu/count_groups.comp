// Turns a count that only the device knows into the arguments of an indirect dispatch.
#include "gpu/count_groups.h"

layout(local_size_x = 1) in;
PARAMETERS(CountGroups);

void main() {
    const uint count = pass.count.at[0];
    pass.groups.at[0] = groups_for(count > 0u ? max(count, pass.least) : 0u, pass.group_size);
}
