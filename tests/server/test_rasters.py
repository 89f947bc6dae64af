"""Mesh maps searched as grids, held to the polygons that they were uploaded as."""

import collections
import itertools
import json
import math
import random

import pytest

import plane
from grid_data import data_folder

RULES = ["never", "no-corners", "one-corner", "always"]
FOLDER = data_folder("obstacles")
WORLDS = sorted(FOLDER.glob("ironharvest-*.json")) if FOLDER else []


class Walls:
    """The sides of some rings, in buckets."""

    def __init__(self, rings, side):
        self.side, self.buckets = side, collections.defaultdict(list)
        for wall in (wall for ring in rings for wall in plane.sides(ring)):
            for bucket in self.buckets_near(*wall, 0):
                self.buckets[bucket].append(wall)

    def buckets_near(self, a, b, margin):
        return itertools.product(*(range(math.floor((min(ends) - margin) / self.side),
                                         math.floor((max(ends) + margin) / self.side) + 1)
                                   for ends in zip(a, b)))

    def check(self, path, radius=0):
        for a, b in zip(path, path[1:]):
            for bucket in self.buckets_near(a, b, radius):
                for c, d in self.buckets.get(bucket, []):
                    assert not plane.crosses(a, b, c, d), (a, b)
                    assert not radius or min(
                        plane.from_segment(a, c, d), plane.from_segment(b, c, d),
                        plane.from_segment(c, a, b)) > radius - 1e-6, (a, b)


def splinter(rng):
    """A thin wall or a pebble, at any angle."""
    x, y, angle = rng.uniform(0, 40), rng.uniform(0, 30), rng.uniform(0, 7)
    length, width = rng.choice([0.3, 3, 12]), rng.choice([0.01, 0.3, 1.5])
    return [[x + along * math.cos(angle) - across * math.sin(angle),
             y + along * math.sin(angle) + across * math.cos(angle)]
            for along, across in [(0, 0), (length, 0), (length, width), (0, width)]]


def walls_of(obstacles):
    return Walls(plane.rings_of({"bounds": [0, 0, 40, 30], "obstacles": obstacles}), 4)


def draw_options(rng, seed):
    return {"space": "grid", "raster_size": rng.choice([0.7, 1, 2.3]), "diagonal": RULES[seed % 4],
            "radius": [0, 0.2, 0.9][seed % 3]}


def draw_points(server, count, **options):
    return server.ask("raster", "random", {"count": count, **options})["points"]


def ask_paths(server, points, defaults):
    queries = [{"from": a, "to": b} for a, b in zip(points[::2], points[1::2])]
    results = server.ask("raster", "batch", {"defaults": defaults, "queries": queries})["results"]
    return [(query, result) for query, result in zip(queries, results)
            if result["status"] == "found"]


@pytest.mark.parametrize("seed", range(12))
def test_paths_keep_clear_with_edits_and_avoid(server, seed):
    rng = random.Random(seed)
    options, shapes = draw_options(rng, seed), [splinter(rng) for _ in range(18)]
    radius = options["radius"]
    server.put("raster", {"bounds": [0, 0, 40, 30], "obstacles": shapes[:10],
                          "profiles": {"default": options}})
    for number, shape in enumerate([splinter(rng), *shapes[10:14]]):
        edit = {"add": {"id": f"wall-{max(number, 1)}", "polygon": shape}}
        assert server.request("PATCH", "/v1/maps/raster", {"edits": [edit]}).status == 200
        server.ask("raster", "locate", {"point": [1, 1]})
    avoid = [{"polygon": shape} for shape in shapes[14:]]
    found_count = 0
    for fields, walls in [({}, walls_of(shapes[:14])), ({"avoid": avoid}, walls_of(shapes))]:
        points = draw_points(server, 60, space="mesh", seed=seed, **fields)
        for smooth in False, True:
            for query, result in ask_paths(server, points, {"smooth": smooth, **fields}):
                walls.check(result["path"], radius)
                walls.check([query["from"], *result["path"], query["to"]])
                found_count += 1
        for start, goal in zip(points[:10], points[10:]):
            ray = server.ask("raster", "raycast", {"from": start, "to": goal, **fields})
            walls.check([start, goal if ray["clear"] else ray["hit"]])
    assert found_count > 30

    edited = server.ask("raster", "field", {"targets": [points[0]]})["distances"]
    server.put("fresh", server.get("/v1/maps/raster/export").json)
    assert server.ask("fresh", "field", {"targets": [points[0]]})["distances"] == edited


