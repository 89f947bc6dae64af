"""Points that the daemon gave come back rounded, and units stand in what they avoid."""

import math
import os
import random

import pytest

from arenas import ROUNDINGS, Grid, Level, Mesh, Network, depth_range, touches
from level_data import as_obj

KINDS = [(Mesh, 0), (Mesh, 0.4), (Network, 0), (Network, 0.4), (Grid, 0), (Level, 0), (Level, 0.4)]
ARENAS = [pytest.param(kind, radius, origin, id=f"{kind.__name__}-{radius}-{origin}")
          for kind, radius in KINDS for origin in (0, 30000)]
ROUNDING = 0.008  # no point is moved further by it, 30,000 from the origin
NOISE = 1e-6
SCALE = int(os.environ.get("TEST_SCALE", 1))


def rounded(draw, point):
    return list(map(draw.choice(ROUNDINGS), point))


def along(a, b, share):
    return [first + (last - first) * share for first, last in zip(a, b)]


class Match:
    def __init__(self, server, kind, radius, origin, seed):
        self.server, self.draw = server, random.Random(seed)
        self.arena = kind(self.draw, origin, radius)
        server.request("DELETE", "/v1/maps/match")
        server.put("match", self.arena.body())
        for name in ("ladder", "rope"):
            self.arena.links[name] = [self.arena.draw_free_point() for _ in "ab"]
            self.edit({"add": self.arena.link(name)})

    def edit(self, edit):
        units = {"units": "world"} if isinstance(self.arena, Grid) else {}
        reply = self.server.request("PATCH", "/v1/maps/match", {"edits": [edit], **units})
        assert reply.status == 200, reply.body

    def ask(self, route, fields):
        reply = self.server.ask("match", route, {**self.arena.movement, **fields})
        assert "code" not in reply, (route, fields, reply)
        return reply

    def move_a_crate(self, units):
        """It lands by a link's end or anywhere, but on no unit."""
        arena = self.arena
        name = f"crate{self.draw.randrange(4)}"
        near = self.draw.choice([*arena.links["ladder"], arena.draw_point()])
        crate = arena.draw_crate(near)
        if any(arena.meets(crate, at, at, 1.1 * arena.radius + 0.3) for at in units):
            arena.blocks.pop(name, None)
            self.edit({"remove": name})
        else:
            arena.blocks[name] = crate
            self.edit({"add": {"id": name, **arena.shape(crate)}})

    def check_link(self, name, ends):
        """Each end is where it was put, or in clear line of that, or else that is buried."""
        arena = self.arena
        assert any(all(arena.floor_of(put) == arena.floor_of(end)
                       and (arena.is_clear(put, end, -arena.error - NOISE)
                            or not arena.is_clear(put, put, arena.error))
                       for put, end in zip(order, ends))
                   for order in (arena.links[name], arena.links[name][::-1]))

    def check_path(self, reply, start, avoided):
        """Returns the stretches that are walked."""
        arena, path = self.arena, reply["path"]
        links = {link["path_index"]: link["id"] for link in reply.get("links", [])}
        assert arena.is_clear(start, path[0], -arena.error - ROUNDING)
        assert math.dist(arena.plan(start), arena.plan(path[0])) < (
            Grid.CELL if isinstance(arena, Grid) else ROUNDING)
        stretches, is_out = [], False
        for index, (a, b) in enumerate(zip(path, path[1:])):
            if index in links:
                self.check_link(links[index], (a, b))
                continue
            assert arena.floor_of(a) == arena.floor_of(b)
            assert arena.is_clear(a, b, arena.radius - arena.error - NOISE), (a, b)
            reach = arena.radius - ROUNDING
            is_out = is_out or not any(arena.meets(block, a, a, reach) for block in avoided)
            assert not (is_out and any(arena.meets(block, a, b, reach) for block in avoided))
            stretches.append((a, b))
        return stretches

    def check_way_out(self, reply, avoided):
        """No straight way out, in any of many directions, is shorter than the one that it takes."""
        arena, inside = self.arena, 0
        path = reply["path"][:reply["links"][0]["path_index"] + 1 if reply.get("links") else None]
        for a, b in zip(path, path[1:]):
            spans = [span for block in avoided if block.floor == arena.floor_of(a)
                     and (span := depth_range(block.ring, arena.plan(a), arena.plan(b), NOISE))]
            if not spans:
                break
            inside += max(high for _, high in spans) * math.dist(arena.plan(a), arena.plan(b))
        room = 1.1 * arena.radius + arena.error + 0.01
        nearer = inside - (2 * Grid.CELL if isinstance(arena, Grid) else ROUNDING)
        for step in range(24 if nearer > 0 else 0):
            end = list(path[0])
            end[0] += nearer * math.cos(step * math.pi / 12)
            end[-1] += nearer * math.sin(step * math.pi / 12)
            assert not arena.is_clear(path[0], end, room) or any(
                arena.meets(block, end, end, room) for block in avoided), (path, end)
        return inside > 0


