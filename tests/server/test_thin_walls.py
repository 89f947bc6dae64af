"""No rounding takes a point of the server's through a wall that is thinner than the rounding."""

import math
import struct

import pytest

WEST, EAST = [1, 10], [19, 10]


def halves(*wall):
    """A ready mesh of 20 by 20, divided from top to bottom by a wall with no thickness."""
    count = len(wall)
    vertices = [*wall, *wall, *([0, y] for _, y in wall), *([20, y] for _, y in wall)]
    polygons = [[2 * count + i, i, i + 1, 2 * count + i + 1] for i in range(count - 1)]
    polygons += [[count + i, 3 * count + i, 3 * count + i + 1, count + i + 1]
                 for i in range(count - 1)]
    neighbors = [[n - 1 if n % (count - 1) else -1, -1, n + 1 if (n + 1) % (count - 1) else -1, -1]
                 for n in range(len(polygons))]
    return {"vertices": vertices, "polygons": polygons, "neighbors": neighbors}


def strip(width):
    return {"bounds": [0, 0, 20, 20],
            "obstacles": [[[7, -1], [7 + width, -1], [13 + width, 21], [13, 21]]]}


def line(*points):
    return {"type": "FeatureCollection", "bbox": [0, 0, 20, 20], "features": [
        {"type": "Feature", "properties": {"role": "obstacle"},
         "geometry": {"type": "LineString", "coordinates": points}}]}


BENT = [[7, 0], [13.00037, 10.00041], [7, 20]]
MAPS = {"slanting": halves([7, 0], [13, 20]), "upright": halves([10, 0], [10, 20]),
        "bent": halves(*BENT), "line": line([7, -1], [13, 21]),
        "bent line": line([6.4, -1], BENT[1], [6.4, 21]),
        "thin": strip(0.0003), "nearly thick": strip(0.0016)}


def roundings(point):
    floats = [struct.unpack("f", struct.pack("f", x))[0] for x in point]
    return [point, floats, *([cut(1000 * x) / 1000 for x in floats]
                             for cut in [round, math.floor, math.ceil])]


def points_given(server, start, goal):
    def ask(route, **query):
        return server.ask("thin", route, query)
    move = {"from": start, "to": goal}
    along = {"from": [start[0], 1], "to": [start[0], 19]}
    yield ask("slide", **move)["point"]
    yield ask("raycast", **move)["hit"]
    yield ask("nearest", point=goal, reachable_from=start)["point"]
    yield from ask("path", **move, partial=True)["path"]
    yield from ask("path", **along, detail="cells")["path"]


@pytest.mark.parametrize("body", MAPS.values(), ids=MAPS)
@pytest.mark.parametrize("home, away", [(WEST, EAST), (EAST, WEST)])
def test_a_rounded_point_stays_on_its_side(server, body, home, away):
    server.put("thin", body)
    for y in range(1, 20, 2):
        for point in points_given(server, [home[0], y], [away[0], 20 - y / 2]):
            for rounded in roundings(point):
                row = server.ask("thin", "matrix", {"sources": [rounded], "targets": [home, away]})
                assert [cost is None for cost in row["costs"][0]] == [False, True], point


@pytest.mark.parametrize("name", ["bent", "bent line"])
def test_a_turn_keeps_clear_of_a_bend_and_its_segments_stay_clear(server, name):
    server.put("thin", MAPS[name])
    start, goal = [9, 1], [9, 19]
    path = server.ask("thin", "path", {"from": start, "to": goal})["path"]
    [turn] = server.ask("thin", "field", {"targets": [goal], "points": [start]})["next"]
    assert path[::2] == [start, goal] and len(path) == 3
    for each in [path[1], turn]:
        assert 0.0015 <= math.dist(each, BENT[1]) < 0.003 and each[0] > BENT[1][0]
        onward = server.ask("thin", "field", {"targets": [goal], "points": roundings(each)})
        assert onward["next"] == [goal] * 5
    assert server.ask("thin", "smooth", {"path": path})["valid"]


def test_a_point_on_a_thick_wall_stays_exact(server):
    server.put("thin", {"bounds": [0, 0, 20, 20], "obstacles": [{"rect": [10, 0, 0.004, 20]}]})
    assert server.ask("thin", "slide", {"from": WEST, "to": EAST})["point"] == [10, 10]
