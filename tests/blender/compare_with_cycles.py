"""Checks tools/blender_export.py: for each kind of light, Dapple's path tracer must agree with Cycles.

blender --background --factory-startup --python-exit-code 1 --python tests/blender/compare_with_cycles.py
"""

from __future__ import annotations

import math
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tools"))
from blender_export import export, render_with_cycles  # noqa: E402

WIDTH, HEIGHT = 48, 32
SAMPLES = 256
BLOCK = 4  # Pixels are averaged in blocks, so that noise does not count as error
MOST_ERROR = 0.04
FRAME = 12


def matte(color: tuple[float, float, float], emission: float = 0) -> Any:
    material = bpy.data.materials.new("matte")
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    newer = bpy.app.version >= (4, 0)
    inputs["Base Color"].default_value = (*color, 1)
    # Before 4.0 the diffuse lobe is Disney's, which is nearest to Lambert's at this roughness.
    inputs["Roughness"].default_value = 0.3
    inputs["Specular IOR Level" if newer else "Specular"].default_value = 0
    inputs["Emission Color" if newer else "Emission"].default_value = (1, 0.5, 0.25, 1)
    inputs["Emission Strength"].default_value = emission
    return material


def stage() -> None:
    """A red block on a grey floor, seen from above, in the dark."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.mesh.primitive_plane_add(size=8)
    bpy.context.object.data.materials.append(matte((0.6, 0.6, 0.6)))
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0.3, 0.2, 0.5), rotation=(0, 0, 0.4))
    bpy.context.object.data.materials.append(matte((0.7, 0.2, 0.1)))
    bpy.ops.object.camera_add(location=(0, -4, 7), rotation=(0.52, 0, 0))
    bpy.context.scene.camera = bpy.context.object
    bpy.context.scene.frame_end = 2 * FRAME


def lamp(kind: str, **properties: Any) -> Any:
    bpy.ops.object.light_add(type=kind, location=(-2.5, -1, 4), rotation=(0.2, -0.5, 0.1))
    for name, value in {"color": (1, 0.8, 0.6), **properties}.items():
        setattr(bpy.context.object.data, name, value)
    return bpy.context.object


def scaled_rectangle() -> None:
    lamp("AREA", energy=200, shape="RECTANGLE", size=0.5, size_y=1).scale = (0.5, 2, 1)


def moving_lamp_and_camera() -> None:
    for thing in (lamp("POINT", energy=300), bpy.context.scene.camera):
        thing.keyframe_insert("location", frame=1)
        thing.location.x += 2
        thing.keyframe_insert("location", frame=2 * FRAME)


def glowing_mesh() -> None:
    bpy.ops.mesh.primitive_plane_add(size=1.5, location=(-3.5, 0, 3), rotation=(0, -0.6, 0))
    bpy.context.object.data.materials.append(matte((0, 0, 0), emission=20))


def plain_world() -> Any:
    world = bpy.context.scene.world = bpy.data.worlds.new("world")
    world.use_nodes = True
    background = world.node_tree.nodes["Background"]
    background.inputs["Color"].default_value = (0.2, 0.4, 0.8, 1)
    background.inputs["Strength"].default_value = 1.5
    return world.node_tree


def sky_world() -> None:
    tree = plain_world()
    sky = tree.nodes.new("ShaderNodeTexSky")
    sky.sun_size, sky.sun_elevation, sky.sun_rotation = math.radians(8), math.radians(50), 1
    tree.links.new(sky.outputs["Color"], tree.nodes["Background"].inputs["Color"])


CASES: dict[str, Callable[[], Any]] = {
    "sun": lambda: lamp("SUN", energy=3, angle=0.2),
    "point": lambda: lamp("POINT", energy=300, shadow_soft_size=0.4),
    "spot": lambda: lamp("SPOT", energy=600, spot_size=0.8, spot_blend=0.3, shadow_soft_size=0),
    "rectangle": scaled_rectangle,
    "disc": lambda: lamp("AREA", energy=200, shape="DISK", size=1),
    "emission": glowing_mesh,
    "plain world": plain_world,
    "sky world": sky_world,
    "animation": moving_lamp_and_camera,
}


def blocks(file: Path) -> Any:
    pixels = numpy.array(bpy.data.images.load(str(file)).pixels)
    return pixels.reshape(HEIGHT // BLOCK, BLOCK, WIDTH // BLOCK, BLOCK, 4).mean(axis=(1, 3))[..., :3]


def agrees(name: str, folder: Path) -> bool:
    stage()
    CASES[name]()
    scene = bpy.context.scene
    scene.frame_set(FRAME)
    render_with_cycles(scene, folder / "cycles.exr", (WIDTH, HEIGHT), SAMPLES)
    export(folder / "scene.toml", world_width=256)
    options = f"--mode reference --size {WIDTH}x{HEIGHT} --samples {SAMPLES} --time {FRAME / scene.render.fps}"
    command = [ROOT / "build/bin/dapple", "render", folder / "scene.toml", "-o", folder / "dapple.exr"]
    subprocess.run([*command, *options.split()], check=True)

    truth, ours = blocks(folder / "cycles.exr"), blocks(folder / "dapple.exr")
    error = float(abs(ours - truth).sum() / truth.sum())
    verdict = "ok" if error <= MOST_ERROR else "FAIL"
    print(f"{verdict} {name}: {ours.sum() / truth.sum():.3f} of Cycles' light, mean error {error:.1%}", flush=True)
    return error <= MOST_ERROR


with tempfile.TemporaryDirectory() as scratch:
    verdicts = [agrees(name, Path(scratch)) for name in CASES]
sys.exit(0 if all(verdicts) else 1)