@pytest.mark.parametrize("kind, radius, origin", ARENAS)
@pytest.mark.parametrize("turn", range(SCALE))
def test_units_walk_their_own_paths_and_ask_again(server, kind, radius, origin, turn):
    match = Match(server, kind, radius, origin, seed=f"{kind.__name__} {radius} {origin} {turn}")
    arena, draw = match.arena, match.draw
    units = [arena.draw_free_point() for _ in range(4)]
    walk_count = escape_count = 0
    for _ in range(30):
        match.move_a_crate(units)
        avoided = [arena.draw_crate(draw.choice(units)) for _ in range(draw.randrange(3))]
        for index, at in enumerate(units):
            options = {"avoid": [arena.shape(block) for block in avoided],
                       **draw.choice([{}, {"snap": 0}, {"smooth": True}])}
            reply = match.ask("path", {"from": at, "to": arena.draw_free_point(), **options})
            assert reply.get("reason") in (None, "unreachable", "goal_blocked"), (at, options)
            stretches = match.check_path(reply, at, avoided) if reply["path"] else []
            if stretches:
                walk_count += 1
                escape_count += match.check_way_out(reply, avoided)
                a, b = draw.choice(stretches)
                units[index] = rounded(draw, along(a, b, draw.choice([0, 0, draw.random()])))
    assert walk_count > 30 and escape_count > 0


def own_points(match):
    """Some that lie on the edge of the ground: turns, and where slides and rays stop."""
    arena = match.arena
    for _ in range(8):
        ends = {"from": arena.draw_free_point(), "to": arena.draw_free_point()}
        yield from match.ask("path", ends)["path"][1:-1][:2]
        far = along(ends["from"], ends["to"], 40)
        far[1] = ends["from"][1] if isinstance(arena, Level) else far[1]
        yield match.ask("slide", {**ends, "to": far})["point"]
        yield match.ask("raycast", {**ends, "to": far})["hit"]


@pytest.mark.parametrize("kind, radius, origin", ARENAS)
@pytest.mark.parametrize("turn", range(SCALE))
def test_every_route_takes_back_a_rounded_point(server, kind, radius, origin, turn):
    match = Match(server, kind, radius, origin, seed=f"routes {turn}")
    for exact in own_points(match):
        at, still = rounded(match.draw, exact), {"snap": 0}
        assert match.ask("locate", {"point": at})["walkable"]
        assert match.ask("components", {"points": [at]})["labels"] != [-1]
        for goal in ({"to": at}, {"targets": [at]}, {"to": exact, "via": [at]}):
            assert match.ask("path", {"from": at, **goal, **still})["status"] == "found"
        for count in (1, 13):
            costs = match.ask("matrix", {"sources": [at] * count, "targets": [at] * count, **still})
            assert costs["costs"] == [[0] * count] * count
        assert match.ask("field", {"targets": [at], "points": [at]})["distances"] == [0]
        assert match.ask("reachable", {"from": at, "max_cost": 50})["count"] > 0
        assert match.ask("raycast", {"from": at, "to": at})["clear"]
        assert math.dist(match.ask("slide", {"from": at, "to": at})["point"], exact) < 2 * ROUNDING
        assert match.ask("smooth", {"path": [at, at]})["valid"]
        assert match.ask("nearest", {"point": at, "reachable_from": at})["point"]
        assert match.ask("random", {"around": at, "within": 1, "reachable_from": at})["points"]
        steered = match.ask("steer", {"agents": [{"position": at, "max_speed": 0}], **still})
        assert math.dist(steered["agents"][0]["position"], exact) < 2 * ROUNDING
        if kind in (Grid, Network):
            plan = match.ask("plan", {"agents": [{"from": at, "to": at}], **still})
            assert plan["status"] == "found"


