"""Seeded maps of thin walls, as grids, meshes and levels, each with its own plain geometry."""

import math
import struct
from dataclasses import dataclass

import level_data
import plane

SIDE = 24
DECK = 4


def as_float32(number):
    return struct.unpack("f", struct.pack("f", number))[0]


ROUNDINGS = [as_float32, lambda number: round(number, 3),
             lambda number: round(as_float32(number), 3)]


def depth_range(ring, a, b, inset):
    """The shares of a segment that are deeper than `inset` in a counter-clockwise convex ring."""
    low, high = 0, 1
    for c, d in plane.sides(ring):
        first, last = (plane.cross(c, d, end) / math.dist(c, d) - inset for end in (a, b))
        if first <= 0 and last <= 0:
            return None
        if first <= 0:
            low = max(low, first / (first - last))
        elif last <= 0:
            high = min(high, first / (first - last))
    return (low, high) if low < high else None


def touches(ring, a, b, radius):
    """Whether a disc that moves along a segment overlaps a convex ring. A radius below 0 lets it go
    in by that much."""
    return bool(depth_range(ring, a, b, max(-radius, 0))) or (
        radius > 0 and plane.clearance([ring], a, b) < radius)


def rectangle(x, y, width, height, angle=0.0):
    cos, sin = math.cos(angle), math.sin(angle)
    return [[x + u * cos - v * sin, y + u * sin + v * cos]
            for u, v in [(0, 0), (width, 0), (width, height), (0, height)]]


@dataclass
class Block:
    ring: list
    floor: float = 0


class Arena:
    """Its points have a level's three coordinates only where they go to the daemon."""

    error = 0.0  # by which the daemon's walls may differ from these
    thickness = 0.1

    def __init__(self, draw, origin, radius):
        self.draw, self.origin, self.radius = draw, origin, radius
        self.movement = {"radius": radius}
        self.blocks = {f"wall{i}": self.draw_wall() for i in range(7)}
        self.fence = [Block(rectangle(origin + x, origin + y, width, height))
                      for x, y, width, height in [(-9, -9, 9, 99), (SIDE, -9, 9, 99),
                                                  (-9, -9, 99, 9), (-9, SIDE, 99, 9)]]
        self.links = {}

    def draw_plan_point(self):
        return [self.origin + self.draw.uniform(1, SIDE - 1) for _ in "xy"]

    def draw_point(self):
        return self.draw_plan_point()

    def draw_wall(self):
        return Block(rectangle(*self.draw_plan_point(), self.draw.uniform(4, 12), self.thickness,
                               self.draw.uniform(0, 2 * math.pi)))

    def draw_crate(self, near):
        x, y = (at + self.draw.uniform(-2, 0.5) for at in self.plan(near))
        return Block(rectangle(x, y, self.draw.uniform(0.5, 3), self.draw.uniform(0.5, 3)),
                     self.floor_of(near))

    def plan(self, point):
        return point

    def floor_of(self, point):
        return 0

    def shape(self, block):
        return {"polygon": block.ring}

    def link(self, name):
        return {"id": name, "from": self.links[name][0], "to": self.links[name][1], "cost": 1}

    def body(self):
        return {"bounds": [self.origin] * 2 + [self.origin + SIDE] * 2,
                "obstacles": [{"id": name, **self.shape(block)}
                              for name, block in self.blocks.items()]}

    def meets(self, block, a, b, radius):
        return (block.floor in (self.floor_of(a), self.floor_of(b))
                and touches(block.ring, self.plan(a), self.plan(b), radius))

    def is_clear(self, a, b, radius):
        return not any(self.meets(block, a, b, radius)
                       for block in [*self.blocks.values(), *self.fence])

    def draw_free_point(self):
        while True:
            point = self.draw_point()
            if self.is_clear(point, point, 1.1 * self.radius + self.error + 0.01):
                return point


class Mesh(Arena):
    pass


class Network(Arena):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.movement["space"] = "network"


class Grid(Arena):
    """In world units, with cells of a third, so that no centre or border is a round number."""

    CELL = 1 / 3

    def __init__(self, draw, origin, _):
        super().__init__(draw, origin, 0)
        self.movement = {"units": "world"}

    def on_cells(self, x, y, width, height):
        x, y = (self.origin + round((at - self.origin) / self.CELL) * self.CELL for at in (x, y))
        return Block(rectangle(x, y, width * self.CELL, height * self.CELL))

    def draw_wall(self):
        sides = [1, self.draw.randint(12, 36)]
        self.draw.shuffle(sides)
        return self.on_cells(*self.draw_plan_point(), *sides)

    def draw_crate(self, near):
        return self.on_cells(*(at + self.draw.uniform(-2, 0.5) for at in near),
                             self.draw.randint(1, 9), self.draw.randint(1, 9))

    def shape(self, block):
        (left, top), _, (right, bottom), _ = block.ring
        return {"rect": [left, top, right - left, bottom - top]}

    def body(self):
        count = round(SIDE / self.CELL)
        centres = [self.origin + (i + 0.5) * self.CELL for i in range(count)]
        boxes = [(*block.ring[0], *block.ring[2]) for block in self.blocks.values()]
        rows = ["".join(".#"[any(x0 < x < x1 and y0 < y < y1 for x0, y0, x1, y1 in boxes)]
                        for x in centres) for y in centres]
        return {"rows": rows, "origin": [self.origin] * 2, "cell_size": self.CELL}


class Level(Arena):
    """Two floors, each with walls of its own. Only links join them."""

    error = 0.005

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.fence += [Block(block.ring, DECK) for block in self.fence]

    def draw_point(self):
        x, z = self.draw_plan_point()
        return [x, self.draw.choice([0, DECK]), z]

    def draw_wall(self):
        return Block(super().draw_wall().ring, self.draw.choice([0, DECK]))

    def plan(self, point):
        return [point[0], point[2]]

    def floor_of(self, point):
        return DECK if point[1] > DECK / 2 else 0

    def shape(self, block):
        return {"polygon": block.ring, "heights": [block.floor - 0.5, block.floor + 1]}

    def body(self):
        ground = rectangle(self.origin, self.origin, SIDE, SIDE)[::-1]
        faces = [[[x, floor, z] for x, z in ground] for floor in (0, DECK)]
        for block in self.blocks.values():
            low, high = block.floor, block.floor + 1.5
            faces += [[[ax, low, az], [bx, low, bz], [bx, high, bz], [ax, high, az]]
                      for (ax, az), (bx, bz) in plane.sides(block.ring)]
            # A lid that faces down blocks the wall's inside, and is no ground.
            faces.append([[x, high, z] for x, z in block.ring])
        return level_data.as_obj(faces)
