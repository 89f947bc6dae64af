"""If-Match and If-None-Match on reads."""

import pytest

from daemon import Daemon

ROOM = {"rows": ["...", ".#.", "..."]}
WALL = {"edits": [{"set": "#", "shapes": [[0, 2]]}]}
TAGGED = ["", "/export", "/image", "/image?format=svg&from=0,0&to=2,2",
          "/field?targets=0,0&format=binary", "/components?format=binary", "/mesh?format=obj"]


def status(server, target, method="GET", **conditions):
    headers = {name.replace("_", "-"): value for name, value in conditions.items()}
    return server.request(method, f"/v1/maps/{target}", headers=headers).status


@pytest.mark.parametrize("method", ["GET", "HEAD"])
@pytest.mark.parametrize("route", TAGGED)
def test_a_reply_with_an_etag_is_conditional(stored_server, method, route):
    server, name = stored_server, f"tagged-{method}-{TAGGED.index(route)}"
    server.put(name, ROOM)
    target = name + route
    whole = server.get(f"/v1/maps/{target}")
    tag = whole.headers["ETag"]
    same = server.request(method, f"/v1/maps/{target}", headers={"If-None-Match": tag})
    assert (same.status, same.body, same.headers["Content-Type"]) == (304, b"", None)
    for header in "ETag", "Cache-Control", "Content-Length":
        assert same.headers[header] == whole.headers[header]
    assert status(server, target, method, If_Match=tag) == 200

    server.request("PATCH", f"/v1/maps/{name}", WALL)
    assert status(server, target, method, If_None_Match=tag) == 200
    assert status(server, target, method, If_Match=tag) == 412
    assert status(server, target, method, If_Match=tag, If_None_Match="*") == 412


@pytest.mark.parametrize("value, if_none_match, if_match", [
    ('"1"', 304, 200), ("1", 304, 200), ("*", 304, 200), ('"7", "1"', 304, 200),
    (',"a b" ,, "1",', 304, 200), ('W/"1"', 304, 412), ('"11"', 200, 412), ('"2,1"', 200, 412),
    ('"W1"', 200, 412), ('"a/1"', 200, 412), ('""', 200, 412), ("W/", 200, 412), ('"', 200, 412),
])
def test_tags_are_compared_weakly_for_one_header_and_strongly_for_the_other(
        server, value, if_none_match, if_match):
    server.put("compared", ROOM)
    assert status(server, "compared/export", If_None_Match=value) == if_none_match
    assert status(server, "compared/export", If_Match=value) == if_match


def test_a_list_may_come_in_several_lines(server):
    server.put("listed", ROOM)
    with server.socket() as client:
        client.sendall(b"GET /v1/maps/listed/export HTTP/1.1\r\nHost: localhost\r\n"
                       b'If-None-Match: "5"\r\nif-none-match: "1"\r\nIf-None-Match: "6"\r\n\r\n')
        assert client.recv(4096).startswith(b"HTTP/1.1 304")


def test_other_failures_come_before_a_condition(server, refused):
    server.put("failing", ROOM)
    assert status(server, "absent", If_Match='"1"') == 404
    assert status(server, "failing/image?width=0", If_None_Match='"1"') == 400
    refused(server.request("GET", "/v1/maps/failing", headers={"If-Match": '"2"'}),
            "version_conflict", "at version 1")


def test_a_reply_with_no_etag_is_always_sent(server):
    server.put("untagged", ROOM)
    assert status(server, "untagged/random", If_None_Match='"1"') == 200


def test_a_summary_that_has_changed_within_its_version_is_sent():
    with Daemon(store="maps.db") as server:
        caves = {"generate": {"algorithm": "caves", "width": 128}}
        assert server.put("m", caves)["index"] == "building"
        assert status(server, "m?wait=true", If_None_Match='"1"') == 200
        assert status(server, "m", If_None_Match='"1"') == 200  # for another client
        assert server.put("waited?wait=true", caves)["index"] == "ready"
        assert status(server, "waited", If_None_Match='"1"') == 304
        server.restart()
        assert status(server, "waited", If_None_Match='"1"') == 200
        assert status(server, "waited/export", If_None_Match='"1"') == 304


@pytest.mark.parametrize("persist_again", [False, True])
def test_a_version_that_an_earlier_map_of_the_id_had_is_sent(stored_server, persist_again):
    server, name = stored_server, f"reborn-{persist_again}"
    server.put(name, {**ROOM, "persist": False})
    server.request("DELETE", f"/v1/maps/{name}")
    assert server.put(name, {"rows": ["."], "persist": persist_again})["version"] == 1
    for route in TAGGED[:3]:
        assert status(server, name + route, If_None_Match='"1"') == 200
    server.put(name, {**ROOM, "persist": persist_again})
    assert status(server, f"{name}/export", If_None_Match='"2"') == 304


def test_a_browser_keeps_only_what_a_restart_cannot_change_under_its_tag(stored_server):
    stored_server.put("lasting", ROOM)
    stored_server.put("fleeting", {**ROOM, "persist": False})
    assert [stored_server.get(f"/v1/maps/{target}").headers["Cache-Control"]
            for target in ["lasting/export", "lasting/image", "lasting", "fleeting/export"]] == [
                "no-cache", "no-cache", "no-store", "no-store"]
