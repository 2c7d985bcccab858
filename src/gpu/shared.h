// Lets a header compile as both C++ and GLSL. Every shader includes this first.
//
// Both languages lay a struct out alike (scalar layout), with one exception: GLSL does not pad the end of a nested
// struct. So one that holds a pointer must be a multiple of 8 bytes long.
#ifndef DAPPLE_GPU_SHARED_H
#define DAPPLE_GPU_SHARED_H

#ifdef __cplusplus

#include "base/math.h"

namespace dapple::gpu {

/// Device addresses, which come from read() and write() alone.
template <typename T>
struct Input {
    const T* at = nullptr;
};

template <typename T>
struct Output {
    T* at = nullptr;
};

}  // namespace dapple::gpu

#define SHARED_BEGIN namespace dapple {
#define SHARED_END }
#define SHARED_FUNCTION inline
#define BUFFER_OF(Type, alignment) static_assert(sizeof(Type) % (alignment) == 0)
#define IN(Type) gpu::Input<Type>
#define OUT(Type) gpu::Output<Type>

#else

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_arithmetic : require

// clang-format off
#define SHARED_BEGIN
#define SHARED_END
#define SHARED_FUNCTION
#define BUFFER_OF(Type, alignment) \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) readonly buffer In_##Type { Type at[]; }; \
    layout(buffer_reference, scalar, buffer_reference_align = alignment) buffer Out_##Type { Type at[]; }
#define IN(Type) In_##Type
#define OUT(Type) Out_##Type
// lavapipe may perform a load whose address is the same for all threads even where none reaches it. So test for null
// only the pointers that are indexed per thread.
#define IS_SET(pointer) (uvec2(pointer) != uvec2(0))

// The struct that the host gave to the pass, as `pass`.
#define PARAMETERS(Type) layout(set = 1, binding = 0, scalar) uniform Parameters { Type pass; }
// clang-format on

// What the scene and device need, the same for all passes; and what one pass chose. Both are known when compiling.
layout(constant_id = 0) const uint FEATURES = 0;
layout(constant_id = 1) const uint VARIANT = 0;
#define HAS(feature) ((FEATURES & (feature)) != 0u)

#endif

SHARED_BEGIN

const uint TILE_SIDE = 8u;            // A pass over pixels runs in square groups
const uint GROUP_SIZE = 64u;          // A pass over a list runs in groups of this many, unless it says otherwise
const uint GROUPS_PER_ROW = 0x8000u;  // Long lists wrap, since Vulkan promises only 65,535 groups on an axis

BUFFER_OF(uint, 4);
BUFFER_OF(uvec2, 8);
BUFFER_OF(uvec3, 4);
BUFFER_OF(uvec4, 16);
BUFFER_OF(float, 4);
BUFFER_OF(vec2, 8);
BUFFER_OF(vec3, 4);
BUFFER_OF(vec4, 16);

SHARED_END

#endif
