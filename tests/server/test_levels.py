"""3D levels through each route, on a bridge over a road and a spiral ramp."""

import math
import random
import struct

import pytest

from daemon import Daemon
from level_data import (DECK, TOP, TURN, as_obj, ask_detour, crossing, crossing_faces,
                        crossing_heights, on_spiral)

ON_DECK, UNDER_DECK = [17, DECK, 15], [17, 0, 15]
FACET_ERROR = 0.06  # in height, since the spiral is made of flat triangles
GATE = {"rect": [16, 12, 1, 6]}
ACROSS_DECK = {"from": [13, DECK, 15], "to": [21, DECK, 15]}
ALONG_ROAD = {"from": [13, 0, 15], "to": [21, 0, 15]}
# A floor, a ramp from its right edge, and a floor over the first.
LOFT = {"vertices": [[0, 0, 0], [9, 0, 0], [9, 0, 4], [0, 0, 4], [12, 0, 0], [12, 0, 4], [12, 3, 8],
                     [9, 3, 8], [9, 3, 10], [12, 3, 10], [0, 3, 10], [0, 3, 0], [8, 3, 0],
                     [8, 3, 8]],
        "polygons": [[0, 1, 2, 3], [1, 4, 5, 2], [2, 5, 6, 7], [7, 6, 9, 8],
                     [11, 12, 13, 7, 8, 10]]}


@pytest.fixture(scope="module")
def ask(server, conforms):
    server.put("crossing?radius=0.4&wait=true", crossing())
    schemas = {"locate": "Location"}

    def call(route, name="crossing", **fields):
        fields = {key.rstrip("_"): value for key, value in fields.items()}
        return conforms(server.ask(name, route, fields), schemas.get(route, route.title()))
    return call


