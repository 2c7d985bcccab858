"""Data and cameras, against closed forms."""

import numpy as np
import pytest
from scenes import FRONT, SMALL, centre, lambert, opened, project, square, traced, wall

import dapple

SIZE = (96, 72)
LENSES = {
    "pinhole": ([[80, 0, 45.3], [0, 80, 38.1], [0, 0, 1]], ()),
    "barrel": ([[83, 0, 49.7], [0, 79, 34.2], [0, 0, 1]], (-0.28, 0.09, 0.002, -0.003, -0.01)),
    "rational": ([[80, 0, 47.5], [0, 80, 35.5], [0, 0, 1]], (0.4, 0.1, -0.001, 0.002, 0.01, 0.25, 0.05, 0.002)),
}
POSE = dapple.Camera.look_at((1.5, 1, 4), (0.2, 0.1, 0)).camera_from_world


@pytest.mark.parametrize("lens", LENSES)
def test_depth_is_that_of_the_plane_at_each_pixels_centre(lens):
    matrix, distortion = LENSES[lens]
    picture = traced(wall(), 1).render(dapple.Camera.opencv(matrix, SIZE, POSE, distortion), outputs="depth")

    # For each pixel, find the point of the wall that OpenCV's formula puts at its whole-numbered coordinates.
    pixels = np.stack(np.meshgrid(np.arange(SIZE[0]), np.arange(SIZE[1])), -1)
    rays = np.dstack([np.zeros(pixels.shape), np.ones(pixels.shape[:2])])
    for _ in range(200):
        rays[..., :2] += 0.5 * (pixels - project(rays, matrix, np.eye(4), distortion)) / 80
    world_from_camera = np.linalg.inv(POSE)
    truth = -world_from_camera[2, 3] / (rays @ world_from_camera[2, :3])
    error = np.abs(picture.depth / truth - 1).max()
    print(f"{lens}: depth is within {error:.2e}")
    assert error < 1e-4


@pytest.mark.parametrize("lens", LENSES)
def test_known_points_project_to_within_a_twentieth_of_a_pixel(lens):
    matrix, distortion = LENSES[lens]
    points = np.array([(0, 0, 0), (-1.7, 1.1, 0), (1.3, -0.9, 0), (1.2, 1, 0.3), (-1.2, -1, 0.2)])
    scene = dapple.Scene()
    scene.set_environment((1, 1, 1))
    dot = square(scene, 0.06, scene.add_material(lambert(0.5)))
    # Standing on a corner, since pixels would shift the centroid of a square whose sides ran along theirs.
    turn = np.eye(4)
    turn[:2, :2] = [[1, -1], [1, 1]]
    for point in points:
        scene.add_instance(dot, dapple.translation(*point) @ turn)
    camera = dapple.Camera.opencv(matrix, SIZE, POSE, distortion)
    alpha = traced(scene, 128).render(camera, outputs="radiance", background="transparent").radiance[..., 3]

    rows, columns = np.indices(alpha.shape)
    for u, v in project(points, matrix, POSE, distortion):
        weights = alpha * (np.hypot(columns - u, rows - v) < 5)
        error = np.hypot(np.average(columns, weights=weights) - u, np.average(rows, weights=weights) - v)
        print(f"{lens}: off by {error:.4f} pixels")
        assert error < 0.05


def test_data_is_there_when_the_frame_itself_traces_nothing():
    scene = wall()
    renderer = opened(scene, ray_tracing__force="off")
    for lift in (0, 1, 2):
        scene.set_transform("wall", dapple.translation(0, 0, lift))
        assert centre(renderer.render(FRONT, SMALL, outputs="depth", settle=1).depth) == pytest.approx(4 - lift)


def test_a_lens_that_folds_back_is_refused():
    with pytest.raises(dapple.Error, match="folds back"):
        traced(wall()).render(dapple.Camera.opencv(LENSES["pinhole"][0], SIZE, POSE, (-1.5, 0, 0, 0)))


