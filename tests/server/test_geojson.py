"""GeoJSON's polygons as a mesh."""

import random

import pytest


def ring(x, y, width, height):
    return [[x, y], [x + width, y], [x + width, y + height], [x, y + height], [x, y]]


def polygon(*rects):
    return {"type": "Polygon", "coordinates": [ring(*rect) for rect in rects]}


def feature(geometry, **properties):
    return {"type": "Feature", "geometry": geometry, "properties": properties or None}


def collection(*features, **members):
    return {"features": list(features), "type": "FeatureCollection", **members}


YARD = polygon((0, 0, 10, 10), (2, 2, 2, 2))


@pytest.mark.parametrize("body", [
    YARD, feature(YARD), collection(feature(YARD), name="yard", crs={"type": "name"}),
    {"type": "MultiPolygon", "coordinates": [YARD["coordinates"], []]},
    {"type": "GeometryCollection", "geometries": [
        {"type": "GeometryCollection", "geometries": [YARD]}]},
    {"type": "Polygon", "coordinates": [[[*point, 7] for point in points[:0:-1]]
                                        for points in YARD["coordinates"]]},
])
def test_each_way_to_hold_a_polygon(server, body):
    summary = server.put("geo", body)
    assert (summary["import"]["format"], summary["area"], summary["bounds"], summary["warnings"]) \
        == ("geojson", 96, [0, 0, 10, 10], [])


@pytest.mark.parametrize("scale, offset", [(1, 0), (1e-4, 50), (100, 5e6)])
@pytest.mark.parametrize("lines", [
    [[(5, 0), (5, 10)]], [[(5, 0), (7, 3), (7, 3), (3, 4), (8, 4.5), (5, 10)]],
    [[(5, 0), (5, 5)], [(5, 5), (6, 10)]], [[(8, 0), (8, 2)], [(8, 2), (10, 2)]],
])
def test_a_line_that_is_an_obstacle_is_a_wall(either_server, lines, scale, offset):
    def at(x, y):
        return [offset + scale * x, offset + scale * y]

    placed = [[at(*point) for point in line] for line in lines]
    fence = ({"type": "LineString", "coordinates": placed[0]} if len(lines) == 1 else
             {"type": "MultiLineString", "coordinates": placed})
    summary = either_server.put("geo", collection(
        feature(polygon((*at(0, 0), 10 * scale, 10 * scale))),
        feature(fence, role="obstacle", id="fence")))
    assert summary["area"] == pytest.approx(100 * scale ** 2, rel=1e-4)
    across = {"from": at(1, 1), "to": at(9, 1)}
    assert either_server.ask("geo", "path", across)["reason"] == "unreachable"
    either_server.request("PATCH", "/v1/maps/geo", {"edits": [{"remove": "fence"}]})
    assert either_server.ask("geo", "path", across)["cost"] == pytest.approx(8 * scale)


def test_areas_join_as_their_unit_squares_do(either_server):
    rng = random.Random(1)

    def squares(x, y, width, height):
        return {(i, j) for i in range(x, x + width) for j in range(y, y + height)}

    for _ in range(25):
        features, ground, blocked = [], set(), set()
        for index in range(rng.randint(2, 7)):
            x, y, width, height = *rng.choices(range(9), k=2), *rng.choices(range(3, 9), k=2)
            rects = [(x, y, width, height), (x + 1, y + 1, width - 2, height - 2)]
            rects = rects[:rng.randint(1, 2)]
            role = "obstacle" if index > 3 else "walkable"
            features.append(feature(polygon(*rects), role=role))
            (blocked if index > 3 else ground).update(
                squares(*rects[0]).difference(*(squares(*hole) for hole in rects[1:])))
        assert either_server.put("geo", collection(*features))["area"] == len(ground - blocked)
        either_server.put("copy", either_server.get("/v1/maps/geo/export").json)
        cells = sorted(squares(0, 0, 17, 17))
        labels = either_server.ask("copy", "components",
                                   {"points": [[x + 0.5, y + 0.5] for x, y in cells]})["labels"]
        assert {cell for cell, label in zip(cells, labels) if label >= 0} == ground - blocked


def test_a_region_does_not_bridge_a_gap(server):
    server.put('geo?costs={"mud":2}',
               collection(feature(polygon((0, 0, 2, 2))), feature(polygon((3, 0, 2, 2)))))
    edit = {"add": {"id": "a", "terrain": "mud", "rect": [0, 0, 5, 2]}}
    assert server.request("PATCH", "/v1/maps/geo", {"edits": [edit]}).json["area"] == 8


