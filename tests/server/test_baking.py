"""Baked levels against the triangles that they were modelled with.

Each seed makes a row of lanes. Something lies across each lane that the agent can just pass, or
just cannot. The whole is then turned, moved, scaled and rounded as an export might leave it.
"""

import math
import os
import random
import struct
from dataclasses import dataclass, field

import pytest

from daemon import Daemon
from level_data import as_obj, real_levels
from level_shapes import box, fence, flipped, floor, hill_height, hills, prism

SEEDS = range(12 * int(os.environ.get("TEST_SCALE", 1)))
HEIGHT = 2.0
MARGIN = 0.05 * HEIGHT
LENGTH, WIDTH = 24, 9  # of a lane, which runs along x
ERROR = 3e-3  # of the roundings


@dataclass
class Agent:
    radius: float
    climb: float
    slope: float


@dataclass
class Lane:
    walls: list = field(default_factory=list)  # faces that the agent cannot step over
    others: list = field(default_factory=lambda: [floor(0, 0, LENGTH, WIDTH)])
    end_height: float = 0
    solids: list = field(default_factory=list)  # points inside them, at the floor's height


def partition(dice, z0, z1, top, bottom=0):
    """Across the lane: a single quad, or a box that may be very thin."""
    thickness = dice.choice([0, 0.01, 0.1, 0.6])
    if thickness == 0:
        return [fence(12, z0, 12, z1, bottom, top)]
    return box(12, z0, 12 + thickness, z1, bottom, top)


def door(dice, agent, passes):
    width = 2 * agent.radius + 2.02 * MARGIN if passes else 2 * agent.radius - 0.02
    z = dice.uniform(1.5, 3)
    return Lane(partition(dice, 0, z, 3) + partition(dice, z + max(width, -0.01), WIDTH, 3))


def low_wall(dice, agent, passes):
    if passes:
        faces = partition(dice, 0, WIDTH, agent.climb - MARGIN) if agent.climb > MARGIN else []
        return Lane(others=Lane().others + faces)
    return Lane(partition(dice, 0, WIDTH, agent.climb + 0.02))


def lintel(dice, agent, passes):
    if passes:
        return Lane(others=Lane().others + partition(dice, 0, WIDTH, 4, HEIGHT + MARGIN))
    ceiling = flipped([floor(12, 0, 13, WIDTH, HEIGHT - 0.02)])
    return Lane(dice.choice([partition(dice, 0, WIDTH, 4, HEIGHT - 0.02), ceiling]))


def posts(dice, agent, passes):
    size = dice.choice([0.02, 0.1, 0.4])
    gap = 2 * agent.radius + 2.02 * MARGIN if passes else 2 * agent.radius - 0.02
    if gap < 0.3:
        return door(dice, agent, passes)
    places = [i * (size + gap) for i in range(math.ceil(WIDTH / (size + gap)))]
    return Lane([face for z in places for face in box(12, z, 12 + size, z + size, -0.5, 2.5)])


def stairs(dice, agent, passes):
    rise = agent.climb - MARGIN if passes else agent.climb + 0.02
    if rise <= 0:
        return Lane()
    tread, count = dice.choice([0.15, 0.28, 0.7]), dice.randint(1, 6)
    style = dice.choice(["stacked", "abutting", "open", "bevelled"])
    lane = Lane(end_height=count * rise)
    lane.others = [floor(0, 0, 10 if style == "bevelled" else LENGTH, WIDTH)]
    for i in range(count):
        x, y = 10 + i * tread, (i + 1) * rise
        end = LENGTH if i == count - 1 else x + tread
        if style == "bevelled":
            run = min(tread / 2, rise / math.tan(math.radians(agent.slope + 10)))
            faces = [floor(x, 0, x + run, WIDTH, y - rise, y), floor(x + run, 0, end, WIDTH, y)]
        elif style == "open":
            faces = box(x, 0, end - dice.choice([0, 0.03]), WIDTH, y - 0.01, y)
        else:
            faces = box(x, 0, LENGTH if style == "stacked" else end, WIDTH, 0, y)
        lane.others += faces
    return lane


