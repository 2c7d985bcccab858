#!/usr/bin/env python3
"""Time Dapple's path tracer, or its real-time frame, against another renderer at the same PSNR.

bench/against.py rate   --size WxH -- SCENE [OPTIONS]
bench/against.py paths  --truth TRUTH.pfm --rival COMMAND -- SCENE [OPTIONS]
bench/against.py flight --truth TRUTH.pfm --rival COMMAND --denoiser COMMAND -- SCENE [OPTIONS]

What follows -- goes to `dapple render`. In the rival's command {samples}, {size} and {output} are filled in, and in the
denoiser's {input} and {output}; both write PFM files. Pictures have the truth's size. Every time is the difference of
two runs, so that no program is charged for starting or for loading the scene.
"""

import argparse
import math
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from array import array
from collections.abc import Callable, Sequence
from pathlib import Path

MIDDLE_GREY = 0.18
MOST_SAMPLES = 4096
FRAMES_PER_SECOND = 60


def read_pfm(path: Path) -> tuple[str, Sequence[float]]:
    """Its size as WxH, and its values."""
    kind, size, scale, pixels = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    if kind.strip() != b"PF" or float(scale) > 0 or len(pixels) != 12 * width * height:
        sys.exit(f"{path} is not a little-endian colour PFM file")
    return f"{width}x{height}", array("f", pixels)