def test_named_obstacles_can_be_removed(server):
    def block(x, **properties):
        return feature(polygon((x, 6, 1, 1)), role="Obstacle", **properties)

    body = collection(feature(YARD), block(1, name="crate"), block(3, name="crate"),
                      block(5, id="crate#2"), {**block(7, name="x"), "id": 12})
    assert server.put("geo", body)["area"] == 92
    for area, name in enumerate(["crate", "crate#2", "crate#3", "12"], 93):
        reply = server.request("PATCH", "/v1/maps/geo", {"edits": [{"remove": name}]})
        assert reply.json["area"] == area


def test_invert(server):
    house = feature(polygon((0, 0, 10, 5)))
    for body, bounds in [(house, [-1, -1, 11, 6]),
                         (collection(house, bbox=[0, 0, 10, 5]), [-1, -1, 11, 6]),
                         (collection(house, bbox=[-5, 0, 0, 20, 9, 1]), [-5, 0, 20, 9]),
                         (collection(house, feature(polygon((0, 0, 20, 20)), role="walkable")),
                          [0, 0, 20, 20])]:
        summary = server.put("geo?invert=true", body)
        assert summary["bounds"] == bounds and "obstacles" in summary["import"]["rule"]
        assert summary["area"] == (bounds[2] - bounds[0]) * (bounds[3] - bounds[1]) - 50


def test_a_mesh_comes_back_from_its_own_geojson(server):
    before = server.put("world", {"bounds": [0, 0, 9, 9], "obstacles": [{"circle": [3, 3, 1]}],
                                  "regions": [{"terrain": "mud", "rect": [6, 0, 1, 9]}],
                                  "costs": {"mud": 3}})
    after = server.put('geo?costs={"mud":3}', server.get("/v1/maps/world/mesh?format=geojson").body)
    assert after["area"] == pytest.approx(before["area"])
    assert server.ask("geo", "locate", {"point": [6.5, 4]})["terrain"] == "mud"


def test_what_is_skipped_or_repaired_is_told(server):
    bow = {"type": "Polygon", "coordinates": [[[20, 0], [22, 2], [22, 0], [20, 2]]]}
    summary = server.put("geo", collection(feature(YARD), feature(bow), feature(None),
                                           feature({"type": "Point", "coordinates": [1, 1]})))
    assert summary["area"] == 98
    assert [warning.split()[-2:] for warning in summary["warnings"]] == [["dropped:", "1"],
                                                                         ["read:", "2"]]
    assert '"obstacles"' in server.put("geo", feature(YARD, role="obstacles"))["warnings"][0]


@pytest.mark.parametrize("body, words, field", [
    (collection(), "no polygon", None),
    ({"type": "LineString", "coordinates": [[0, 0], [1, 1]]}, "no polygon", None),
    (polygon((0, 0, 0, 5)), "no polygon", None),
    ({"type": "FeatureCollection"}, "a list of features", "features"),
    (collection(3), "a geometry", "features[0]"),
    ({"type": "Polygon"}, "a list of rings", "coordinates"),
    ({"type": "Polygon", "coordinates": ring(0, 0, 1, 1)}, "a position", "coordinates[0][0]"),
    (collection(feature(YARD), feature({"type": "MultiPolygon", "coordinates": [[[["1", 2]]]]})),
     "a position", "features[1].geometry.coordinates[0][0][0]"),
    (feature({"type": "Circle"}), "a geometry", "geometry"),
    (polygon((0, 0, 1e300, 1)), "within 1e100", "coordinates[0][1]"),
])
def test_broken_geojson_is_explained(server, refused, body, words, field):
    refused(server.request("PUT", "/v1/maps/broken", body), "invalid_map", words, field=field)


def test_a_long_name_is_cut_to_an_id(server):
    square = {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 1]]]}
    feature = {"type": "Feature", "properties": {"name": "n" * 200}, "geometry": square}
    server.put("named?invert=true", {"type": "FeatureCollection", "features": [feature] * 2})
    obstacles = server.get("/v1/maps/named/export").json["obstacles"]
    assert [each.get("id") for each in obstacles] == ["n" * 128, "n" * 116 + "#2"]
