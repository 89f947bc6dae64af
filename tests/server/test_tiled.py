"""Tiled maps. Each is sent both as XML and as JSON."""

import base64
import json
import math
import zlib
from urllib.parse import quote

import pytest

from daemon import Daemon
from editor_files import (FLIPS_ACROSS, FLIPS_DOWN, SWAPS_AXES, TURNS_TWICE, chunks, encoded, group,
                          line, objects, properties, rect, shaped, tiled, tiles, tileset, xml_of)
from map_files import tar_of

ROOM = ["1111", "1..1", "11.1"]
ROOM_ROWS = ["####", "#..#", "##.#"]
SOLID = {"properties": properties(collides=True)}


class Editor:
    """Sends maps in one syntax, and reads back what they became."""

    def __init__(self, server, is_xml):
        self.server, self.is_xml = server, is_xml

    def text(self, part, tag="map"):
        return xml_of(part, tag) if self.is_xml else json.dumps({**part, "type": tag})

    def send(self, level, query="", files=None):
        body = tar_of({"maps/level": self.text(level), **files}) if files else self.text(level)
        return self.server.request("PUT", f"/v1/maps/level?{quote(query, '=&*,')}", body)

    def put(self, level, query="", files=None):
        reply = self.send(level, query, files)
        assert reply.status in (200, 201), reply.body
        return reply.json

    def export(self):
        return self.server.get("/v1/maps/level/export").json

    def rows(self, level, query="", files=None):
        self.put(level, query, files)
        return self.export()["rows"]

    def locate(self, x, y):
        return self.server.ask("level", "locate", {"point": [x, y], "units": "world"})

    def box(self, level, query="", notch_count=0):
        """Around its one obstacle, which comes before any that fill the notches around hexes."""
        self.put(level, query)
        obstacle, *notches = self.export()["obstacles"]
        assert len(notches) == notch_count
        if "rect" in obstacle:
            x, y, width, height = obstacle["rect"]
            return pytest.approx([x, y, x + width, y + height], abs=1e-5)
        xs, ys = zip(*obstacle["polygon"])
        return pytest.approx([min(xs), min(ys), max(xs), max(ys)], abs=1e-5)

    def remove(self, name):
        return self.server.request("PATCH", "/v1/maps/level", {"edits": [{"remove": name}]}).json


@pytest.fixture(params=["xml", "json"])
def editor(request, server):
    return Editor(server, request.param == "xml")


def warned(summary, words):
    return any(words in warning for warning in summary["warnings"])


@pytest.mark.parametrize("how", ["csv", "elements", "", "gzip", "zlib", "zstd"])
def test_every_encoding_and_flip(editor, conforms, how):
    whole = tiles("floor", ["2111", "2222", "1112"])
    flips = [FLIPS_ACROSS, FLIPS_DOWN, SWAPS_AXES, TURNS_TWICE, 15 << 28, 0]
    whole["data"] = [gid | flips[i % 6] for i, gid in enumerate(whole["data"])]
    for layer in [whole, chunks("floor", {(0, 0): ["21", "22", "11"], (2, 0): ["11", "22", "12"]})]:
        layer = (layer if how == "csv" else {**layer, "encoding": ""} if how == "elements"
                 else encoded(layer, how))
        summary = conforms(editor.put(tiled(layer, tilesets=[tileset(SOLID)],
                                            infinite="chunks" in layer)), "Summary")
        assert summary["import"] == {"format": "tiled",
                                     "rule": 'blocking: the properties "collides"'}
        assert (summary["warnings"], summary["cell_size"]) == ([], 10)
        assert editor.export()["rows"] == [".###", "....", "###."]


def test_flip_bits_alone_are_no_tile(editor):
    assert editor.rows(tiled({**tiles("walls", ["1."]), "data": [1, FLIPS_DOWN]})) == ["#."]


