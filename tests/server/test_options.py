"""Each field in openapi.json has an effect. What that effect is, the other tests say.

A row is a request that is sent twice: with the fields that are marked "+", and without them.
"""

import base64
import gzip
import json
from urllib.parse import quote

import pytest

from editor_files import ldtk, ldtk_layer, ldtk_level, properties, rect, shaped, tiled, tiles
from editor_files import tileset
from map_files import tar_of

GRID = {"rows": ["......#.", ".~~...#.", ".~#...#.", "......#."], "costs": {"~": 3},
        "cell_size": 2, "profiles": {"rook": {"diagonal": "never"}}}
ROOM = {"bounds": [-1, -1, 9, 9], "obstacles": [{"id": "box", "rect": [2, 0.5, 1, 2]}]}
GRAPH = {"nodes": [[0, 0], [1, 0], [1, 1]], "edges": [[0, 1]]}
SQUARE = [[0, 0], [4, 0], [4, 4], [0, 4]]
READY = {"vertices": [*SQUARE, [8, 0], [8, 4]], "polygons": [[0, 1, 2, 3], [1, 4, 5, 2]]}
FLOOR = {"vertices": [[x, 0, z] for x, z in SQUARE], "polygons": [[0, 1, 2, 3]]}
STEP = "v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nv 4 .6 0\nv 4 .6 4\nv 8 3 4\nv 8 3 0\n" \
       "f 1 2 3 4\nf 5 6 7 8\n"
TILED = tiled(tiles("walls", ["1..."]), tiles("art", [".23."]), tilesets=[tileset(
    {}, {"properties": properties(hot=True)}, shaped(rect(0, 0, 10, 10)))])
LDTK = ldtk(ldtk_level("Cave", ldtk_layer("Collisions", ["1.2"])),
            ldtk_level("Hall", ldtk_layer("Collisions", ["1."])), Collisions=["wall", "ladder"])

ENDS = {"from": [0, 0], "to": [5, 3]}
WALLED_OFF = {"from": [0, 0], "to": [7, 0]}
ASTAR = {**ENDS, "algorithm": "astar"}
GRAVITY = {**ENDS, "algorithm": "gravity", "detail": "cells", "step": 0.5, "max_steps": 20}
WALLED_IN = {"from": [2, 2], "to": [0, 0]}
MOVER = {"position": [0, 0], "target": [5, 0]}
HEAD_ON = [MOVER, {"position": [3, 0], "target": [0, 0]}]
PAIR = [ENDS, {"from": [5, 3], "to": [0, 0]}]
PAINT = {"set": "#", "shapes": [{"rect": [0, 0, 4, 2]}]}
LINK = {"from": [0, 0], "to": [7, 0]}


def each(name, route, base, **options):
    return [(name, route, {**base, f"+{option}": value}) for option, value in options.items()]


def in_list(name, route, key, base, **options):
    return [(name, route, {key: [item]}) for _, _, item in each(name, route, base, **options)]


def in_object(key, base, **options):
    return [(None, "put", {key: item}) for _, _, item in each(None, None, base, **options)]


