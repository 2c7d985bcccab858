"""Data, views, video and long jobs from the command line."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from scenes import centre

import dapple

QUICK = "--size 16x16 --mode reference --samples 1"


def test_the_first_frame_of_a_chunk_has_its_motion(render, folder):
    camera = {"size": [32, 32], "K": [[30, 0, 15.5], [0, 30, 15.5], [0, 0, 1]]}
    (folder / "camera.json").write_text(json.dumps(camera))
    render("-o ##.exr --frames 20:20 --fps 10 --opencv camera.json --mode reference --samples 1 --outputs depth,motion",
           "--class", "thing=pan*")  # fmt: skip
    channels = dapple.read_channels("20.exr")
    assert centre(channels["Z"]) == pytest.approx(3, rel=1e-5)
    assert centre(channels["motion.X"]) == pytest.approx(-0.1 * 30 / 3, abs=1e-3)
    assert centre(channels["id.class"]) == 1
    assert json.loads((folder / "20.labels.json").read_text())["camera"]["K"] == camera["K"]


def test_a_list_of_views_is_the_same_in_parts_and_only_changed_views_are_rendered_again(render, folder):
    views = [
        {"time": 3, "materials": {"dark": {"base_color": [0.3, 0.3, 0.3]}}},
        {"look_from": [9, 0, 5], "look_at": [9, 0, 0], "transforms": {"wall": dapple.translation(0, 0, -1).tolist()}},
        {"look_from": [0, 1, 3], "look_at": [-2, 0, 0], "fov": 60},
    ]

    def listed(options, status=0):
        (folder / "views.json").write_text(json.dumps({"version": 1, "views": views}))
        return render(f"--views views.json --size 16x16 --outputs depth {options}", status=status)

    listed("-o all#.exr --skip-existing")
    listed("-o part#.exr --frames 2:2")
    assert (folder / "all2.exr").read_bytes() == (folder / "part2.exr").read_bytes()
    assert centre(dapple.read_channels("all0.exr")["R"]) == pytest.approx(0.3, rel=0.01)
    assert centre(dapple.read_channels("all1.exr")["Z"]) == pytest.approx(5.9, rel=1e-5)
    views[1]["fov"] = 30
    assert listed("-o all#.exr --list-missing").stdout == "1\n"
    views[2]["materials"] = {"drak": {}}
    assert 'views.json: view 2: materials: "drak"' in listed("-o all#.exr", status=1).stderr


def test_a_rerun_does_only_what_is_missing_damaged_or_made_otherwise(render, folder):
    def made(more=""):
        return render(f"-o #.exr {QUICK} --frames 0:3 --skip-existing --list-finished {more}").stdout.split()

    assert made("--frames 1:2") == ["1", "2"]
    assert made() == ["0", "3"]
    assert made() == []
    (folder / "1.exr").unlink()
    (folder / "2.exr").write_bytes(b"cut short")
    assert made() == ["1", "2"]
    for change in ("--seed 1", "--fps 24", "--outputs depth", "--environment 2,2,2"):
        assert len(made(f"--list-missing {change}")) == 4
    scene = folder / "sliding.toml"
    scene.write_text(scene.read_text().replace("0.05", "0.06"))
    assert len(made("--list-missing")) == 4


def decoded(*arguments):
    return np.frombuffer(subprocess.check_output(["ffmpeg", "-loglevel", "error", *arguments, "-"]), np.uint8)


needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="`./dev ffmpeg` installs it")
AS_RGB = ("-f", "rawvideo", "-pix_fmt", "rgb24")


@needs_ffmpeg
def test_a_chunk_joins_without_a_step_in_exposure(render):
    options = "--size 16x16 --fps 5 --settle 4 --set gi.probes.budget=64"
    render(f"-o whole##.png --frames 0:13 {options}")
    render(f"-o joined##.png --frames 13:13 --skip-existing {options}")
    render(f"-o cold##.png --frames 13:13 {options}")
    whole, joined, cold = (decoded("-i", f"{name}13.png", *AS_RGB).mean() for name in ("whole", "joined", "cold"))
    assert abs(joined - whole) < 1
    assert abs(cold - whole) > 5


@needs_ffmpeg
def test_a_video_holds_the_whole_animation_in_its_own_colours(render, folder):
    options = "--size 33x24 --mode reference --samples 1 --fps 2 --ev 0 --environment 0.9,0.3,0.1"
    render(options, "--output=-a: b.mp4")
    render(f"-o first.png {options}")
    frames = decoded("-i", "file:-a: b.mp4", *AS_RGB).reshape(-1, 24, 34, 3).astype(int)
    still = decoded("-i", "first.png", *AS_RGB).reshape(24, 33, 3)
    assert len(frames) == 7
    assert np.abs(frames[0, 4:20, 16:28].mean((0, 1)) - still[4:20, 16:28].mean((0, 1))).max() < 4
    assert centre(frames[-1])[0] < 0.4 * centre(frames[0])[0]
    assert sorted(path.name for path in folder.iterdir()) == ["-a: b.mp4", "first.png", "sliding.toml"]


@needs_ffmpeg
def test_a_video_has_the_scenes_sound(render, folder):
    scene = folder / "sliding.toml"
    tone = "sound.sources = [{ synth = 'tone', pitch = 500, position = [0, 0, 3] }]\ncameras ="
    scene.write_text(scene.read_text().replace("cameras =", tone))
    render(f"-o a.mp4 {QUICK} --frames 2:3 --fps 4")
    samples = decoded("-i", "a.mp4", "-f", "f32le", "-ac", "1", "-ar", "8000").view(np.float32)
    assert len(samples) == pytest.approx(4000, abs=200)
    assert np.abs(np.fft.rfft(samples[:4000])).argmax() * 2 == 500


def test_without_ffmpeg_an_earlier_video_stays(render, folder):
    (folder / "a.mp4").write_text("earlier")
    assert "cannot start ffmpeg" in render(f"-o a.mp4 {QUICK}", status=1, env={"PATH": str(folder)}).stderr
    assert (folder / "a.mp4").read_text() == "earlier"
    assert len(list(folder.iterdir())) == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-o a.png --denoise", "add --mode reference"),
        ("-o a.png --outputs deep", "expected some of depth"),
        ("-o a.mp4 --outputs depth", "a video holds no data"),
        ("-o a.png --views views.json", "run of #"),
        ("-o a.png --shadow-catcher wall --background 0,0,0", "transparent background"),
    ],
)
def test_options_that_contradict_each_other_are_refused(render, options, words):
    assert words in render(options, status=2).stderr