@pytest.mark.parametrize("change", [
    lambda text: text.replace("\n", "\r\n").encode(), lambda text: text.replace("\n", "\r"),
    lambda text: text.replace("\n", ""), lambda text: "\n\n " + text + "\n\n",
    lambda text: text.replace(",", " , ").replace(" ", "\t"),
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
    lambda text: text.replace("\n</data>", ",\n</data>"),
    lambda text: text.replace("<map ", '<!DOCTYPE map SYSTEM "map.dtd">\n<!-- a -->\n<map '),
])
def test_text_as_it_is_saved(editor, change):
    editor.server.put("level", change(editor.text(tiled(tiles("Wallsé", ROOM)))))
    assert editor.export()["rows"] == ROOM_ROWS


def test_xml_in_latin_1(server):
    text = xml_of(tiled(tiles("Wände", ROOM))).replace("UTF-8", "ISO-8859-1")
    summary = server.put("level?blocking_layers=W%C3%A4nde", text.encode("latin-1"))
    assert summary["walkable_cells"] == 3


def test_names_and_properties_both_block(editor):
    level = tiled(tiles("ground", ["112345"]), tiles("Tree-Collisions", ["1....."]),
                  group("Obstacles", group("inner", tiles("rocks", [".....1"], visible=False))),
                  width=6, tilesets=[tileset(
                      {"properties": properties(collides=False)},
                      {"properties": properties(isSolid="true")},
                      {"properties": properties(body={"ge_collide": True})},
                      {"properties": properties(blocked=0, solidity=True)})])
    assert editor.rows(level) == ["#.##.#"]
    assert editor.put(level)["import"]["rule"] == (
        'blocking: the layers "Tree-Collisions", "Obstacles"; '
        'blocking: the properties "isSolid", "ge_collide"')
    assert editor.rows(level, "blocking_layers=obstacles/*/rocks") == [".....#"]
    assert editor.rows(level, "blocking_layers=tree*, inner,none*") == ["#....#"]
    assert editor.rows(level, "blocking_property=solidity") == ["....#."]
    assert editor.rows(level, "blocking_property=solidity&blocking_layers=rocks") == ["....##"]
    assert editor.rows(level, "blocking_layers=") == ["......"]


def test_properties_of_layers_and_objects(editor):
    level = tiled(tiles("hedge", ["1..."], **SOLID), objects(
        "things", rect(10, 0, 10, 10, **SOLID), rect(20, 10, 10, 10, gid=2),
        rect(30, 10, 10, 10, gid=2, properties=properties(collides=False))),
        tilesets=[tileset({}, SOLID)])
    assert editor.rows(level) == ["###."]


def test_tiles_are_found_in_their_own_tilesets(editor):
    level = tiled(tiles("floor", ["1234"]), tilesets=[
        tileset({}, SOLID, firstgid=3), tileset(SOLID, {}, SOLID)])
    assert editor.rows(level) == ["#..#"]


def test_json_from_before_tiled_1_2(server):
    old = {**tileset(), "tiles": {"2": shaped(rect(0, 0, 5, 5))},
           "tileproperties": {"1": {"collides": "true"}, "2": {"cost": 2}}}
    level = tiled(tiles("floor", ["123"]), tilesets=[old])
    del level["type"]
    assert server.put("level", level)["costs"]["cost_2"] == 2
    assert server.put("level", level)["walkable_cells"] == 2
    assert server.put("level?tile_shapes=true", level)["walkable_cells"] == 1


def test_an_unmarked_map_is_ambiguous(editor, refused):
    level = tiled(tiles("ground", ROOM), group("art", objects("navmesh")),
                  tilesets=[tileset({"properties": properties(water=True)})])
    choices = ["ground", "art", "art/navmesh"]
    refused(editor.send(level), "ambiguous_map", '"water"', field="blocking_layers",
            choices=choices)
    refused(editor.send(level, "blocking_layers=ground,wals"), "invalid", '"wals"',
            field="blocking_layers", choices=choices)
    refused(editor.send(level, "walkable_layers=x*"), "invalid", '"x*"', field="walkable_layers")
    refused(editor.send(level, "blocking_property=wet"), "invalid", '"water"',
            field="blocking_property")
    refused(editor.send(level, "walkable_layers=ground&empty=open"), "unsupported", field="empty")
    refused(editor.send(level, "level=1"), "unsupported", field="level")