@pytest.fixture(scope="module")
def tile_set(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiles")
    (folder / "level.obj").write_text(crossing())
    ask_detour("bake", folder / "level.bin", 0.4, folder / "level.obj",
               rows=[[17, DECK, 13.9, 17, 0, 11, 0]])
    return (folder / "level.bin").read_bytes()


def edit(server, name, *edits):
    reply = server.request("PATCH", f"/v1/maps/{name}", {"edits": edits})
    assert reply.status == 200, reply.body


def is_on_a_floor(point):
    return any(abs(point[1] - height) <= FACET_ERROR
               for height in crossing_heights(point[0], point[2]))


def check_walk(path):
    """No stretch climbs more than its slope and one step allow, or leaves the floors."""
    for a, b in zip(path, path[1:]):
        run = math.dist(a[::2], b[::2])
        assert abs(a[1] - b[1]) <= 0.5 * run + 1.1, (a, b)
    assert all(map(is_on_a_floor, path)), path


def test_summary(server, ask, conforms):
    summary = conforms(server.get("/v1/maps/crossing").json, "Summary")
    assert summary["bounds"] == [0, 0, 0, 60, TOP, 30]
    assert [summary[name] for name in ("kind", "up", "agent_height", "voxel_size", "warnings")] == [
        "mesh", "y", 2, 0.2, []]


def test_no_path_jumps_between_floors(server, ask):
    points = ask("random", count=600, seed=1, reachable_from=UNDER_DECK)["points"]
    assert {round(y / TURN) for _, y, _ in points} >= {0, 1, 2}
    for options in ({}, {"algorithm": "astar", "smooth": True}, {"detail": "cells"}):
        queries = [{"from": a, "to": b} for a, b in zip(points[::2], points[1::2])]
        results = server.ask("crossing", "batch", {"queries": queries, "defaults": options})
        for query, result in zip(queries, results["results"]):
            check_walk(result["path"])
            assert math.dist(result["path"][-1], query["to"]) < 1e-6


def test_the_same_spot_on_two_floors(ask):
    assert ask("path", from_=UNDER_DECK, to=ON_DECK, smooth=True)["length"] > 20
    climb = ask("path", from_=on_spiral(0.25), to=on_spiral(2.25))
    assert 2 * 2 * math.pi * 3.4 < climb["length"] < 2 * 2 * math.pi * 5.5
    assert all(is_on_a_floor(point) for point in climb["path"])
    by = ask("path", from_=UNDER_DECK, to=[17, 0, 5], via=[ON_DECK])
    assert ON_DECK in by["path"] and by["path"][-1] == [17, 0, 5]


def test_a_point_at_each_change_of_slope(server, ask):
    server.put("loft", LOFT)
    assert ask("path", "loft", from_=[10, 1, 1], to=[10, 3, 9])["path"] == [
        [10, 0, 1], [10, 0, 4], [10, 3, 8], [10, 3, 9]]
    assert ask("path", "loft", from_=[1, 0, 1], to=[1, 3, 1])["path"] == [
        [1, 0, 1], [9, 0, 4], [9, 3, 8], [8, 3, 8], [1, 3, 1]]


def test_a_point_finds_its_floor(ask):
    assert [ask("locate", point=[17, y, 15]).get("height") for y in (-2.1, -1, 1.9, 2.1, 6.1)] == [
        None, 0, 0, DECK, None]
    assert ask("locate", point=ON_DECK)["clearance"] == pytest.approx(2)
    assert ask("locate", point={"x": 17, "y": 0, "z": 15})["clearance"] > 4
    assert ask("nearest", point=[17, 9, 15])["point"] == ON_DECK
    assert ask("nearest", point=[17, 9, 15], max_distance=4)["point"] is None
    x, y, z = ask("nearest", point=[17, DECK, 18])["point"]
    assert abs(x - 17) < 0.1 and y == DECK and 16.3 < z <= 16.6
    assert ask("components", points=[ON_DECK, [17, 20, 15]])["labels"] == [0, -1]


def test_a_miss_is_told_the_bounds(server, ask, refused):
    told = {"bounds": [0, 0, 0, 60, TOP, 30], "up": "y"}.items()
    lost = [17, 25, 0.5]
    assert ask("path", from_=UNDER_DECK, to=lost)["reason"] == "goal_outside"
    assert ask("path", from_=[5, 5, 5], to=ON_DECK)["reason"] == "start_blocked"
    for reply in (ask("path", from_=UNDER_DECK, to=lost), ask("locate", point=lost),
                  ask("slide", from_=lost, to=ON_DECK), ask("raycast", from_=lost, to=ON_DECK),
                  ask("matrix", sources=[ON_DECK], targets=[UNDER_DECK, lost]),
                  ask("field", targets=[ON_DECK], points=[lost]), ask("components", points=[lost]),
                  ask("random", around=lost, within=1)):
        assert told <= reply.items()
    assert "bounds" not in ask("matrix", sources=[ON_DECK], targets=[UNDER_DECK])
    refused(server.request("POST", "/v1/maps/crossing/steer", {"agents": [{"position": lost}]}),
            "invalid", "[0, 0, 0] to [60, 10, 30], with y up")
    refused(server.get("/v1/maps/crossing/path?from=1,1&to=5,0,5"), "invalid",
            "with y up, found [1,1]. The level's bounds are [0, 0, 0] to [60, 10, 30]",
            field="from")


def test_lines_keep_to_their_floor(ask):
    assert ask("raycast", from_=[17, 0, 5], to=[17, 0, 25])["clear"]
    assert ask("raycast", from_=[1, 0, 15], to=ON_DECK)["clear"]
    ceiling = ask("raycast", from_=[17, 0, 5], to=ON_DECK)
    assert (ceiling["clear"], ceiling["hit"], ceiling["normal"]) == (False, UNDER_DECK, [0, -1, 0])
    rail = ask("raycast", from_=ON_DECK, to=[17, DECK, 25])
    assert rail["hit"][1] == DECK and rail["normal"] == pytest.approx([0, 0, -1], abs=0.05)
    x, y, z = ask("slide", from_=ON_DECK, to=[20, DECK, 19])["point"]
    assert x > 19 and y == DECK and z < 17
    around = ask("random", count=50, seed=1, around=ON_DECK, within=1.5)["points"]
    assert {y for _, y, _ in around} == {DECK}
    detour = [UNDER_DECK, [17, 0, 5], [1, 0, 5], [1, 0, 15], ON_DECK]
    short = ask("smooth", path=detour)
    assert short["valid"] and 20 < short["length"] < 52 and short["path"][-1] == ON_DECK
    assert ask("smooth", path=[[17, 0, 5], UNDER_DECK, ON_DECK])["blocked_at"] == 1


@pytest.mark.parametrize("algorithm", ["polyanya", "astar"])
def test_targets_are_on_their_floor(ask, algorithm):
    def end(**fields):
        return ask("path", from_=[17, 0, 5], algorithm=algorithm, **fields)["path"][-1]

    assert end(targets=[ON_DECK]) == ON_DECK
    assert end(targets=[GATE])[1] == 0
    assert end(targets=[{**GATE, "heights": [3, 5]}])[1] == DECK
    assert end(to=ON_DECK, range=2)[1] == pytest.approx(DECK, abs=0.2)
    assert end(to=ON_DECK, range=6) == pytest.approx([17, 0, 9], abs=0.5)
    assert end(to=[17, 9, 15], partial=True) == ON_DECK
    assert end(targets=[{"rect": [30, 0, 30, 30], "heights": [8, 20]}])[1] > 6


def test_a_field_leads_up_the_spiral(ask):
    goal = ask("nearest", point=on_spiral(2.3))["point"]
    here, distances = UNDER_DECK, []
    while not distances or distances[-1] > 0:
        field = ask("field", targets=[goal], points=[here])
        distances += field["distances"]
        here = field["next"][0]
        assert distances == sorted(set(distances), reverse=True)
    assert here == pytest.approx(goal)
    assert distances[0] == pytest.approx(ask("path", from_=UNDER_DECK, to=goal)["cost"])


@pytest.mark.parametrize("route, fields", [
    ("path", {"from": UNDER_DECK, "to": ON_DECK}),
    ("path", {"from": UNDER_DECK, "targets": [ON_DECK], "algorithm": "dijkstra"}),
    ("field", {"targets": [ON_DECK], "points": [UNDER_DECK]}), ("reachable", {"from": ON_DECK})])
def test_streams(server, ask, conforms, route, fields):
    events = server.events("crossing", f"{route}/stream", {**fields, "every": 9})
    conforms(events[0].data, "StartEvent")
    shown = [point for event in events[1:-1] for name in ("closed", "opened", "best")
             for point in event.data[name]]
    assert {0, DECK} <= {y for _, y, _ in shown}
    assert all(map(is_on_a_floor, shown))
    assert events[-1].name == "result"


@pytest.mark.parametrize("floor", [1.0, 1.03, 1.07, 1.11, 1.16])
def test_a_door_may_start_at_the_height_of_its_floor(server, floor):
    ground = [[x, 0, z] for x, z in [(20, 0), (20, 4), (24, 4)]]
    deck = [[x, floor, z] for x, z in [(0, 0), (0, 4), (10, 4), (10, 0)]]
    server.put("deck", {"vertices": deck + ground, "triangles": [[0, 1, 2], [0, 2, 3], [4, 5, 6]],
                        "voxel_size": 0.2})
    way = {"from": [2, floor, 2], "to": [8, floor, 2]}
    for low, status in (floor, "none"), (floor + 0.5, "found"):
        door = {"rect": [5, -1, 1, 6], "heights": [low, floor + 2]}
        assert server.ask("deck", "path", {**way, "avoid": [door]})["status"] == status


def test_nearest_prefers_a_ledge_to_the_ground_below(server):
    server.put("ledge", {"vertices": [[x, y, z] for y, left in [(0, 0), (1.5, 5)] for x, z in [
        (left, 0), (left, 4), (left + 5, 4), (left + 5, 0)]],
        "polygons": [[0, 1, 2, 3], [4, 5, 6, 7]]})
    for point, nearest in ([4.8, 1.5, 2], [5, 1.5, 2]), ([4.5, 0.9, 2], [4.5, 0, 2]):
        assert server.ask("ledge", "nearest", {"point": point})["point"] == nearest


def test_refusals_suit_a_level(server, ask, refused):
    refused(server.request("POST", "/v1/maps/crossing/plan", {"agents": []}), "unsupported",
            "on a level, use path and steer")
    refused(server.request("PUT", "/v1/maps/turned", {"fork": "crossing", "up": "z"}),
            "unsupported", "for a fork")


def test_a_door_leaves_other_floors_alone(server, ask):
    def lengths(name, **more):
        return [ask("path", name, **way, **more)["length"] for way in (ACROSS_DECK, ALONG_ROAD)]

    upper, lower = {**GATE, "heights": [3, 5]}, {**GATE, "heights": [-1, 2]}
    deck, road = lengths("crossing", avoid=[upper])
    assert deck > 30 and road == 8
    deck, around = lengths("crossing", avoid=[lower])
    # The gate is grown by the radius.
    assert deck == 8 and math.hypot(2.6, 3.4) + 1.8 + math.hypot(3.6, 3.4) > around > 10.6
    assert min(lengths("crossing", avoid=[GATE])) > 8
    # Over the start, but on another floor, a shape is not skipped.
    assert ask("path", from_=[16.5, 0, 15], to=[16.5, DECK, 15], avoid=[upper],
               snap=0)["reason"] == "goal_blocked"

    server.put("bridge", {"fork": "crossing"})
    edit(server, "bridge", {"add": {"id": "door", **lower}})
    assert lengths("bridge") == pytest.approx([8, around]) and lengths("crossing") == [8, 8]
    assert lengths("bridge", radius=1)[1] > around
    edit(server, "bridge", {"remove": "door"}, {"costs": {"mud": 3}},
         {"add": {"id": "mud", "terrain": "mud", **upper}})
    assert [ask("path", "bridge", **way)["cost"] for way in (ACROSS_DECK, ALONG_ROAD)] == [10, 8]
    assert ask("path", "bridge", from_=[16.5, 0, 15], targets=[{"terrain": "mud"}])["length"] > 20


def test_carving_keeps_a_polygon_with_a_needle_corner_joined(server):
    """Its first two corners are one step of the lattice apart. The crate is on the floor of the
    third polygon alone, but cuts the side that the first shares with that."""
    plan = [(1e-9, 0), (0, 0), (100, -34), (200, -1e-9), (0, -100), (200, -100)]
    polygons = [[0, 1, 2, 3], [1, 4, 2], [2, 5, 3]]
    server.put("needle", {
        "vertices": [[x, 0, z] for x, z in plan], "polygons": polygons,
        "neighbors": [[-1, 1, 2, -1], [-1, -1, 0], [-1, -1, 0]],
        "detail": [[[-999, y, -999], [999, y, -999], [0, y, 999]] for y in (0, 0, 0.5)],
        "obstacles": [{"rect": [145, -30, 10, 20], "heights": [0.4, 1]}]})
    assert server.ask("needle", "raycast", {"from": [60, 0, -10], "to": [30, 0, -30]})["clear"]


def test_edits_give_what_an_upload_does(server, ask):
    dice = random.Random(3)
    server.put("worn", {"fork": "crossing"})
    for turn in range(40):
        low = dice.choice([-1, 3, 6])
        shape = {"circle": [dice.uniform(0, 55), dice.uniform(8, 22), dice.uniform(0.2, 1.5)]}
        edit(server, "worn", {"add": {"id": f"{turn % 15}", "heights": [low, low + 2.5], **shape}})
    fresh = server.put("fresh", server.get("/v1/maps/worn/export").body)
    assert fresh["area"] == pytest.approx(server.get("/v1/maps/worn").json["area"])
    points = ask("random", "worn", count=20, seed=2)["points"]
    worn, fresh = (sum(ask("matrix", name, sources=points, targets=points)["costs"], [])
                   for name in ("worn", "fresh"))
    assert worn == pytest.approx(fresh)


def test_a_ladder(server, ask):
    server.put("rungs", {"fork": "crossing"})
    edit(server, "rungs", {"add": {"id": "up", "from": UNDER_DECK, "to": ON_DECK}})
    for algorithm in ("auto", "astar"):
        way = ask("path", "rungs", from_=[17, 0, 14], to=[18, DECK, 15], algorithm=algorithm)
        assert way["path"] == [[17, 0, 14], UNDER_DECK, ON_DECK, [18, DECK, 15]]
        assert (way["cost"], way["links"]) == (2 + DECK, [{"id": "up", "path_index": 1}])
    assert ask("smooth", "rungs", path=way["path"])["path"] == way["path"]
    field = ask("field", "rungs", targets=[[18, DECK, 15]], points=[UNDER_DECK])
    assert field["next"] == [ON_DECK]


def test_steering(ask):
    def steer(*agents, steps):
        return ask("steer", dt=0.1, steps=steps, agents=agents)["agents"]

    upper, lower = steer({"position": [14, DECK, 15], "target": [20, DECK, 15]},
                         {"position": [20, 0, 15], "target": [14, 0, 15]}, steps=30)
    assert upper["position"] == pytest.approx(ON_DECK) and upper["velocity"] == [1, 0, 0]
    assert lower["position"] == pytest.approx(UNDER_DECK)
    assert not steer({"position": UNDER_DECK, "target": ON_DECK}, steps=1)[0]["arrived"]
    path = ask("path", from_=[50, 0, 5], to=on_spiral(2.3))["path"]
    for start in (path[0], on_spiral(1.3)):
        climber, = steer({"position": start, "path": path, "max_speed": 3}, steps=400)
        assert climber["arrived"] and math.dist(climber["position"], path[-1]) < 0.5


def test_z_up(server, ask):
    def swapped(point):
        return [point[0], point[2], point[1]]

    faces = [[swapped(point) for point in reversed(face)] for face in crossing_faces()]
    assert server.put("blender?up=z&radius=0.4", as_obj(faces))["bounds"] == [0, 0, 0, 60, 30, TOP]
    expected = ask("path", from_=UNDER_DECK, to=ON_DECK)
    found = ask("path", "blender", from_=swapped(UNDER_DECK), to=swapped(ON_DECK))
    assert found["length"] == pytest.approx(expected["length"], abs=0.5)
    assert found["path"][-1] == swapped(ON_DECK)
    assert "try up=z" in server.put("sideways", as_obj(faces[:1]))["warnings"][0]


@pytest.mark.parametrize("up", ["y", "z"])
def test_a_mesh_as_obj_faces_up(server, ask, up):
    loft = {**LOFT, "up": up}
    if up == "z":
        loft["vertices"] = [[x, z, y] for x, y, z in LOFT["vertices"]]
    area = server.put("loft", loft)["area"]
    mesh = ask("mesh", "loft")
    assert mesh["up"] == up and sorted(mesh["vertices"]) == sorted(loft["vertices"])
    text = server.get("/v1/maps/loft/mesh?format=obj").body
    assert server.put(f"again?up={up}", text)["area"] == pytest.approx(area)


def test_obj_as_editors_write_it(server):
    corners = [(0, 0), (0, 12), (12, 12), (12, 8), (4, 8), (4, 4), (12, 4), (12, 0)]
    text = ("# a C\r\nmtllib c.mtl\r\no c\r\n" +
            "".join(f"v {x} 0 {z} 1 \r\n" for x, z in corners) +
            "vn 0 1 0\r\nf 1/1/1 2//1 3/1 4 \\\r\n 5 6 -2 -1 # concave")
    assert server.put("concave", text)["area"] == 112
    assert not server.ask("concave", "locate", {"point": [8, 0, 6]})["walkable"]


@pytest.mark.parametrize("zero", ["0.", ".0", "-0.", "0e0"])
def test_obj_is_recognised_however_its_numbers_are_spelt(server, zero):
    text = f"v {zero} {zero} {zero}\nv 0. 0. 20.\nv 20. 0. 0.\nf 1 2 3\n"
    assert server.put("spelt", text)["import"]["format"] == "obj"


def test_export_and_the_store(tile_set):
    door = {"add": {"id": "door", **GATE, "heights": [-1, 2]}}
    link = {"add": {"id": "jump", "from": [20, DECK, 15], "to": [20, 0, 15], "directed": True}}
    query = {"from": [13, 0, 15], "to": on_spiral(1.5)}
    with Daemon(store="maps.db") as server:
        before = {}
        for name, body in (("obj", crossing()), ("detour", tile_set)):
            server.put(f"{name}?radius=0.4", body)
            edit(server, name, door, link)
            exported = server.get(f"/v1/maps/{name}/export").body
            server.put("copy", exported)
            assert server.get("/v1/maps/copy/export").body == exported
            before[name] = server.ask(name, "path", query)["path"]
            assert server.ask("copy", "path", query)["path"] == before[name] != []
        server.restart()
        assert {name: server.ask(name, "path", query)["path"] for name in before} == before


def with_polygons(tile_set, change):
    """Calls `change` with the flags and the area of each polygon on the deck, and saves them."""
    data, start = bytearray(tile_set), 48
    while start < len(data):
        polygon_count, vertex_count = struct.unpack_from("<ii", data, start + 24)
        for i in range(polygon_count):
            at = start + 100 + 12 * vertex_count + 32 * i
            _, *corners, flags, count, area = struct.unpack_from("<I12HHBB", data, at)
            points = [struct.unpack_from("<3f", data, start + 100 + 12 * v)
                      for v in corners[:count]]
            if count > 2 and all(x < 35 for x, _, _ in points) and any(y > 2 for _, y, _ in points):
                flags, area = change(flags, area)
                struct.pack_into("<HBB", data, at + 28, flags, count, area)
        start += struct.unpack_from("<i", data, start - 4)[0] + 8
    return bytes(data)


def test_areas_and_flags(server, ask, tile_set):
    marked = with_polygons(tile_set, lambda flags, _: (flags, 7))
    summary = server.put('areas?costs={"7":2}', marked)
    assert summary["costs"] == {"#": None, ".": 1, "0": 1, "7": 2}
    assert ask("locate", "areas", point=ON_DECK)["terrain"] == "7"
    assert [ask("path", "areas", **way)["cost"] for way in (ACROSS_DECK, ALONG_ROAD)] == [16, 8]
    assert ask("path", "areas", **ACROSS_DECK, costs={"7": None})["reason"] == "start_blocked"
    assert ask("path", "areas", **ALONG_ROAD, costs={"7": None})["cost"] == 8
    server.put("areas", with_polygons(tile_set, lambda _, area: (0, area)))
    assert not ask("locate", "areas", point=ON_DECK)["walkable"]


def test_a_damaged_tile_set_is_refused_or_served(server, refused, tile_set):
    for size in (8, 44, 100, len(tile_set) - 1):
        refused(server.request("PUT", "/v1/maps/cut", tile_set[:size]), "invalid_map")
    dice = random.Random(1)
    statuses = set()
    for _ in range(300):
        data = bytearray(tile_set)
        for _ in range(dice.choice([1, 3, 10])):
            value = dice.choice([0, 1, 0x80, 0xFF, dice.randrange(256)])
            data[dice.randrange(8, len(data))] = value
        reply = server.request("PUT", "/v1/maps/damaged?persist=false", bytes(data))
        statuses.add(reply.status)
        if reply.status < 300:
            query = {"from": UNDER_DECK, "to": on_spiral(2), "snap": 5, "partial": True}
            assert "status" in server.ask("damaged", "path", query)
    assert {200, 422} <= statuses <= {200, 201, 413, 422}


def test_a_tower_has_any_number_of_floors(server):
    server.put("tower", as_obj([[x, y, 0], [x, y, 6], [x + 2, y, 6], [x + 2, y, 0]]
                               for y in range(0, 900, 3) for x in range(0, 24, 3)))
    assert server.ask("tower", "components", {"radius": 0.5})["sizes"] == [5] * 2400


def test_a_heap_of_triangles_is_baked(server):
    dice = random.Random(1)
    for climb in (0.05, 5):
        centres = [(dice.uniform(0, 12), dice.uniform(0, 12), dice.uniform(0, 12))
                   for _ in range(400)]
        faces = [[[x + dice.uniform(-2, 2), y + dice.uniform(-0.7, 0.7), z + dice.uniform(-2, 2)]
                  for _ in range(3)] for x, y, z in centres]
        server.put(f"heap?agent_height=0.2&max_climb={climb}", as_obj(faces))
        areas = [server.ask("heap", "mesh", {"radius": radius})["area"] for radius in (0, 0.1, 0.3)]
        assert areas[0] > areas[1] > areas[2] > 0


def test_a_bake_has_a_limit(refused):
    with Daemon("--max-level-voxels", 1000) as server:
        refused(server.request("PUT", "/v1/maps/m", crossing()), "too_large", "--max-level-voxels")
        assert server.put("m", as_obj(crossing_faces()[:4]))["polygon_count"] > 0


def test_a_ready_mesh_takes_any_radius_floor_by_floor(server, ask):
    server.put("loft", LOFT)
    assert ask("nearest", "loft", point=[4, 0, 3.9], radius=0.5)["point"] == [4, 0, 3.5]
    assert ask("locate", "loft", point=[4, 3, 3.9], radius=0.5)["height"] == 3
    assert ask("path", "loft", from_=[2, 0, 2], to=[2, 3, 2], radius=0.9)["status"] == "found"
    assert ask("path", "loft", from_=[2, 0, 2], to=[2, 3, 2], radius=1.1)["status"] == "none"
    assert ask("mesh", "loft", radius=30)["polygons"] == []


@pytest.mark.parametrize("target, body, code, words", [
    ("PUT x", "v 0 0 0\nv 1 0 0\nf 1 2 3\n", "invalid_map", 'counted from 1, found "3"'),
    ("PUT x", "v 0 0 0\nv 1 nan 0\n", "invalid_map", 'x, y and z, found "nan"'),
    ("PUT x", "v 0 0 0\n", "invalid_map", "no faces"),
    ("PUT x", b"TEST\1\0\0\0", "invalid_map", "a tile cache (TSET)"),
    ("PUT x", b"TSET\0\0\0\1", "invalid_map", "a tile cache (TSET)"),
    ("PUT x", b"VAND\7\0\0\0", "invalid_map", "a single tile"),
    ("PUT x", b"MSET\0\0\0\1", "invalid_map", "big-endian"),
    ("PUT x?up=z", {"rows": [".."]}, "unsupported", "flat map"),
    ("PUT x?max_slope=30", LOFT, "unsupported", "not baked"),
    ("PUT x", {**LOFT, "detail": [[[0, 0, 0]]] * 5}, "invalid_map", "three points"),
    ("PUT x", {**LOFT, "triangles": []}, "invalid_map", "both"),
    ("PUT x", {**LOFT, "baked_radius": 0.5, "radius": 1}, "unsupported", "0.5 baked in"),
    ("PUT x", {"bounds": [0, 0, 9, 9], "obstacles": [{**GATE, "heights": [0, 1]}]}, "unsupported",
     "3D level"),
    ("PUT x", {"rows": [".."], "links": [{"from": [0, 0, 0], "to": [1, 0]}]}, "invalid_map",
     "[x, y]"),
    ("POST crossing/path", {**ALONG_ROAD, "avoid": [{**GATE, "heights": [1, 0]}]}, "invalid",
     "low"),
    ("POST crossing/path", {**ALONG_ROAD, "via": [[1, 1]]}, "invalid", "[x, y, z]"),
    ("POST crossing/path", {**ALONG_ROAD, "space": "grid"}, "unsupported", "space=mesh"),
    ("POST crossing/path", {**ALONG_ROAD, "algorithm": "gravity"}, "unsupported", "flat mesh"),
    ("POST crossing/network", {}, "unsupported", "no grid or network")])
def test_refusals(server, ask, refused, target, body, code, words):
    method, path = target.split()
    refused(server.request(method, f"/v1/maps/{path}", body), code, words)
