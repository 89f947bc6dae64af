"""Uploading and exporting meshes and graphs."""

import pytest

from daemon import Daemon
from test_grid_formats import SAVINGS

BOX = {"bounds": [0, 0, 10, 10]}
SQUARE = [[0, 0], [4, 0], [4, 4], [0, 4]]
# Two squares side by side and one above the first, in each version.
VERSION_2 = """mesh
2
8 3
0 0 2 0 -1
1 0 3 1 0 -1
2 0 2 1 -1
0 1 3 0 2 -1
1 1 4 2 0 1 -1
2 1 2 1 -1
0 2 2 2 -1
1 2 2 2 -1
4 0 1 4 3 -1 -1 1 2
4 1 2 5 4 0 -1 -1 -1
4 3 4 7 6 -1 0 -1 -1
"""
VERSION_3 = """mesh
3
9 4
0 0  1 0  2 0  0 1  1 1  2 1  0 2  1 2  2 2
0 4 5 6 9 8 -4 -3 0 0
1 4 1 2 5 4 0 0 3 4
1 4 5 6 3 2 2 -1 0 0
1 4 4 5 8 7 0 2 -1 0
"""


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("text", [VERSION_2, VERSION_3], ids=["2", "3"])
def test_polyanya_files(server, conforms, text, saving):
    summary = conforms(server.put("ready", SAVINGS[saving](text)), "Summary")
    assert (summary["polygon_count"], summary["area"], summary["warnings"]) == (3, 3, [])
    reply = server.ask("ready", "path", {"from": [2, 0.5], "to": [0.5, 2]})
    assert reply["path"] == [[2, 0.5], [1, 1], [0.5, 2]]


def test_a_ready_mesh_takes_any_radius_unless_its_floors_overlap(server):
    server.put("ready", VERSION_2)
    ends = {"from": [1.5, 0.5], "to": [0.5, 1.5]}
    assert server.ask("ready", "path", {**ends, "radius": 0.3})["length"] > 1.5
    assert server.ask("ready", "path", {**ends, "radius": 0.6})["status"] == "none"
    server.put("ready", {"vertices": SQUARE * 2, "polygons": [[0, 1, 2, 3], [4, 5, 6, 7]]})
    assert server.ask("ready", "components", {})["sizes"] == [16, 16]
    assert server.ask("ready", "mesh", {"radius": 1})["code"] == "unsupported"


def test_a_path_rounds_a_wall_with_no_thickness(server):
    server.put("ready", {
        "vertices": [[0, 0], [2, 0], [4, 0], [0, 2], [2, 2], [4, 2], [0, 4], [4, 4]],
        "polygons": [[0, 1, 4, 3], [1, 2, 5, 4], [3, 4, 5, 7, 6]],
        "neighbors": [[-1, -1, 2, -1], [-1, -1, 2, -1], [0, 1, -1, -1, -1]]})
    for algorithm in ("polyanya", "astar"):
        reply = server.ask("ready", "path", {"from": [1, 1], "to": [3, 1], "algorithm": algorithm})
        assert reply["path"] == [[1, 1], [2, 2], [3, 1]]


def test_faulty_polygons_are_repaired(server):
    summary = server.put("ready", {
        "vertices": [[0, 0], [4, 0], [4, 4], [2, 1], [0, 4], [8, 0]],
        "polygons": [[4, 3, 2, 1, 0], [0, 1, 5]], "neighbors": [[-1, -1, -1, 1, -1], [0, -1, -1]]})
    assert (summary["area"], len(summary["warnings"])) == (10, 3)
    assert server.ask("ready", "path", {"from": [0, 4], "to": [4, 4]})["path"][1] == [2, 1]


def test_vertices_at_one_place_are_welded_and_overlaps_are_told(server):
    right = [[4, 0], [8, 0], [8, 4], [4, 4]]
    summary = server.put("ready", {"vertices": SQUARE + right,
                                   "polygons": [[0, 1, 2, 3], [4, 5, 6, 7]]})
    assert (summary["warnings"], server.ask("ready", "components", {})["count"]) == ([], 1)
    summary = server.put("ready", {"vertices": SQUARE + [[8, 0], [3, 3]],
                                   "polygons": [[0, 1, 2, 3], [1, 4, 5]]})
    assert "inside another polygon" in summary["warnings"][0]
    assert "earlier one" in server.put("graph", {"nodes": SQUARE + [[4, 0]]})["warnings"][0]