def test_empty_cells(editor):
    level = tiled(tiles("floor", ["11."]), tiles("walls", ["1.."]))
    assert warned(editor.put(level), "no tile, taken as open: 1")
    assert editor.put(level, "empty=open")["warnings"] == []
    assert editor.rows(level, "empty=blocked") == ["#.#"]
    assert warned(editor.put(tiled(tiles("floor", ["1"]), tiles("walls", ["."]))), "all open")


def test_walkable_layers_alone_settle_it(editor):
    level = tiled(tiles("path", ["11..."]), tiles("walls", ["1...."]),
                  objects("navmesh", rect(20, 0, 10, 10), rect(25, 0, 15, 10)))
    assert editor.rows(level, "walkable_layers=path") == ["..###"]
    assert editor.rows(level, "walkable_layers=path,navmesh") == ["....#"]
    assert editor.rows(level, "walkable_layers=path&blocking_layers=walls") == ["#.###"]
    assert editor.put(level, "walkable_layers=navmesh")["area"] == 200
    assert editor.put(level, "walkable_layers=path,navmesh&kind=mesh")["area"] == 400
    assert editor.server.ask("level", "path", {"from": [1, 5], "to": [39, 5]})["length"] == 38


def test_costs_are_terrains(editor):
    level = tiled(tiles("floor", ["112345"]), tiles("bridge", [".6...."]), tilesets=[tileset(
        {"type": "swamp", "properties": properties(cost=3)}, {"properties": properties(cost=0.5)},
        {"class": "swamp", "properties": properties(cost="7")}, SOLID,
        {"properties": properties(cost=0)}, {"properties": properties(cost=1)})])
    summary = editor.put(level)
    assert summary["costs"] == {"#": None, ".": 1, "swamp": 3, "cost_0.5": 0.5, "cost_7": 7}
    assert editor.export()["cells"] == [["swamp", ".", "cost_0.5", "cost_7", "#", "."]]
    assert warned(summary, "whose cost")
    assert editor.put(level, 'costs={"swamp":null}')["walkable_cells"] == 4
    assert warned(editor.put(level, 'costs={"swamp":2,"mud":2}'), 'in no cell: "mud".')
    editor.put(level, "kind=mesh")
    assert editor.locate(25, 5)["terrain"] == "cost_0.5"


def test_properties_as_they_are_typed(editor):
    summary = editor.put(tiled(tiles("floor", ["123"]), tilesets=[tileset(
        {"properties": properties(**{"Collides ": "TRUE"})},
        {"properties": properties(**{" Cost": " 2.5 "})}, {"properties": properties(cost="2,5")})]))
    assert editor.export()["cells"] == [["#", "cost_2.5", "."]]
    assert warned(summary, "not a number")


@pytest.mark.parametrize("name, row", [("unblocked", ".#"), ("noCollide", ".#"),
                                       ("is_not_solid", ".#"), ("node_solid", "##")])
def test_a_property_that_denies_does_not_block(editor, name, row):
    marked = {"properties": properties(**{name: True})}
    assert editor.rows(tiled(tiles("floor", ["12"]), tilesets=[tileset(marked, SOLID)])) == [row]


def test_a_layer_with_a_comma_can_be_chosen_as_offered(editor):
    level = tiled(tiles("floor", ["11"]), tiles("trees, rocks", ["1."]))
    assert editor.rows(level, f'blocking_layers={editor.send(level).json["choices"][1]}') == ["#."]


def test_a_layer_of_an_unknown_type_is_not_skipped(server, refused):
    level = tiled(tiles("walls", ROOM), {"type": "imagelayer"}, {"type": "tile layer"})
    refused(server.request("PUT", "/v1/maps/level", level), "invalid_map", '"tile layer"')


