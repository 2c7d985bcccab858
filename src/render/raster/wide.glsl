// Atomics on two words at once. Only the rasteriser needs them, so other shaders run on devices without.
#ifndef DAPPLE_RENDER_RASTER_WIDE_GLSL
#define DAPPLE_RENDER_RASTER_WIDE_GLSL

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require

#include "gpu/shared.h"

BUFFER_OF(uint64_t, 8);

#define WIDE(pointer) Out_uint64_t(pointer)

#endif
