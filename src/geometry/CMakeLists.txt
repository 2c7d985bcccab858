dapple_module(geometry PUBLIC dapple_gpu dapple_scene)
dapple_shaders(dapple_geometry geometry ${CMAKE_CURRENT_SOURCE_DIR})