def ramp(dice, agent, passes):
    slope = agent.slope - 1 if passes else agent.slope + 1
    run = min(3 / math.tan(math.radians(slope)), 12)
    top = run * math.tan(math.radians(slope))
    lane = Lane(end_height=top)
    style = dice.choice(["joined", "on the floor", "sunk", "solid"])
    strips = dice.choice([1, 7]) if style == "joined" else 1
    sunk = 0.3 if style == "sunk" else 0
    faces = [floor(6 + run * (i / strips - sunk), 0, 6 + run * (i + 1) / strips, WIDTH,
                   top * (i / strips - sunk), top * (i + 1) / strips) for i in range(strips)]
    lane.others = [floor(0, 0, 6 if style == "joined" else LENGTH, WIDTH),
                   floor(6 + run, 0, LENGTH, WIDTH, top)]
    lane.others += prism(faces[0], -1) if style == "solid" else faces
    return lane


def block(dice, agent, passes):
    """It stands on the floor or is sunk through it, with or without a bottom face."""
    faces = box(9, -1, 15, WIDTH - 2 * agent.radius - 2.02 * MARGIN if passes else WIDTH + 1,
                dice.choice([0, -1]), 5)
    if dice.random() < 0.3:
        del faces[1]
    return Lane(faces, solids=[[dice.uniform(10, 14), 0, 2]])


def moulding(dice, agent, passes):
    """Two ledges on a wall would each be a step, were they wide enough to stand on."""
    rise = 0.8 * agent.climb
    depth = 0.3 if passes else dice.choice([0.004, 0.05])
    if rise < MARGIN:
        return ramp(dice, agent, passes)
    lane = Lane(end_height=3 * rise)
    lane.others += [face for i in range(3)
                    for face in box(12 + i * depth, 0, LENGTH, WIDTH, i * rise, (i + 1) * rise)]
    return lane


def planks(dice, agent, passes):
    """Tiles of floor with cracks between them, or with one gap too wide to walk over."""
    crack = dice.choice([0, 1e-5, 0.04])
    cuts = [[0, *sorted(dice.sample(range(1, WIDTH), 2)), WIDTH] for _ in range(6)]
    return Lane(others=[floor(4 * i + (0.5 if i == 3 and not passes else crack), z0 + crack,
                              4 * i + 4, z1)
                        for i, row in enumerate(cuts) for z0, z1 in zip(row, row[1:])])


FEATURES = [door, low_wall, lintel, posts, stairs, ramp, block, moulding, planks]


class Placing:
    """From the lanes' own coordinates to those of the level, and back."""

    def __init__(self, dice):
        turn = dice.choice([0, math.pi / 4, dice.uniform(0, 7), dice.uniform(0, 7)])
        self.cos, self.sin = math.cos(turn), math.sin(turn)
        self.shift = [dice.uniform(-1, 1) * dice.choice([0, 50, 2000]) for _ in range(3)]
        self.scale = dice.choice([1, 1, 100])
        self.up = dice.choice("yz")
        self.round = dice.choice([lambda value: value, lambda value: round(value, 4),
                                  lambda value: struct.unpack("f", struct.pack("f", value))[0]])

    def into(self, point):
        x, y, z = point
        moved = [x * self.cos - z * self.sin, y, x * self.sin + z * self.cos]
        x, y, z = (self.round((own + by) * self.scale) for own, by in zip(moved, self.shift))
        return [x, y, z] if self.up == "y" else [x, -z, y]

    def out_of(self, point):
        point = point if self.up == "y" else [point[0], point[2], -point[1]]
        x, y, z = (own / self.scale - by for own, by in zip(point, self.shift))
        return [x * self.cos + z * self.sin, y, z * self.cos - x * self.sin]