@pytest.mark.parametrize("kind, radius, origin", ARENAS)
@pytest.mark.parametrize("turn", range(SCALE))
def test_a_rounded_path_is_still_clear_and_a_field_leads_on(server, kind, radius, origin, turn):
    match = Match(server, kind, radius, origin, seed=f"lines {turn}")
    arena, draw = match.arena, match.draw
    for _ in range(12):
        start, goal = arena.draw_free_point(), arena.draw_free_point()
        reply = match.ask("path", {"from": start, "to": goal})
        if reply["status"] != "found":
            continue
        path = [rounded(draw, point) for point in reply["path"]]
        smoothed = match.ask("smooth", {"path": path})
        assert smoothed["valid"] and smoothed["cost"] < reply["cost"] + len(path) * ROUNDING, path
        links = {link["path_index"] for link in reply["links"]}
        for index in set(range(len(path) - 1)) - links:
            assert match.ask("raycast", {"from": path[index], "to": path[index + 1]})["clear"]
        field = match.ask("field", {"targets": [goal], "points": path[:-1]})
        assert all(math.dist(at, onward) > 0.001 for at, onward in zip(path, field["next"]))


@pytest.mark.parametrize("kind", [Mesh, Network, Level])
@pytest.mark.parametrize("turn", range(SCALE))
def test_snapping_takes_the_nearest_point_in_clear_line(server, kind, turn):
    match = Match(server, kind, 0.6, 0, seed=f"snap {turn}")
    arena, draw = match.arena, match.draw
    for name in arena.links:
        match.edit({"remove": name})
    walls = list(arena.blocks.values())
    detour_count = 0
    for _ in range(40):
        # The point is between a wall and a crate, so the nearest ground is often beyond the wall.
        wall = draw.choice(walls)
        a, b, _, d = wall.ring
        x, y = (on_face + (first - last) * (arena.error + 0.02) / arena.thickness
                for on_face, first, last in zip(along(a, b, draw.random()), a, d))
        point = [x, wall.floor, y] if kind is Level else [x, y]
        arena.blocks["crate"] = crate = arena.draw_crate(point)
        if not arena.is_clear(point, point, arena.error):
            continue
        match.edit({"add": {"id": "crate", **arena.shape(crate)}})
        reply = match.ask("path", {"from": point, "to": point, "snap": 4})
        moved = reply["path"][0] if reply["path"] else None
        assert not moved or (arena.is_clear(point, moved, -arena.error - NOISE)
                             and arena.floor_of(moved) == wall.floor)
        nearer = (math.dist(arena.plan(moved), (x, y)) if moved else 4) - 0.01
        for step in range(60):
            end = list(point)
            end[0] += nearer * math.cos(step * math.pi / 30)
            end[-1] += nearer * math.sin(step * math.pi / 30)
            assert not (arena.is_clear(end, end, 1.05 * arena.radius + arena.error)
                        and arena.is_clear(point, end, arena.error)), (point, moved, end)
        plain = match.ask("nearest", {"point": point, "space": "mesh"})["point"]
        detour_count += touches(wall.ring, (x, y), arena.plan(plain), -NOISE)
    assert detour_count > 0


@pytest.mark.parametrize("body", [{"bounds": [0, 0, 20, 20]}, {"rows": ["." * 20] * 20}])
def test_a_steered_agent_walks_out_of_what_it_avoids(server, body):
    server.put("square", body)
    agents, track = [{"position": [7, 10], "target": [18, 10], "max_speed": 2}], [7]
    for _ in range(30):
        [moved] = server.ask("square", "steer", {
            "agents": agents, "snap": 0, "avoid": [{"rect": [5, 0, 10, 20]}]})["agents"]
        agents[0].update(moved)
        track.append(moved["position"][0])
    out = next(index for index, x in enumerate(track) if x <= 5)
    assert track[:out] == pytest.approx([7 - 0.2 * index for index in range(out)])
    assert max(track[out:]) <= 5


@pytest.mark.parametrize("beyond", [0, 0.0005])
def test_a_link_at_the_edge_of_a_platform_holds_at_any_radius(server, beyond):
    server.request("DELETE", "/v1/maps/platforms")
    server.put("platforms", as_obj([[x0, y, 0], [x0, y, 10], [x1, y, 10], [x1, y, 0]]
                                   for x0, x1, y in [(0, 10, 0), (12, 22, 3)]))
    jump = {"id": "jump", "from": [10 + beyond, 0, 5], "to": [12 - beyond, 3, 5]}
    assert server.request("PATCH", "/v1/maps/platforms", {"edits": [{"add": jump}]}).status == 200
    for radius in (0, 0.0001, 0.01, 0.5, 2):
        reply = server.ask("platforms", "path",
                           {"from": [5, 0, 5], "to": [17, 3, 5], "radius": radius})
        assert [link["id"] for link in reply["links"]] == ["jump"], radius
