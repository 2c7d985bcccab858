find_package(meshoptimizer REQUIRED)

dapple_module(render PUBLIC dapple_shading dapple_trace dapple_io PRIVATE meshoptimizer::meshoptimizer)
dapple_shaders(dapple_render render ${CMAKE_CURRENT_SOURCE_DIR})
dapple_tests(landscape dapple_render)

# An effect's host code is a few dozen lines, so most of its compile time goes on the headers that all of them share.
set_target_properties(dapple_render PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 7)
