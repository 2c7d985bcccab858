dapple_module(geometry PUBLIC dapple_gpu dapple_scene)
dapple_shaders(dapple_geometry geometry ${CMAKE_CURRENT_SOURCE_DIR})
dapple_shaders(test_geometry test ${PROJECT_SOURCE_DIR}/tests/geometry)
