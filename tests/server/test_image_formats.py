"""PNG, PNM and ROS maps."""

import random
import struct
import zlib
from urllib.parse import quote

import pytest

from map_files import chunk, png_around, png_of, pnm_of, ros_yaml, tar_of

GREYS = [[(0,), (205,), (254,)], [(254,), (254,), (100,)]]
PGM = pnm_of(GREYS, 5)
SIZES = [(1, 1), (2, 5), (9, 3), (17, 11)]


def rows_of(server, body, options=""):
    server.put("image" + options, body)
    return server.get("/v1/maps/image/export").json["rows"]


def samples(rng, width, height, count, most):
    """A fifth of them are at each end of their range."""
    return [[tuple(rng.choice([0, most, *rng.choices(range(most + 1), k=3)]) for _ in range(count))
             for _ in range(width)] for _ in range(height)]


def check_cells(rows, shades):
    """`shades` are from 0 to 1. One within rounding of the threshold may go either way."""
    assert [len(row) for row in rows] == [len(row) for row in shades]
    for cell, shade in zip("".join(rows), sum(shades, [])):
        assert abs(shade * 255 - 128) < 1.5 or (cell == "#") == (shade * 255 < 128)


def over_white(channels, alpha, most):
    return 1 - (1 - sum(channels) / len(channels) / most) * alpha / most


@pytest.mark.parametrize("is_interlaced", [False, True])
@pytest.mark.parametrize("colour_type, count, depth", [
    *((0, 1, depth) for depth in (1, 2, 4, 8, 16)),
    *((*kind, depth) for kind in [(2, 3), (4, 2), (6, 4)] for depth in (8, 16))])
def test_png_of_each_type_and_depth(server, colour_type, count, depth, is_interlaced):
    rng = random.Random(depth)
    most = 2**depth - 1
    for size in SIZES:
        pixels = samples(rng, *size, count, most)
        # A colour type with no alpha may name one colour as transparent. Gamma is not applied.
        clear = pixels[0][0] if colour_type < 4 and size[0] > 2 else None
        chunks = chunk(b"gAMA", struct.pack(">I", 100000))
        chunks += chunk(b"tRNS", struct.pack(f">{count}H", *clear)) if clear else b""
        check_cells(rows_of(server, png_of(pixels, colour_type, depth, is_interlaced, chunks)), [
            [over_white(pixel[:-1], pixel[-1], most) if colour_type >= 4
             else over_white(pixel, most * (pixel != clear), most) for pixel in row]
            for row in pixels])


@pytest.mark.parametrize("is_interlaced", [False, True])
@pytest.mark.parametrize("depth", [1, 2, 4, 8])
def test_png_with_a_palette(server, depth, is_interlaced):
    rng = random.Random(depth)
    palette = samples(rng, 2**depth, 1, 3, 255)[0]
    alphas = [rng.choice([0, 90, 200]) for _ in palette[1::2]]
    chunks = chunk(b"PLTE", bytes(sum(palette, ()))) + chunk(b"tRNS", bytes(alphas))
    pixels = samples(rng, 13, 10, 1, 2**depth - 1)
    check_cells(rows_of(server, png_of(pixels, 3, depth, is_interlaced, chunks)), [
        [over_white(palette[i], (alphas + [255] * 256)[i], 255) for i, in row] for row in pixels])


@pytest.mark.parametrize("kind, most", [
    (1, 1), (4, 1), *((kind, most) for kind in (2, 3, 5, 6) for most in (1, 15, 255, 256, 65535))])
def test_pnm_of_each_kind(server, kind, most):
    for size in SIZES:
        pixels = samples(random.Random(most), *size, 3 if kind % 3 == 0 else 1, most)
        check_cells(rows_of(server, pnm_of(pixels, kind, most)), [
            [1 - pixel[0] if kind % 3 == 1 else over_white(pixel, most, most) for pixel in row]
            for row in pixels])


@pytest.mark.parametrize("body", [
    b"P1 2 2 1001", b"P1\r\n# a\r\n2 2\r\n10\r\n01\r\n", b"\xef\xbb\xbfP1\n2 2\n1 0 # a\n0 1",
    "P2\n2 2\n9\n0 9\n9 0\n".encode("utf-16"), b"P5#a\n2 #b\n2\n255 \n\xff\xff ",
    b"P5\r\n2 2\r\n255\r\n\0\xff\xff\0", b"P5 2 2 255\r\n\xff\xff#",
    b"P5 2 2 255#a\n\0\xff\xff\0\n",
], ids=repr)
def test_pnm_headers_as_written(server, body):
    assert rows_of(server, body) == ["#.", ".#"]