def test_what_was_repaired_or_dropped_is_said(server):
    summary = server.put("world", {**BOX, "obstacles": [
        SQUARE + SQUARE[:1], [[6, 6], [8, 8], [8, 6], [6, 8]], [[5, 5], [6, 6], [7, 7]], [],
        {"rect": [20, 20, 1, 1]}, [[0, 9], [1, 9], [1, 9], [1, 10], [0, 10]]]})
    assert summary["area"] == 100 - 16 - 2 - 1
    assert summary["warnings"] == [
        "obstacles[1] crosses or touches itself, and was repaired",
        "obstacles[2] has no area, and was dropped", "obstacles[3] has no area, and was dropped",
        "obstacles[4] lies outside the bounds, and was dropped",
        "obstacles[5] repeats a point, which was dropped"]
    assert server.put("world", {**BOX, "obstacles": [[]] * 25})["warnings"][-1].startswith("5 more")


def test_a_ring_that_doubles_back_on_itself(server):
    ring = [[15, 15], [16, 15], [12, 15], [11, 12], [16, 15]]
    assert server.put("world", {"bounds": [0, 0, 16, 16], "obstacles": [ring]})["area"] == 250


@pytest.mark.parametrize("body", [
    {**BOX, "obstacles": [{"rect": [-1e99, -1e99, 1e100, 1e100]}]},
    {**BOX, "costs": {".": None}}, {**BOX, "radius": 1e300}, {"boundary": []},
    {"boundary": [[0, 0], [1, 1]]}, {"vertices": []}])
def test_a_world_with_nothing_walkable_is_an_empty_mesh(server, body):
    summary = server.put("empty", body)
    assert (summary["polygon_count"], summary["area"]) == (0, 0)
    assert summary["warnings"][-1] == "nothing is walkable"
    ends = {"from": [0, 0], "to": [0, 0]}
    results = server.ask("empty", "batch", {"queries": [
        {**ends, "snap": 99}, {**ends, "space": "network"}, {**ends, "algorithm": "bfs"},
        {"op": "random"}, {"op": "nearest", "point": [0, 0]}, {"op": "network"}]})["results"]
    assert [result["reason"] for result in results[:3]] == ["start_blocked"] * 3
    assert (results[3]["points"], results[4]["point"], results[5]["nodes"]) == ([], None, [])


@pytest.mark.parametrize("body", [
    {"bounds": [0.1, 0.2, 10.3, 10.7], "costs": {"swamp": 4}, "profiles": {"a": {"radius": 1}},
     "obstacles": [SQUARE, {"id": "door", "rect": [5, 0, 1, 3]},
                   {"polygon": [[6, 6], [9, 6], [9, 9]], "holes": [[[8, 7], [8.5, 7], [8.5, 8]]]}],
     "regions": [{"terrain": "swamp", "circle": [2, 7, 1.5]}]},
    {"boundary": {"circle": [0, 0, 5]}}, VERSION_3,
    {"nodes": [[0, 0], [5, 0], [5, 5]], "edges": [[0, 1], [1, 2, 9.5]], "directed": True},
    {"nodes": []},
], ids=["shapes", "circle", "ready", "graph", "no nodes"])
def test_an_export_is_taken_back_as_the_same_map(server, conforms, body):
    original = conforms(server.put("exported", body), "Summary")
    exported = conforms(server.get("/v1/maps/exported/export").json, "Map")
    assert server.put("exported", exported)["version"] == original["version"]
    copy = server.put("copy", exported)
    for name in ["kind", "bounds", "area", "polygon_count", "node_count", "edge_count", "profiles"]:
        assert copy.get(name) == original.get(name)