def test_ids_boxes_poses_normals_and_albedo_are_exact():
    scene = wall(0.25, half_side=1)
    card = square(scene, 0.25, scene.add_material(lambert((0.7, 0.1, 0.2), 'red "one"')))
    left = scene.add_instance(card, dapple.translation(-0.5, 0.25, 1), "card left")
    right = scene.add_instance(card, dapple.translation(0.5, 0, 1), "card right")
    # At the cards' depth of 2 m, a metre is 16 pixels, and the axis passes between pixels 15 and 16.
    pose = np.diag([1.0, -1, -1, 1]) @ dapple.translation(0, 0, -3)
    camera = dapple.Camera.opencv([[32, 0, 15.5], [0, 32, 15.5], [0, 0, 1]], SMALL, pose)
    picture = traced(scene).render(
        camera, outputs=("depth", "normal", "albedo"), classes={"absent": "chair*", "card": "c?rd *"}
    )

    objects = {entry["name"]: entry for entry in picture.labels["objects"]}
    assert [objects[name]["box"] for name in ("card left", "card right")] == [[4, 8, 8, 8], [20, 12, 8, 8]]
    assert [objects[name]["class"] for name in ("wall", "card left", "card right")] == [0, 2, 2]
    assert objects["card left"]["pixels"] == 64 == (picture.instance_ids == left + 1).sum()
    assert (picture.instance_ids[12:20, 20:28] == right + 1).all()
    assert np.allclose(np.array(objects["card left"]["camera_from_object"])[:3, 3], (-0.5, -0.25, 2))
    assert picture.labels["classes"][picture.class_ids[10, 6]] == "card"
    assert picture.labels["materials"][picture.material_ids[10, 6]] == 'red "one"'
    assert np.allclose(picture.albedo[10, 6], (0.7, 0.1, 0.2), atol=1e-3)
    assert np.allclose(picture.normal[10, 6], (0, 0, 1), atol=1e-3)
    assert (picture.depth[0, 0], picture.instance_ids[0, 0], picture.material_ids[0, 0]) == (np.inf, 0, 0)


def test_motion_leads_to_where_the_point_was():
    scene = wall()
    card = scene.add_instance(square(scene, 0.3, "paint"), dapple.translation(0, 0, 1))
    matrix, distortion = LENSES["barrel"]
    poses = [dapple.Camera.look_at((x, 0, 4), (x, 0, 0)).camera_from_world for x in (0.2, 0)]
    renderer = traced(scene, 1)
    first = renderer.render(dapple.Camera.opencv(matrix, SIZE, poses[0], distortion), outputs="motion")
    scene.set_transform(card, dapple.translation(0, 0.1, 1))
    second = renderer.render(dapple.Camera.opencv(matrix, SIZE, poses[1], distortion), outputs="motion")

    assert not first.motion.any()
    for now, then in [((0, 0.1, 1), (0, 0, 1)), ((1.5, -1, 0), (1.5, -1, 0))]:
        here = project(now, matrix, poses[1], distortion)
        expected = project(then, matrix, poses[0], distortion) - here
        assert np.allclose(second.motion[round(here[1]), round(here[0])], expected, atol=0.03)


def test_a_shadow_catcher_is_as_opaque_as_the_share_of_the_sky_that_it_loses():
    scene = wall()
    scene.add_instance(square(scene, 1, scene.add_material(lambert(0))), dapple.translation(0, 0, 1), "roof")
    renderer = traced(scene, 16)
    renderer.settings["shadow_catcher.samples"] = 64

    def seen(position, target):
        camera = dapple.Camera.look_at(position, target, 2)
        return renderer.render(camera, (16, 16), outputs="radiance", shadow_catchers="wall").radiance.mean((0, 1))

    # The form factor of a 2 m square from 1 m below its middle.
    form_factor = 4 / np.pi * np.sqrt(0.5) * np.arctan(np.sqrt(0.5))
    assert np.allclose(seen((0, 0, 0.5), (0, 0, 0)), (0, 0, 0, form_factor), atol=0.01)
    assert np.allclose(seen((30, 0, 3), (30, 0, 0)), 0, atol=0.002)
    assert np.allclose(seen((0, 0, 3), (0, 0, 0)), (0, 0, 0, 1))
    with pytest.raises(dapple.Error, match='matches "floor"'):
        renderer.render(FRONT, SMALL, shadow_catchers="floor")


def test_layers_survive_the_file(tmp_path):
    picture = traced(wall()).render(FRONT, SMALL, outputs=("radiance", "display", "depth", "normal", "ids"))
    picture.save(tmp_path / "a.exr")
    picture.save(tmp_path / "b.png")

    layered, beside = (dapple.read_channels(tmp_path / name) for name in ("a.exr", "b.data.exr"))
    assert set(layered) - set(beside) == {"R", "G", "B"}
    assert centre(layered["G"]) == pytest.approx(0.5, rel=1e-3)
    assert np.array_equal(layered["Z"], picture.depth)
    assert np.array_equal(beside["normal.Z"], picture.normal[..., 2])
    assert beside["id.instance"].dtype == np.uint32
    assert (beside["id.instance"] == 1).all()
    assert (tmp_path / "b.labels.json").read_text() == (tmp_path / "a.labels.json").read_text()
    (tmp_path / "broken.exr").write_bytes((tmp_path / "a.exr").read_bytes()[:400])
    with pytest.raises(dapple.Error, match=r"broken\.exr"):
        dapple.read_channels(tmp_path / "broken.exr")
