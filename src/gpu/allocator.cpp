// Vulkan Memory Allocator is a header; this is its one compiled copy.
#define VMA_IMPLEMENTATION
#define VMA_STATS_STRING_ENABLED 0
#include <vma/vk_mem_alloc.h>
