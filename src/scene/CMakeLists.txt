dapple_module(scene PUBLIC dapple_base)
