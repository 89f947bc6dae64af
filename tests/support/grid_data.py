"""Grid maps with known answers: those in BENCH_DATA, or else generated ones."""

import heapq
import math
import os
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

Cell = tuple[int, int]


@dataclass
class Query:
    start: Cell
    goal: Cell
    length: float

    @property
    def tolerance(self) -> float:
        """Published lengths are rounded."""
        return 0.0051 + 1e-5 * self.length

    def accepts(self, length: float) -> bool:
        return abs(length - self.length) <= self.tolerance


@dataclass
class Grid:
    name: str
    text: bytes  # in the Moving AI format
    queries: list[Query]


def data_folder(name: str) -> Optional[Path]:
    return Path(os.environ["BENCH_DATA"]) / name if os.environ.get("BENCH_DATA") else None


def real_grids() -> list[Grid]:
    folder = data_folder("grids")
    grids = []
    for path in sorted(folder.glob("*.map")) if folder else []:
        lines = [line.split() for line in path.with_suffix(".map.scen").read_text().splitlines()]
        queries = [Query((int(f[4]), int(f[5])), (int(f[6]), int(f[7])), float(f[8]))
                   for f in lines if len(f) == 9]
        grids.append(Grid(path.stem, path.read_bytes(), queries))
    assert grids or not folder, f"BENCH_DATA is set, but there is no map in {folder}"
    return grids


def dijkstra(walkable: set[Cell], start: Cell) -> dict[Cell, float]:
    """Eight neighbours, and no cutting of corners."""
    lengths: dict[Cell, float] = {}
    queue = [(0.0, start)]
    while queue:
        length, (x, y) = heapq.heappop(queue)
        if (x, y) in lengths:
            continue
        lengths[x, y] = length
        for dx in (-1, 0, 1):
            for dy in (-1, 0, 1):
                cell = (x + dx, y + dy)
                if cell not in lengths and {cell, (x + dx, y), (x, y + dy)} <= walkable:
                    heapq.heappush(queue, (length + math.hypot(dx, dy), cell))
    return lengths


def generate(name: str, side: int, block: int, fill: float) -> Grid:
    """Scatters walls of up to `block` cells a side."""
    rng = random.Random(name)
    walkable = {(x, y) for x in range(side) for y in range(side)}
    while len(walkable) > (1 - fill) * side * side:
        left, top = rng.randrange(side), rng.randrange(side)
        width, height = rng.randint(1, block), rng.randint(1, block)
        walkable -= {(left + x, top + y) for x in range(width) for y in range(height)}
    queries = []
    for start in rng.sample(sorted(walkable), 4):
        lengths = dijkstra(walkable, start)
        queries += [Query(start, goal, lengths[goal]) for goal in rng.choices(list(lengths), k=50)]
    rows = ["".join("." if (x, y) in walkable else "@" for x in range(side)) for y in range(side)]
    text = "\n".join(["type octile", f"height {side}", f"width {side}", "map", *rows, ""])
    return Grid(name, text.encode(), queries)


def generated_grids(side: int) -> list[Grid]:
    return [generate("generated-noise", side, 1, 0.1), generate("generated-blocks", side, 16, 0.3)]
