"""Measures how far a landscape's shortcuts are from the truth. Usage: landscape.py DAPPLE [OPTIONS FOR RENDER]"""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
STAND = f"{HERE / 'stand.toml'}"
VALLEY = f"{HERE.parent / 'examples' / 'valley.toml'}"
FULL = ["--set", "landscape.detail=1000"]
IMPOSTORS = ["--set", "landscape.detail=0.001"]
TRACED_PATHS = ["--mode", "reference", "--samples", "64"]
ONE_SAMPLE = ["--settle", "1", "--set", "aa.method=none"]
FLOOR = [VALLEY, "--camera", "flight"]
NORMALS = [*FLOOR, "--view", "normal", *ONE_SAMPLE, "--set", "raster.detail_error=0"]
RASTER = ["--set", "visibility.method=raster"]

PICTURES = {
    "floor": [*FLOOR, "--settle", "64"],
    "floor_truth": [*FLOOR, "--mode", "reference", "--samples", "256"],
    "lit_full": [STAND, *TRACED_PATHS, *FULL],
    "lit_impostors": [STAND, *TRACED_PATHS, *IMPOSTORS],
    "albedo_full": [STAND, "--view", "albedo", *ONE_SAMPLE, *FULL],
    "albedo_impostors": [STAND, "--view", "albedo", *ONE_SAMPLE, *IMPOSTORS],
    "traced": [*NORMALS, "--set", "visibility.method=traced"],
    "raster": [*NORMALS, *RASTER],
}


def read_pfm(file: Path) -> np.ndarray:
    _, size, _, pixels = file.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(pixels, "<f4").reshape(height, width, 3)


def main() -> None:
    program, *options = sys.argv[1:]
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(len(PICTURES)) as pool:
        folder = Path(name)

        def render(picture: str) -> np.ndarray:
            file = folder / f"{picture}.pfm"
            command = [program, "render", *PICTURES[picture], "--size", "640x360", *options, "-o", str(file)]
            subprocess.run(command, check=True)
            return read_pfm(file)

        made = {picture: pool.submit(render, picture) for picture in PICTURES}
        ratio = made["lit_impostors"].result().mean() / made["lit_full"].result().mean()
        print(f"Impostors change the stand's brightness by {ratio - 1:+.1%}", flush=True)
        albedos = [made[f"albedo_{form}"].result() for form in ("full", "impostors")]
        full, impostors = (np.mean(albedo[..., 1] > 0.8 * albedo[..., 2]) for albedo in albedos)  # The soil is purple
        print(f"They cover {impostors:.1%} of the picture, and the full meshes {full:.1%}", flush=True)
        made["floor"].result()
        made["floor_truth"].result()
        subprocess.run([program, "compare", folder / "floor.pfm", folder / "floor_truth.pfm"], check=True)
        same = np.abs(made["raster"].result() - made["traced"].result()).max(axis=2) < 0.02
        print(f"Raster and camera rays agree on {same.mean():.3%} of the forest floor's pixels")


if __name__ == "__main__":
    main()
