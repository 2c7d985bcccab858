dapple_module(shading PUBLIC dapple_geometry)