def triangles(faces):
    return [(face[0], b, c) for face in faces for b, c in zip(face[1:], face[2:])]


def turn_of(a, b, c):
    return (b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])


def between(a, b, share):
    return [u + (v - u) * share for u, v in zip(a, b)]


def part_between(corners, low, high):
    for limit, sign in (low, 1), (high, -1):
        kept = []
        for a, b in zip(corners, [*corners[1:], *corners[:1]]):
            kept += [a] if sign * (a[1] - limit) >= 0 else []
            if (a[1] - limit) * (b[1] - limit) < 0:
                kept.append(between(a, b, (limit - a[1]) / (b[1] - a[1])))
        corners = kept
    return corners


def distance_to_segment(point, a, b):
    squared = (b[0] - a[0]) ** 2 + (b[2] - a[2]) ** 2
    along = (point[0] - a[0]) * (b[0] - a[0]) + (point[2] - a[2]) * (b[2] - a[2])
    nearest = between(a, b, min(max(along / squared, 0), 1) if squared else 0)
    return math.dist(point[::2], nearest[::2])


def plan_distance(a, b, corners):
    """From a segment to the outline of a polygon; negative if it crosses that."""
    least = math.inf
    for c, d in zip(corners, [*corners[1:], *corners[:1]]):
        if turn_of(a, b, c) * turn_of(a, b, d) < 0 and turn_of(c, d, a) * turn_of(c, d, b) < 0:
            return -1
        least = min(least, distance_to_segment(a, c, d), distance_to_segment(b, c, d),
                    distance_to_segment(c, a, b), distance_to_segment(d, a, b))
    return least


def holds(corners, point):
    turns = [turn_of(a, b, point) for a, b in zip(corners, [*corners[1:], *corners[:1]])]
    return min(turns) > 0 or max(turns) < 0


def is_on_a_face(point, faces):
    """Or over a crack beside one."""
    for a, b, c in faces:
        area = turn_of(a, b, c)
        if area < -1e-9:
            weights = [turn_of(point, b, c) / area, turn_of(a, point, c) / area,
                       turn_of(a, b, point) / area]
            height = sum(weight * corner[1] for weight, corner in zip(weights, (a, b, c)))
            if abs(height - point[1]) < 10 * ERROR and (
                    min(weights) >= 0 or 0 <= plan_distance(point, point, [a, b, c]) < 0.06):
                return True
    return False


def check_walk(path, lane, agent):
    walls, faces = triangles(lane.walls), triangles(lane.walls + lane.others)
    for a, b in zip(path, path[1:]):
        if math.dist(a[::2], b[::2]) < 1e-6:
            assert abs(a[1] - b[1]) <= agent.climb + 2 * ERROR, (a, b)
        else:
            assert is_on_a_face(between(a, b, 0.5), faces), (a, b)
        low, high = max(a[1], b[1]) + agent.climb + ERROR, min(a[1], b[1]) + HEIGHT - ERROR
        for wall in walls:
            distance = plan_distance(a, b, part_between(wall, low, high))
            assert distance >= max(agent.radius - ERROR / 10, 0), (a, b, wall)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_thing_is_passed_or_blocks_as_modelled(server, seed):
    dice = random.Random(seed)
    agent = Agent(dice.choice([0, 0, 0.25, 0.3, 0.6, 1.3]), dice.choice([0, 0.2, 0.35, 0.9]),
                  dice.choice([6, 30, 41, 45, 60]))
    kinds = [(feature, passes) for feature in FEATURES for passes in (True, False)]
    lanes = [feature(dice, agent, passes) for feature, passes in kinds]
    placing = Placing(dice)

    def into(index, point):
        return placing.into([point[0], point[1], point[2] + 2 * WIDTH * index])

    def out_of(index, point):
        x, y, z = placing.out_of(point)
        return [x, y, z - 2 * WIDTH * index]

    faces = [[into(i, point) for point in face]
             for i, lane in enumerate(lanes) for face in lane.others + lane.walls]
    dice.shuffle(faces)
    scale = placing.scale
    summary = server.put(f"lanes?up={placing.up}&agent_height={HEIGHT * scale}&max_climb="
                         f"{agent.climb * scale}&max_slope={agent.slope}", as_obj(faces))
    assert summary["warnings"] == []

    for i, (lane, (feature, passes)) in enumerate(zip(lanes, kinds)):
        ends = [{"from": into(i, [2, 0, dice.uniform(2, WIDTH - 2)]),
                 "to": into(i, [LENGTH - 2, lane.end_height, dice.uniform(2, WIDTH - 2)])}
                for _ in range(3)]
        queries = [{**each, "op": op} for each in ends for op in ("path", "raycast")]
        queries += [{"op": "locate", "point": into(i, point)} for point in lane.solids]
        results = server.ask("lanes", "batch", {"defaults": {"radius": agent.radius * scale},
                                                "queries": queries})["results"]
        about = (feature.__name__, passes, agent)
        for way, ray in zip(results[:6:2], results[1:6:2]):
            assert way.get("reason") == (None if passes else "unreachable"), about
            assert ray["clear"] <= passes, about
            check_walk([out_of(i, point) for point in way["path"]], lane, agent)
        assert not any(place["walkable"] for place in results[6:]), about


