"""The package's manners."""

import gc
import signal
import sys
import threading

import numpy as np
import pytest
from scenes import FRONT, SMALL, traced, wall

import dapple


def test_arrays_are_views_that_outlive_their_picture_and_renderer():
    with traced(wall()) as renderer:
        picture = renderer.render(FRONT, (32, 20), outputs=("display", "radiance"))
    assert np.shares_memory(picture.radiance, picture.radiance)
    assert np.shares_memory(np.asarray(picture), picture.display)
    assert picture._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(dapple.Error, match="add 'depth'"):
        _ = picture.depth
    with pytest.raises(dapple.Error, match="closed"):
        renderer.render()
    radiance = picture.radiance
    del picture, renderer
    gc.collect()
    assert radiance.shape == (20, 32, 4)
    assert np.allclose(radiance, (0.5, 0.5, 0.5, 1), rtol=1e-3)


def test_another_thread_runs_during_a_frame_and_ctrl_c_ends_it():
    renderer = traced(wall(), 16_000_000)
    about_to_render = threading.Event()

    def interrupt():
        about_to_render.wait()
        signal.raise_signal(signal.SIGINT)

    # Without forced switches, the thread can run only when the renderer lets go of the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e4)
    try:
        threading.Thread(target=interrupt).start()
        with pytest.raises(KeyboardInterrupt):
            about_to_render.set()
            renderer.render(FRONT, SMALL)
    finally:
        sys.setswitchinterval(interval)
    renderer.settings["reference.samples"] = 1
    assert np.allclose(renderer.render(FRONT, SMALL, outputs="radiance").radiance[..., :3], 0.5, rtol=1e-3)


def test_settings_have_the_commands_keys_and_pythons_types():
    settings = dapple.Settings("quality")
    settings.update({"camera.dither": False, "scale": np.float32(0.5), "mode": "reference"})
    assert [settings[key] for key in ("gi.rays", "camera.dither", "scale", "mode")] == [2, False, 0.5, "reference"]
    assert "gi.ray" not in settings
    with pytest.raises(dapple.Error, match="scale"):
        settings["scale"] = 7


def test_rays_are_cast_in_a_batch():
    hits = traced(wall()).cast((1, 2, 3), [(0, 0, -5), (4, 0, -3), (0, 0, 1), (0, 0, -1)], [9, 9, 9, 2])
    assert hits.distance == pytest.approx([3, 5, np.inf, np.inf])
    assert hits.point[1] == pytest.approx((5, 2, 0), abs=1e-5)
    assert hits.node.tolist() == [0, 0, -1, -1]


def test_sound_arrives_after_its_travel_time(folder):
    scene = folder / "sliding.toml"
    tone = "sound.sources = [{ synth = 'tone', pitch = 500, position = [0, 0, 3] }]\ncameras ="
    scene.write_text(scene.read_text().replace("cameras =", tone))
    renderer = traced(dapple.load(scene))
    response = renderer.impulse_response((0, 3.43, 4)).recording
    assert np.abs(response.samples).sum(1).argmax() / response.sample_rate == pytest.approx(0.01, abs=5e-4)
    heard = renderer.listen(0.2, lambda _: FRONT, start=1)
    assert heard.samples.shape == (9600, 2)
    assert np.abs(np.fft.rfft(heard.samples[:, 0])).argmax() * 5 == 500
    heard.save("heard.wav")
    assert (folder / "heard.wav").stat().st_size > 9600 * 2 * 3
