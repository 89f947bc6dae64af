"""Building meshes, and searching them."""

import json
import statistics
import time

from daemon import Daemon
from measure import ROUNDS, print_table, sample, time_in_process
from mesh_data import Mesh, real_meshes, scattered_obstacles

RADIUS = 5
LARGE_BYTES = 100_000  # of a mesh's file


def generated_mesh() -> Mesh:
    """Its lengths are the daemon's own, so they check only Detour."""
    with Daemon("--index-mb", 0) as server:
        server.put("m", scattered_obstacles(1000))
        start = server.ask("m", "random", {"seed": 0})["points"][0]
        ends = server.ask("m", "random",
                          {"count": 800, "seed": 1, "reachable_from": start})["points"]
        queries = [(a, b, server.ask("m", "path", {"from": a, "to": b})["length"])
                   for a, b in zip(ends[::2], ends[1::2])]
        return Mesh("generated", server.get("/v1/maps/m/export").body, queries)


def in_process() -> None:
    meshes = real_meshes()
    if not meshes:
        print("\nBENCH_DATA is not set, so this is a generated mesh.")
    rows: list[dict[str, object]] = []
    indexes: list[dict[str, object]] = []
    large = []
    for mesh in meshes or [generated_mesh()]:
        queries = [(*start, *goal, length, 1e-4) for start, goal, length in sample(mesh.queries)]
        times = time_in_process("bench_mesh", mesh.name + ".mesh", mesh.text, queries)
        index = {name: times.pop(name) for name in ("build s", "MB", "indexed")}
        ratios = {f"{peer} ÷ polyanya": times[peer] / times["polyanya"]
                  for peer in times if peer != "polyanya" and not peer.startswith("%")}
        rows.append({"mesh": mesh.name, **times, **ratios})
        gains = {f"{peer} ÷ indexed": times[peer] / index["indexed"]
                 for peer in ("polyanya", "Detour")}
        indexes.append({"mesh": mesh.name, **index, **gains})
        if len(mesh.text) >= LARGE_BYTES:
            large.append(gains)
    if large:
        indexes.append({"mesh": f"geometric mean of the {len(large)} large", **{
            name: statistics.geometric_mean(gains[name] for gains in large) for name in large[0]}})
    print_table("Meshes in process: microseconds a query, and their ratios", rows)
    print_table("Indexed meshes: the build, microseconds a query, and their ratios", indexes)


def builds() -> None:
    rows: list[dict[str, object]] = []
    with Daemon("--index-mb", 0) as server:
        for radius in (0, RADIUS):
            for count in (1000, 3000, 10000):
                body = json.dumps({**scattered_obstacles(count), "radius": radius})
                best_ms = float("inf")
                for _ in range(ROUNDS):
                    began = time.perf_counter()
                    summary = server.put("m", body)
                    best_ms = min(best_ms, (time.perf_counter() - began) * 1000)
                    server.request("DELETE", "/v1/maps/m")
                rows.append({"obstacles": f"{count:,}", "radius": radius,
                             "polygons": f"{summary['polygon_count']:,}", "ms": best_ms,
                             "µs an obstacle": best_ms * 1000 / count})
    print_table("Uploading generated obstacles, until the mesh answers", rows)
