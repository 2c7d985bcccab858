dapple_module(render PUBLIC dapple_shading dapple_trace dapple_io)
dapple_shaders(dapple_render render ${CMAKE_CURRENT_SOURCE_DIR})
