"""Whatever was accepted can be exported, and uploaded again under the same limits."""

import base64
import gzip
import json
import random

import pytest

from daemon import Daemon
from test_store import patch

SIDE = 300
TIGHT = [("--max-body-bytes", 150_000), ("--max-reply-bytes", 150_000),
         ("--max-json-bytes", 600_000), ("--requests-mb", 1)]


def form_of(export):
    return next(name for name in ["packed", "cells", "rows", "nodes", "vertices", "bounds"]
                if name in export)


def check_round_trip(server, name="m"):
    """Returns the export."""
    reply = server.get(f"/v1/maps/{name}/export")
    assert reply.status == 200, reply.body
    before, after = server.get(f"/v1/maps/{name}").json, server.put("again", reply.body)
    for member in ["bounds", "walkable_cells", "node_count", "edge_count", "link_count", "costs"]:
        assert after.get(member) == before.get(member)
    assert server.get("/v1/maps/again/export").body == reply.body
    return reply.json


def text_of(body):
    return json.dumps(body, separators=(",", ":"), ensure_ascii=False).encode()


def swamp(side=SIDE):
    return {"rows": ["s" * (side - 1) + "#"] * side, "legend": {"s": "swamp"},
            "costs": {"swamp": 3}}


def many_terrains():
    """As many as a map may have, with numbers for names."""
    legend = {chr(0x400 + i): str(i + 2) for i in range(1022)}
    return gzip.compress(text_of({"rows": ["".join(legend)] * 20, "legend": legend,
                                  "costs": dict.fromkeys(legend.values(), 2)}), mtime=0)


