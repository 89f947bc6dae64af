"""Uploading, listing, exporting and deleting maps."""

import pytest

from daemon import Daemon

ROWS = ["..#.", ".~#.", "...."]
MAP = {"rows": ROWS, "costs": {"~": 3}}


def test_a_maps_life(server, conforms, refused):
    created = server.request("PUT", "/v1/maps/life", MAP)
    summary = conforms(created.json, "Summary")
    assert (created.status, created.headers["ETag"]) == (201, '"1"')
    assert summary.pop("memory_bytes") > 0
    assert summary == {
        "id": "life", "kind": "grid", "version": 1, "width": 4, "height": 3, "walkable_cells": 10,
        "bounds": [0, 0, 4, 3], "index": "none", "costs": {".": 1, "#": None, "~": 3},
        "persist": False, "profiles": {}, "warnings": [], "import": {"format": "native"}}
    assert server.get("/v1/maps/life?wait=true").body == created.body

    again = server.request("PUT", "/v1/maps/life", MAP)
    assert (again.status, again.json["version"]) == (200, 1)
    assert server.put("life", {**MAP, "costs": {"~": 4}})["version"] == 2
    assert server.put("life?diagonal=never", {**MAP, "costs": {"~": 4}})["version"] == 3
    assert server.get("/v1/maps/life").headers["ETag"] == '"3"'

    deleted = server.request("DELETE", "/v1/maps/life")
    assert (deleted.status, deleted.body) == (204, b"")
    for method, route in [("GET", ""), ("DELETE", ""), ("GET", "/export"), ("POST", "/path")]:
        refused(server.request(method, "/v1/maps/life" + route), "map_not_found", "life")


def test_the_order_of_names_does_not_make_a_new_version(server):
    first = server.put("ordered", {**MAP, "profiles": {"a": {}, "b": {"costs": {".": 2, "~": 1}}}})
    again = server.put("ordered", {"profiles": {"b": {"costs": {"~": 1, ".": 2}}, "a": {}}, **MAP})
    assert again["version"] == first["version"]


def test_a_failed_upload_leaves_the_old_map(server, refused):
    before = server.put("kept", MAP)
    refused(server.request("PUT", "/v1/maps/kept", {"rows": ["..", "."]}), "invalid_map")
    refused(server.request("PUT", "/v1/maps/kept", {**MAP, "profiles": {"a": 1}}), "invalid")
    assert server.get("/v1/maps/kept").json == before


def test_conditional_writes(server, refused):
    def write(method, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return server.request(method, "/v1/maps/guarded", MAP if method == "PUT" else None, headers)

    refused(write("PUT", If_Match="*"), "version_conflict", "no such map")
    assert write("PUT", If_None_Match="*").status == 201
    refused(write("PUT", If_None_Match="*"), "version_conflict", "at version 1")
    refused(write("PUT", If_Match='"11"'), "version_conflict")
    refused(write("DELETE", If_Match='"2"'), "version_conflict")
    for tag in ['"1"', "1", '"7", W/"1"', "*"]:
        assert write("PUT", If_Match=tag).status == 200
    assert write("DELETE", If_Match='"1"').status == 204


@pytest.mark.parametrize("body", [
    {"rows": ['"\\é🌊 #'], "costs": {'"': 2, "\\": 0.1, "é": None, "🌊": 1e-7, "unused": 4}},
    {"cells": [[0, 1, 2], [True, False, 2.0]], "costs": {"2": 3}},
    {"cells": [[10, -1, "deep water", ".", 1.5]], "costs": {"10": 1, "-1": None, "deep water": 2,
                                                            "1.5": 7}},
    {"rows": [".#"], "costs": {"#": 2}, "profiles": {"a": {"diagonal": "always"}, "b": {}}},
    "type octile\nheight 1\nwidth 3\nmap\n.T@\n",
])
def test_an_export_is_taken_back_as_the_same_map(server, conforms, body):
    original = server.put("exported", body)
    exported = conforms(server.get("/v1/maps/exported/export").json, "Map")
    assert server.put("exported", exported)["version"] == original["version"]
    copy = server.put("copy", exported)
    for name in ["width", "height", "walkable_cells", "costs", "profiles"]:
        assert copy[name] == original[name]
    assert server.get("/v1/maps/copy/export").json == exported


def test_exports_use_rows_where_they_can(server):
    server.put("exported", MAP)
    assert server.get("/v1/maps/exported/export").json["rows"] == ROWS
    server.put("exported", {"cells": [[0, 12]], "costs": {"12": 2}})
    assert server.get("/v1/maps/exported/export").json["cells"] == [[0, 12]]


def test_the_list_comes_in_pages(conforms):
    with Daemon() as server:
        assert server.get("/v1/maps").json == {"maps": [], "next": None}
        for name in "dbeac":
            server.put(name, MAP)
        pages = [conforms(server.get("/v1/maps?limit=2").json, "MapList")]
        server.request("DELETE", "/v1/maps/b")
        while pages[-1]["next"]:
            pages.append(server.get(f"/v1/maps?limit=2&after={pages[-1]['next']}").json)
        assert ["".join(m["id"] for m in page["maps"]) for page in pages] == ["ab", "cd", "e"]


@pytest.mark.parametrize("name", [".hidden", "a%2Fb", "a%20b", "%C3%A9", "%FF", "x" * 129])
def test_bad_ids(server, refused, name):
    refused(server.request("PUT", f"/v1/maps/{name}", MAP), "invalid", "map id", field="id")


def test_an_id_is_never_cut_short(server, refused):
    assert server.put("x" * 128, MAP)["id"] == "x" * 128
    refused(server.request("PUT", "/v1/maps/a%00b", MAP), "malformed", "%00")


def test_upload_options_set_prices_and_the_default_profile(server):
    summary = server.put('options?costs={"~":2}&diagonal=never', "..\n.~\n")
    assert (summary["costs"]["~"], summary["profiles"]) == (2, {"default": {"diagonal": "never"}})
    assert server.ask("options", "path", {"from": [0, 0], "to": [1, 1]})["cost"] == 3


def test_a_map_with_nowhere_to_walk_carries_a_warning(server):
    assert server.put("solid", "##\n")["warnings"] == ["no cell is walkable"]
    assert server.ask("solid", "path", {"from": [0, 0], "to": [1, 0]})["reason"] == "start_blocked"


def test_only_a_few_spaces_are_kept_for_one_off_prices(server):
    letters = "abcdefgh"
    server.put("many", {"rows": [letters * 20] * 100, "costs": dict.fromkeys(letters, 1)})

    def memory_after(masks):
        for mask in masks:
            costs = {letter: None for i, letter in enumerate(letters) if mask >> i & 1}
            reply = server.ask("many", "path", {"from": [0, 0], "to": [0, 9], "costs": costs})
            assert reply["status"] == ("none" if mask & 1 else "found")
        return server.get("/v1/maps/many").json["memory_bytes"]

    early = memory_after(range(40))
    assert memory_after(range(40, 250)) < 1.5 * early
