"""Unrelated views, and the path tracer's denoiser."""

import itertools

import numpy as np
import pytest
from scenes import FRONT, SMALL, centre, lambert, opened, square, traced, wall

import dapple

INSIDE = dapple.Camera.look_at((0.3, 0.2, 0.9), (-0.2, -0.3, -1), 70)


def room():
    """A closed white cube with a lamp, in which most light has bounced."""
    scene = dapple.Scene()
    scene.set_environment((0, 0, 0))
    side = square(scene, 1, scene.add_material(lambert(0.75, "paint")))
    for axis, sign in itertools.product(range(3), (-1, 1)):
        turn = np.eye(4)
        turn[:3, :3] = np.roll(np.eye(3), axis, 0)
        scene.add_instance(side, turn @ dapple.translation(0, 0, sign))
    scene.add_instance(square(scene, 0.3, "paint"), dapple.translation(0, 0, -0.5), "card")
    scene.add_light(dapple.Light(name="lamp", intensity=1), dapple.translation(0.4, 0.6, 0.3))
    return scene


def error_of(picture, truth):
    return np.abs(picture.radiance - truth.radiance)[..., :3].mean() / truth.radiance[..., :3].mean()


def test_a_view_and_a_denoised_picture_are_near_the_path_tracers():
    renderer = traced(room(), 256)
    truth = renderer.render(INSIDE, SMALL, outputs="radiance")
    renderer.settings["reference.samples"] = 4
    noisy = renderer.render(INSIDE, SMALL, outputs="radiance")
    renderer.settings["reference.denoise"] = True
    denoised = renderer.render(INSIDE, SMALL, outputs="radiance")
    renderer.settings["mode"] = "realtime"
    [view] = renderer.render_views([INSIDE], SMALL, outputs="radiance")

    # Four bounces without the estimate of the rest would give 1 - 0.75^5, or 76%.
    assert view.radiance[..., :3].mean() == pytest.approx(truth.radiance[..., :3].mean(), rel=0.04)
    assert error_of(view, truth) < 0.06 < error_of(noisy, truth)
    assert error_of(denoised, truth) < 0.6 * error_of(noisy, truth)


def test_views_are_the_same_however_the_list_is_split():
    views = [
        dapple.View(INSIDE, transforms={"card": dapple.translation(0.3, 0, -0.2)}),
        dapple.View(dapple.Camera.look_at((0, 0, 0.8), (1, 0, -1)), lights={"lamp": dapple.Light(intensity=3)}),
        dapple.View(INSIDE, materials={"paint": lambert((0.7, 0.2, 0.2))}),
        dapple.View(INSIDE),
    ]

    def rendered(some):
        renderer = opened(room())
        renderer.scene.make_movable(["card"])
        return renderer.render_views(some, SMALL, outputs=("radiance", "display", "depth", "ids"))

    split = rendered(views[:1:-1])[::-1]
    for whole, part in zip(rendered(views), rendered(views[:1]) + rendered(views[1:2]) + split, strict=True):
        for name in ("radiance", "display", "depth", "instance_ids"):
            assert np.array_equal(getattr(whole, name), getattr(part, name))
        assert whole.labels == part.labels


def test_a_views_changes_last_for_that_view_alone_even_if_it_fails():
    scene = wall()
    renderer = opened(scene)
    moved = dapple.View(FRONT, transforms={"wall": dapple.translation(0, 0, 1)}, materials={"paint": lambert(0.2)})
    pictures = renderer.render_views(
        [moved, dapple.View(FRONT, environment_intensity=3), FRONT], SMALL, outputs=("radiance", "depth")
    )
    assert [centre(each.radiance)[0] for each in pictures] == pytest.approx([0.2, 1.5, 0.5], rel=1e-3)
    assert [centre(each.depth) for each in pictures] == pytest.approx([3, 4, 4])

    moved.materials = {"paint": lambert(7)}
    with pytest.raises(dapple.Error, match=r"view 1: material .*base colour"):
        renderer.render_views([FRONT, moved], SMALL)
    with pytest.raises(dapple.Error, match="from within"):
        renderer.render_views([FRONT] * 5, SMALL, each=lambda *_: scene.remove_node("wall"))
    assert np.array_equal(scene.world_from_node("wall"), np.eye(4))
    assert centre(renderer.render_views([FRONT], SMALL, outputs="radiance")[0].radiance)[0] == pytest.approx(
        0.5, rel=1e-3
    )