def test_one_way_properties_are_warned_of(editor):
    summary = editor.put(tiled(tiles("floor", ["123"]), tilesets=[tileset(
        SOLID, {"properties": properties(ge_collide_down=True, collide_up=False)},
        {"properties": properties(oneWay="left")})]))
    assert summary["walkable_cells"] == 2
    assert summary["warnings"] == [
        'one-way properties are not read, so these do nothing: "ge_collide_down", "oneWay"']


def test_offsets(editor):
    walls = tiles("walls", ["1..", "..."], offsetx=12)
    level = tiled(tiles("floor", ["111", "111"]), group("g", walls, offsetx=8, offsety=10))
    assert editor.rows(level) == ["...", "..#"]
    assert warned(editor.put(tiled(tiles("floor", ["111", "111"]), walls)), "part of a cell")
    assert editor.export()["rows"] == [".#.", "..."]
    assert editor.put(tiled(walls))["origin"] == [12, 0]
    assert editor.export()["rows"] == ["#..", "..."]
    nested = group("g", objects("walls", rect(1, 2, 3, 4), offsetx=10), offsety=20)
    assert editor.box(tiled(nested)) == [11, 22, 14, 26]


def test_an_infinite_map_starts_at_its_least_occupied_cell(editor):
    level = tiled(chunks("floor", {(-4, -2): ["....", "..11"], (0, 0): ["1...", "...."]}),
                  chunks("walls", {(0, -2): ["....", ".1.."]}), chunks("unused", {}), infinite=True)
    assert editor.put(level)["origin"] == [-20, -10]
    assert editor.export()["rows"] == ["...#", "...."]
    assert not editor.locate(15, -5)["walkable"]
    shapes = tiled(objects("navmesh", rect(-25, 10, 45, 10)), infinite=True)
    assert editor.put(shapes, "walkable_layers=navmesh")["bounds"] == [-30, 10, 20, 20]


def test_an_infinite_map_holds_all_that_is_walkable(editor):
    level = tiled(chunks("walls", {(0, 0): [".1"]}), objects("navmesh", rect(0, 0, 40, 20)),
                  infinite=True)
    assert editor.rows(level, "walkable_layers=navmesh&blocking_layers=walls") == [".#..", "...."]


@pytest.mark.parametrize("shape, area, inside, outside", [
    (rect(10, 10, 30, 20), 600, (39, 29), (41, 29)),
    (rect(50, 10, 30, 20, rotation=90), 600, (31, 39), (51, 11)),
    (rect(50, 10, 40, 10, rotation=45), 400, (70, 35), (70, 25)),
    (rect(10, 10, 60, 20, ellipse=True), 300 * math.pi, (69, 20), (12, 12)),
    (rect(50, 10, 60, 20, ellipse=True, rotation=90), 300 * math.pi, (40, 69), (60, 20)),
    (rect(10, 10, 60, 20, capsule=True), 800 + 100 * math.pi, (20, 11), (11, 11)),
    (line("polygon", (0, 0), (40, 0), (0, 30), x=50, y=50, rotation=180), 600, (45, 45), (55, 55)),
    (line("polyline", (10, 10), (50, 10), (50, 50)), 80, (50, 30), (45, 15)),
    (line("polyline", (10, 10), (90, 10), (10, 40)), 165, (50, 25), (20, 20)),
    (rect(10, 50, 20, 30, gid=1), 600, (29, 21), (11, 51)),
    (rect(10, 50, 20, 30, gid=1, rotation=90), 600, (39, 69), (11, 49)),
])
def test_objects_make_a_mesh(editor, shape, area, inside, outside):
    summary = editor.put(tiled(objects("Colliders", shape)))
    assert (summary["kind"], summary["bounds"]) == ("mesh", [0, 0, 100, 100])
    assert 10000 - summary["area"] == pytest.approx(area, rel=0.01)
    assert [editor.locate(*at)["walkable"] for at in (inside, outside)] == [False, True]