@pytest.mark.parametrize("body, code, words, place", [
    ({"obstacles": []}, "invalid_map", 'needs "bounds"', {"field": "bounds"}),
    ({**BOX, "rows": ["."]}, "invalid_map", "one kind of map", {}),
    ({**BOX, "boundary": SQUARE}, "invalid_map", "both", {"field": "boundary"}),
    ({"bounds": [0, 0, 0, 5]}, "invalid_map", "greatest x", {"field": "bounds"}),
    ({"bounds": [0, 0, 1e101, 5]}, "invalid_map", "1e100", {"field": "bounds"}),
    ({**BOX, "obstacles": [[1, 2]]}, "invalid_map", "a list of points", {"field": "obstacles[0]"}),
    ({**BOX, "obstacles": [[[1, 2], [3]]]}, "invalid_map", "a point", {"field": "obstacles[0][1]"}),
    ({**BOX, "obstacles": [{"rec": []}]}, "unknown_field", '"rect"', {"field": "obstacles[0].rec"}),
    ({**BOX, "obstacles": [{"rect": [0, 0, -1, 1]}]}, "invalid_map", "below 0",
     {"field": "obstacles[0].rect"}),
    ({**BOX, "obstacles": [{"polygon": SQUARE, "holes": [5]}]}, "invalid_map", "found 5",
     {"field": "obstacles[0].holes[0]"}),
    ({**BOX, "obstacles": [{"id": "a", "circle": [1, 1, 1]}] * 2}, "invalid_map", 'id "a"', {}),
    ({**BOX, "regions": [SQUARE]}, "invalid_map", "an object", {"field": "regions[0]"}),
    ({**BOX, "regions": [{"terrain": "mud", "polygon": SQUARE}]}, "invalid_map", '"mud" has no',
     {"field": "regions[0].terrain"}),
    ({"vertices": SQUARE, "polygons": [[0, 1, 4]]}, "invalid_map", "of the 4 vertices",
     {"field": "polygons[0][2]"}),
    ({"vertices": [[0, 5], [5, 2], [3, -4], [-3, -4], [-5, 2]], "polygons": [[0, 2, 4, 1, 3]]},
     "invalid_map", "polygon 0", {}),
    ({"nodes": SQUARE, "edges": [[0, 4]]}, "invalid_map", "of the 4 nodes", {"field": "edges[0]"}),
    ({"nodes": SQUARE, "edges": [[0, 1, -1]]}, "invalid_map", "a cost", {"field": "edges[0]"}),
    ({"nodes": SQUARE, "costs": {"a": 1}}, "unsupported", "no terrains", {"field": "costs"}),
    (VERSION_2.replace("\n", ""), "invalid_map", "curl -d", {}),
    (VERSION_2.replace("mesh\n2", "mesh\n4"), "invalid_map", "from 2 to 3", {"line": 2}),
    (VERSION_2.replace("2 0 2", "2,5 0 2"), "invalid_map", 'found "2,5"', {"line": 6}),
    (VERSION_2.replace("4 3 4 7", "4 3 4 8"), "invalid_map", "from 0 to 7", {"line": 14}),
    (VERSION_2[:-4], "invalid_map", "the file ends", {"line": 14}),
    (VERSION_2 + "7", "invalid_map", "more than the 3", {"line": 15}),
    ("mesh 2 1000001 1\n", "too_large", "--max-mesh-vertices", {}),
], ids=lambda value: str(value)[-30:])
def test_a_broken_map_is_explained(server, refused, body, code, words, place):
    refused(server.request("PUT", "/v1/maps/broken", body), code, words, **place)


def test_each_limit_follows_its_flag(refused):
    with Daemon("--max-mesh-vertices=100", "--max-network-edges=50", "--max-grid-cells=400",
                "--max-random-points=60") as server:
        def ask(route, **fields):
            return server.request("POST", f"/v1/maps/m/{route}", fields)

        refused(server.request("PUT", "/v1/maps/m", {**BOX, "obstacles": [SQUARE] * 25}),
                "too_large", "--max-mesh-vertices", field="obstacles[24]")
        bars = [{"rect": rect} for i in range(1, 9) for rect in ([i, 1, 0.5, 8], [1, i, 8, 0.5])]
        refused(server.request("PUT", "/v1/maps/m", {**BOX, "obstacles": bars}), "too_large")
        server.put("m", BOX)
        refused(ask("network", node_rule="samples", sample_count=20), "too_large", "edges")
        refused(ask("network", node_rule="samples", sample_count=61), "too_large", "points")
        refused(ask("random", count=61), "too_large", "--max-random-points")
        refused(ask("nearest", point=[1, 1], space="grid", raster_size=0.4), "too_large", "cells")
        assert ask("nearest", point=[1, 1], space="grid", raster_size=0.5).status == 200
