// Writes the crowd's members as the driver's instances. Those that show nothing become specks below the ground, since
// lavapipe loses other instances among inactive ones.
#include "gpu/list_pass.glsl"
#include "trace/driver/job.h"

PARAMETERS(DriverCrowd);

void main() {
    if (group_index() >= pass.page_count) {
        return;
    }
    const uint slot = pass.pages.at[group_index()].page * PAGE_SLOTS + gl_LocalInvocationID.x;
    const uint mesh = pass.choices.at[slot].mesh;
    const uint instance = pass.first_instance + slot * pass.parts_per_member;
    mat4x3 transform = pass.instances.at[instance].world_from_mesh;
    if (mesh == ABSENT) {
        const vec3 below = transform[3] - vec3(0.01 * float(gl_LocalInvocationID.x), 20.0, 0.0);
        transform = mat4x3(1e-6);
        transform[3] = below;
    }
    const DriverShape shape = pass.shapes.at[mesh == ABSENT ? 0u : mesh];
    const uint object = pass.first_object + slot;
    pass.objects.at[object] = DriverObject(shape.first_sources, instance, 0u);

    // VkAccelerationStructureInstanceKHR
    const mat3x4 rows = transpose(transform);
    [[unroll]] for (uint row = 0u; row < 3u; ++row) {
        pass.rows.at[4u * thread_index() + row] = floatBitsToUint(rows[row]);
    }
    pass.rows.at[4u * thread_index() + 3u] =
        uvec4(object | (MASK_SOLID << 24u), shape.is_double_sided << 24u, shape.address);
}