def test_objects_on_a_grid(editor):
    level = tiled(objects("walls", rect(10, 0, 20, 10), rect(90, 0, 2, 2), {"point": True},
                          {"text": {"text": "hello"}, **rect(0, 0, 40, 40)}), width=4, height=1)
    summary = editor.put(level, "kind=grid")
    assert warned(summary, "block nothing: 1") and warned(summary, "left out: 2")
    assert editor.export()["rows"] == [".##."]
    assert editor.rows(level, "origin=-7,3&cell_size=1") == [".##."]
    fence = tiled(objects("walls", rect(19, 0, 2, 10)), width=4, height=1)
    assert editor.rows(fence, "kind=grid") == [".##."]


@pytest.mark.parametrize("at", [10, 12, 15])
def test_a_line_blocks_one_row_of_cells(editor, at):
    level = tiled(objects("walls", line("polyline", (5, at), (25, at))), width=4, height=3)
    assert editor.rows(level, "kind=grid") == ["....", "###.", "...."]


@pytest.mark.parametrize("kind", ["grid", "mesh"])
def test_named_objects_can_be_removed(editor, kind):
    gate = shaped(rect(0, 0, 6, 10), line("polygon", (4, 0), (4, 10), (10, 10), (10, 0)))
    summary = editor.put(tiled(objects(
        "walls", rect(0, 0, 10, 10, name="door"), rect(10, 0, 10, 10, name="door"),
        rect(20, 0, 10, 10, name="door#2"), rect(30, 10, 10, 10, gid=1, name="é" * 100)),
        width=5, height=1, tilesets=[tileset(gate)]), f"kind={kind}")
    assert warned(summary, "share a name")
    for index, name in enumerate(["door", "door#3", "door#2", "é" * 64]):
        assert not editor.locate(10 * index + 5, 5)["walkable"]
        editor.remove(name)
        assert editor.locate(10 * index + 5, 5)["walkable"]


def test_tile_shapes_block_if_nothing_else_does(editor):
    art = [tileset(shaped(rect(0, 0, 10, 10)), shaped(rect(0, 0, 2, 10)), {})]
    floor = tiles("floor", ["1123", "3333"])
    summary = editor.put(tiled(floor, tilesets=art))
    assert summary["area"] == 580 and warned(summary, "3 of the 8 tiles")
    assert summary["import"]["rule"] == "blocking: the tiles' collision shapes"
    assert editor.rows(tiled(floor, tilesets=art), "kind=grid") == ["###.", "...."]
    level = tiled(floor, tiles("walls", ["....", "1..."]), tilesets=art)
    assert warned(editor.put(level), "tile_shapes=true")
    assert editor.export()["rows"] == ["....", "#..."]
    assert editor.rows(level, "tile_shapes=true") == ["###.", "#..."]


def test_a_large_tile_blocks_the_cells_under_its_shapes(editor):
    house = shaped(rect(10, 0, 20, 10), imagewidth=30, imageheight=20)
    level = tiled(tiles("town", ["...", "1.."]), tilesets=[tileset(house)])
    assert editor.rows(level, "kind=grid") == [".##", "..."]


@pytest.mark.parametrize("flips, settings, box", [
    (0, {}, [11, 12, 14, 13]), (FLIPS_ACROSS, {}, [16, 12, 19, 13]),
    (FLIPS_DOWN, {}, [11, 17, 14, 18]), (SWAPS_AXES, {}, [12, 11, 13, 14]),
    (SWAPS_AXES | FLIPS_ACROSS, {}, [17, 11, 18, 14]),
    (SWAPS_AXES | FLIPS_DOWN, {}, [12, 16, 13, 19]), (TURNS_TWICE, {}, [11, 12, 14, 13]),
    (0, {"tileoffset": {"x": 2, "y": -5}}, [13, 7, 16, 8]), (0, {"tileheight": 20}, [11, 2, 14, 3]),
    (SWAPS_AXES, {"tileheight": 20}, [12, 11, 13, 14]),
    (0, {"tileheight": 20, "tilerendersize": "grid"}, [11, 11, 14, 11.5]),
    (0, {"tileheight": 20, "tilerendersize": "grid", "fillmode": "preserve-aspect-fit"},
     [13, 11, 14.5, 11.5]),
])
def test_a_tile_takes_its_shapes_with_it(editor, flips, settings, box):
    layer = {**tiles("floor", ["..", ".."]), "data": [0, 0, 0, 1 | flips]}
    assert editor.box(tiled(layer, tilesets=[tileset(shaped(rect(1, 2, 3, 1)), **settings)])) == box


