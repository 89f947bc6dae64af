"""The index is built in the background, and changes no answer."""

import os
import random

import pytest

from daemon import Daemon
from live import SIDE, agree, draw_edit, draw_query, draw_shape

SCALE = int(os.environ.get("TEST_SCALE", 1))
KINDS = ["grid", "priced", "world", "graph"]


@pytest.fixture(scope="module")
def plain():
    with Daemon("--index-mb", 0) as daemon:
        yield daemon


def draw_large_map(draw, kind):
    def point():
        return [draw.uniform(0, SIDE), draw.uniform(0, SIDE)]

    if kind == "graph":
        return {"nodes": [point() for _ in range(300)], "directed": draw.random() < 0.5,
                "edges": [draw.sample(range(300), 2) for _ in range(600)]}
    if kind == "world":
        return {"bounds": [0, 0, SIDE, SIDE], "costs": {"mud": 1}, "obstacles": [
            {"id": f"s{n}", "rect": [*point(), draw.uniform(0.2, 3), 1]} for n in range(90)]}
    weights = [12, 1, 4 * (kind == "priced")]
    return {"rows": ["".join(draw.choices(".#~", weights, k=80)) for _ in range(60)],
            "costs": {"mud": 1, "~": 3}}


def put_indexed(server, name, body):
    summary = server.put(f"{name}?wait=true", body)
    assert summary["index"] == "ready"
    return summary


def fork(server):
    server.request("DELETE", "/v1/maps/bout")
    server.put("bout", {"fork": "base"})


def is_indexed(server, name, **options):
    query = {"from": [1, 1], "to": [30, 30], **options}
    return server.ask(name, "path", query)["algorithm"] == "index"


def field(side=70):
    return {"rows": ["." * side] * side}


def draw_queries(draw, kind):
    options = [{}, {}, {"max_cost": 20}, {"via": [[9, 9]]}, {"snap": 3}, {"detail": "none"},
               {"avoid": [draw_shape(draw, "world") for _ in range(3)]}]
    if kind == "grid":
        options += [{"zones": [{**draw_shape(draw, kind), "extra_cost": 2}]}, {"costs": {".": 0.5}},
                    {"costs": {"~": 1, "mud": 5}}, {"costs": {"#": 9}}, {"diagonal_cost": 1},
                    {"size": 2}, {"units": "world"}]
    return [{**draw.choice(options), **draw_query(draw, kind)} for _ in range(40)]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(2 * SCALE))
def test_no_answer_changes_whatever_is_edited(server, plain, kind, seed):
    draw = random.Random(seed)
    body = draw_large_map(draw, kind)
    kind = "grid" if kind == "priced" else kind
    put_indexed(server, "base", body)
    assert plain.put("base", body)["index"] == "none"
    indexed_count = 0
    for turn in range(12):
        if turn % 3 == 0:
            for daemon in (server, plain):
                fork(daemon)
        edit = draw_edit(draw, kind, plain.get("/v1/maps/bout/export").json)
        for daemon in (server, plain) if turn else ():
            target = "/v1/maps/bout" + "?wait=true" * (turn % 6 == 4)
            assert daemon.request("PATCH", target, {"edits": [edit]}).status == 200
        queries = draw_queries(draw, kind)
        points = [query["to"] for query in queries]
        queries.append({"op": "matrix", "sources": points[:5], "targets": points[5:20]})
        found, right = (daemon.ask("bout", "batch", {"queries": queries})["results"]
                        for daemon in (server, plain))
        matrix, right_matrix = found.pop(), right.pop()
        if right_matrix["optimal"]:
            assert sum(matrix["costs"], []) == pytest.approx(sum(right_matrix["costs"], []))
        for query, answer, expected in zip(queries, found, right):
            if expected.get("reason") == "max_cost" and answer.get("reason") == "unreachable":
                expected = plain.ask("bout", "path", {**query, "max_cost": 1e9})
            assert answer == expected or agree(answer, expected), (query, answer, expected)
            indexed_count += answer.get("algorithm") == "index"
    assert indexed_count >= 10


