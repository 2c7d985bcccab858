"""As bench_read_back, from Python.

./dev python bench/read_back.py DEVICE SCENE FRAMES
"""

import sys
from time import perf_counter

import dapple

device, file, frames = sys.argv[1:]
renderer = dapple.Renderer(dapple.load(file), device=device)
times = []
for frame in range(int(frames)):
    start = perf_counter()
    assert renderer.render(size=(1920, 1080), time=frame / 60, settle=1).display.shape == (1080, 1920, 4)
    times.append(1000 * (perf_counter() - start))
print(f"{sorted(times)[len(times) // 2]:.3f} ms from Python")