@pytest.mark.parametrize("seed", range(12))
def test_fields_plans_and_crowds_keep_clear(server, seed):
    rng = random.Random(seed)
    options, shapes = draw_options(rng, seed), [splinter(rng) for _ in range(14)]
    server.put("raster", {"bounds": [0, 0, 40, 30], "obstacles": shapes})
    walls, radius = walls_of(shapes), options["radius"]
    start = draw_points(server, 1, seed=seed, **options)[0]
    cells = server.ask("raster", "reachable", {"from": start, **options})["cells"]
    field = server.ask("raster", "field", {"targets": [start], "points": cells, **options})
    for step in zip(cells, field["next"], strict=True):
        walls.check(step, radius)

    ends = rng.sample(cells, 8)
    agents = [{"from": a, "to": b} for a, b in zip(ends, ends[4:])]
    for path in server.ask("raster", "plan", {"agents": agents, **options})["paths"]:
        walls.check(path, radius)

    del options["diagonal"]
    movers = [{"position": a, "target": b, "radius": 0.2, "max_speed": 2}
              for a, b in zip(ends, ends[4:])]
    for _ in range(40):
        moved = server.ask("raster", "steer", {"agents": movers, "dt": 0.1, **options})["agents"]
        for mover, after in zip(movers, moved):
            walls.check([mover["position"], after["position"]])
            mover |= {"position": after["position"], "velocity": after["velocity"]}


@pytest.mark.parametrize("seed", range(6))
def test_points_at_walls_are_taken_back_once_rounded(server, seed):
    rng = random.Random(seed)
    options = draw_options(rng, seed)
    server.put("raster", {"bounds": [0, 0, 40, 30], **options,
                          "obstacles": [splinter(rng) for _ in range(25)]})
    points = draw_points(server, 80, seed=seed)
    for start, goal in zip(points, points[40:]):
        ends = {"from": start, "to": goal}
        for end in (server.ask("raster", "slide", ends)["point"],
                    server.ask("raster", "raycast", ends).get("hit", start)):
            back = {"from": [round(part, 3) for part in end], "to": start, "snap": 0}
            assert server.ask("raster", "path", back)["status"] == "found", (ends, end)


def test_an_agent_leaves_an_avoided_shape_and_goes_round_it(server):
    server.put("raster", {"bounds": [0, 0, 100, 40], "space": "grid", "raster_size": 2})
    reply = server.ask("raster", "path", {"from": [45, 9], "to": [91, 9], "detail": "cells",
                                          "avoid": [{"rect": [40, -1, 20, 31]}]})
    assert reply["path"][:4] == [[45, 9], [43, 9], [41, 9], [39, 9]]
    Walls([[[40, -1], [60, -1], [60, 30], [40, 30]]], 10).check(reply["path"][3:])
    assert reply["path"][-1] == [91, 9]


def test_an_agent_that_overlaps_a_thin_avoided_wall_stays_on_its_side(server):
    server.put("raster", {"bounds": [0, 0, 100, 20]})
    options = {"space": "grid", "raster_size": 4, "radius": 0.5,
               "avoid": [{"rect": [61, 0, 0.2, 20]}]}
    for x in 60.2, 60.5, 60.9:
        ends = {"from": [x, 10], **options}
        assert server.ask("raster", "path", {**ends, "to": [90, 10]})["reason"] == "unreachable"
        assert server.ask("raster", "path", {**ends, "to": [10, 10]})["path"][0] == [58, 10]


def test_an_index_does_not_hide_a_cell_that_a_new_obstacle_opens(server):
    """The fence closes the cell above it only for as long as the one below it is open."""
    fence, pillar = {"rect": [14, 7, 2, 0.1]}, {"rect": [24, 14, 2, 2]}
    pebbles = [{"circle": [60 + 3 * i, 10, 1]} for i in range(6)]
    body = {"bounds": [0, 0, 100, 20], "obstacles": [fence, pillar, *pebbles],
            "space": "grid", "raster_size": 10}
    assert server.put("indexed-raster?wait=true", body)["index"] == "ready"
    ends = {"from": [5, 5], "to": [35, 5]}
    assert server.ask("indexed-raster", "path", ends)["reason"] == "unreachable"
    server.put("raster-fork", {"fork": "indexed-raster"})
    edit = {"add": {"id": "crate", "rect": [14, 14, 2, 2]}}
    assert server.request("PATCH", "/v1/maps/raster-fork", {"edits": [edit]}).status == 200
    assert server.ask("raster-fork", "path", ends)["cost"] == 30


@pytest.mark.skipif(not WORLDS, reason="BENCH_DATA has no worlds of obstacles")
@pytest.mark.parametrize("path", WORLDS, ids=[path.stem for path in WORLDS])
def test_a_real_world_is_not_crossed_and_stays_open(server, path):
    world = json.loads(path.read_text())
    low_x, low_y, high_x, high_y = server.put("raster", world)["bounds"]
    cell = max(high_x - low_x, high_y - low_y) / 256
    walls = Walls(plane.rings_of(world), 4 * cell)
    for number, rule in enumerate(RULES):
        options = {"radius": number % 2 * cell / 2}
        points = draw_points(server, 40, seed=number, **options)
        found = ask_paths(server, points, {"space": "grid", "diagonal": rule,
                                           "smooth": number > 0, **options})
        for _, result in found:
            walls.check(result["path"], options["radius"])
        assert len(found) >= 0.8 * len(ask_paths(server, points, options)) > 0