GROUND = [floor(0, 0, 20, 20)]
ROOM = flipped(box(0, 0, 20, 20, 0, 4))


def is_walkable(server, name, *points, **options):
    return [server.ask(name, "locate", {"point": point, **options})["walkable"] for point in points]


def with_t_junction(faces):
    """Splits the top of a box, so that its halves end in the middle of two sides."""
    (x0, y, z0), _, (x1, _, z1), _ = faces[0]
    return [floor(x0, z0, x0 + 1, z1, y), floor(x0 + 1, z0, x1, z1, y), *faces[1:]]


@pytest.mark.parametrize("faces, has_floor", [
    (GROUND + box(6, 6, 14, 14, 0, 5), False),
    (GROUND + box(6, 6, 14, 14, -1, 5) + box(9, 9, 16, 16, -1, 3), False),
    (GROUND + box(6, 6, 14, 14, 0, 2.5) + box(6, 6, 14, 14, 2.5, 5), False),
    (GROUND + with_t_junction(box(6, 6, 14, 14, 0, 5)), False),
    (GROUND + box(6, 6, 14, 14, 0, 5) + [fence(6, 6, 6, 1, 0, 5)], False),
    ([face for x in range(0, 20, 4) for z in range(0, 20, 4) for face in
      [floor(x, z, x + 4, z + 4)] + (box(x, z, x + 4, z + 4, 0, 4) if z == 8 else [])], False),
    (ROOM + box(6, 6, 14, 14, 0, 4), False),
    (GROUND + [face for y in (0, 2.5) for i, face in enumerate(box(6, 6, 14, 14, y, y + 2.5))
               if i != 1], False),
    (GROUND + box(6, 6, 14, 14, 2.2, 5), True),
    (GROUND + [floor(6, 6, 14, 14, 3)], True),
    (ROOM, True),
    (ROOM + box(-1, -1, 21, 21, -1, 5), True),
    (box(0, 0, 20, 20, -1, 0) + box(5, 5, 15, 15, 3, 4) + [
        face for x0, z0, x1, z1 in [(5, 5, 6, 15), (14, 5, 15, 15), (5, 5, 15, 6), (5, 14, 15, 15)]
        for face in box(x0, z0, x1, z1, 0, 3)], True),
], ids=["block", "overlapping", "stacked", "T-junction", "fence on its edge", "cubes on tiles",
        "pillar in a room", "stacked with no bottoms",
        "hanging block", "canopy", "room", "hollow solid", "walled in"])
