"""What scenarios cannot say about queries on meshes and networks."""

import collections
import itertools
import math
import random

import pytest

import plane

WORLD = {"bounds": [0, 0, 30, 20], "obstacles": [
    [[5, 5], [10, 5], [10, 15], [5, 15]], [[15, 2], [24, 8], [16, 12]]]}
ENDS = {"from": [1, 10], "to": [28, 6]}


@pytest.fixture(autouse=True)
def world(server):
    server.put("world", WORLD)


@pytest.mark.parametrize("route, schema, fields", [
    ("path", "Path", {**ENDS, "radius": 1}), ("path", "Path", {**ENDS, "space": "network"}),
    ("locate", "Location", {"point": [7, 7]}), ("nearest", "Nearest", {"point": [7, 7]}),
    ("raycast", "Raycast", ENDS), ("slide", "Slide", ENDS), ("random", "Random", {"seed": 1}),
    ("smooth", "Smooth", {"path": [[1, 1]]}), ("components", "Components", {"points": [[1, 1]]}),
    ("mesh", "Mesh", {}), ("mesh", "Mesh", {"format": "geojson"}), ("network", "Network", {}),
])
def test_each_route_conforms_alone_and_in_a_batch(server, conforms, route, schema, fields):
    alone = conforms(server.ask("world", route, fields), schema)
    batch = server.ask("world", "batch", {"queries": [{"op": route, **fields}]})
    assert conforms(batch, "Batch")["results"] == [alone]


@pytest.mark.parametrize("fields, algorithm", [
    ({}, "polyanya"), ({"algorithm": "bfs"}, "bfs"), ({"weight": 2}, "astar"),
    ({"space": "network"}, "astar"), ({"space": "grid", "raster_size": 1}, "astar")])
def test_searches_stream_and_take_budgets(server, fields, algorithm):
    start, *progress, result = server.events("world", "path/stream", {**ENDS, **fields, "every": 2})
    query = {**ENDS, **fields, "algorithm": algorithm}
    assert start.data["algorithm"] == algorithm
    assert result.data == server.ask("world", "path", query)
    expanded = result.data["expanded"]
    assert sum(len(event.data["closed"]) for event in progress) == expanded > 2
    assert progress[-1].data["best"] == result.data["path"]
    for budget, status in [({"max_expansions": expanded}, "found"),
                           ({"max_expansions": expanded - 1}, "none"),
                           ({"max_expansions": expanded - 1, "partial": True}, "partial"),
                           ({"max_cost": result.data["cost"]}, "found"),
                           ({"max_cost": 27}, "none")]:
        assert server.ask("world", "path", {**query, **budget})["status"] == status


def test_the_mesh_in_each_format(server):
    mesh = server.ask("world", "mesh", {})
    plane.check_mesh(mesh)
    assert mesh["area"] == pytest.approx(sum(map(plane.area, plane.rings_of(WORLD))))
    rings = [[mesh["vertices"][i] for i in polygon] for polygon in mesh["polygons"]]
    features = server.ask("world", "mesh", {"format": "geojson"})["features"]
    assert [f["geometry"]["coordinates"] for f in features] == [[r + r[:1]] for r in rings]

    obj = server.get("/v1/maps/world/mesh?format=obj")
    lines = [line.split() for line in obj.body.decode().splitlines()]
    vertices = [[float(x), float(z)] for _, x, _, z in (w for w in lines if w[0] == "v")]
    assert obj.headers["Content-Type"] == "model/obj"
    assert [[vertices[int(i) - 1] for i in w[:0:-1]] for w in lines if w[0] == "f"] == rings
    batch = server.ask("world", "batch", {"queries": [{"op": "mesh", "format": "obj"}]})
    assert batch["results"][0]["error"]["code"] == "unsupported"


