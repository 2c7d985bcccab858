"""Changes between frames."""

import base64
import json

import numpy as np
import pytest
from scenes import FRONT, SMALL, SQUARE, centre, lambert, opened, square, traced, wall

import dapple


def depth_ahead(renderer):
    return centre(renderer.render(FRONT, SMALL, outputs="depth").depth)


def radiance_ahead(renderer):
    return centre(renderer.render(FRONT, (33, 33), outputs="radiance").radiance)[:3]


@pytest.mark.parametrize("tracer", ["auto", "compute"])
def test_instances_come_move_deform_and_go(tracer):
    scene = wall()
    renderer = traced(scene, 1)
    renderer.settings["tracer"] = tracer
    assert depth_ahead(renderer) == pytest.approx(4)
    mesh = square(scene, 1, scene.add_material(lambert(0.2)))
    card = scene.add_instance(mesh, dapple.translation(0, 0, 1))
    assert renderer.cast((0, 0, 4), [(0, 0, -1)]).node[0] == card
    assert depth_ahead(renderer) == pytest.approx(3)
    scene.remove_node(card)
    assert depth_ahead(renderer) == pytest.approx(4)
    assert scene.add_instance(mesh, dapple.translation(0, 0, 2)) == card
    assert depth_ahead(renderer) == pytest.approx(2)
    for lift in (0.25, 0.5, -1.5):
        scene.set_vertices(mesh, SQUARE + np.array([0, 0, lift]))
        assert depth_ahead(renderer) == pytest.approx(2 - lift)


def test_morph_weights_and_joints_bend_a_mesh(tmp_path):
    arrays = [SQUARE[[0, 1, 2, 0, 2, 3]], np.tile(np.float32([0, 0, 1]), (6, 1))]
    arrays += [np.zeros((6, 4), np.uint16), np.tile(np.float32([1, 0, 0, 0]), (6, 1))]
    accessors = [
        {"bufferView": n, "count": 6, "type": f"VEC{a.shape[1]}", "componentType": 5123 if n == 2 else 5126}
        for n, a in enumerate(arrays)
    ]
    primitive = {"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}, "targets": [{"POSITION": 1}]}
    model = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_specular"],
        "buffers": [{"byteLength": a.nbytes, "uri": "data:;base64," + base64.b64encode(a).decode()} for a in arrays],
        "bufferViews": [{"buffer": n, "byteLength": a.nbytes} for n, a in enumerate(arrays)],
        "accessors": accessors,
        "materials": [
            {
                "pbrMetallicRoughness": {"metallicFactor": 0},
                "extensions": {"KHR_materials_specular": {"specularFactor": 0}},
            }
        ],
        "meshes": [{"primitives": [primitive | {"material": 0}]}],
        "skins": [{"joints": [1]}],
        "nodes": [{"name": "body", "mesh": 0, "skin": 0}, {"name": "bone"}],
        "scenes": [{"nodes": [0, 1]}],
    }
    (tmp_path / "rig.gltf").write_text(json.dumps(model))
    scene = dapple.load(tmp_path / "rig.gltf")
    scene.set_environment((1, 1, 1))
    renderer = traced(scene, 1)
    assert depth_ahead(renderer) == pytest.approx(4)
    scene.set_morph_weights("body", [0.5])
    assert depth_ahead(renderer) == pytest.approx(3.5)
    scene.set_pose(scene.node("body").skin, [dapple.translation(0, 0, 1)])
    assert depth_ahead(renderer) == pytest.approx(2.5)
    scene.remove_node("body")
    assert depth_ahead(renderer) == np.inf


def test_lights_come_and_go():
    scene = wall(sky=0)
    renderer = traced(scene)
    assert not radiance_ahead(renderer).any()
    lamp = scene.add_light(dapple.Light(intensity=8), dapple.translation(0, 0, 2))
    assert radiance_ahead(renderer) == pytest.approx([0.5 * 8 / 4 / np.pi] * 3, rel=0.01)
    scene.remove_node(lamp)
    assert not radiance_ahead(renderer).any()
    assert scene.add_light(dapple.Light(intensity=9), dapple.translation(0, 0, 3)) == lamp
    assert radiance_ahead(renderer) == pytest.approx([0.5 / np.pi] * 3, rel=0.01)


def test_textures_and_materials_are_replaced():
    scene = wall()
    renderer = traced(scene, 1)
    image = scene.add_image(np.full((4, 4, 3), (255, 0, 0), np.uint8))
    textured = scene.add_material(lambert(1).with_texture("base_color", image))
    scene.set_mesh_material(0, textured)
    assert radiance_ahead(renderer) == pytest.approx((1, 0, 0), abs=1e-3)
    for side, color in [(4, (0, 255, 0)), (8, (0, 0, 255))]:
        scene.set_image(image, np.full((side, side, 3), color, np.uint8))
        assert radiance_ahead(renderer) == pytest.approx(np.divide(color, 255), abs=1e-3)
    with pytest.raises(dapple.Error, match='node 0 "wall" uses it'):
        scene.remove_material(textured)
    scene.remove_material("paint")
    assert scene.add_material(lambert(0.25)) == 0


def test_a_bad_edit_raises_and_changes_nothing():
    scene = wall()
    renderer = traced(scene, 1)
    refusals = {
        "no mesh 5": lambda: scene.add_instance(5),
        "past its 4 vertices": lambda: scene.add_mesh(SQUARE, [(0, 1, 4)], 0),
        "whole numbers": lambda: scene.add_mesh(SQUARE, [(0, 1, -1)], 0),
        r"shape \(n, 3\)": lambda: scene.add_mesh(SQUARE.T, [(0, 1, 2)], 0),
        "NaN": lambda: scene.set_vertices(0, SQUARE * np.nan),
        "has 4 vertices": lambda: scene.set_vertices(0, SQUARE[:3]),
        "last row": lambda: scene.add_light(dapple.Light(), dapple.translation(1, 2, 3).T),
        "roughness": lambda: scene.add_material(dapple.Material(roughness=2)),
        'nearest is "wall"': lambda: scene.remove_node("wal"),
        "has 0 morph weights": lambda: scene.set_morph_weights(0, [1]),
        "uint8": lambda: scene.add_image(np.zeros((2, 2, 3))),
        "no output 'colour'": lambda: renderer.render(outputs="colour"),
        "gi.rays": lambda: renderer.settings.update({"gi.ray": 2}),
        "has a renderer already": lambda: opened(scene),
    }
    for words, edit in refusals.items():
        with pytest.raises(dapple.Error, match=words):
            edit()
    assert (scene.node_names, scene.material_names, scene.light_names) == (["wall"], ["paint"], [])
    assert radiance_ahead(renderer) == pytest.approx([0.5] * 3, rel=1e-3)


def test_the_real_time_frame_follows_a_new_instance():
    scene = wall()
    renderer = opened(scene, gi__probes__budget=64)
    renderer.render(FRONT, SMALL, settle=4)
    scene.add_instance(square(scene, 0.5, scene.add_material(lambert(0.1))), dapple.translation(0, 0, 1))
    radiance = renderer.render(FRONT, SMALL, outputs="radiance", settle=8).radiance
    assert radiance[13:19, 13:19, :3].mean() == pytest.approx(0.1, rel=0.1)
