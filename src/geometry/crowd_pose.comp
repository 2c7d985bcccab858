// Moves the boughs and leaves of each species in the wind. All of its plants share the pose, each turned its own way.
#include "geometry/crowd_table.h"
#include "gpu/list_pass.glsl"

PARAMETERS(CrowdPose);

// Each component is within -1 to 1.
vec3 waves(vec3 at, float time) {
    return sin(at.yzx + 1.7 * sin(at.zxy) + time * vec3(1.0, 1.31, 0.83));
}

void main() {
    if (group_index() >= pass.group_count) {
        return;
    }
    const PoseGroup group = pass.groups.at[group_index()];
    const uint vertex = gl_LocalInvocationID.x;
    if (vertex >= group.count) {
        return;
    }
    const vec3 rest = pass.positions.at[group.rest + vertex];
    const vec3 at = rest / group.spread;
    const float lever = min(dot(at.xz, at.xz), 1.0);  // The trunk stays, and the tips move most
    const float pace = 4.0 * inversesqrt(group.spread + 0.5) * pass.time;
    const vec3 shift =
        waves(2.5 * at, pace) + 0.2 * group.flutter * waves(9.0 * inversesqrt(group.spread) * rest, 4.0 * pace);
    pass.positions.at[group.previous + vertex] = pass.positions.at[group.posed + vertex];
    pass.positions.at[group.posed + vertex] = rest + shift * (lever * group.spread * group.sway * pass.strength);
}
