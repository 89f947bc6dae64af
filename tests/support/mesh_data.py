"""Meshes and worlds of obstacles: those in BENCH_DATA, or else generated ones."""

import math
import random
from dataclasses import dataclass
from typing import Any

from grid_data import data_folder

Point = tuple[float, float]


@dataclass
class Mesh:
    name: str
    text: bytes  # in Polyanya's format
    queries: list[tuple[Point, Point, float]]  # the ends, and the shortest length


def real_meshes() -> list[Mesh]:
    """A mesh has NAME.mesh.scen with its lengths, or NAME.scen with them in NAME.opt."""
    folder = data_folder("meshes")
    meshes = []
    for path in sorted(folder.glob("*.mesh")) if folder else []:
        own = path.with_suffix(".mesh.scen")
        scenario = own if own.exists() else path.with_name(path.stem.split("-")[0] + ".scen")
        if not scenario.exists():
            continue
        lines = [line.split() for line in scenario.read_text().splitlines()]
        rows = [[float(word) for word in words[4:]] for words in lines if len(words) == 9]
        lengths = ([row[4] for row in rows] if scenario == own
                   else [float(word) for word in scenario.with_suffix(".opt").read_text().split()])
        meshes.append(Mesh(path.stem, path.read_bytes(), [
            ((row[0], row[1]), (row[2], row[3]), length)
            for row, length in zip(rows, lengths, strict=True)]))
    assert meshes or not folder, f"BENCH_DATA is set, but there is no mesh in {folder}"
    return meshes


def scattered_obstacles(count: int) -> dict[str, Any]:
    """Star-shaped polygons of 3 to 9 corners, over about a fifth of the area. Many overlap."""
    rng = random.Random(count)
    side = 100 * math.sqrt(count)
    obstacles = []
    for _ in range(count):
        x, y, corners = rng.uniform(0, side), rng.uniform(0, side), rng.randint(3, 9)
        polar = [(rng.uniform(15, 45), 2 * math.pi * (i + rng.random()) / corners)
                 for i in range(corners)]
        obstacles.append([[x + r * math.cos(a), y + r * math.sin(a)] for r, a in polar])
    return {"bounds": [0, 0, side, side], "obstacles": obstacles}
