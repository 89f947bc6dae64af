"""Faces to build 3D levels from, with y up. Each is counter-clockwise from outside."""

import math
import random
from typing import Sequence

from level_data import Point

Face = Sequence[Point]


def floor(x0: float, z0: float, x1: float, z1: float, y: float = 0,
          far_y: float | None = None) -> Face:
    """It rises along x to `far_y`, if that is given."""
    far_y = y if far_y is None else far_y
    return [[x0, y, z0], [x0, y, z1], [x1, far_y, z1], [x1, far_y, z0]]


def prism(top: Face, bottom_y: float) -> list[Face]:
    """A closed solid under a face: its top, its bottom, and then its sides."""
    low = [[x, bottom_y, z] for x, _, z in top]
    return [top, low[::-1], *([top[i], top[i - 1], low[i - 1], low[i]] for i in range(len(top)))]


def box(x0: float, z0: float, x1: float, z1: float, y0: float, y1: float) -> list[Face]:
    return prism(floor(x0, z0, x1, z1, y1), y0)


def fence(x0: float, z0: float, x1: float, z1: float, y0: float, y1: float) -> Face:
    return [[x0, y0, z0], [x0, y1, z0], [x1, y1, z1], [x1, y0, z1]]


def flipped(faces: Sequence[Face]) -> list[Face]:
    return [face[::-1] for face in faces]


def hill_height(x: float, z: float) -> float:
    return 12 * math.sin(x / 70) * math.cos(z / 55) + 3 * math.sin(x / 19 + 1) * math.sin(z / 23)


def hills(side: int, spacing: int, building_count: int, seed: int = 1) -> str:
    """A square of rolling ground as OBJ, with closed buildings sunk into it at random angles."""
    count = side // spacing + 1
    lines = [f"v {x} {hill_height(x, z):.4f} {z}"
             for z in range(0, side + 1, spacing) for x in range(0, side + 1, spacing)]
    lines += [f"f {first} {first + count} {first + count + 1} {first + 1}"
              for row in range(count - 1) for first in range(row * count + 1, (row + 1) * count)]
    dice = random.Random(seed)
    for _ in range(building_count):
        x, z = dice.uniform(10, side - 10), dice.uniform(10, side - 10)
        width, depth, turn = dice.uniform(2, 6), dice.uniform(2, 6), dice.uniform(0, math.pi)
        y, cos, sin = hill_height(x, z), math.cos(turn), math.sin(turn)
        for face in box(-width, -depth, width, depth, y - 4, y + dice.uniform(5, 12)):
            lines += [f"v {x + u * cos - w * sin:.4f} {v:.4f} {z + u * sin + w * cos:.4f}"
                      for u, v, w in face]
            lines.append("f -4 -3 -2 -1")
    return "\n".join(lines) + "\n"