def test_threshold_and_invert(server):
    body = png_of([[(0,), (127,), (128,), (255,)]])
    assert server.put("image", body)["import"] == {"format": "png",
                                                   "rule": "pixels darker than 128 block"}
    for options, row in [("", "##.."), ("?threshold=129", "###."), ("?invert", "..##"),
                         ("?threshold=1&invert=true", ".###")]:
        assert rows_of(server, body, options) == [row]
    assert "all open" in server.put("image?threshold=0", body)["warnings"][0]
    assert server.put("image?threshold=256", body)["warnings"] == ["no cell is walkable"]


def test_colours_that_costs_names_are_terrains(server, refused):
    body = png_of([[(255, 255, 255), (0, 0, 255), (0, 0, 254), (255, 255, 0)]], 2)
    costs = quote('{"#0000FF":5,"#ffff00":null,"#123456":2,"#f00":2}')
    summary = server.put(f"image?costs={costs}", body)
    assert server.get("/v1/maps/image/export").json["cells"] == [[".", "#0000FF", "#", "#ffff00"]]
    assert server.ask("image", "path", {"from": [0, 0], "to": [1, 0]})["cost"] == 5
    assert summary["warnings"] == ['"#f00" in costs was not taken as a colour: write #rrggbb',
                                   "no pixel has the colour #123456"]
    twice = quote('{"#0000FF":5,"#0000ff":2}')
    refused(server.request("PUT", f"/v1/maps/image?costs={twice}", body), "invalid", "#0000ff")


def test_a_ros_map_is_in_ros_metres(server):
    body = tar_of({"map.yaml": ros_yaml("map.pgm"), "map.pgm": PGM})
    summary = server.put("ros", body)
    assert (summary["origin"], summary["cell_size"], summary["warnings"]) == ([-1, 2], 0.5, [])
    assert (summary["import"]["format"], summary["import"]["main"]) == ("pnm", "map.pgm")
    # The origin is the image's bottom left corner, and y grows upwards.
    assert summary["walkable_cells"] == 3
    server.put('ros?costs={"?":4}', body)
    for point, terrain in [([-0.9, 2.1], "."), ([-0.9, 2.9], None), ([0.4, 2.1], "?")]:
        assert server.ask("ros", "locate", {"point": point, "units": "world"})["terrain"] == terrain
    assert "looks like a ROS map" in server.put("ros", pnm_of(GREYS[:1], 5))["warnings"][0]


@pytest.mark.parametrize("settings, rows", [
    ({}, ["..?", "#?."]),
    ({"free_thresh": 0.25, "occupied_thresh": 0.6}, ["..#", "#?."]),
    ({"free_thresh": 0.25, "occupied_thresh": 0.6, "mode": "scale"}, ["..#", "#.."]),
    ({"negate": 1}, ["##?", ".##"]),
    ({"negate": "true", "mode": "scale", "free_thresh": 0.4}, ["##.", ".##"]),
    ({"mode": "raw"}, ["??#", ".??"]),
    ({"origin": "\n  - -1\n  - 2\n  - 0", "negate": None, "more": "{image: [a, {b: c}]} # d"},
     ["..?", "#?."]),
], ids=str)
@pytest.mark.parametrize("main", ["", "?main=a/m.yml", "?main=b/m.png", "?format=png"])
def test_ros_settings(server, settings, rows, main):
    yaml = "---\r\n" + ros_yaml('"../b/m.png"', **settings).replace("\n", "\r\n")
    assert rows_of(server, tar_of({"a/m.yml": yaml, "b/m.png": png_of(GREYS)}), main) == rows


def test_ros_thresholds_are_inclusive(server):
    body = tar_of({"m.yaml": ros_yaml("m.pgm", free_thresh=0.2, occupied_thresh=0.6),
                   "m.pgm": b"P2 4 1 255 204 203 103 102"})
    assert rows_of(server, body) == [".??#"]
    body = tar_of({"m.yaml": ros_yaml("m.pgm", free_thresh=0, occupied_thresh=1),
                   "m.pgm": b"P2 4 1 255 255 254 1 0"})
    assert rows_of(server, body) == [".??#"]


def test_ros_scale_mode_grades_the_greys_between_the_thresholds(server):
    body = tar_of({"m.yaml": ros_yaml("m.pgm", mode="scale", free_thresh=0.2, occupied_thresh=0.6),
                   "m.pgm": b"P2 5 1 255 204 203 153 103 102"})
    assert server.put("ros", body)["warnings"] == []
    assert server.get("/v1/maps/ros/export").json["cells"] == [[".", 1, 50, 99, "#"]]
    query = {"from": [0, 0], "to": [3, 0]}
    assert server.ask("ros", "path", query)["cost"] == pytest.approx(1.02 + 2 + 2.98)
    server.put('ros?costs={"50":null}', body)
    assert server.ask("ros", "path", query)["reason"] == "unreachable"
    body = tar_of({"m.yaml": ros_yaml("m.pgm", mode="scale"), "m.pgm": b"P2 2 1 255 206 205"})
    assert rows_of(server, body) == [".?"]
    assert "205 was taken as unknown" in server.put("ros", body)["warnings"][0]