def test_solids_have_no_ground_inside(server, faces, has_floor):
    server.put("solid", as_obj(faces))
    assert is_walkable(server, "solid", [10, 0, 10], [2, 0, 2]) == [has_floor, True]
    points = server.ask("solid", "random", {"count": 300, "seed": 1})["points"]
    assert any(8 < x < 12 and 8 < z < 12 and y < 1 for x, y, z in points) == has_floor
    # An obstacle is cut from what is left once the inside has been dropped.
    for point in points[:10]:
        crate = {"circle": [point[0], point[2], 0.3]}
        assert is_walkable(server, "solid", point, avoid=[crate]) == [False]


@pytest.mark.parametrize("ground", [GROUND, box(0, 0, 20, 20, -0.5, 0), box(0, 0, 20, 20, -9, 0)])
def test_a_mirrored_level_is_turned_right_side_out(server, ground):
    faces = ground + box(6, 6, 14, 14, 0, 5) + box(1, 1, 4, 4, 0, 0.5)
    right = server.put("right", as_obj(faces))
    mirrored = server.put("mirrored", as_obj([[-x, y, z] for x, y, z in face] for face in faces))
    assert mirrored["area"] == pytest.approx(right["area"]) and right["warnings"] == []
    assert mirrored["warnings"] == [
        "the level is inside out, as if mirrored on export: its faces were flipped"]
    assert is_walkable(server, "mirrored", [-10, 0, 10], [-10, 5, 10]) == [False, True]
    again = server.put("again", server.get("/v1/maps/mirrored/export").body)
    assert (again["area"], again["warnings"]) == (mirrored["area"], [])


def test_what_may_be_mirrored_is_told(server):
    crate, = server.put("told", as_obj(GROUND + flipped(box(1, 1, 4, 4, 0, 0.5))))["warnings"]
    assert crate.endswith("mirrored on export, flipped: 1")
    assert server.ask("told", "locate", {"point": [2, 0, 2]})["height"] == 0.5
    room, = server.put("told", as_obj(ROOM))["warnings"]
    assert "taken as rooms: 1" in room
    down, = server.put("told", as_obj(flipped(GROUND) + [floor(0, 0, 5, 5, 3)]))["warnings"]
    assert "looks down" in down


@pytest.mark.parametrize("radius", [0.25, 1, 5])
@pytest.mark.parametrize("turn", [0, 0.3, 1])
def test_clearance_is_the_radius_beside_any_wall(server, radius, turn):
    def turned(x, z):
        return [x * math.cos(turn) - z * math.sin(turn), 0, x * math.sin(turn) + z * math.cos(turn)]

    (x0, _, z0), (x1, _, z1) = turned(0, -10), turned(0, 10)
    server.put("wall", as_obj([floor(-30, -30, 30, 30), fence(x0, z0, x1, z1, 0, 3)]))
    for angle in (0, 0.4, 0.9, math.pi / 2):
        near, far = (turned(distance * math.cos(angle), 10 + distance * math.sin(angle))
                     for distance in (radius - 0.005, radius + MARGIN))
        assert is_walkable(server, "wall", near, far, radius=radius) == [False, True]
    touching = turned(radius, 3)
    assert is_walkable(server, "wall", touching, radius=radius) == [True]
    place = server.ask("wall", "locate", {"point": turned(radius + 2, 3), "radius": radius})
    assert place["clearance"] == pytest.approx(radius + 2, abs=0.002)


def test_a_radius_keeps_to_its_floor_on_a_spiral_stair(server):
    """The treads meet at a pole of no width, and the ledges at both ends start there too."""
    def rim(step, y):
        return [3 * math.cos(step * math.pi / 6), y, 3 * math.sin(step * math.pi / 6)]

    treads = [[[0, i / 4, 0], rim(i + 1, i / 4), rim(i, i / 4)] for i in range(40)]
    server.put("stair", as_obj(treads))
    ends = [[x / 2, y, z / 2] for x, y, z in (rim(1.5, 0.25), rim(38.5, 9.5))]
    way = server.ask("stair", "path", {"from": ends[0], "to": ends[1], "radius": 0.4})
    assert 3 * 2 * math.pi * 0.4 < way["length"] < 3 * 2 * math.pi * 0.42 + 3
    assert min(math.hypot(x, z) for x, _, z in way["path"]) >= 0.4 - ERROR / 10