@pytest.mark.parametrize("gid, settings, box", [
    (1, {}, [52, 38, 58, 42]), (1 | FLIPS_ACROSS, {}, [62, 38, 68, 42]),
    (1, {"objectalignment": "center"}, [42, 58, 48, 62]),
    (2, {"objectalignment": "topright"}, [30, 70, 50, 110]),
])
def test_so_does_a_tile_object(editor, gid, settings, box):
    level = tiled(objects("walls", rect(50, 70, 20, 40, gid=gid)), height=20,
                  tilesets=[tileset(shaped(rect(1, 2, 3, 1)), **settings)])
    assert editor.box(level) == box


def test_an_isometric_map_is_in_the_pixels_of_its_objects(editor):
    def isometric(*layers, **more):
        return tiled(*layers, orientation="isometric", tilewidth=20, **more)
    floor = tiles("floor", ["111", "111"])
    assert editor.rows(isometric(floor, objects("walls", rect(10, 0, 20, 10))),
                       "kind=grid") == [".##", "..."]
    assert editor.export()["cell_size"] == 10
    # Straight down the screen by a tile's height is one cell along both axes.
    assert editor.rows(isometric(floor, tiles("walls", ["1..", "..."], offsety=10))) == [
        "...", ".#."]
    assert editor.box(isometric(objects("walls", rect(50, 50, 8, 8, rotation=90)))) == [
        40, 44, 56, 60]
    assert editor.box(isometric(objects("walls", rect(50, 50, 20, 10, gid=1)))) == [35, 35, 55, 55]
    diamond = shaped(line("polygon", (10, 0), (20, 5), (10, 10), (0, 5)))
    for art in [tileset(diamond, tilewidth=20), tileset(
            shaped(rect(0, 0, 10, 10)), tilewidth=20, tileheight=30,
            grid={"orientation": "isometric", "width": 20, "height": 10})]:
        assert editor.box(isometric(tiles("floor", ["..1", "..."]), tilesets=[art])) == [
            20, 0, 30, 10]


def test_an_oblique_map(editor):
    level = tiled(tiles("floor", ["111", "111"]),
                  tiles("walls", ["1..", "..."], offsetx=10, offsety=10),
                  orientation="oblique", skewx=10)
    assert editor.rows(level) == ["...", "#.."]


@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize("orientation, side", [("staggered", 0), ("hexagonal", 8)])
def test_shifted_cells_lie_where_the_editor_draws_them(stored_server, orientation, side, axis,
                                                       index):
    def centre(x, y):
        if axis == "y":
            return [32 * x + 16 + 16 * (y % 2 == (index == "odd")), y * (20 + side) / 2 + 10]
        return [x * (32 + side) / 2 + 16, 20 * y + 10 + 10 * (x % 2 == (index == "odd"))]
    server = stored_server
    level = tiled(chunks("floor", {(-3, 1): ["111", "111", "112"]}), infinite=True,
                  orientation=orientation, hexsidelength=side, staggeraxis=axis, staggerindex=index,
                  tilewidth=32, tileheight=20, tilesets=[tileset({}, SOLID)])
    server.put("level", xml_of(level))
    server.put("copy", server.get("/v1/maps/level/export").json)
    for name in ["level", "copy"]:
        reached = server.ask(name, "reachable", {"from": centre(-2, 2), "units": "world"})
        assert sorted(reached["cells"]) == sorted(
            centre(x, y) for x in (-3, -2, -1) for y in (1, 2, 3) if (x, y) != (-1, 3))
    mesh = server.put("level?kind=mesh", level)
    xs, ys = zip(*[centre(x, y) for x in (-3, -2, -1) for y in (1, 2, 3)])
    assert mesh["bounds"] == [min(xs) - 16, min(ys) - 10, max(xs) + 16, max(ys) + 10]
    cell_area = 32 * (20 + side) / 2 if axis == "y" else 20 * (32 + side) / 2
    assert (mesh["area"], mesh["warnings"]) == (8 * cell_area, [])
    assert not server.ask("level", "locate", {"point": centre(-1, 3)})["walkable"]


