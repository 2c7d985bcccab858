"""Exports a Blender scene for Dapple, with the lighting that Blender's glTF export drops.

    blender --background room.blend --python tools/blender_export.py -- export/room.toml

Writes room.glb with the objects and materials, room.exr if the world is more than a colour, and room.toml with the
lamps, the camera and the world. Light keeps Cycles' scale: an emission strength of 1 is a radiance of 1.
"""

from __future__ import annotations

import argparse
import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

Table = dict[str, Any]

Y_UP_FROM_Z_UP = Matrix.Rotation(-math.pi / 2, 4, "X")
# Enough to give a sun of half a degree, three pixels wide in the default map, its right energy.
WORLD_SAMPLES = 16


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


def toml_value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        if value and isinstance(value[0], dict):
            return "[\n" + "".join(f"  {toml_value(item)},\n" for item in value) + "]"
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return f"{value:.8g}" if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def toml_table(header: str, table: Table) -> str:
    return f"\n{header}\n" + "".join(f"{key} = {toml_value(value)}\n" for key, value in table.items())


def placement(world_from_object: Any) -> Table:
    """Lamps and cameras face their own -Z in both programs, so only the world's axes change."""
    matrix = Y_UP_FROM_Z_UP @ world_from_object
    back = matrix.col[2].xyz.normalized()
    right = matrix.col[1].xyz.cross(back).normalized()
    w, x, y, z = Matrix((right, back.cross(right), back)).transposed().to_quaternion()
    return {"position": list(matrix.translation), "quaternion": [x, y, z, w]}


def lamps_and_cameras() -> Iterator[tuple[Any, Any, Any]]:
    """An identity, the object and its matrix for each, counting the copies that collections and particles make."""
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        thing = instance.object.original
        if thing.type in ("LIGHT", "CAMERA"):
            copy = (instance.parent.name, *instance.persistent_id) if instance.is_instance else ()
            yield (thing.name, *copy), thing, instance.matrix_world.copy()


def placements_over_time(scene: Any) -> dict[Any, Table]:
    """A fixed placement for what stands still and a key on every frame for what moves, timed as the glTF is."""
    keys: dict[Any, list[Table]] = {}
    current = scene.frame_current
    animated = bpy.data.actions or any(thing.animation_data for thing in bpy.data.objects)
    for frame in range(max(scene.frame_start, 0), scene.frame_end + 1) if animated else ():
        scene.frame_set(frame)
        time = frame * scene.render.fps_base / scene.render.fps
        for identity, _, matrix in lamps_and_cameras():
            keys.setdefault(identity, []).append({"time": time, **placement(matrix)})
    scene.frame_set(current)

    placements = {}
    for identity, _, matrix in lamps_and_cameras():
        path = keys.get(identity, [])
        moves = any({**key, "time": 0} != {**path[0], "time": 0} for key in path)
        placements[identity] = {"interpolation": "linear", "keys": path} if moves else placement(matrix)
    return placements


def spot_angles(lamp: Any) -> Table:
    """Cycles fades with a smooth step in the cosine, and glTF with a square: 3/4 of the width passes as much light."""
    outer = lamp.spot_size / 2
    fade = 0.75 * lamp.spot_blend * (1 - math.cos(outer))
    return {"inner_angle": math.degrees(math.acos(math.cos(outer) + fade)), "outer_angle": math.degrees(outer)}


def area_lamp(name: str, lamp: Any, watts: float, scale: Any) -> Table:
    if lamp.spread < math.pi - 1e-3:
        warn(f"{name}: the spread of an area lamp is not exported")
    # A disc or an ellipse becomes the rectangle of the same area and proportions.
    shrink = math.sqrt(math.pi) / 2 if lamp.shape in ("DISK", "ELLIPSE") else 1
    height = lamp.size_y if lamp.shape in ("RECTANGLE", "ELLIPSE") else lamp.size
    size = [max(abs(side) * shrink, 1e-6) for side in (lamp.size * scale.x, height * scale.y)]
    # Before Blender 4.0, Cycles divided by 4 where pi belongs.
    projected_solid_angle = math.pi if bpy.app.version >= (4, 0) else 4
    return {"type": "rectangle", "size": size, "nits": watts / (projected_solid_angle * size[0] * size[1])}


def lamp_nodes_factor(name: str, lamp: Any) -> list[float]:
    """Cycles multiplies a lamp by its Emission node."""
    if not lamp.use_nodes or lamp.node_tree is None:
        return [1.0, 1.0, 1.0]
    factor = constant_emission(lamp.node_tree)
    if factor is None:
        warn(f"{name}: only a plain Emission node is exported from a lamp's nodes")
    return factor or [1.0, 1.0, 1.0]


def light_table(thing: Any, scale: Any) -> Table:
    lamp = thing.data
    color = [a * b for a, b in zip(lamp.color, lamp_nodes_factor(thing.name, lamp), strict=True)]
    peak = max(*color, 1e-30)
    strength = lamp.energy * peak
    table: Table = {"name": thing.name, "color": [channel / peak for channel in color]}
    if lamp.type == "AREA":
        return table | area_lamp(thing.name, lamp, strength, scale)
    table["shadows"] = lamp.use_shadow if bpy.app.version >= (4, 2) else lamp.cycles.cast_shadow
    if lamp.type == "SUN":
        return table | {"type": "sun", "lux": strength, "angular_diameter": math.degrees(lamp.angle)}
    # A spot is a point lamp behind a mask, so its watts also spread over the whole sphere.
    table |= {"type": lamp.type.lower(), "candela": strength / (4 * math.pi), "radius": lamp.shadow_soft_size}
    if lamp.type == "POINT":
        return table
    # Before Blender 4.0, Cycles also dimmed a spot by the cosine from its axis. This is the mean over the cone.
    dimming = 1 if bpy.app.version >= (4, 0) else (1 + math.cos(lamp.spot_size / 2)) / 2
    return table | spot_angles(lamp) | {"candela": table["candela"] * dimming}