@pytest.mark.parametrize("scale", [1, 100])
def test_a_ladder_may_lean_on_a_wall(server, scale):
    faces = GROUND + box(6, 6, 14, 14, 0, 5)
    server.put(f"ladder?agent_height={2 * scale}",
               as_obj([[scale * own for own in point] for point in face] for face in faces))
    link = {"from": [6 * scale, 0, 10 * scale], "to": [6 * scale, 5 * scale, 10 * scale]}
    server.request("PATCH", "/v1/maps/ladder", {"edits": [{"add": {"id": "up", **link}}]})
    for radius in (0, 0.0001, 0.3):
        way = {"from": [2 * scale, 0, 2 * scale], "to": [10 * scale, 5 * scale, 10 * scale]}
        assert server.ask("ladder", "path", {**way, "radius": radius * scale})["status"] == "found"


def test_links_that_a_profile_cannot_use_are_named():
    def edit(*edits):
        return server.request("PATCH", "/v1/maps/m", {"edits": edits}).json["warnings"]

    def told(profile, names):
        return ("links with an end that the agent cannot stand on, "
                f'for the profile "{profile}": {names}')

    with Daemon(store="maps.db") as server:
        server.put("m", as_obj(GROUND + [floor(22, 0, 23, 20)]))
        level = server.get("/v1/maps/m/export").json
        level["links"] = [{"id": "jump", "from": [20, 0, 5], "to": [22, 0, 5]},
                          {"from": [5, 0, 5], "to": [21, 0, 9]}]
        level["profiles"] = {"wide": {"radius": 0.6}}
        assert server.put("m", level)["warnings"] == [told("default", "links[1]"),
                                                      told("wide", '"jump", links[1]')]
        server.restart()
        assert edit({"profiles": {"wide": None}}) == [told("default", "links[1]")]
        assert edit({"add": {"id": "crate", "rect": [19, 4, 2, 2]}}) == [
            told("default", '"jump", links[1]')]


def test_a_coarse_voxel_size_says_what_it_breaks(server):
    faces = as_obj([floor(0, 0, 10, 20), floor(10.5, 0, 20, 20)])
    way = {"from": [2, 0, 5], "to": [18, 0, 5]}
    for size, status in (0.05, "none"), (0.2, "none"), (1, "found"):
        warnings = server.put(f"coarse?voxel_size={size}", faces)["warnings"]
        assert ["ground of up to 1" in each for each in warnings] == [True] * (size > 0.2)
        assert server.ask("coarse", "path", way)["status"] == status


@pytest.mark.races
def test_tiles_fit_together_on_any_number_of_workers():
    meshes = []
    for workers in (1, 3):
        with Daemon("--workers", workers) as server:
            assert server.put("bare", hills(120, 2, 0))["area"] == pytest.approx(120 ** 2)
            assert server.ask("bare", "components", {"radius": 1})["sizes"] == [
                pytest.approx(118 ** 2)]
            server.put("town", hills(120, 2, 60))
            meshes.append(server.ask("town", "mesh", {"radius": 0.5}))
    assert meshes[0] == meshes[1]


