"""Writes labelled views of blocks on a table, each with its own layout, colours, lamp and calibrated camera.

python data_set.py FOLDER [COUNT]
"""

import itertools
import sys
from pathlib import Path

import numpy as np

import dapple

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
random = np.random.default_rng(0)

cube = np.array(list(itertools.product((-0.5, 0.5), (0.0, 1.0), (-0.5, 0.5))))
sides = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
triangles = [triangle for a, b, c, d in sides for triangle in ((a, b, c), (a, c, d))]

scene = dapple.Scene()
scene.set_environment((0.3, 0.35, 0.4))
wood = scene.add_material(dapple.Material(name="wood", base_color=(0.5, 0.35, 0.2), metallic=0, roughness=0.6))
scene.add_instance(scene.add_mesh(cube * (2, 0.05, 2), triangles, wood), dapple.translation(0, -0.05, 0), "table")
paints = [scene.add_material(dapple.Material(name=f"paint {n}", metallic=0, roughness=0.4)) for n in range(4)]
blocks = [
    scene.add_instance(scene.add_mesh(cube * 0.12, triangles, paint), name=f"block {n}")
    for n, paint in enumerate(paints)
]
lamp = scene.add_light(dapple.Light(name="lamp", intensity=4, radius=0.1))


camera_matrix = np.array([[300, 0, 127.5], [0, 300, 127.5], [0, 0, 1]])


def random_view() -> dapple.View:
    position = (random.uniform(-0.5, 0.5), random.uniform(0.4, 0.9), 0.9)
    pose = dapple.Camera.look_at(position, (0, 0, 0)).camera_from_world
    camera = dapple.Camera.opencv(camera_matrix, (256, 256), pose, (-0.2, 0.05, 0, 0))
    places = {
        block: dapple.translation(0.2 * n - 0.3, 0, random.uniform(-0.3, 0.3)) for n, block in enumerate(blocks)
    } | {lamp: dapple.translation(random.uniform(-1, 1), 1.2, random.uniform(-1, 1))}
    colors = {paint: scene.material(paint).replace(base_color=random.uniform(0.05, 0.8, 3)) for paint in paints}
    return dapple.View(camera, transforms=places, materials=colors)


dapple.Renderer(scene).render_views(
    [random_view() for _ in range(int(sys.argv[2]) if len(sys.argv) > 2 else 8)],
    outputs=("display", "depth", "ids"),
    classes={"block": "block *"},
    each=lambda index, picture: picture.save(folder / f"{index:05}.png"),
)
