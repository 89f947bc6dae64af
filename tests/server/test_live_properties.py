"""An edited map answers as a fresh upload of its export does."""

import json
import os
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from daemon import Daemon
from live import KINDS, agree, draw_edit, draw_map, draw_query

SCALE = int(os.environ.get("TEST_SCALE", 1))


def check_against_fresh(server, exported, queries, results):
    server.put("fresh", {**exported, "persist": False})
    assert server.get("/v1/maps/fresh/export").json == exported
    expected = server.ask("fresh", "batch", {"queries": queries})["results"]
    for query, answer, right in zip(queries, results, expected, strict=True):
        assert agree(answer, right), (query, answer, right)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(2 * SCALE))
def test_edits_and_forks(kind, seed):
    draw = random.Random(seed)
    with Daemon(store="maps.db") as server:
        server.put("m0", draw_map(draw, kind))
        exports = {"m0": server.get("/v1/maps/m0/export").json}
        for turn in range(30):
            name = draw.choice(list(exports))
            if draw.random() < 0.15:
                server.put(f"m{turn + 1}", {"fork": name})
                exports[f"m{turn + 1}"] = exports[name]
            queries = [draw_query(draw, kind) for _ in range(draw.choice([1, 12]))]
            edits = [draw_edit(draw, kind, exports[name])
                     for _ in range(1 if kind == "graph" else draw.randint(1, 3))]
            reply = server.ask(name, "batch", {"edits": edits, "queries": queries})
            exports[name] = server.get(f"/v1/maps/{name}/export").json
            check_against_fresh(server, exports[name], queries, reply["results"])
            if kind != "grid":
                own, right = (server.ask(which, "components", {}) for which in (name, "fresh"))
                assert own["sizes"] == pytest.approx(right["sizes"], abs=1e-6)
        for _ in range(2):
            assert {name: server.get(f"/v1/maps/{name}/export").json for name in exports} == exports
            server.restart()


@pytest.mark.races
@pytest.mark.parametrize("kind", KINDS)
def test_each_reply_is_right_for_the_version_that_it_names(kind):
    """Readers race writers, in a cache that keeps dropping things. Then the writes are made again,
    one at a time in the order of their versions, and the queries with them."""
    draw = random.Random(kind)
    with Daemon("--workers", 4, "--cache-mb", 1, store="maps.db") as server:
        server.put("live", draw_map(draw, kind))
        original = server.get("/v1/maps/live/export").json

        def ask(edits, queries):
            body = {"queries": queries, **({"edits": edits} if edits else {})}
            reply = json.load(server.send("POST", "/v1/maps/live/batch", body).getresponse())
            return reply["version"], edits, queries, reply["results"]

        def draw_change():
            edit = draw_edit(draw, kind, original)
            return edit if set(edit) & {"add", "add_edge"} else draw_change()

        jobs = [([draw_change()] if n % 3 == 0 else [], [draw_query(draw, kind) for _ in range(4)])
                for n in range(90 * SCALE)]
        with ThreadPoolExecutor(6) as threads:
            replies = list(threads.map(lambda job: ask(*job), jobs))
        server.put("again", original)
        replies.sort(key=lambda reply: (reply[0], not reply[1]))
        for version, edits, queries, results in replies:
            summary = server.request("PATCH", "/v1/maps/again", {"edits": edits}).json
            assert summary["version"] == version
            check_against_fresh(server, server.get("/v1/maps/again/export").json, queries, results)
