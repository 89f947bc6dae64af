"""What the daemon adds to its searches, and how it shares out its time."""

import json
import os
import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from daemon import Daemon
from grid_data import Grid, Query
from grids import chosen_grids, time_grid
from index import LARGE_MAPS
from measure import load, p99_us, print_table, sample

SHORT_LENGTH = 32
BATCH_SIZE = 1000
BATCHES = 60


def short_paths(grid: Grid) -> list[str]:
    short = [query for query in grid.queries if query.length <= SHORT_LENGTH]
    return ["/v1/maps/m/path?from={},{}&to={},{}".format(*query.start, *query.goal)
            for query in sample(short or [min(grid.queries, key=lambda query: query.length)])]


def time_batches(server: Daemon, queries: list[Query],
                 detail: str = "turns") -> tuple[float, float]:
    """Microseconds a query, of the server's processor time and by the clock."""
    body = json.dumps({"defaults": {"detail": detail}, "queries": [
        {"from": query.start, "to": query.goal} for query in queries]}).encode()
    results = server.request("POST", "/v1/maps/m/batch", body).json["results"]
    assert all(query.accepts(path["cost"]) for query, path in zip(queries, results, strict=True))
    rounds = []
    for _ in range(BATCHES):  # the best counts, as it does of the searches' own passes
        cpu_s = server.cpu_s()
        clock_s = time.monotonic()
        assert server.request("POST", "/v1/maps/m/batch", body).status == 200
        clock_s = time.monotonic() - clock_s
        time.sleep(0.002)  # a thread's time is booked when it stops
        rounds.append((server.cpu_s() - cpu_s, clock_s))
    scale = 1e6 / len(queries)
    return min(cpu for cpu, _ in rounds) * scale, min(clock for _, clock in rounds) * scale


def overheads() -> None:
    rows: list[dict[str, object]] = []
    grids = chosen_grids()
    for grid in [grid for grid in grids if grid.name.startswith(LARGE_MAPS)] or grids:
        queries = (sample(grid.queries) * BATCH_SIZE)[:BATCH_SIZE]
        random.Random(0).shuffle(queries)
        with Daemon("--workers", 2) as server, Daemon("--workers", 1) as single:
            is_indexed = server.put("m?wait=true", grid.text)["index"] == "ready"
            single.put("m?wait=true", grid.text)
            floors, shorts = zip(*((load(server, ["/healthz"])[1],
                                    load(server, short_paths(grid))[1]) for _ in range(2)))
            searches = time_grid("bench_index" if is_indexed else "bench_grid", grid, queries)
            search_us = searches["indexed" if is_indexed else "jps"]
            cpu_us, clock_us = time_batches(server, queries)
            rows.append({
                "map": grid.name, "short path ÷ /healthz": min(shorts) / min(floors),
                "batch CPU µs": cpu_us,
                "less the search": cpu_us - search_us,
                "with detail=none": time_batches(server, queries, "none")[0] - search_us,
                "1 worker ÷ 2": time_batches(single, queries)[1] / clock_us})
    print_table(f"Short paths, and batches of {BATCH_SIZE:,}: server CPU, and time a query", rows)


def chores(server: Daemon, grid: Grid) -> dict[str, Callable[[], object]]:
    draw = random.Random(0)

    def ask(method: str, target: str, body: object = None) -> None:
        """On a connection of its own, since several threads ask at once."""
        with closing(server.send(method, "/v1/maps/" + target, body)) as connection:
            reply = connection.getresponse()
            assert reply.status < 300, reply.read()

    def upload(name: str, options: str = "") -> None:
        ask("PUT", name + options, grid.text)
        ask("DELETE", name)

    return {"uploads": lambda: upload("upload"),
            "index builds": lambda: upload("built", "?wait=true"),
            "fields": lambda: ask("POST", "m/field", {
                "targets": [draw.choice(grid.queries).goal], "points": [[0, 0]]})}


def p99_beside(server: Daemon, targets: list[str], work: list[Callable[[], object]]) -> float:
    stop = threading.Event()

    def repeat(chore: Callable[[], object]) -> None:
        # These clients stand for other machines, and must not take a core from the one timed.
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
        while not stop.is_set():
            chore()

    with ThreadPoolExecutor() as pool:
        running = [pool.submit(repeat, chore) for chore in work]
        try:
            return p99_us(server, targets)
        finally:
            stop.set()
            for future in running:
                future.result()


def fairness() -> None:
    grid = max(chosen_grids(), key=lambda grid: len(grid.text))
    with Daemon("--workers", 2) as server:
        server.put("m?wait=true", grid.text)
        each = chores(server, grid)
        mixes: dict[str, list[Callable[[], object]]] = {
            "nothing": [], **{name: [chore] for name, chore in each.items()},
            "all three": list(each.values())}
        rounds = [{name: p99_beside(server, short_paths(grid), work)
                   for name, work in mixes.items()} for _ in range(3)]
    medians = {name: sorted(one[name] for one in rounds)[1] for name in mixes}
    print_table(f"Short paths on {grid.name}, one at a time, beside other work on maps like it",
                [{"beside": name, "p99 µs": us, "÷ idle": us / medians["nothing"]}
                 for name, us in medians.items()])
