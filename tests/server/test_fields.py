"""field, reachable and matrix. test_combinations.py checks their costs."""

import math
import struct

import pytest

from daemon import Daemon

HALL = {"rows": ["....", ".##.", "..#.", "##.#"]}


@pytest.fixture
def hall(server):
    server.request("DELETE", "/v1/maps/hall")
    server.put("hall", HALL)
    return server


def test_binary_is_the_same_distances(hall, conforms):
    rows = conforms(hall.ask("hall", "field", {"targets": [[0, 0]], "flow": True}), "Field")
    reply = hall.get("/v1/maps/hall/field?targets=0,0&format=binary")
    assert (reply.headers["Content-Type"], reply.headers["ETag"]) == (
        "application/octet-stream", '"1"')
    assert list(struct.unpack("<16f", reply.body)) == [
        math.inf if cost is None else cost for row in rows["distances"] for cost in row]


def test_flow_leads_down_to_a_target(hall):
    field = hall.ask("hall", "field", {"targets": [[3, 2]], "flow": True})
    x, y, steps = 1, 2, 0
    while step := field["flow"][y][x]:
        x, y, steps = x + step[0], y + step[1], steps + math.hypot(*step)
    assert (x, y, steps) == (3, 2, field["distances"][2][1])


def test_a_field_is_of_one_version_and_one_agent(hall):
    query = {"targets": [[0, 0]], "points": [[3, 0]]}
    assert [hall.ask("hall", "field", {**query, **more})["distances"] for more in [
        {}, {"costs": {".": 2}}, {"max_cost": 2}, {"avoid": [[1, 0]]}, {"units": "world"},
        {"zones": [{"point": [1, 0], "extra_cost": 4}]}, {"size": 2}, {}]
    ] == [[3], [6], [None], [None], [3], [7], [-1], [3]]
    reply = hall.ask("hall", "batch", {"edits": [{"set": "#", "shapes": [[1, 0]]}],
                                       "defaults": {"op": "field", **query},
                                       "queries": [{}, {"targets": [[3, 2]]}, {}]})
    assert [result["distances"] for result in reply["results"]] == [[None], [2], [None]]


@pytest.mark.parametrize("route, fields, code, field", [
    ("field", {"targets": []}, "invalid", "targets"),
    ("field", {"targets": [[0.5, 0]]}, "invalid", "targets[0]"),
    ("field", {"targets": [[0, 0]], "window": [0, 0, -1, 1]}, "invalid", "window"),
    ("field", {"targets": [[0, 0]], "window": [0, 0, 9999, 9999]}, "too_large", "window"),
    ("field", {"targets": [[0, 0]], "points": [], "flow": True}, "unsupported", "flow"),
    ("field", {"targets": [[0, 0]], "format": "binary", "flow": True}, "unsupported", "flow"),
    ("field/stream", {"targets": [[0, 0]], "format": "binary"}, "unsupported", "format"),
    ("reachable", {"from": [0, 0], "order": "stack"}, "unknown_field", "order"),
    ("matrix", {"sources": [[0, 0]] * 1001, "targets": [[0, 0]] * 1000}, "too_large", "sources"),
    ("path", {"from": [0, 0], "to": [0, 0], "via": [[0, 0]] * 100001}, "too_large", "via"),
    ("network", {"avoid": [[0, 0]]}, "unsupported", "avoid"),
])
def test_refusals(hall, refused, route, fields, code, field):
    refused(hall.request("POST", f"/v1/maps/hall/{route}", fields), code, field=field)


def test_a_field_streams_as_it_spreads(hall, conforms):
    query = {"targets": [[0, 0]]}
    start, *progress, result = hall.events("hall", "field/stream", {**query, "every": 2})
    conforms(start.data, "StartEvent")
    assert result.data == hall.ask("hall", "field", query)
    closed = [cell for event in progress
              for cell in conforms(event.data, "ProgressEvent")["closed"]]
    assert len(progress) >= 5 and len(closed) == progress[-1].data["expanded"] == 9
    assert closed[0] == [0, 0] and closed[-1] == [3, 2]


@pytest.mark.parametrize("order, columns", [("queue", {2, 4}), ("stack", {1, 2, 4, 5})])
def test_a_fill_goes_by_queue_or_by_stack(server, conforms, order, columns):
    server.put("line", {"rows": ["......."]})
    query = {"from": [3, 0], "max_cost": 2}
    _, *progress, result = server.events("line", "reachable/stream",
                                         {**query, "order": order, "every": 1})
    assert conforms(result.data, "Reachable") == server.ask("line", "reachable", query)
    xs = [x for event in progress for x, _ in event.data["closed"]]
    assert sorted(xs) == [1, 2, 3, 4, 5] and xs[0] == 3 and set(xs[1:3]) <= columns
    assert abs(xs[1] - xs[2]) == (2 if order == "queue" else 1)


def test_a_matrix_of_any_shape(hall, conforms):
    cells = [[x, y] for y in range(4) for x in range(4)]
    whole = conforms(hall.ask("hall", "matrix", {"sources": cells, "targets": cells}), "Matrix")
    for rows, columns in (16, 2), (2, 16), (3, 3), (0, 3), (3, 0):
        part = hall.ask("hall", "matrix", {"sources": cells[:rows], "targets": cells[:columns]})
        assert part["costs"] == [row[:columns] for row in whole["costs"][:rows]]


def test_floods_keep_to_their_memory(refused):
    with Daemon("--search-mb", 1) as server:
        server.put("wide", {"rows": ["." * 700] * 700})
        refused(server.get("/v1/maps/wide/field?targets=0,0&points=1,1"), "overloaded")
        assert server.get("/v1/maps/wide/reachable?from=0,0&max_cost=1").json["count"] == 3


def test_edits_forks_and_the_store_carry_it_all():
    body = {"rows": ["...", "..."], "topology": "hex-even-q", "origin": [5, 5], "cell_size": 8,
            "links": [{"from": [0, 0], "to": [2, 1], "cost": 0.25}],
            "profiles": {"shy": {"units": "world", "avoid": [{"circle": [16, 9, 1]}]}}}
    with Daemon(store="maps.db") as server:
        server.put("base", body)
        server.put("match", {"fork": "base", "links": [{"id": "a", "from": [1, 0], "to": [1, 1]}]})
        assert server.request("PATCH", "/v1/maps/match", {"units": "world", "edits": [
            {"add": {"id": "b", "from": [8, 13], "to": [22, 13], "cost": 1, "directed": True}},
            {"add": {"id": "c", "point": [16, 17]}}]}).json["link_count"] == 3
        exported = server.get("/v1/maps/match/export").json
        assert exported["rows"] == ["...", ".#."]
        server.restart()
        server.put("copy", exported)
        for name in "match", "copy":
            assert server.get(f"/v1/maps/{name}/export").json == exported
            assert server.ask(name, "path", {"from": [0, 0], "to": [2, 0]})["cost"] == 1 / 8