# The map or the uploaded file, the route, and the fields.
ROWS = [
    *each(GRID, "path", {"from": [0, 0]}, to=[1, 0], targets=[[1, 0]]),
    *each(GRID, "path", ENDS, via=[[0, 3]], range=2, algorithm="bfs", detail="none", smooth=True,
          max_cost=1, max_expansions=1, units="world", diagonal="never", diagonal_cost=1,
          costs={"~": 0.5}, size=2, avoid=[[5, 3]], zones=[{"point": [5, 3], "extra_cost": 1}],
          profile="rook", space="mesh"),
    *each(GRID, "path", {**ENDS, "range": 2}, flee=True),
    *each(GRID, "path", ASTAR, heuristic="zero", weight=0),
    *each(GRID, "path", WALLED_OFF, partial=True),
    *each(GRID, "path", WALLED_IN, snap=1),
    *each(GRID, "path", {**ENDS, "algorithm": "random-walk"}, max_steps=1, seed=1),
    *each(GRID, "path", {"from": [2, 3], "to": [2, 0], "algorithm": "biased-walk",
                         "diagonal": "never"}, escape=0),
    *each(ROOM, "path", GRAVITY, attraction=1e-3, rejection=0, tilt=50, step=0.1),
    *each(ROOM, "path", ENDS, radius=0.5),
    *each(ROOM, "path", {**ENDS, "space": "grid"}, raster_size=1),
    *each(ROOM, "network", {}, format="geojson", node_rule=["centers"], edge_rule="visible"),
    *each(ROOM, "network", {"node_rule": ["samples"]}, sample_count=3),
    *each(ROOM, "mesh", {}, format="obj"),
    *each(GRID, "path/stream", ENDS, every=1),
    *each(GRID, "matrix", {"sources": [[0, 0], [2, 2]], "targets": [[5, 3]]}, snap=1, max_cost=1),
    *each(GRID, "field", {"targets": [[0, 0]]}, max_cost=1, points=[[1, 0]], window=[0, 0, 1, 1],
          flow=True, format="binary"),
    *each(GRID, "reachable", {"from": [0, 0]}, max_cost=1),
    *each(GRID, "reachable/stream", {"from": [0, 0]}, order="stack"),
    *each(GRID, "nearest", {"point": [6, 0]}, max_distance=0.5),
    *each(GRID, "nearest", {"point": [7, 0]}, reachable_from=[0, 0]),
    *each(GRID, "random", {"seed": 1}, count=2, reachable_from=[7, 0]),
    *each(GRID, "random", {"seed": 1, "around": [7, 0], "within": 1}, around=[0, 3], within=9),
    *each(GRID, "components", {}, points=[[0, 0]], format="binary"),
    *each(GRID, "plan", {"agents": [WALLED_IN]}, snap=1),
    *each(GRID, "steer", {"agents": HEAD_ON}, dt=0.2, steps=2, horizon=5),
    *each(GRID, "steer", {"agents": [{**MOVER, "position": [2, 2]}]}, snap=3),
    *each(GRID, "steer/stream", {"agents": [MOVER], "steps": 4}, every=2),
    *each(GRID, "image", {"width": 16}, format="svg", show=["components"], width=8,
          window=[0, 0, 2, 2]),
    (GRID, "image", {"width": 16, "+from": [0, 0], "to": [5, 3]}),
    *each(GRID, "batch", {"queries": [ENDS]}, edits=[PAINT], defaults={"diagonal": "never"}),
    *each(GRID, "batch", {"queries": [ENDS], "edits": [{"set": "#", "shapes": [[5, 3]]}]},
          units="world"),
    *each(GRID, "export", {}, form="packed"),
    *each(GRID, "list", {}, after="options", limit=1),

    *in_list(GRID, "steer", "agents", MOVER, radius=0.9, max_speed=2, behavior="flee",
             target=[0, 3]),
    *in_list(GRID, "steer", "agents", {"position": [0, 0]}, path=[[0, 3]]),
    *in_list(GRID, "steer", "agents", {"position": [0, 0], "path": [[0, 0], [3, 0], [0, 3]]},
             waypoint=2),
    (GRID, "steer", {"agents": [MOVER, {"position": [1.5, 0], "+velocity": [-3, 0]}]}),
    (GRID, "path", {**ENDS, "via": [[5, 0]], "zones": [{"rect": [4, 0, 1, 4], "+stop": True}]}),
    (GRID, "path", {**ENDS, "zones": [{"point": [5, 3], "+extra_cost": 1}]}),
    *in_list(GRID, "field", "targets", {}, polygon=SQUARE, rect=[0, 0, 1, 1], circle=[0, 0, 1],
             point=[0, 0], terrain="~"),
    *in_list(GRID, "field", "targets", {"x": 0, "y": 0}, x=1, y=1),
    *in_list(GRID, "field", "targets", {"polygon": SQUARE}, holes=[[[0.5, 0.5], [3, 1], [1, 3]]]),
    (FLOOR, "field", {"points": [[1, 0, 1]], "targets": [{"x": 2, "y": 0, "+z": 2}]}),
    (FLOOR, "locate", {"point": [1, 0, 1], "avoid": [{"rect": [0, 0, 2, 2], "+heights": [7, 8]}]}),

    *each(GRID, "patch", {"edits": [PAINT]}, units="world"),
    *in_list(GRID, "patch", "edits", PAINT, set="~", shapes=[[0, 0]], units="world"),
    *in_list(GRID, "patch", "edits", {}, add={"id": "a", "point": [0, 0]}, costs={"~": 2},
             profiles={"rook": None}),
    *in_list(ROOM, "patch", "edits", {}, remove="box"),
    *in_list(GRAPH, "patch", "edits", {}, add_node=[2, 2], remove_node=0, add_edge=[1, 2],
             remove_edge=[0, 1]),

    *each(None, "put", {}, rows=["."], cells=[[0]], bounds=[0, 0, 1, 1], boundary=SQUARE,
          nodes=[[0, 0]], generate={"algorithm": "caves"}, fork="options.other",
          packed=[base64.b64encode(gzip.compress(b'{"rows": ["."]}')).decode()]),
    *each(None, "put", GRID, legend={".": "~"}, profiles={"a": {}}, links=[LINK], origin=[1, 1],
          cell_size=3, topology="hex-odd-r", ttl_s=100, persist=False),
    *each(None, "put", {**GRID, "obstacles": [{"id": "a", "point": [0, 0]}]},
          obstacles=[], regions=[{"id": "b", "terrain": "~", "point": [1, 0]}],
          under=[{"terrain": "~", "point": [0, 0]}]),
    (None, "put", {**GRID, "regions": [{"terrain": "~", "point": [6, 0], "+opens": True}]}),
    *each(None, "put", {**READY, "costs": {"a": 2}}, vertices=[*SQUARE, [9, 0], [9, 4]],
          polygons=[[0, 1, 2]], neighbors=[[-1] * 4] * 2, terrains=["a", "."]),
    *each(None, "put", FLOOR, baked_radius=0.5, detail=[[[0, 1, 0], [4, 1, 0], [4, 1, 4]]]),
    *each(None, "put", {"vertices": FLOOR["vertices"]}, triangles=[[0, 2, 1]]),
    *each(None, "put", GRAPH, edges=[[1, 2]], directed=True),
    *[(None, "put", {**GRID, **fields}) for _, _, fields in in_list(
        None, None, "links", LINK, id="a", cost=1, directed=True, terrain="~", units="world")],
    *in_object("generate", {"algorithm": "maze-dfs", "width": 21, "height": 21}, width=9, height=9,
               seed=1, braid=1, mask="options.other"),
    *in_object("generate", {"algorithm": "scatter"}, density=0.1),
    *in_object("generate", {"algorithm": "obstacles"}, count=1),
    *each("0,1\n1,0\n", "put", {}, blocked="0", heading_lines=1),
    *each("0,1\n1,0\n", "put", {"costs": {",": 1}}, format="csv"),
    *each(tar_of({"a.txt": ".\n", "b.txt": "..\n"}), "put", {}, main="a.txt"),
    *each(TILED, "put", {}, blocking_layers="art", blocking_property="hot", walkable_layers="art",
          tile_shapes=True, empty="blocked", kind="mesh"),
    *each(LDTK, "put", {}, level="Hall"),
    *each("P2 2 1 255 100 200\n", "put", {}, threshold=50, invert=True),
    *each(STEP, "put", {}, up="z", agent_height=1, max_climb=0.1, max_slope=10, voxel_size=0.4),
]
# These change when the reply comes. Their tests are with streams, overload, plans and indexes.
ABOUT_TIME = {"timeout_ms", "min_version", "interval_ms", "improve_ms", "wait"}


