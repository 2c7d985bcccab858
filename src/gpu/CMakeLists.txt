include(shaders.cmake)
find_package(Vulkan REQUIRED)

dapple_module(gpu PUBLIC dapple_base PRIVATE Vulkan::Vulkan)
dapple_shaders(dapple_gpu gpu ${CMAKE_CURRENT_SOURCE_DIR})
dapple_shaders(test_gpu test ${PROJECT_SOURCE_DIR}/tests/gpu)
