dapple_module(shading PUBLIC dapple_geometry)
dapple_shaders(test_shading test ${PROJECT_SOURCE_DIR}/tests/shading)
