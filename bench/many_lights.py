#!/usr/bin/env python3
"""Write pairs of scene files that differ only in how many lights share the same total power.

bench/many_lights.py FOLDER
dapple bench FOLDER/points_16.toml --skip-tracers
dapple bench FOLDER/points_4096.toml --skip-tracers
"""

import argparse
import random
from pathlib import Path

HALL_SIDE = 24.0
HALL_HEIGHT = 4.0
TOTAL_LUMENS = 60000.0

KINDS = {
    "points": 'type = "point"\nradius = 0.03',
    "spots": 'type = "spot"\ndirection = [0, -1, 0]\ninner_angle = 30\nouter_angle = 60',
    "rectangles": 'type = "rectangle"\ndirection = [0, -1, 0]\nsize = [0.08, 0.08]',
}

HALL = f"""version = 1

[[cameras]]
position = [-10, 1.7, 11]
look_at = [0, 1.2, 0]
fov = 55

[[shapes]]
type = "box"
size = [{HALL_SIDE}, {HALL_HEIGHT}, {HALL_SIDE}]
anchor = "base"
material = {{ base_color = 0.6, roughness = 0.7, double_sided = true }}

[[shapes]]
type = "cylinder"
radius = 0.3
height = {HALL_HEIGHT}
anchor = "base"
position = [-8, 0, -8]
repeat = [{{ count = 5, step = [4, 0, 0] }}, {{ count = 5, step = [0, 0, 4] }}]

[[shapes]]
type = "sphere"
anchor = "base"
position = [-6, 0, -6]
material = {{ base_color = "#c8643c", roughness = 0.3 }}
repeat = [{{ count = 4, step = [4, 0, 0] }}, {{ count = 4, step = [0, 0, 4] }}]
"""


def scene(kind: str, per_side: int) -> str:
    """Return the hall with a light somewhere in each cell of a grid below its ceiling."""
    chance = random.Random(1)
    entries = [HALL]
    for cell in range(per_side**2):
        x, z = (((index + chance.uniform(0.1, 0.9)) / per_side - 0.5) * HALL_SIDE for index in divmod(cell, per_side))
        entries.append(
            f"[[lights]]\n{KINDS[kind]}\n"
            f"position = [{x:.3f}, {chance.uniform(0.6, 0.9) * HALL_HEIGHT:.3f}, {z:.3f}]\n"
            f"lumens = {TOTAL_LUMENS / per_side**2 * chance.uniform(0.5, 1.5):.3f}\n"
            f"kelvin = {chance.randrange(2500, 8000)}\n"
        )
    return "\n".join(entries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder: Path = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for kind in KINDS:
        for per_side in (4, 64):
            (folder / f"{kind}_{per_side**2}.toml").write_text(scene(kind, per_side))


if __name__ == "__main__":
    main()