def test_unknown_ground_blocks_as_ros_2_saves_it(server):
    body = tar_of({"m.yaml": ros_yaml("m.pgm", mode="trinary", free_thresh=0.25),
                   "m.pgm": b"P2 4 1 255 254 206 205 0"})
    assert rows_of(server, body) == ["..?#"]
    assert "205 was taken as unknown" in server.put("ros", body)["warnings"][0]
    assert server.put('ros?costs={"?":1}', body)["walkable_cells"] == 3


@pytest.mark.parametrize("main", ["", "?main=lab.pgm"])
def test_a_ros_map_that_was_renamed_or_is_turned(server, main):
    yaml = ros_yaml("/home/a/map.pgm", origin=[0, 0, 1.5])
    assert server.put("ros" + main, tar_of({"lab.yaml": yaml, "lab.pgm": PGM}))["warnings"] == [
        '"lab.pgm" was taken for "/home/a/map.pgm"', "the origin's yaw of 1.5 was not applied"]


def test_two_ros_files_for_one_image(server, refused):
    body = tar_of({"a.yaml": ros_yaml("m.pgm"), "b.yaml": ros_yaml("m.pgm", negate=1),
                   "m.pgm": PGM})
    for main in ["", "?main=m.pgm"]:
        refused(server.request("PUT", "/v1/maps/ros" + main, body), "ambiguous_map", field="main",
                choices=["a.yaml", "b.yaml"])
    assert rows_of(server, body, "?main=b.yaml") == ["##?", ".##"]
    refused(server.request("PUT", "/v1/maps/ros?main=a.yaml&threshold=9", body), "unsupported",
            field="threshold")


def with_yaml(**settings):
    return tar_of({"m.yaml": ros_yaml("m.pgm", **settings), "m.pgm": PGM})


NOISE = png_of(samples(random.Random(1), 30, 30, 1, 255))
SURPLUS = zlib.compress(b"\0\0" + random.Random(1).randbytes(600000))


@pytest.mark.parametrize("body, code, words, place", [
    (NOISE.replace(b"\r\n", b""), "invalid_map", "curl -d", {}),
    (NOISE[:200], "invalid_map", "cut short", {}),
    (NOISE[:100] + b"x" + NOISE[101:], "invalid_map", "PNG cannot be read", {}),
    (png_around(b"", 100000, 100000), "too_large", "--max-grid-side", {}),
    (png_around(b"", 5000, 5000), "too_large", "--max-grid-cells", {}),
    (png_around(SURPLUS, 1, 1), "invalid_map", "more data than", {}),
    (b"P5 5000 5000 255 ", "too_large", "--max-grid-cells", {}),
    (b"P5 0 0 255 ", "invalid_map", "no cells", {}),
    (PGM[:-1], "invalid_map", "5 bytes of pixels, expected 6", {}),
    (b"P5 1 1 0 \0", "invalid_map", "from 1 to 65535", {}),
    (b"P2\n2 1\n9\n0\n10\n", "invalid_map", "from 0 to 9, found 10", {"line": 5}),
    (b"P2\n2 1\n9\n0 x\n", "invalid_map", 'found "x', {"line": 4}),
    (b"P1\n2 1\n0", "invalid_map", "the file ends", {}),
    (b"P1\n2 1\n0 1\n1 1\n", "invalid_map", "more than the 2 x 1", {"line": 4}),
    (ros_yaml("my map.pgm"), "invalid_map", "tar -cf - MAP 'my map.pgm' | curl -T -", {}),
    (with_yaml(resolution=None), "invalid_map", 'in m.yaml: "resolution" is missing', {}),
    (with_yaml(resolution="0,05"), "invalid_map", "above 0", {"line": 2}),
    (with_yaml(origin=[1]), "invalid_map", "[x, y, yaw]", {"line": 3}),
    (with_yaml(origin="[1, 2"), "invalid_map", "not valid YAML", {}),
    (with_yaml(free_thresh=25), "invalid_map", "from 0 to 1", {"line": 6}),
    (with_yaml(mode="other"), "invalid_map", "trinary", {"line": 7}),
    (tar_of({"m.yaml": ros_yaml("m.bmp"), "m.bmp": b"BM\0"}), "invalid_map", "neither PNG", {}),
], ids=lambda value: value[:30] if isinstance(value, str) else "")
def test_a_broken_image_is_explained(server, refused, body, code, words, place):
    refused(server.request("PUT", "/v1/maps/broken", body), code, words, **place)