def clutter(dice, count, most_height, least_bottom=0):
    """Boxes, wedges, slabs and pyramids on a floor of 20 by 20. Many share a corner or a side."""
    faces = []
    for _ in range(count):
        x, z = (dice.choice([dice.uniform(4, 16), dice.randint(4, 16)]) for _ in range(2))
        width, depth = (dice.choice([0.05, 1, 2, dice.uniform(0.1, 2)]) for _ in range(2))
        low, high = sorted(dice.choice([0, most_height / 2, dice.uniform(0, most_height)])
                           for _ in range(2))
        top = floor(0, 0, width, depth, dice.choice([high, low]), high)
        apex = [width / 2, high, depth / 2]
        base = floor(0, 0, width, depth, least_bottom - 0.1)
        shape = dice.choice([prism(top, least_bottom - 0.1), [top],
                             [[a, b, apex] for a, b in zip(base, [*base[1:], base[0]])]])
        turn = dice.choice([0, 0, math.pi / 2, 1e-7, dice.uniform(0, 7)])
        cos, sin = math.cos(turn), math.sin(turn)
        faces += [[[x + u * cos - w * sin, y, z + u * sin + w * cos] for u, y, w in face]
                  for face in shape]
    return faces


@pytest.mark.parametrize("seed", SEEDS)
def test_low_clutter_leaves_no_crack_in_the_ground(server, seed):
    """The least crack would be a wall, around which a radius would take a disc of ground."""
    dice = random.Random(seed)
    placing = Placing(dice)
    faces = GROUND + clutter(dice, dice.choice([10, 60]), 0.7)
    scale = placing.scale
    server.put(f"clutter?up={placing.up}&agent_height={HEIGHT * scale}",
               as_obj([placing.into(point) for point in face] for face in faces))
    for radius in (0, 0.01, 0.5):
        sizes = server.ask("clutter", "components", {"radius": radius * scale})["sizes"]
        assert sizes == [pytest.approx((scale * (20 - 2 * radius)) ** 2, rel=5e-5)]


def steps(count, rise, tread):
    return [face for i in range(count) for face in box(4 + i * tread, 0, 12, 4, 0, (i + 1) * rise)]


JUMP = {"links": [{"from": [5, 0, 5], "to": [7, 0, 5]}]}


@pytest.mark.parametrize("faces, options, route, fields, expected", [
    (GROUND + box(5.05, 2, 5.15, 6, 0, 3), {}, "raycast", {"from": [3, 0, 4], "to": [7, 0, 4]},
     {"clear": False, "hit": [5.049, 0, 4]}),
    ([floor(0, 0, 12, 4)] + steps(4, 0.18, 0.28), {"radius": 0.3, "max_climb": 0.35},
     "path", {"from": [1, 0, 2], "to": [10, 0.72, 2]}, {"cost": 9}),
    (GROUND + box(6, 6, 14, 14, 0, 5), {},
     "path", {"from": [2, 0, 10], "to": [7, 0, 10], "snap": 3}, {"cost": 3.999}),
    (GROUND + box(4.9, 0, 5.1, 4.5, 0, 3) + box(4.9, 5.5, 5.1, 20, 0, 3), {"radius": 0.25},
     "path", {"from": [2, 0, 5], "to": [8, 0, 5]}, {"cost": 6}),
    *(([floor(0, 0, 5, 10), floor(7, 0, 12, 10)], {**JUMP, "radius": radius},
       "path", {"from": [2, 0, 5], "to": [10, 0, 5]}, {"cost": 8})
      for radius in (0, 0.2, 0.25, 0.3)),
])
def test_plain_cases_have_exact_answers(server, faces, options, route, fields, expected):
    corners = [corner for triangle in triangles(faces) for corner in triangle]
    server.put("plain", {"vertices": corners, **options,
                         "triangles": [[i, i + 1, i + 2] for i in range(0, len(corners), 3)]})
    reply = server.ask("plain", route, fields)
    for name, value in expected.items():
        assert reply[name] == pytest.approx(value)


