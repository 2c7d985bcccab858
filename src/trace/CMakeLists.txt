find_package(embree 4 REQUIRED)

dapple_module(trace PUBLIC dapple_geometry PRIVATE embree)
dapple_shaders(dapple_trace trace ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(test_trace PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/trace_shaders)
