"""Scenes with known answers. They share one kind of material and mesh, since each new kind compiles shaders."""

import os

import numpy as np

import dapple

DEVICE = os.environ.get("DAPPLE_TEST_DEVICE", "cpu")
SQUARE = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], np.float32)
TRIANGLES = [(0, 1, 2), (0, 2, 3)]
UVS = [(0, 1), (1, 1), (1, 0), (0, 0)]
FRONT = dapple.Camera.look_at((0, 0, 4), (0, 0, 0))
SMALL = (32, 32)


def lambert(albedo, name=""):
    return dapple.Material(name=name, base_color=np.ones(3) * albedo, metallic=0, specular=0, double_sided=True)


def square(scene, half_side, material, **more):
    """A mesh that faces +Z."""
    return scene.add_mesh(SQUARE * half_side, TRIANGLES, material, normals=[(0, 0, 1)] * 4, uvs=UVS, **more)


def wall(albedo=0.5, sky=1.0, half_side=50):
    """A plane through the origin under an even sky, whose radiance is `albedo * sky`."""
    scene = dapple.Scene()
    scene.set_environment([sky] * 3)
    scene.add_instance(square(scene, half_side, scene.add_material(lambert(albedo, "paint"))), name="wall")
    return scene


def opened(scene, **settings):
    return dapple.Renderer(scene, device=DEVICE, settings={key.replace("__", "."): v for key, v in settings.items()})


def traced(scene, samples=4):
    return opened(scene, mode="reference", reference__samples=samples)


def centre(array):
    return array[array.shape[0] // 2, array.shape[1] // 2]


def project(points, camera_matrix, camera_from_world, distortion):
    """As cv2.projectPoints documents it."""
    k1, k2, p1, p2, k3, k4, k5, k6 = [*distortion] + [0] * (8 - len(distortion))
    seen = np.asarray(points) @ camera_from_world[:3, :3].T + camera_from_world[:3, 3]
    x, y = seen[..., 0] / seen[..., 2], seen[..., 1] / seen[..., 2]
    r2 = x * x + y * y
    radial = (1 + k1 * r2 + k2 * r2**2 + k3 * r2**3) / (1 + k4 * r2 + k5 * r2**2 + k6 * r2**3)
    u = x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x)
    v = y * radial + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y
    return np.stack([camera_matrix[0][0] * u + camera_matrix[0][2], camera_matrix[1][1] * v + camera_matrix[1][2]], -1)


# A panel that slides over a wall, at a metre a second. The sky is so bright that the exposure has to adapt to it.
SLIDING = """version = 1
environment = { type = "constant", radiance = 1 }
materials.white = { base_color = 0.8, specular = 0, double_sided = true }
materials.dark = { base_color = 0.05, specular = 0, double_sided = true }
cameras = [{ position = [0, 0, 4], fov = 40 }]
[[shapes]]
name = "wall"
type = "box"
size = [40, 40, 0.2]
position = [0, 0, -0.1]
material = "white"
[[shapes]]
name = "panel"
type = "box"
size = [3, 3, 0.02]
material = "dark"
interpolation = "linear"
keys = [{ time = 0, position = [-3, 0, 0.99] }, { time = 3, position = [0, 0, 0.99] }]
"""
