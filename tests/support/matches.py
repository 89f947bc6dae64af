"""Matches of each kind that fill a cache: a fork, an edit, and the queries that it keeps
something for."""

import random
from dataclasses import dataclass
from typing import Any, Callable

from daemon import Daemon
from level_data import crossing

Json = dict[str, Any]
SIDE = 512


@dataclass
class Workload:
    base: Callable[[], Any]
    tick: Callable[[random.Random], Json]  # a batch
    upload: Any = None  # in place of a fork of the base


def spot(draw: random.Random) -> list[int]:
    return [draw.randrange(8, SIDE - 40), draw.randrange(8, SIDE - 40)]


def door(at: list[int]) -> Json:
    return {"add": {"id": "door", "rect": [*at, 12, 2]}}


def link(at: list[int]) -> Json:
    return {"add": {"id": "jump", "from": [at[0], at[1] - 4], "to": [at[0], at[1] + 6]}}


def short_path(at: list[int], **options: Any) -> Json:
    return {"from": [at[0], at[1] - 4], "to": [at[0] + 20, at[1] + 20], "snap": 30, **options}


def near_field(at: list[int]) -> Json:
    return {"op": "field", "targets": [{"rect": [*at, 20, 20]}], "points": [at], "max_cost": 40}


def with_door(draw: random.Random) -> Json:
    at = spot(draw)
    return {"edits": [door(at)], "queries": [short_path(at)]}


def with_everything(**options: Any) -> Callable[[random.Random], Json]:
    def tick(draw: random.Random) -> Json:
        at = spot(draw)
        return {"edits": [door(at), link(at)],
                "queries": [short_path(at), short_path(at, **options), near_field(at)]}
    return tick


def with_components(draw: random.Random) -> Json:
    return {"edits": [door(spot(draw))], "queries": [{"op": "components"}]}


def on_level(draw: random.Random) -> Json:
    x, z = draw.uniform(2, 30), draw.uniform(2, 9)
    ends = {"from": [x, 0, z - 1], "to": [x, 0, z + 2]}
    return {"edits": [{"add": {"id": "door", "rect": [x, z, 2, 0.3], "heights": [0, 2]}},
                      {"add": {"id": "jump", **ends}}],
            "queries": [ends, {**ends, "radius": 0.4}]}


def on_graph(draw: random.Random) -> Json:
    at, node = spot(draw), draw.randrange(4000)
    return {"edits": [{"add_node": at}, {"add_edge": [node, 4096]}, {"remove_node": node + 1}],
            "queries": [short_path(at), near_field(at)]}


def on_tiny_map(_: random.Random) -> Json:
    return {"queries": [{"from": [0, 0], "to": [3, 2]}]}


def obstacles() -> Json:
    return {"generate": {"algorithm": "obstacles", "width": SIDE, "height": SIDE, "count": 300}}


def caves() -> Json:
    return {"generate": {"algorithm": "caves", "width": SIDE}}


def streets() -> Json:
    return {"nodes": [[8 * (n % 64), 8 * (n // 64)] for n in range(4096)],
            "edges": [[n, n + step] for n in range(4032) for step in (1, 64)]}


WORKLOADS = {
    "mesh, a door": Workload(obstacles, with_door),
    "mesh, radius, link, field": Workload(obstacles, with_everything(radius=1)),
    "mesh, network": Workload(obstacles, with_everything(space="network")),
    "mesh, raster": Workload(obstacles, with_everything(space="grid")),
    "mesh, components": Workload(obstacles, with_components),
    "grid, a door": Workload(caves, with_door),
    "grid, size, link, field": Workload(caves, with_everything(size=2)),
    "grid, traced": Workload(caves, with_everything(space="mesh")),
    "level, radius, link": Workload(crossing, on_level),
    "graph, field": Workload(streets, on_graph),
    "tiny grids": Workload(streets, on_tiny_map, {"rows": ["..#.", ".#..", "...."]}),
    "tiny meshes": Workload(streets, on_tiny_map,
                            {"bounds": [0, 0, 4, 3], "obstacles": [{"rect": [1, 1, 1, 1]}]}),
    "tiny graphs": Workload(streets, on_tiny_map, {"nodes": [[0, 0], [3, 2]], "edges": [[0, 1]]}),
}


def play(server: Daemon, workload: Workload, number: int, persist: bool,
         draw: random.Random) -> bool:
    """Makes one match of the map `base`, and plays a tick. False if there is no room for it."""
    target = f"/v1/maps/match-{number}"
    upload = {**(workload.upload or {"fork": "base"}), "persist": persist}
    reply = server.request("PUT", target, upload)
    if reply.status == 201:
        reply = server.request("POST", f"{target}/batch", workload.tick(draw))
    assert reply.status == 507 or (reply.status == 200 and b'"error"' not in reply.body), reply.body
    return reply.status == 200
