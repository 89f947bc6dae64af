"""Seeded maps of each kind, and seeded edits and queries for them."""

import random
from typing import Any

Json = dict[str, Any]
SIDE = 40
KINDS = ["grid", "world", "ready", "graph"]


def draw_shape(draw: random.Random, kind: str) -> Json:
    """On whole numbers, so that shapes often touch and share edges."""
    x, y = draw.randrange(-2, SIDE), draw.randrange(-2, SIDE)
    form = draw.randrange(6)
    if form == 0:
        return {"circle": [x, y, draw.uniform(0.5, 5)]}
    if form == 1:
        return {"polygon": [[x + draw.randint(-9, 9), y + draw.randint(-9, 9)] for _ in range(4)]}
    if form == 2 and kind == "grid":
        return {"point": [max(x, 0), max(y, 0)]}
    sides = [draw.randint(1, 3), draw.choice([2, 5, 20, SIDE])]
    return {"rect": [x, y, *draw.sample(sides, 2)]}


def draw_map(draw: random.Random, kind: str) -> Json:
    if kind == "graph":
        return {"nodes": [[draw.uniform(0, SIDE), draw.uniform(0, SIDE)] for _ in range(90)],
                "edges": [draw.sample(range(90), 2) for _ in range(130)],
                "directed": draw.random() < 0.5}
    if kind == "grid":
        return {"rows": ["".join(draw.choices(".#", [6, 1], k=SIDE)) for _ in range(SIDE)],
                "costs": {"mud": 1}}
    if kind == "world":
        return {"bounds": [0, 0, SIDE, SIDE], "costs": {"mud": 1},
                "obstacles": [{"id": f"s{n}", **draw_shape(draw, kind)} for n in range(8)]}
    return {"vertices": [[x * SIDE / 4, y * SIDE / 4] for y in range(5) for x in range(5)],
            "polygons": [[n, n + 1, n + 6, n + 5] for n in range(19)
                         if n % 5 < 4 and draw.random() < 0.9], "costs": {"mud": 1}}


def draw_edit(draw: random.Random, kind: str, exported: Json) -> Json:
    """One that is valid for the map that was exported."""
    roll = draw.random()
    if kind == "graph":
        a, b = draw.sample([n for n, node in enumerate(exported["nodes"]) if node], 2)
        return ({"add_node": [draw.uniform(-9, SIDE), draw.uniform(0, SIDE)]} if roll < 0.15 else
                {"remove_node": a} if roll < 0.25 else
                {"remove_edge": draw.choice(exported["edges"])[:2]} if roll < 0.55 else
                {"add_edge": [a, b, draw.choice([None, draw.uniform(0, 30)])]})
    if roll < 0.06:
        return {"costs": {"mud": draw.choice([1, 1, 3, None])}}
    if roll < 0.1:
        return {"profiles": {"p": draw.choice([None, {"space": "mesh", "radius": 0.3}])}}
    if roll < 0.45 and kind == "grid":
        return {"set": draw.choice([".", ".", "#", "mud"]), "shapes": [draw_shape(draw, kind)]}
    name = f"s{draw.randrange(12)}"
    if draw.random() < 0.35:
        return {"remove": name}
    terrain: Json = {"terrain": draw.choice([".", "mud"])} if draw.random() < 0.4 else {}
    if terrain and kind == "grid" and roll < 0.7:
        terrain["opens"] = terrain["terrain"] != "."
    return {"add": {"id": name, **terrain, **draw_shape(draw, kind)}}


def draw_query(draw: random.Random, kind: str) -> Json:
    options: list[Json]
    if kind == "grid":
        options = [{}, {"partial": True},
                   {"diagonal": "always"}, {"diagonal": "never", "algorithm": "astar"},
                   {"costs": {"mud": None}}, {"space": "mesh"}, {"space": "mesh", "radius": 0.3}]
    elif kind != "graph":
        options = [{}, {}, {"radius": 0.3}, {"radius": 1.1}, {"costs": {"mud": None}},
                   {"space": "grid", "raster_size": 0.77}]
    else:
        options = [{}, {"algorithm": "dijkstra"}, {"partial": True}]

    def point() -> list[float]:
        return [draw.randrange(SIDE) if kind == "grid" else draw.uniform(0, SIDE) for _ in "xy"]
    return {"from": point(), "to": point(), **draw.choice(options)}


def agree(answer: Json, expected: Json) -> bool:
    """As far as two answers must, that come from the same map."""
    if any(answer.get(name) != expected.get(name) for name in ("status", "reason", "optimal")):
        return False
    return not answer["optimal"] or bool(
        abs(answer["cost"] - expected["cost"]) <= 1e-6 * expected["cost"])