def test_a_matrix_larger_than_a_block(server, plain):
    draw = random.Random(1)
    body = draw_large_map(draw, "grid")
    put_indexed(server, "base", body)
    plain.put("base", body)
    query = {"max_cost": 50, **{side: [[draw.randrange(82), draw.randrange(60)] for _ in range(150)]
                                for side in ("sources", "targets")}}
    found, right = (sum(daemon.ask("base", "matrix", query)["costs"], [])
                    for daemon in (server, plain))
    assert found == pytest.approx(right) and None in right and any(right)


def test_a_matrix_with_a_point_where_areas_touch(server):
    body = draw_large_map(random.Random(1), "world")
    body["bounds"] = [0, 0, 60, 50]
    body["obstacles"] += [{"rect": [50, 0, 5, 20]}, {"rect": [55, 20, 5, 5]}]
    put_indexed(server, "base", body)
    ends = [[58, 16], [52, 24]]
    for sources, targets in [([[55, 20]], ends), (ends, [[55, 20]])]:
        query = {"sources": sources, "targets": targets}
        assert sum(server.ask("base", "matrix", query)["costs"], []) == pytest.approx([5, 5])


def test_each_profile_has_one(server):
    put_indexed(server, "base", {**field(), "profiles": {"rook": {"diagonal": "never"}}})
    assert is_indexed(server, "base") and is_indexed(server, "base", profile="rook")
    assert is_indexed(server, "base", diagonal="never")
    assert not is_indexed(server, "base", diagonal="always")
    assert not is_indexed(server, "base", algorithm="jps")
    query = {"from": [1, 1], "to": [30, 30]}
    assert server.events("base", "path/stream", query)[-1].data["algorithm"] != "index"


def test_a_network_over_a_mesh_has_none(server):
    body = draw_large_map(random.Random(1), "world")
    summary = server.put("base?wait=true", {**body, "profiles": {"default": {"space": "network"}}})
    assert summary["index"] == "none" and not is_indexed(server, "base", snap=9)


def test_a_fork_uses_that_of_its_base_while_it_only_gets_stricter(server):
    put_indexed(server, "base", {"rows": ["." * 69 + "#"] * 70})
    fork(server)

    def edit(terrain, x, y):
        edits = [{"set": terrain, "shapes": [{"point": [x, y]}]}]
        return server.request("PATCH", "/v1/maps/bout", {"edits": edits}).json["index"]

    assert is_indexed(server, "bout")
    assert edit("#", 50, 3) == "none" and is_indexed(server, "bout")
    assert edit("#", 9, 9) == "none" and not is_indexed(server, "bout")
    assert edit(".", 9, 9) == "none" and is_indexed(server, "bout")
    assert edit(".", 69, 0) == "none" and not is_indexed(server, "bout")
    assert server.get("/v1/maps/bout?wait=true").json["index"] == "ready"
    assert is_indexed(server, "bout")


def test_it_counts_as_memory_and_comes_back_after_a_restart():
    with Daemon(store="maps.db") as server:
        server.put("small", field(9))
        assert server.get("/v1/maps/small?wait=true").json["index"] == "none"
        before = server.put("base", draw_large_map(random.Random(1), "grid"))
        after = server.get("/v1/maps/base?wait=true").json
        assert (before["index"], after["index"]) == ("building", "ready")
        assert after["memory_bytes"] > before["memory_bytes"]
        fork(server)
        server.restart()
        assert server.get("/v1/maps/bout?wait=true").json["memory_bytes"] == 0
        assert server.get("/v1/maps/base?wait=true").json["index"] == "ready"
        assert is_indexed(server, "base")


def test_a_map_that_exceeds_the_budget_is_searched_online():
    draw = random.Random(1)
    rows = ["".join(draw.choices(".#", [5, 1], k=1000)) for _ in range(1000)]
    with Daemon("--index-mb", 1) as server:
        assert server.put("noise?wait=true", {"rows": rows})["index"] == "none"
        reply = server.ask("noise", "path", {"from": [0, 0], "to": [99, 99], "snap": 9})
        assert (reply["status"], reply["algorithm"]) == ("found", "jps")