def test_each_node_rule_places_its_nodes(server):
    def nodes(rule, **fields):
        return server.ask("world", "network",
                          {"node_rule": rule, "edge_rule": "visible", **fields})["nodes"]

    def has_near(points, point, distance):
        return any(math.dist(point, other) < distance for other in points)

    mesh = server.ask("world", "mesh", {})
    portals, centers, corners = nodes(["portals"]), nodes("centers"), nodes(["corners"])
    for polygon, neighbours in zip(mesh["polygons"], mesh["neighbors"]):
        ring = [mesh["vertices"][i] for i in polygon]
        assert has_near(centers, [sum(axis) / len(ring) for axis in zip(*ring)], 1e-9)
        for (a, b), other in zip(plane.sides(ring), neighbours):
            assert has_near(portals, [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], 1e-9) == (other >= 0)
    for corner in itertools.chain(*WORLD["obstacles"]):
        assert has_near(corners, corner, 0.2) and not has_near(corners, corner, 0.01)
    assert len(server.get("/v1/maps/world/network?node_rule=portals,centers").json["nodes"]) == (
        len(portals) + len(mesh["polygons"]))
    assert nodes("samples", seed=1) == nodes("samples", seed=1) != nodes("samples", seed=2)
    assert len(nodes("samples", sample_count=300)) == 300


def test_a_path_follows_the_networks_edges(server):
    network = server.ask("world", "network", {"radius": 1})
    reply = server.ask("world", "path",
                       {**ENDS, "radius": 1, "space": "network", "detail": "cells"})
    taken = [network["nodes"].index(point) for point in reply["path"][1:-1]]
    assert len(taken) > 1
    for a, b in zip(taken, taken[1:]):
        length = pytest.approx(math.dist(network["nodes"][a], network["nodes"][b]))
        assert [min(a, b), max(a, b), length] in network["edges"]
    features = server.ask("world", "network", {"radius": 1, "format": "geojson"})["features"]
    assert len(features) == len(network["nodes"]) + len(network["edges"])


def test_the_nearest_node_is_in_clear_line(server):
    nodes, rings = server.ask("world", "network", {})["nodes"], plane.rings_of(WORLD)
    for point in server.ask("world", "random", {"count": 40, "seed": 3})["points"]:
        reply = server.ask("world", "nearest", {"point": point, "space": "network"})
        in_sight = [node for node in nodes if plane.clearance(rings, point, node) > 0]
        assert reply["point"] == nodes[reply["node"]]
        assert reply["point"] == min(in_sight, key=lambda node: math.dist(point, node))


def test_random_points_are_uniform_over_the_area(server):
    server.put("ell", {"bounds": [0, 0, 4, 4], "obstacles": [{"rect": [1, 1, 3, 3]}]})
    points = server.ask("ell", "random", {"count": 14000, "seed": 5})["points"]
    counts = collections.Counter((int(x), int(y)) for x, y in points)
    assert len(counts) == 7 and all(abs(count - 2000) < 170 for count in counts.values())
    assert server.ask("ell", "random", {"count": 3, "seed": 5})["points"] == points[:3]
    assert server.ask("ell", "random", {})["points"] != server.ask("ell", "random", {})["points"]


def test_an_agent_cannot_slide_through_a_diagonal_wall(server):
    server.put("diagonal", {"rows": ["..#.", ".#..", "#..."]})
    for step in [(0.5, 0.4), (0.5, 0.5), (1, 0.25), (0.25, 1)]:
        at = [0, 0]
        for _ in range(12):
            to = [at[0] + step[0], at[1] + step[1]]
            at = server.ask("diagonal", "slide", {"from": at, "to": to, "space": "mesh"})["point"]
            found = server.ask("diagonal", "locate", {"point": at, "space": "mesh"})
            assert found["component"] == 1
        assert at != [0, 0]


def test_a_network_has_every_way_that_its_mesh_has_around_avoided_shapes(server):
    draw = random.Random(1)
    server.put("open", {"bounds": [0, 0, 100, 100], "obstacles": [{"rect": [20, 60, 30, 10]}]})
    found = 0
    for _ in range(60):
        start, goal = ([x, draw.uniform(2, 98)] for x in (2, 98))
        options = {"radius": draw.choice([0, 1]), "avoid": [
            {"circle": [draw.uniform(25, 75), draw.uniform(0, 100), 18]} for _ in range(4)]}
        least = server.ask("open", "path", {"from": start, "to": goal, **options})["cost"]
        options["space"] = "network"
        cost = server.ask("open", "path", {"from": start, "to": goal, **options})["cost"]
        assert cost is None if least is None else cost >= least - 1e-9
        matrix = server.ask("open", "matrix", {"sources": [start], "targets": [goal], **options})
        assert matrix["costs"] == [[pytest.approx(cost)]]
        found += cost is not None
    assert 30 < found < 60