def camera_table(thing: Any, render: Any) -> Table:
    camera = thing.data
    if camera.type == "PANO" or camera.shift_x or camera.shift_y:
        warn(f"{thing.name}: panoramas and lens shift are not exported")
    aspect = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    fits_width = camera.sensor_fit == "HORIZONTAL" or (camera.sensor_fit == "AUTO" and aspect > 1)
    height_share = 1 / aspect if fits_width else 1
    table = {"name": thing.name, "near": camera.clip_start}
    if camera.type == "ORTHO":
        return table | {"height": camera.ortho_scale * height_share}
    sensor = camera.sensor_height if camera.sensor_fit == "VERTICAL" else camera.sensor_width
    return table | {"fov": math.degrees(2 * math.atan(sensor * height_share / (2 * camera.lens)))}


def constant_emission(tree: Any) -> list[float] | None:
    """The radiance of a world's or lamp's nodes, if they are one Background or Emission node with nothing linked."""
    output = tree.get_output_node("CYCLES")
    if output is None or not output.inputs["Surface"].is_linked:
        return [0.0, 0.0, 0.0]
    node = output.inputs["Surface"].links[0].from_node
    if node.type not in ("BACKGROUND", "EMISSION") or any(socket.is_linked for socket in node.inputs):
        return None
    return [channel * node.inputs["Strength"].default_value for channel in node.inputs["Color"].default_value[:3]]


def render_world(world: Any, file: Path, width: int) -> None:
    """Cycles renders the world alone as a panorama, which captures any nodes: images, mappings, skies and mixes."""
    scene = bpy.data.scenes.new("Dapple world")
    scene.world = world
    lens = bpy.data.cameras.new("Dapple world")
    lens.type = "PANO"
    (lens if bpy.app.version >= (4, 0) else lens.cycles).panorama_type = "EQUIRECTANGULAR"
    scene.camera = bpy.data.objects.new("Dapple world", lens)
    scene.camera.rotation_euler = (math.pi / 2, 0, -math.pi / 2)  # +X is at the centre of a map
    scene.collection.objects.link(scene.camera)
    render_with_cycles(scene, file, (width, width // 2), WORLD_SAMPLES)
    bpy.data.batch_remove([scene.camera, lens, scene])


def render_with_cycles(scene: Any, file: Path, size: tuple[int, int], samples: int) -> None:
    """Writes linear radiance, each pixel the plain mean over its own area."""
    scene.render.engine = "CYCLES"
    scene.cycles.samples = samples
    scene.cycles.use_adaptive_sampling = False
    scene.cycles.use_denoising = False
    scene.cycles.pixel_filter_type = "BOX"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.resolution_percentage = 100
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.image_settings.color_mode = "RGB"
    scene.render.image_settings.color_depth = "32"
    scene.render.filepath = str(file)
    bpy.ops.render.render(write_still=True, scene=scene.name)


def environment_table(world: Any, file: Path, width: int) -> Table:
    if world is None:
        return {"type": "constant", "radiance": 0}
    radiance = constant_emission(world.node_tree) if world.use_nodes else list(world.color)
    if radiance is not None:
        return {"type": "constant", "radiance": radiance}
    render_world(world, file, width)
    return {"type": "map", "file": file.name}


def export_objects(file: Path) -> None:
    # Dapple plays one animation, so all the active actions go into one.
    one_animation = (
        {"export_animation_mode": "ACTIVE_ACTIONS"} if bpy.app.version >= (3, 6) else {"export_nla_strips": False}
    )
    bpy.ops.export_scene.gltf(
        filepath=str(file),
        export_format="GLB",
        export_apply=True,
        export_lights=False,
        export_cameras=False,
        use_renderable=True,
        use_active_scene=True,
        **one_animation,
    )


def export(file: Path, world_width: int = 2048) -> None:
    scene = bpy.context.scene
    file = file.resolve()
    file.parent.mkdir(parents=True, exist_ok=True)
    export_objects(file.with_suffix(".glb"))
    text = "version = 1\n" + toml_table("[[models]]", {"file": file.with_suffix(".glb").name})
    text += toml_table("[environment]", environment_table(scene.world, file.with_suffix(".exr"), world_width))

    placements = placements_over_time(scene)
    for identity, thing, matrix in sorted(lamps_and_cameras(), key=lambda entry: entry[1] != scene.camera):
        if thing.type == "CAMERA":
            text += toml_table("[[cameras]]", camera_table(thing, scene.render) | placements[identity])
        elif thing.data.energy < 0:
            warn(f"{thing.name}: a lamp of negative strength is not exported")
        elif not thing.hide_render:
            text += toml_table("[[lights]]", light_table(thing, matrix.to_scale()) | placements[identity])
    file.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="blender --background FILE.blend --python blender_export.py --")
    parser.add_argument("output", type=Path, help="the .toml file; the others are written beside it")
    parser.add_argument("--world-width", type=int, default=2048, help="pixels across the world's map")
    options = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else [])
    if options.output.suffix.lower() != ".toml":
        parser.error("the output's name must end in .toml")
    export(options.output, options.world_width)


if __name__ == "__main__":
    main()
