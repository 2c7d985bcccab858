dapple_module(shading PUBLIC dapple_geometry)
dapple_shaders(dapple_shading shading ${CMAKE_CURRENT_SOURCE_DIR})
dapple_shaders(test_shading test ${PROJECT_SOURCE_DIR}/tests/shading)