def test_no_mesh_path_leaves_the_hexes_to_pass_a_wall(editor):
    hexes = {"orientation": "hexagonal", "hexsidelength": 16, "staggeraxis": "x",
             "staggerindex": "odd", "tilewidth": 32, "tileheight": 28}
    editor.put(tiled(tiles("walls", [".1.", ".1."]), **hexes), "kind=mesh")
    path = editor.server.ask("level", "path", {"from": [16, 14], "to": [64, 14]})
    assert path["reason"] == "unreachable"
    assert warned(editor.put(tiled(tiles("walls", ["."]), **hexes), "kind=mesh"), "all open")


def test_a_hex_turns_its_shapes(editor):
    layer = {**tiles("floor", ["."]), "data": [1 | SWAPS_AXES | TURNS_TWICE]}
    level = tiled(layer, orientation="hexagonal", hexsidelength=4,
                  tilesets=[tileset(shaped(rect(1, 2, 3, 1)))])
    assert editor.box(level, notch_count=4) == [6, 7, 9, 8]


def test_a_restart_keeps_the_pixels_and_the_names():
    level = tiled(tiles("floor", ["111"] * 4), objects("walls", rect(0, 0, 99, 8, name="gate")),
                  orientation="staggered", tilewidth=32, tileheight=16)
    query = {"from": [16, 8], "to": [48, 24], "units": "world"}
    with Daemon(store="maps.db") as server:
        server.put("level?kind=grid", xml_of(level))
        server.request("PATCH", "/v1/maps/level", {"edits": [{"remove": "gate"}]})
        server.restart()
        found = server.ask("level", "path", query)
        assert found["path"] == [[16, 8], [48, 24]]
        assert found["length"] == pytest.approx(math.hypot(32, 16))


@pytest.mark.parametrize("is_xml", [True, False])
def test_external_tilesets_and_templates(editor, is_xml):
    other = Editor(editor.server, is_xml)
    files = {
        "art/my tiles": other.text(tileset({}, SOLID), "tileset"),
        "art/door": other.text({"object": rect(0, 0, 10, 10, name="door", **SOLID)}, "template"),
        "art/rock": other.text({"tileset": {"firstgid": 1, "source": "my tiles"},
                                "object": {"gid": 2, "width": 10, "height": 10}}, "template")}
    level = tiled(tiles("floor", ["6555555"]), objects(
        "things", {"template": "../art/door", "x": 10, "width": 20},
        {"template": "../art/rock", "x": 40, "y": 10},
        {"template": "../art/door", "x": 50, "properties": properties(collides=False)},
        {"template": "../art/rock", "x": 60, "y": 10, "gid": 5}),
        tilesets=[{"firstgid": 5, "source": "../art/my tiles"}])
    assert editor.rows(level, files=files) == ["###.#.."]
    assert editor.remove("door")["walkable_cells"] == 5


def test_a_missing_companion_is_an_error_only_if_it_matters(editor, refused):
    art = [tileset(), {"firstgid": 2, "source": "my tiles.tsx"}]
    floor, walls = tiles("floor", ["22"]), tiles("walls", ["2."])
    for query in ["", "blocking_property=collides"]:
        refused(editor.send(tiled(floor, tilesets=art), query), "invalid_map",
                "tar -cf - MAP 'my tiles.tsx' | curl")
    assert warned(editor.put(tiled(floor, walls, tilesets=art)), '"my tiles.tsx"')
    assert editor.put(tiled(tiles("floor", ["11"]), walls, tilesets=art))["warnings"] == []
    placed = {"template": "door.tx"}
    refused(editor.send(tiled(objects("walls", placed))), "invalid_map", 'template "door.tx"')
    others = objects("spawns", placed, {"gid": 2})
    assert editor.rows(tiled(tiles("floor", ["1."]), others,
                             tilesets=[tileset(SOLID), art[1]])) == ["#."]


