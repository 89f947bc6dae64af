"""Edits and forks, through HTTP."""

import random
import time
from pathlib import Path
from typing import Any, Callable

from daemon import Daemon
from grid_data import Grid, generated_grids, real_grids
from measure import ROUNDS, print_table, sample
from mesh_data import scattered_obstacles

FORKS = 1000


def grid_of_1024() -> Grid:
    found = [grid for grid in real_grids() if b"width 1024" in grid.text[:60]]
    if not found:
        print("\nBENCH_DATA has no 1024 x 1024 map, so this is a generated one.")
    return (found or generated_grids(1024))[0]


def timed(server: Daemon, method: str, target: str, bodies: list[Any]) -> tuple[float, float]:
    """Microseconds a request: of the server's processor time, and by the client's clock."""
    cpu_s, clock_s = server.cpu_s(), time.perf_counter()
    for body in bodies:
        reply = server.request(method, target, body)
        assert reply.status < 300 and b'"error"' not in reply.body, reply.body
    return ((server.cpu_s() - cpu_s) * 1e6 / len(bodies),
            (time.perf_counter() - clock_s) * 1e6 / len(bodies))


def best_of(*runs: Callable[[], tuple[float, float]]) -> list[tuple[float, float]]:
    rounds = [[run() for run in runs] for _ in range(ROUNDS)]
    return [(min(cpu for cpu, _ in times), min(clock for _, clock in times))
            for times in zip(*rounds)]


def ticks(grid: Grid) -> None:
    """A wall comes and goes on the start of some other query."""
    queries = sample(grid.queries)
    paths: list[dict[str, Any]] = [
        {"queries": [{"from": query.start, "to": query.goal, "algorithm": "jps"}]}
        for query in queries]
    edited = [{**path, "edits": [{"set": "#."[n % 2], "shapes": [queries[n // 2 - 9].start]}]}
              for n, path in enumerate(paths)]
    rows: list[dict[str, object]] = []
    for store in "memory", "maps.db":
        with Daemon("--index-mb", 0, store=store) as server:
            server.put("m", grid.text)
            alone, both = best_of(lambda: timed(server, "POST", "/v1/maps/m/batch", paths),
                                  lambda: timed(server, "POST", "/v1/maps/m/batch", edited))
        rows += [{"store": "memory" if store == "memory" else "SQLite", "time": name,
                  "path": alone[i], "edit and path": both[i],
                  "÷ (2 × path + 100)": both[i] / (2 * alone[i] + 100)}
                 for i, name in enumerate(["server CPU", "round trip"])]
    print_table(f"A one-cell edit and a jps path on {grid.name}: microseconds a batch", rows)


def doors() -> None:
    rows: list[dict[str, object]] = []
    for count, radius in (1000, 0), (10000, 0), (1000, 5), (10000, 5):
        world = scattered_obstacles(count)
        draw = random.Random(0)
        places = [{"id": f"door{n}", "rect": [*(draw.uniform(0, world["bounds"][2]) for _ in "xy"),
                                              40, 5]} for n in range(20)]
        world = {**world, "obstacles": world["obstacles"] + places, "radius": radius}
        with Daemon("--index-mb", 0) as server:
            builds, openings = [], []
            for turn in range(3):
                builds.append(timed(server, "PUT", f"/v1/maps/m{turn}", [world])[0])
                openings.append(timed(server, "PATCH", f"/v1/maps/m{turn}",
                                      [{"edits": [{"remove": door["id"]}]} for door in places])[0])
        rows.append({"obstacles": count, "radius": radius, "build ms": min(builds) / 1000,
                     "door ms": min(openings) / 1000, "build ÷ door": min(builds) / min(openings)})
    print_table("Opening a door in a mesh: server CPU", rows)


def resident_kb(server: Daemon) -> float:
    return int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]) * 4.096


def forks(grid: Grid) -> None:
    draw = random.Random(0)
    with Daemon("--index-mb", 0) as server:
        whole = server.put("base", grid.text)["memory_bytes"]
        before_kb = resident_kb(server)
        counted = 0
        for n in range(FORKS):
            server.put(f"f{n}", {"fork": "base"})
            for _ in range(10):
                edit = {"set": draw.choice("#."), "shapes": [draw.choices(range(1024), k=2)]}
                summary = server.request("PATCH", f"/v1/maps/f{n}", {"edits": [edit]}).json
            query = draw.choice(grid.queries)
            assert server.ask(f"f{n}", "path", {"from": query.start, "to": query.goal})["status"]
            counted += summary["memory_bytes"]
        print_table(f"{FORKS:,} forks of {grid.name}, each with 10 edits and queried", [{
            "base KB": whole / 1000, "memory_bytes, KB a fork": counted / FORKS / 1000,
            "resident KB a fork": (resident_kb(server) - before_kb) / FORKS}])


def run() -> None:
    grid = grid_of_1024()
    ticks(grid)
    doors()
    forks(grid)
