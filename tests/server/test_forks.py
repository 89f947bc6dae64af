"""Forks, ttl_s, persist and the cache."""

import random
import time

import pytest

from daemon import Daemon, read_events

ROWS = {"rows": ["...", "..."]}
WALL = {"edits": [{"set": "#", "shapes": [[1, 0]]}]}


def noise(side, seed=0):
    draw = random.Random(seed)
    return {"rows": ["".join(draw.choices(".#", [9, 1], k=side)) for _ in range(side)]}


def rows_of(server, name):
    return server.get(f"/v1/maps/{name}/export").json["rows"]


def test_a_fork_and_its_base_leave_each_other_alone(either_server):
    server = either_server
    server.put("base", {**ROWS, "profiles": {"rook": {"diagonal": "never"}}, "ttl_s": 500})
    reply = server.request("PUT", "/v1/maps/first", {"fork": "base"})
    assert (reply.status, reply.json["version"], list(reply.json["profiles"])) == (201, 1, ["rook"])
    assert "ttl_s" not in reply.json
    server.request("PATCH", "/v1/maps/first", WALL)
    server.put("second", {"fork": "first"})
    server.request("PATCH", "/v1/maps/first", {"edits": [{"set": "#", "shapes": [[1, 1]]}]})
    assert rows_of(server, "base") == ["...", "..."]
    server.request("DELETE", "/v1/maps/base")
    assert rows_of(server, "first") == [".#.", ".#."]
    assert rows_of(server, "second") == [".#.", "..."]


def test_a_retry_cannot_wipe_a_match(either_server, refused):
    server = either_server
    server.put("arena", ROWS)
    server.put("match", {"fork": "arena"})
    server.request("PATCH", "/v1/maps/match", WALL)
    refused(server.request("PUT", "/v1/maps/match", {"fork": "arena"}), "version_conflict",
            "If-Match")
    reply = server.request("PUT", "/v1/maps/match", {"fork": "arena"}, {"If-Match": '"2"'})
    assert (reply.status, reply.json["version"], rows_of(server, "match")) == (200, 3, ROWS["rows"])


def test_what_a_fork_may_say(server, refused):
    server.put("arena", ROWS)
    summary = server.put("icy", {"fork": "arena", "costs": {".": 2}, "diagonal": "never"})
    assert (summary["costs"]["."], summary["profiles"]) == (2, {"default": {"diagonal": "never"}})
    assert server.get("/v1/maps/arena").json["costs"]["."] == 1
    for body, code, field in [
            ({"fork": "absent"}, "map_not_found", "fork"), ({"fork": "a b"}, "invalid", "fork"),
            ({"fork": "arena", **ROWS}, "invalid_map", "fork"),
            ({"fork": "arena", "profiles": {"p": {"costs": {"x": 1}}}}, "invalid",
             "profiles.p.costs.x"),
            ({"fork": "arena", "ttl_s": 0}, "invalid", "ttl_s"),
            ({"fork": "arena", "persist": True}, "unsupported", "persist")]:
        refused(server.request("PUT", "/v1/maps/refused", body), code, field=field)


def test_forks_share_even_the_spaces_that_come_later(server):
    whole = server.put("wide", noise(256))["memory_bytes"]
    for name in "ab":
        assert server.put(f"wide-{name}", {"fork": "wide"})["memory_bytes"] == 0
        server.request("PATCH", f"/v1/maps/wide-{name}", WALL)
        server.ask(f"wide-{name}", "path", {"from": [0, 0], "to": [9, 9], "diagonal": "always"})
        assert 0 < server.get(f"/v1/maps/wide-{name}").json["memory_bytes"] < whole / 8
    assert server.get("/v1/maps/wide").json["memory_bytes"] > whole


def test_an_unused_map_ends(either_server, refused):
    server = either_server
    server.put("arena", ROWS)
    assert server.put("forgotten", {"fork": "arena", "ttl_s": 0.3})["ttl_s"] == 0.3
    watched = server.send("GET", "/v1/maps/forgotten/events").getresponse()
    assert watched.status == 404 or list(read_events(watched))[-1].name == "deleted"
    refused(server.get("/v1/maps/forgotten"), "map_not_found")
    assert "forgotten" not in [item["id"] for item in server.get("/v1/maps").json["maps"]]
    assert server.get("/v1/maps/arena").status == 200


def test_persist(stored_server):
    server = stored_server
    assert server.put("kept", {**ROWS, "persist": False})["persist"] is False
    assert server.put("kept-fork", {"fork": "kept"})["persist"] is True
    assert [(summary["version"], summary["persist"]) for summary in [
        server.put("kept", ROWS), server.put("kept?persist=false", "...\n...\n"),
        server.request("PATCH", "/v1/maps/kept", WALL).json, server.put("kept", ROWS),
    ]] == [(2, True), (3, False), (4, False), (5, True)]


def test_the_cache_brings_back_what_it_drops():
    with Daemon("--cache-mb", 2, store="maps.db") as server:
        query = {"from": [0, 0], "to": [255, 255], "snap": 9, "partial": True}
        answers = []
        for n in range(20):
            server.put(f"m{n}", noise(256, n))
            server.request("PATCH", f"/v1/maps/m{n}", WALL)
            answers.append(server.ask(f"m{n}", "path", query)["cost"])
        held = [item["memory_bytes"] for item in server.get("/v1/maps").json["maps"]]
        assert len(held) == 20 and 0 in held and sum(held) <= 2 << 20
        assert [server.ask(f"m{n}", "path", query)["cost"] for n in range(20)] == answers
        assert server.request("PATCH", "/v1/maps/m0", WALL).json["version"] == 3


def test_the_cache_never_drops_a_map_that_is_not_stored(refused):
    with Daemon("--cache-mb", 2) as server:
        refused(server.request("PUT", "/v1/maps/vast", noise(1024)), "out_of_space", "--cache-mb")
        for count in range(30):
            reply = server.request("PUT", f"/v1/maps/m{count}", noise(256, count))
            if reply.status != 201:
                break
        refused(reply, "out_of_space", "--cache-mb")
        assert 8 < count < 16, "their spaces make way, and their cells take 128 KB each"
        for n in range(count):
            assert rows_of(server, f"m{n}") == noise(256, n)["rows"]
            assert "status" in server.ask(f"m{n}", "path", {"from": [0, 0], "to": [9, 9]})
        assert server.put("m0", noise(256, 99))["version"] == 2
        for n in range(4):
            server.request("DELETE", f"/v1/maps/m{n}")
        deadline = time.monotonic() + 30
        while server.request("PUT", "/v1/maps/new", noise(256)).status != 201:
            assert time.monotonic() < deadline


@pytest.mark.parametrize("more", [{}, {"costs": {".": 2}}])
def test_a_bad_link_is_named_by_its_place(server, refused, more):
    server.put("plain", {"rows": ["..."]})
    good = {"id": "a", "from": [0, 0], "to": [2, 0]}
    for link, field in [({**good, "to": [9, 0]}, "links[1]"),
                        ({"from": [0, 0], "to": [1, 0]}, "links[1].id")]:
        body = {"fork": "plain", "links": [good, link], **more}
        refused(server.request("PUT", "/v1/maps/linked-fork", body), "invalid", field=field)