def settled(value, keeps_marked):
    if isinstance(value, list):
        return [settled(item, keeps_marked) for item in value]
    if isinstance(value, dict):
        return {name.lstrip("+"): settled(item, keeps_marked) for name, item in value.items()
                if keeps_marked or name[0] != "+"}
    return value


def marked(value):
    items = value.items() if isinstance(value, dict) else (
        (("", item) for item in value) if isinstance(value, list) else ())
    return [found for name, item in items
            for found in ([name[1:]] if name.startswith("+") else marked(item))]


def query_of(fields):
    return "&".join(f"{name}={quote(value if isinstance(value, str) else json.dumps(value))}"
                    for name, value in fields.items())


def outcome(server, subject, route, fields):
    """The status, and all that can be seen of what the request did."""
    target = "/v1/maps/options"
    server.request("DELETE", target)
    if route == "put":
        reply = (server.request("PUT", f"{target}?{query_of(fields)}", subject) if subject
                 else server.request("PUT", target, fields))
    else:
        server.put("options", subject)
        if route == "list":
            reply = server.get(f"/v1/maps?{query_of(fields)}")
            return reply.status, [summary["id"] for summary in reply.json["maps"]]
        if route == "export":
            reply = server.get(f"{target}/export?{query_of(fields)}")
            return reply.status, reply.body
        if route != "patch":
            reply = server.request("POST", f"{target}/{route}", fields)
            return reply.status, reply.body
        reply = server.request("PATCH", target, fields)
    if reply.status >= 300:
        return reply.status, reply.body
    summary = {**reply.json, "version": 0, "memory_bytes": 0}
    return reply.status, summary, {**server.get(f"{target}/export").json, "version": 0}


