"""Which cells of a grid a region covers: `opens`."""

import random

import pytest

from daemon import Daemon
from test_store import patch, rows_of

SIDE = 40
COSTS = {"m": 3, "~": None}


def draw_feature(draw, name):
    feature = {"id": name, "rect": [draw.randrange(SIDE), draw.randrange(SIDE),
                                    draw.randint(1, 20), draw.randint(1, 20)]}
    if draw.random() < 0.8:
        feature["terrain"] = draw.choice("..mmm~#")
        feature |= draw.choice([{}, {}, {"opens": True}, {"opens": False}])
    return feature


def cells_of(rect):
    x, y, width, height = rect
    return [(i, j) for i in range(x, min(x + width, SIDE)) for j in range(y, min(y + height, SIDE))]


def shown(ground, features):
    cells = dict(ground)
    for feature in sorted(features.values(), key=lambda each: "terrain" not in each):
        terrain = feature.get("terrain", "#")
        for cell in cells_of(feature["rect"]):
            if cells[cell] != "#" or feature.get("opens", terrain == "."):
                cells[cell] = terrain
    return ["".join(cells[x, y] for x in range(SIDE)) for y in range(SIDE)]


def draw_edit(draw, ground, features):
    """Applies it to the model too."""
    name, roll = f"f{draw.randrange(12)}", draw.random()
    if roll < 0.2:
        rect, terrain = draw_feature(draw, name)["rect"], draw.choice(".#~")
        ground.update(dict.fromkeys(cells_of(rect), terrain))
        return {"set": terrain, "shapes": [{"rect": rect}]}
    features.pop(name, None)
    if roll < 0.4:
        return {"remove": name}
    features[name] = draw_feature(draw, name)
    return {"add": features[name]}


def test_regions_keep_their_meaning_in_edits_exports_forks_and_the_store(location):
    draw = random.Random(6)
    ground = {(x, y): draw.choice("...#~") for x in range(SIDE) for y in range(SIDE)}
    features = {f"f{i}": draw_feature(draw, f"f{i}") for i in range(8)}
    with Daemon(store=location) as server:
        server.put("m0", {
            "rows": shown(ground, {}), "costs": COSTS,
            "regions": [each for each in features.values() if "terrain" in each],
            "obstacles": [each for each in features.values() if "terrain" not in each]})
        for step in range(30):
            name, following = f"m{step}", f"m{step + 1}"
            assert rows_of(server, name) == shown(ground, features)
            count = 1500 if step % 10 == 4 else 3  # so many are stored as their net effect
            patch(server, name, *(draw_edit(draw, ground, features) for _ in range(count)))
            if step % 5 == 4:
                server.restart()
            assert rows_of(server, name) == shown(ground, features)
            server.put(following, {"fork": name} if step % 3 else
                       server.get(f"/v1/maps/{name}/export").body)


@pytest.mark.parametrize("body, painted", [
    ("type octile\nheight 1\nwidth 5\nmap\n.@OTW\n", "m@OTm"),
    ({"cells": [[0, 1, True, 2, False]], "costs": {"2": None}}, "m11mm"),
    ({"rows": [".#OT1"], "costs": {"O": None, "T": None, "1": None}}, "m#mmm")])
def test_a_region_spares_the_walls_of_a_format_and_bridges_the_rest(location, body, painted):
    mud = {"id": "mud", "rect": [0, 0, 5, 1], "terrain": "m"}
    with Daemon(store=location) as server:
        server.put("map", body)
        patch(server, "map", {"costs": {"m": 3}})
        server.put("fork", {"fork": "map"})
        server.put("copy", server.get("/v1/maps/map/export").body)
        server.restart()
        for name in ["map", "fork", "copy"]:
            patch(server, name, {"add": mud})
            server.put(f"{name}-again", server.get(f"/v1/maps/{name}/export").body)
            assert rows_of(server, name) == rows_of(server, f"{name}-again") == [painted]
        patch(server, "map", {"add": {**mud, "opens": True}})
        assert rows_of(server, "map") == ["mmmmm"]


def test_a_wall_of_a_format_is_covered_while_it_has_a_price(server):
    server.put("priced", {"cells": [[0, 1]], "costs": COSTS,
                          "regions": [{"rect": [0, 0, 2, 1], "terrain": "m"}]})
    for price, rows in [(2, ["mm"]), (None, ["m1"])]:
        patch(server, "priced", {"costs": {"1": price}})
        assert rows_of(server, "priced") == rows


@pytest.mark.parametrize("terrain, given, exported", [
    ("m", {}, None), ("m", {"opens": False}, None), ("m", {"opens": True}, True),
    (".", {}, None), (".", {"opens": True}, None), (".", {"opens": False}, False)])
def test_an_export_has_opens_unless_the_terrain_implies_it(server, terrain, given, exported):
    server.put("opens", {"rows": ["#"], "costs": COSTS,
                         "regions": [{"terrain": terrain, "point": [0, 0], **given}]})
    assert server.get("/v1/maps/opens/export").json["regions"][0].get("opens") is exported


@pytest.mark.parametrize("body, terrain", [({"bounds": [0, 0, 9, 9]}, {"terrain": "."}),
                                           ({"rows": [".."]}, {})])
def test_opens_is_refused_where_it_has_no_meaning(server, refused, body, terrain):
    server.put("opens", body)
    edit = {"add": {"id": "a", "rect": [0, 0, 1, 1], "opens": True, **terrain}}
    refused(server.request("PATCH", "/v1/maps/opens", {"edits": [edit]}), "unsupported",
            "a grid's region", field="edits[0].add.opens")