def test_a_bad_companion_is_named(editor, refused):
    level = tiled(tiles("walls", ROOM), tilesets=[{"firstgid": 1, "source": "a.tsx"}])
    for content in ["<tileset", "[]", "<template/>", '<tileset><tile id="x"/></tileset>']:
        refused(editor.send(level, "main=level", {"maps/a.tsx": content}), "invalid_map",
                "in maps/a.tsx")


@pytest.mark.parametrize("level, words", [
    (tiled({**tiles("walls", ROOM), "data": [1] * 11}), '"walls": expected 4 x 3 tiles, found 11'),
    (tiled({**tiles("walls", ROOM), "data": [1 << 32] * 12}), "4294967296"),
    (tiled({**tiles("walls", ROOM), "data": ["x"] * 12}), "a tile's id"),
    (tiled({**encoded(tiles("walls", ROOM), ""), "data": "A?"}), "base64"),
    (tiled({**encoded(tiles("walls", ROOM), "zlib"), "compression": "lzma"}), '"lzma"'),
    (tiled({**encoded(tiles("walls", ROOM), "zlib"), "height": 2}), "more than"),
    (tiled({**encoded(tiles("walls", ROOM), ""), "compression": "gzip"}), "damaged"),
    (tiled(orientation="round"), '"round"'), (tiled(tilewidth=0), "tilewidth"),
    (tiled(width="wide"), "wide"), (tiled(width=0), "no cells"),
    (tiled(orientation="staggered", tileheight=1), "too thin"),
    (tiled(objects("walls", rect(1e300, 0, 1, 1))), '"x"'),
    (tiled(objects("walls", line("polygon", (0, 0), (math.pi, "y")))), "y"),
])
def test_faults_are_named(editor, refused, level, words):
    refused(editor.send(level), "invalid_map", words)


def test_xml_faults(server, refused):
    def send(text):
        return server.request("PUT", "/v1/maps/level", text)
    good = xml_of(tiled(tiles("walls", ROOM)))
    refused(send(good[:-20]), "invalid_map", "not valid XML", line=9)
    refused(send(good.replace('"walls"', '"&w;"')), "invalid_map", "undefined entity")
    refused(send(good.replace("<map ", '<!DOCTYPE map [<!ENTITY w "walls">]><map ')),
            "invalid_map", "never expanded")
    refused(send("<map>" + "<group>" * 9999), "invalid_map", "nested")
    assert send(good.replace('"walls"', '"&#119;alls &amp; co"')).json["walkable_cells"] == 3


def test_sizes_are_refused_before_memory_is_taken(editor, refused):
    def vast(side):
        return {**encoded(tiles("walls", ["1"]), "zlib"), "width": side, "height": side}
    refused(editor.send(tiled(vast(30000))), "too_large", "--max-grid-cells")
    refused(editor.send(tiled(*[vast(4096)] * 5)), "too_large", "--max-unpacked-bytes")
    refused(editor.send(tiled(chunks("walls", {(0, 0): ["1"], (99999, 0): ["1"]}), infinite=True)),
            "too_large", "--max-grid-side")
    bomb = {**vast(2), "data": base64.b64encode(zlib.compress(bytes(1 << 24))).decode()}
    refused(editor.send(tiled(bomb)), "invalid_map", "more than the 16 bytes")


def test_tile_shapes_count_against_the_limit_of_vertices(refused):
    level = tiled(tiles("floor", ["1" * 9] * 9), tilesets=[tileset(shaped(rect(1, 1, 2, 2)))])
    with Daemon("--max-mesh-vertices", 300) as server:
        refused(server.request("PUT", "/v1/maps/level", level), "too_large", "--max-mesh-vertices")
