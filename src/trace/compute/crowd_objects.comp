// Gives each member of the crowd that has changed its new tree and its inverse transform.
#include "gpu/list_pass.glsl"
#include "trace/compute/passes.h"

PARAMETERS(CrowdObjects);

void main() {
    if (group_index() >= pass.page_count) {
        return;
    }
    const uint slot = pass.pages.at[group_index()].page * PAGE_SLOTS + gl_LocalInvocationID.x;
    const MemberChoice choice = pass.choices.at[slot];
    if (choice.stamp / 2u <= pass.followed) {
        return;
    }
    const uint instance = pass.first_instance + slot * pass.parts_per_member;
    const mat4x3 transform = pass.instances.at[instance].world_from_mesh;
    const mat3 rows = transpose(inverse(mat3(transform)));
    const bool shows = choice.mesh != ABSENT;
    pass.objects.at[pass.first_object + slot] =
        TreeObject(rows[0], pass.roots.at[shows ? choice.mesh : 0u], rows[1], instance, rows[2],
                   shows ? MASK_SOLID : 0u, transform[3], 0u);
}
