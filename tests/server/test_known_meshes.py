"""Real meshes and worlds with known answers, through HTTP."""

import json
import math
import random

import pytest

import plane
from grid_data import data_folder
from mesh_data import real_meshes, scattered_obstacles

MESHES = real_meshes()
WORLDS = sorted(data_folder("obstacles").glob("*.json")) if MESHES else []
HOMEWORK = [path for path in WORLDS if path.stem.startswith("homework")]
HOMEWORK_RADIUS = 25.894
needs_data = pytest.mark.skipif(not MESHES, reason="BENCH_DATA is not set: no real mesh checked")


@needs_data
@pytest.mark.parametrize("mesh", MESHES, ids=[mesh.name for mesh in MESHES])
def test_published_optima(server, mesh):
    assert server.put("known", mesh.text)["warnings"] == []
    queries = [{"from": start, "to": goal} for start, goal, _ in mesh.queries]
    results = server.ask("known", "batch", {"queries": queries})["results"]
    for query, result in zip(mesh.queries, results, strict=True):
        assert result["optimal"] and abs(result["length"] - query[2]) < 1e-4, query


def pairs(server, count, within, **options):
    for seed, start in enumerate(server.ask("known", "random",
                                            {"count": count, "seed": 1, **options})["points"]):
        fields = {"around": start, "within": within, "reachable_from": start, "seed": seed}
        yield start, server.ask("known", "random", {**fields, **options})["points"][0]


@needs_data
@pytest.mark.parametrize("path", WORLDS, ids=[path.stem for path in WORLDS])
def test_real_worlds(server, path):
    world = json.loads(path.read_text())
    rings = plane.rings_of(world)
    summary = server.put("known", world)
    assert summary["area"] == pytest.approx(sum(map(plane.area, rings)), rel=1e-6)
    plane.check_mesh(server.ask("known", "mesh", {}))
    radius, within = (HOMEWORK_RADIUS, 2000) if path in HOMEWORK else (0.75, 50)
    for start, goal in pairs(server, 12, within, radius=1.05 * radius):
        thin, wide, wider = (server.ask("known", "path", {"from": start, "to": goal, "radius": r})
                             for r in (0, radius, 1.05 * radius))
        assert thin["length"] == pytest.approx(
            plane.shortest(rings, start, goal, thin["length"] + 1), abs=1e-6)
        assert thin["length"] - 1e-9 <= wide["length"] <= wider["length"] + 1e-9
        for a, b in zip(wide["path"], wide["path"][1:]):
            assert plane.clearance(rings, a, b) > radius - 1e-8

    # The oracle for discs is slow, so it gets the three shortest of the paths that bend.
    queries = [{"from": a, "to": b, "radius": radius}
               for a, b in pairs(server, 100, within / 2, radius=1.05 * radius)]
    results = server.ask("known", "batch", {"queries": queries})["results"]
    bent = sorted((result["length"], result["path"]) for result in results
                  if len(result["path"]) > 2)
    assert bent
    for length, (start, *_, goal) in bent[:3]:
        inside = radius * math.cos(math.pi / 16) * (1 - 1e-6)
        assert (plane.shortest_for_disc(rings, start, goal, inside, length + 1e-6) <= length
                <= plane.shortest_for_disc(rings, start, goal, 1.05 * radius, length + 2 * radius))


@needs_data
def test_homework_polygons_are_few_and_large(server):
    """At radius 0. A radius rounds each corner into several, and each of those needs a cut."""
    most_sides = 0
    for path in HOMEWORK:
        server.put("known", path.read_bytes())
        polygons = server.ask("known", "mesh", {})["polygons"]
        assert len(polygons) <= 0.6 * sum(len(polygon) - 2 for polygon in polygons)
        most_sides = max(most_sides, *map(len, polygons))
    assert most_sides > 4


@needs_data
@pytest.mark.parametrize("path", HOMEWORK, ids=[path.stem for path in HOMEWORK])
def test_a_walk_over_a_homework_network_never_touches_a_wall(server, path):
    world = json.loads(path.read_text())
    server.put("known", world)
    network = server.ask("known", "network", {"radius": HOMEWORK_RADIUS})
    assert network["component_count"] == 1
    rng, node, walked = random.Random(0), 0, set()
    for _ in range(20000):
        edge = rng.choice([edge for edge in network["edges"] if node in edge[:2]])
        node = edge[0] + edge[1] - node
        walked.add(tuple(edge[:2]))
    assert {node for edge in walked for node in edge} == set(range(len(network["nodes"])))
    for a, b in walked:
        assert plane.clearance(plane.rings_of(world), network["nodes"][a],
                               network["nodes"][b]) > HOMEWORK_RADIUS - 1e-8


def test_a_generated_world_and_its_mesh_uploaded_again_agree(server):
    server.put("known", scattered_obstacles(300))
    mesh = server.ask("known", "mesh", {"radius": 4})
    plane.check_mesh(mesh)
    queries = [{"from": start, "to": goal} for start, goal in pairs(server, 50, 900, radius=4)]
    built = server.ask("known", "batch", {"defaults": {"radius": 4}, "queries": queries})
    summary = server.put("known", {name: mesh[name] for name in ("vertices", "polygons")})
    assert (summary["polygon_count"], summary["warnings"]) == (len(mesh["polygons"]), [])
    ready = server.ask("known", "batch", {"queries": queries})
    for a, b in zip(built["results"], ready["results"], strict=True):
        assert math.isclose(a["length"], b["length"], rel_tol=1e-9)