@pytest.mark.parametrize("noise", [1e-6, 1e-5, 3e-4])
def test_copies_of_a_vertex_that_differ_by_noise_leave_no_crack(server, noise):
    dice = random.Random(1)

    def corner(x, z):
        return [own + dice.uniform(-noise, noise) for own in (x, hill_height(x, z), z)]

    summary = server.put("noisy", as_obj(
        [corner(x, z), corner(x + right, z + 1 - right), corner(x + 1, z + 1)][::1 - 2 * right]
        for x in range(12) for z in range(12) for right in (0, 1)))
    assert server.ask("noisy", "components", {"radius": 1})["sizes"] == [pytest.approx(100, 1e-3)]
    assert noise > 1e-4 or summary["polygon_count"] < 50


@pytest.mark.parametrize("seed", SEEDS)
def test_tall_clutter_is_walkable_just_where_there_is_room(server, seed):
    """Each point is judged by itself, from the faces that lie over and near it."""
    dice = random.Random(seed)
    faces = triangles(GROUND + clutter(dice, 12, 2.8, least_bottom=dice.choice([0, 1.2, 2.2])))
    server.put("tall", as_obj(faces))
    points = [[dice.uniform(2, 18), 0, dice.uniform(2, 18)] for _ in range(120)]
    queries = [{"op": "locate", "point": point} for point in points]
    places = server.ask("tall", "batch", {"queries": queries})["results"]
    judged = []
    for point, place in zip(points, places):
        is_on_floor = place["walkable"] and place["height"] == 0
        distances = [plan_distance(point, point, part) * (-1 if holds(part, point) else 1)
                     for part in (part_between(face, 0.9, HEIGHT) for face in faces) if part]
        is_near = any(holds(part, point) or plan_distance(point, point, part) < 0.25
                      for part in (part_between(face, 1e-9, 9) for face in faces) if part)
        if min(distances, default=1) < -0.01:
            judged.append(not is_on_floor)
        elif not is_near:
            judged.append(is_on_floor)
    assert len(judged) > 60 and all(judged)


@pytest.mark.parametrize("turn", [0, 0.3, 0.65])
def test_steps_that_share_their_sides_bake_at_any_angle(server, turn):
    def turned(x, y, z):
        return [x * math.cos(turn) - z * math.sin(turn), y, x * math.sin(turn) + z * math.cos(turn)]

    faces = [floor(0, 0, 20, 4)] + steps(25, 0.19, 0.28)
    summary = server.put("flight?max_climb=0.3",
                         as_obj([turned(*point) for point in face] for face in faces))
    assert summary["polygon_count"] < 80
    way = {"from": turned(1, 0, 2), "to": turned(11.5, 4.75, 2), "radius": 0.3}
    assert server.ask("flight", "path", way)["cost"] == pytest.approx(10.5)


def test_heights_tell_the_floors_at_the_ends_of_a_ramp_apart(server):
    faces = [floor(0, 0, 5, 4), floor(5, 0, 15, 4, 0, 5), floor(15, 0, 20, 4, 5)]
    server.put("ramp", as_obj(faces))
    upstairs = {"rect": [-5, -5, 30, 30], "heights": [4.5, 6]}
    assert is_walkable(server, "ramp", [2, 0, 2], [18, 5, 2], avoid=[upstairs]) == [True, False]


@pytest.mark.parametrize("source", real_levels("*.obj"), ids=lambda path: path.name)
def test_a_real_level_is_the_same_however_it_is_turned(server, source):
    lines = [line.split() for line in source.read_text().splitlines()]
    vertices = [[float(word) for word in words[1:4]] for words in lines if words[:1] == ["v"]]
    faces = "".join(" ".join(words) + "\n" for words in lines if words[:1] == ["f"])
    areas = []
    for turn in (0, 0.651, 2.1):
        cos, sin = math.cos(turn), math.sin(turn)
        text = "".join(f"v {x * cos - z * sin + 7:.6f} {y} {x * sin + z * cos:.6f}\n"
                       for x, y, z in vertices)
        areas.append(server.put("turned?radius=0.4&max_climb=0.35", text + faces)["area"])
    assert areas == pytest.approx([areas[0]] * 3, abs=0.3)
