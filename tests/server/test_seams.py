"""Ready meshes without `neighbors`, whose polygons meet at T-junctions and differ by float noise.

A plan is rooms on whole coordinates. Counting its unit squares tells how long its walls are, and
the same plan as obstacles tells how long its paths are.
"""

import math
import os
import random
import struct

import pytest

from daemon import Daemon

SIDE = 24
ROUNDS = 40 * int(os.environ.get("TEST_SCALE", 1))


def float32(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def cut_into_rooms(chance, x, y, width, depth):
    if width * depth <= chance.choice([1, 6, 20, 60]):
        return [(x, y, width, depth)]
    if depth == 1 or (width > 1 and chance.random() < 0.5):
        left = chance.randrange(1, width)
        return (cut_into_rooms(chance, x, y, left, depth)
                + cut_into_rooms(chance, x + left, y, width - left, depth))
    near = chance.randrange(1, depth)
    return (cut_into_rooms(chance, x, y, width, near)
            + cut_into_rooms(chance, x, y + near, width, depth - near))


def wall_length_of(rooms):
    squares = {(x + i, y + j) for x, y, width, depth in rooms
               for i in range(width) for j in range(depth)}
    return sum((x + i, y + j) not in squares
               for x, y in squares for i, j in [(1, 0), (0, 1), (-1, 0), (0, -1)])


def rings_of(chance, room):
    """A room whole, with a vertex in the middle of a side, or as triangles; wound either way."""
    x, y, width, depth = room
    a, b, c, d = (x, y), (x + width, y), (x + width, y + depth), (x, y + depth)
    middle = (x + chance.randrange(1, 2 * width) / 2, y)
    rings = chance.choice([[[a, b, c, d]], [[a, middle, b, c, d]], [[a, b, c], [a, c, d]],
                           [[a, middle, d], [middle, b, c], [middle, c, d]],
                           [[a, middle, b], [a, b, c, d]]])
    return [ring[::chance.choice([1, -1])] for ring in rings]


class Exporter:
    """Turns, scales and moves a plan, and gives each copy of a vertex noise of its own."""

    def __init__(self, chance):
        self.chance = chance
        self.angle = chance.choice([0, chance.uniform(0, 7), chance.uniform(0, 7)])
        self.scale = chance.choice([0.01, 1, 1, 100])
        self.shift = self.scale * chance.choice([0, 0, -12, 1000])

    def place(self, x, y):
        cos, sin = self.scale * math.cos(self.angle), self.scale * math.sin(self.angle)
        return [self.shift + x * cos - y * sin, self.shift + x * sin + y * cos]

    def blur(self, value):
        return self.chance.choice([value, float32(value), float32(value * (1 + 4e-8))])

    def soup(self, rings):
        vertices = [[self.blur(value) for value in point] for ring in rings for point in ring]
        numbers = iter(range(len(vertices)))
        return {"vertices": vertices, "polygons": [[next(numbers) for _ in ring] for ring in rings]}


def wall_length_in(mesh):
    plan = [(vertex[0], vertex[-1]) for vertex in mesh["vertices"]]
    return sum(math.dist(plan[ring[i - 1]], plan[ring[i]])
               for ring, across in zip(mesh["polygons"], mesh["neighbors"])
               for i in range(len(ring)) if across[i - 1] == -1)


def check_export(server, name):
    exported = server.get(f"/v1/maps/{name}/export").json
    assert server.put("again", exported)["warnings"] == []
    again = server.get("/v1/maps/again/export").json
    assert (again["polygons"], again["neighbors"]) == (exported["polygons"], exported["neighbors"])
    return exported


def test_a_flat_plan_has_just_its_own_walls_and_paths(server):
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        exporter = Exporter(chance)
        rooms = cut_into_rooms(chance, 0, 0, SIDE, SIDE)
        chance.shuffle(rooms)
        solid, rooms = rooms[:len(rooms) // 4], rooms[len(rooms) // 4:]
        server.put("seams", exporter.soup([[exporter.place(*point) for point in ring]
                                           for room in rooms for ring in rings_of(chance, room)]))
        walls = wall_length_in(check_export(server, "seams")) / exporter.scale
        assert walls == pytest.approx(wall_length_of(rooms), abs=0.02), seed
        server.put("plan", {"bounds": [0, 0, SIDE, SIDE],
                            "obstacles": [{"rect": room} for room in solid]})
        for _ in range(4):
            ends = [(room[0] + 0.3, room[1] + 0.6) for room in chance.choices(rooms, k=2)]
            expected = server.ask("plan", "path", {"from": ends[0], "to": ends[1]})
            found = server.ask("seams", "path", {"from": exporter.place(*ends[0]),
                                                 "to": exporter.place(*ends[1])})
            assert found["status"] == expected["status"], seed
            cost = (found["cost"] or 0) / exporter.scale
            assert cost == pytest.approx(expected["cost"] or 0, abs=0.01), seed


def test_sloping_floors_are_each_joined_and_never_to_one_another(server):
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        exporter = Exporter(chance)
        slope = chance.choice([0, 0.3, 1])
        rings, expected = [], 0
        for floor in [0, 0.05, 3]:
            rooms = [room for room in cut_into_rooms(chance, 0, 0, SIDE, SIDE // 2)
                     if chance.random() < 0.8]
            expected += wall_length_of(rooms)
            for ring in (ring for room in rooms for ring in rings_of(chance, room)):
                plan = [exporter.place(x, y) for x, y in ring]
                heights = [exporter.scale * (floor + slope * x) for x, _ in ring]
                rings.append([[x, height, z] for (x, z), height in zip(plan, heights)])
        server.put("seams", {**exporter.soup(rings), "agent_height": 2 * exporter.scale})
        walls = wall_length_in(check_export(server, "seams")) / exporter.scale
        assert walls == pytest.approx(expected, abs=0.02), seed


def rectangles(*boxes):
    return {"vertices": [point for left, near, right, far in boxes
                         for point in [[left, near], [right, near], [right, far], [left, far]]],
            "polygons": [list(range(4 * i, 4 * i + 4)) for i in range(len(boxes))]}


@pytest.mark.parametrize("origin, size, gap, count", [
    (0, 1, 1e-6, 1), (0, 4, 1e-5, 1), (0, 4, -1e-6, 1), (5000, 4, 0.0005, 1),
    (0, 4, 1e-4, 2), (0, 1000, 0.001, 2), (5000, 4, 0.01, 2), (0, 1e-4, 1e-6, 2),
    (5e6, 20, 0.05, 2),  # surveyed coordinates, which float32 could not hold
])
def test_noise_is_closed_and_a_real_gap_is_not(server, origin, size, gap, count):
    for far in [size, size / 2]:
        server.put("seams", rectangles((origin, 0, origin + size, size),
                                       (origin + size + gap, 0, origin + 2 * size, far)))
        assert server.ask("seams", "components", {})["count"] == count


def test_a_wall_that_neighbors_name_stays(server):
    server.put("seams", {**rectangles((0, 0, 4, 4), (4, 1, 8, 2)), "neighbors": [[-1] * 4] * 2})
    assert server.ask("seams", "components", {})["count"] == 2


def test_a_slanting_hall_with_a_thousand_doors(server):
    exporter = Exporter(random.Random(1))
    exporter.angle, exporter.scale, exporter.shift = 0.5, 1, 0
    mesh = rectangles((0, 0, 2000, 1), *((x, 1, x + 1, 2) for x in range(0, 2000, 2)))
    server.put("seams", exporter.soup([[exporter.place(*mesh["vertices"][i]) for i in ring]
                                       for ring in mesh["polygons"]]))
    assert wall_length_in(check_export(server, "seams")) == pytest.approx(6002, abs=0.5)


def test_the_joins_outlast_edits_and_a_restart():
    crate = {"id": "crate", "rect": [3.5, 1, 1, 0.5]}
    query = {"from": [1, 1.25], "to": [7, 1.25], "radius": 0.1}
    with Daemon(store="maps.db") as server:
        server.put("seams", rectangles((0, 0, 4, 4), (4.000001, 1, 8, 2)))
        server.request("PATCH", "/v1/maps/seams", {"edits": [{"add": crate}]})
        cost = server.ask("seams", "path", query)["cost"]
        assert 6 < cost < 6.1
        server.restart()
        assert server.ask("seams", "path", query)["cost"] == pytest.approx(cost)