class Truth:
    """PSNR is taken with the truth's median green at middle grey, after x / (1 + x) and a gamma of 2.2."""

    def __init__(self, path: Path) -> None:
        self.size, values = read_pfm(path)
        greens = sorted(value for value in values[1::3] if value > 0)
        if not greens:
            sys.exit(f"{path} is black")
        self.white = greens[len(greens) // 2] / MIDDLE_GREY
        self.shown = self.show(values)

    def show(self, values: Sequence[float]) -> list[float]:
        return [(value / (value + self.white)) ** (1 / 2.2) if value > 0 else 0.0 for value in values]

    def psnr(self, path: Path) -> float:
        size, values = read_pfm(path)
        if size != self.size:
            sys.exit(f"a picture is {size}, and the truth {self.size}")
        return -10 * math.log10(max(math.dist(self.show(values), self.shown) ** 2 / len(values), 1e-12))


class Bench:
    def __init__(self, options: argparse.Namespace, view: list[str], folder: Path) -> None:
        self.options = options
        self.view = view
        self.folder = folder
        self.picture = folder / "picture.pfm"

    def now(self) -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime if self.options.clock == "cpu" else time.perf_counter()

    def run(self, command: list[str]) -> float:
        start = self.now()
        try:
            result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        except OSError as error:
            sys.exit(f"cannot run {command[0]}: {error.strerror}")
        if result.returncode != 0:
            sys.exit(f"{shlex.join(command)} failed:\n{result.stderr}")
        return self.now() - start

    def outside(self, template: str, **values: object) -> float:
        output = Path(str(values["output"]))
        output.unlink(missing_ok=True)
        words = shlex.split(template)
        for name, value in values.items():
            words = [word.replace(f"{{{name}}}", str(value)) for word in words]
        seconds = self.run(words)
        if not output.exists():
            sys.exit(f"{shlex.join(words)} wrote no picture")
        return seconds

    def dapple(self, size: str, *arguments: object) -> float:
        return self.run([self.options.dapple, "render", *self.view, "--size", size, *map(str, arguments)])

    def our_paths(self, size: str, samples: int) -> float:
        return self.dapple(size, "--mode", "reference", "--samples", samples, "-o", self.picture)

    def their_paths(self, size: str, samples: int) -> float:
        return self.outside(self.options.rival, samples=samples, size=size, output=self.picture)

    def denoise(self) -> float:
        return self.outside(self.options.denoiser, input=self.picture, output=self.folder / "denoised.pfm")


def difference(longer: float, shorter: float) -> float:
    if longer <= shorter:
        sys.exit("the runs are too short to time: use more samples or a larger picture")
    return longer - shorter


def samples_for(target: float, psnr_at: Callable[[int], float], samples: int) -> float:
    """Doubles or halves the samples until two counts enclose the target, and interpolates. At least 1."""
    psnr = psnr_at(samples)
    is_short = psnr < target
    while is_short or samples > 1:
        other = samples * 2 if is_short else samples // 2
        if other > MOST_SAMPLES:
            sys.exit(f"{samples} samples do not reach {target:.2f} dB: is it the same view as the truth?")
        other_psnr = psnr_at(other)
        if (other_psnr < target) != is_short:
            return float(samples * (other / samples) ** ((target - psnr) / (other_psnr - psnr)))
        samples, psnr = other, other_psnr
    return 1.0


def rate(bench: Bench) -> None:
    size, samples = bench.options.size, bench.options.samples
    bench.our_paths(size, 1)  # Fills the caches of shaders and trees
    seconds = difference(bench.our_paths(size, samples + 1), bench.our_paths(size, 1))
    print(f"{math.prod(map(int, size.split('x'))) * samples / seconds / 1e6:.2f} million paths a second")


def paths(bench: Bench) -> None:
    truth, samples = Truth(bench.options.truth), bench.options.samples
    their_start = bench.their_paths(truth.size, 1)
    theirs = difference(bench.their_paths(truth.size, samples), their_start) / (samples - 1)
    target = truth.psnr(bench.picture)
    print(f"rival:  {theirs:.3f} s a sample, {target:.2f} dB at {samples} samples", flush=True)

    times = {}

    def psnr_at(count: int) -> float:
        times[count] = bench.our_paths(truth.size, count)
        return truth.psnr(bench.picture)

    bench.our_paths(truth.size, 1)
    needed = samples_for(target, psnr_at, samples)
    ours = difference(times[max(times)], bench.our_paths(truth.size, 1)) / (max(times) - 1)
    print(f"dapple: {ours:.3f} s a sample, the same at {needed:.1f} samples")
    print(f"{theirs * samples / (ours * needed):.2f} times as fast")


def flight(bench: Bench) -> None:
    truth, last = Truth(bench.options.truth), bench.options.frames

    def fly(end: int) -> float:
        frames = ["--fps", FRAMES_PER_SECOND, "--frames", f"0:{end}"]
        return bench.dapple(truth.size, *frames, "-o", bench.folder / "####.pfm")

    fly(1)  # Fills the caches of shaders and trees
    ours = difference(fly(last), fly(0)) / last
    target = truth.psnr(bench.folder / f"{last:04}.pfm")
    print(f"dapple: {ours:.3f} s a frame, {target:.2f} dB", flush=True)

    bench.their_paths("16x16", 1)
    denoiser_start = bench.denoise()
    times, denoising = {}, []

    def psnr_at(count: int) -> float:
        times[count] = bench.their_paths(truth.size, count)
        denoising.append(bench.denoise())
        return truth.psnr(bench.folder / "denoised.pfm")

    needed = samples_for(target, psnr_at, 1)
    if max(times) < bench.options.samples:
        times[bench.options.samples] = bench.their_paths(truth.size, bench.options.samples)
    each = difference(times[max(times)], times[1]) / (max(times) - 1)
    filtering = difference(min(denoising), denoiser_start)
    print(f"rival:  {each:.3f} s a sample and {filtering:.3f} s to denoise, the same at {needed:.1f} samples")
    print(f"{(each * needed + filtering) / ours:.2f} times as fast")


def main() -> None:
    rows = {"rate": rate, "paths": paths, "flight": flight}
    needs = {"rate": [], "paths": ["truth", "rival"], "flight": ["truth", "rival", "denoiser"]}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("row", choices=rows)
    parser.add_argument("--dapple", default="build/bin/dapple")
    parser.add_argument("--truth", type=Path, help="a converged picture of the view, or of the flight's last frame")
    parser.add_argument("--rival", metavar="COMMAND")
    parser.add_argument("--denoiser", metavar="COMMAND")
    parser.add_argument("--size", default="1920x1080", help="for rate")
    parser.add_argument("--samples", type=int, default=16, help="how many a sample is timed over")
    parser.add_argument("--frames", type=int, default=30, help="the flight's last, at 60 a second")
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall", help="cpu suits a busy machine")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options, view = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]
    for name in needs[options.row]:
        if getattr(options, name) is None:
            parser.error(f"{options.row} needs --{name}")
    if not view or options.samples < 2 or options.frames < 1:
        parser.error("give a scene after --, at least 2 samples and at least 1 frame")
    if options.truth and not options.truth.is_file():
        parser.error(f"there is no file {options.truth}")
    with tempfile.TemporaryDirectory() as folder:
        rows[options.row](Bench(options, view, Path(folder)))


if __name__ == "__main__":
    main()