def hidden_chessboard():
    return {"rows": [".#" * (SIDE // 2), "#." * (SIDE // 2)] * (SIDE // 2),
            "obstacles": [{"id": "lid", "rect": [0, 0, SIDE, SIDE - 1]}]}


def lattice(side):
    return [(x, y) for y in range(side) for x in range(side)], [
        (n, n + 1, n + side + 1, n + side) for n in range(side * (side - 1)) if (n + 1) % side]


def polyanya_mesh(side=50):
    points, squares = lattice(side)
    lines = ["mesh", "2", f"{len(points)} {len(squares)}", *(f"{x} {y} 0" for x, y in points)]
    for n, square in enumerate(squares):
        row, column = divmod(n, side - 1)
        across = [n - 1 if column else -1, n - side + 1 if row else -1,
                  n + 1 if column < side - 2 else -1, n + side - 1 if row < side - 2 else -1]
        lines.append(" ".join(map(str, [4, *square, *across])))
    return gzip.compress("\n".join(lines).encode())


def level(side=70):
    points, squares = lattice(side)
    return gzip.compress("".join([*(f"v {x / 4} 0 {y / 4}\n" for x, y in points), *(
        "f {3} {2} {1} {0}\n".format(*(n + 1 for n in square)) for square in squares)]).encode())


MAPS = {
    "long names": swamp,
    "many terrains": many_terrains,
    "hidden ground": hidden_chessboard,
    "compressed text": lambda: gzip.compress(("." * 999 + "#\n").encode() * 1000),
    "a maze": lambda: {"generate": {"algorithm": "maze-dfs", "width": 701, "height": 701}},
    "noise": lambda: {"generate": {"algorithm": "scatter", "width": 800, "height": 800}},
    "a world": lambda: {"generate": {"algorithm": "obstacles", "count": 2000}},
    "a ready mesh": polyanya_mesh,
    "a level": level,
}


@pytest.fixture(scope="module", params=TIGHT, ids=lambda flags: flags[0])
def tight(request):
    with Daemon(*request.param, "--max-edits", 100, "--index-mb", 0) as server:
        yield server


@pytest.mark.parametrize("make", MAPS.values(), ids=MAPS)
def test_a_map_comes_back_under_tight_limits(tight, server, make):
    body = make()
    tight.put("m", body)
    server.put("roomy", body)
    server.put("roomy.again", check_round_trip(tight))
    full = [server.get(f"/v1/maps/{name}/export?form=full").json
            for name in ["roomy", "roomy.again"]]
    assert full[0] == full[1]


def test_the_largest_grid_comes_back_under_the_default_limits(server):
    server.put("m", swamp(4096))
    assert form_of(check_round_trip(server)) == "rows"
    for name in ["m", "again"]:
        server.request("DELETE", f"/v1/maps/{name}")


@pytest.mark.parametrize("flag", ["--max-body-bytes", "--max-reply-bytes"])
def test_the_full_form_is_given_just_as_long_as_it_fits(server, flag):
    server.put("m", swamp(50))
    full = server.get("/v1/maps/m/export").body
    for limit, form in [(len(full), "cells"), (len(full) - 1, "rows")]:
        with Daemon(flag, limit) as tight:
            tight.put("m", swamp(50))
            assert form_of(check_round_trip(tight)) == form


def test_a_lean_graph_has_only_the_costs_that_are_not_lengths():
    graph = {"nodes": [[n, n * n % 7] for n in range(500)],
             "edges": [[0, 1, 9.5], *([n, n + 1] for n in range(1, 499))], "directed": False}
    with Daemon("--max-body-bytes", len(text_of(graph)) + 1) as server:
        server.put("m", text_of(graph))
        assert check_round_trip(server) == graph


def draw_point(draw):
    return [draw.uniform(0, 99), draw.uniform(0, 99)]


def draw_stroke(draw):
    x, other_x, top = draw.randrange(600), draw.randrange(600), draw.randrange(400)
    corners = [[x, top], [x + 1, top], [other_x + 1, top + 200], [other_x, top + 200]]
    return {"set": "#", "shapes": [{"polygon": corners}]}


GROWING = {
    "grid": ({"rows": ["." * 100] * 100}, lambda draw: {"add": {
        "id": draw.randbytes(60).hex(), "units": "world", "circle": [*draw_point(draw), 1]}}),
    "painted grid": (gzip.compress(("." * 600 + "\n").encode() * 600), draw_stroke),
    "world": ({"bounds": [0, 0, 100, 100]}, lambda draw: {"add": {
        "id": draw.randbytes(60).hex(), "rect": [*draw_point(draw), 0.1, 0.1]}}),
    "graph": ({"nodes": [[0, 0]], "edges": []}, lambda draw: {"add_node": draw_point(draw)}),
}


@pytest.mark.parametrize("flag, limit", [("--max-body-bytes", 20_000),
                                         ("--max-json-bytes", 40_000)])
@pytest.mark.parametrize("body, draw_edit", GROWING.values(), ids=GROWING)
def test_edits_are_taken_only_while_the_map_can_come_back(refused, body, draw_edit, flag, limit):
    draw = random.Random(11)
    with Daemon(flag, limit, "--index-mb", 0, store="maps.db") as server:
        server.put("base", body)
        server.put("m", {"fork": "base"})
        for step in range(1000):
            edits = [draw_edit(draw) for _ in range(8)]
            if (reply := server.request("PATCH", "/v1/maps/m", {"edits": edits})).status != 200:
                break
            if step == 5:
                server.restart()
            if step % 20 == 0:
                check_round_trip(server)
        refused(reply, "too_large", f"export and upload again, even packed ({flag})")
        assert step > 5 and server.get("/v1/maps/m").json["version"] == step + 1
        assert form_of(check_round_trip(server)) == "packed"


def test_edits_cover_no_more_cells_than_an_upload_may(refused):
    def region(number):
        return {"add": {"id": f"r{number}", "terrain": "m", "rect": [0, 0, 500, 500]}}
    with Daemon("--max-grid-cells", 250_000) as server:
        server.put("m", {"rows": ["." * 500] * 500, "costs": {"m": 2}})
        for number in range(8):
            patch(server, "m", region(number))
        refused(server.request("PATCH", "/v1/maps/m", {"edits": [region(8)]}), "too_large", "cover")
        patch(server, "m", region(0))
        patch(server, "m", {"remove": "r1"}, region(8))
        assert "under" in check_round_trip(server)


def test_a_boundary_counts_among_the_vertices_of_an_edited_map(refused):
    def link(number):
        return {"add": {"id": f"l{number}", "from": [1, 1], "to": [2, 2]}}
    with Daemon("--max-mesh-vertices", 40) as server:
        server.put("m", {"bounds": [0, 0, 9, 9]})
        patch(server, "m", *map(link, range(18)))
        refused(server.request("PATCH", "/v1/maps/m", {"edits": [link(18)]}), "too_large",
                "vertices")
        check_round_trip(server)


def test_an_upload_that_could_not_come_back_is_refused(refused):
    with Daemon("--max-body-bytes", 5000) as server:
        refused(server.request("PUT", "/v1/maps/m", MAPS["noise"]()), "too_large",
                "--max-body-bytes")


def test_a_map_that_was_stored_under_higher_limits_is_still_edited_and_exported(tmp_path):
    with Daemon(store=tmp_path / "maps.db") as server:
        server.put("m", MAPS["noise"]())
    with Daemon("--max-body-bytes", 5000, store=tmp_path / "maps.db") as server:
        patch(server, "m", {"set": "#", "shapes": [{"rect": [0, 0, 800, 1]}]})
        assert server.get("/v1/maps/m/export").json["rows"][0] == "#" * 800


def packed(content):
    return {"packed": [base64.b64encode(gzip.compress(content)).decode()]}


def test_a_packed_map_takes_fields_beside_it(server):
    server.put("m", swamp(3))
    export = server.get("/v1/maps/m/export?form=packed").json
    for body in [export, packed(text_of(swamp(3)))]:
        summary = server.put("again", {**body, "ttl_s": 50})
        assert (summary["ttl_s"], summary["costs"]["swamp"]) == (50, 3)


@pytest.mark.parametrize("body, code, words", [
    ({"packed": [7]}, "invalid_map", "base64"),
    ({"packed": ["?"]}, "invalid_map", "base64"),
    ({"packed": []}, "invalid_map", "gzip or zstd"),
    ({"packed": [packed(b"{}")["packed"][0][:16]]}, "invalid_map", "damaged"),
    (packed(b"[]"), "invalid_map", "expected a map"),
    (packed(text_of(packed(b"{}"))), "invalid_map", "not packed again"),
    ({**packed(b'{"rows": ["."]}'), "nodes": []}, "invalid_map", "one kind of map"),
    (packed(b" " * 2_000_000), "too_large", "--max-unpacked-bytes"),
    (packed(b"[" + b"{}," * 300_000 + b"0]"), "too_large", "--max-json-bytes"),
], ids=range(9))
def test_a_bad_packed_map_is_refused(refused, body, code, words):
    with Daemon("--max-unpacked-bytes", 1_000_000, "--max-json-bytes", 1_000_000) as server:
        refused(server.request("PUT", "/v1/maps/m", body), code, words)
