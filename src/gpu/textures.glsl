#ifndef DAPPLE_GPU_TEXTURES_GLSL
#define DAPPLE_GPU_TEXTURES_GLSL

#include "gpu/shared.h"

layout(set = 0, binding = 0) uniform sampler samplers[18];
layout(set = 0, binding = 1) uniform texture2D images[];

// By gpu::SampledImage::index() and gpu::sampler_index().
#define BINDLESS(image, filtering) \
    nonuniformEXT(sampler2D(images[nonuniformEXT(image)], samplers[nonuniformEXT(filtering)]))

#endif