@pytest.mark.parametrize("subject, route, fields", ROWS,
                         ids=[f"{route} {marked(fields)[0]}" for _, route, fields in ROWS])
def test_a_field_has_an_effect(server, stored_server, subject, route, fields):
    server = stored_server if "+persist" in fields else server
    server.put("options.other", {"rows": ["." * 21] * 9 + ["#" * 21] * 12})
    given = outcome(server, subject, route, settled(fields, True))
    assert given[0] < 300, given
    assert given != outcome(server, subject, route, settled(fields, False))


def test_each_field_has_a_row(server):
    document = server.get("/openapi.json").json
    schemas = document["components"]["schemas"]

    def optional(schema):
        schema = schemas[schema["$ref"].split("/")[-1]] if "$ref" in schema else schema
        schema = schema.get("items", schema)
        return {(name, field.get("description")) for name, field in schema["properties"].items()
                if name not in schema.get("required", [])}

    # A field that several routes share has one description, and needs one row.
    routes = {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = path.partition("{id}/")[2] or ("list" if path == "/v1/maps" else method)
            fields = routes.setdefault(route, set())
            fields |= {(one["name"], one["description"]) for one in operation.get("parameters", [])
                       if one["in"] == "query" and not one["required"]}
            if "requestBody" in operation:
                content = operation["requestBody"]["content"]
                fields |= optional(content["application/json"]["schema"])
    tried = {field for _, route, fields in ROWS for field in routes[route]
             if f"+{field[0]}" in fields}
    assert {name for name, _ in set().union(*routes.values()) - tried} == ABOUT_TIME

    inner = {name for _, _, fields in ROWS for name in marked(list(fields.values()))}
    inner.add("arrived")  # it is only taken so that a reply's agents can be sent back
    for schema in ("Edit", "Generation", "Shape", "Link", "SteerAgents"):
        assert {name for name, _ in optional(schemas[schema])} <= inner, schema
