"""Grid searches, in process and through HTTP."""

import random

from daemon import Daemon
from grid_data import Grid, generated_grids, real_grids
from measure import load, print_table, sample, time_in_process


def chosen_grids() -> list[Grid]:
    grids = real_grids()
    if not grids:
        print("\nBENCH_DATA is not set, so these are generated maps.")
    return grids or generated_grids(256)


def in_process() -> None:
    rows: list[dict[str, object]] = []
    for grid in chosen_grids():
        queries = [(*query.start, *query.goal, query.length, query.tolerance)
                   for query in sample(grid.queries)]
        times = time_in_process("bench_grid", grid.name + ".map", grid.text, queries)
        ratios = {f"{peer} ÷ {own}": times[peer] / times[own]
                  for peer in times if peer not in ("jps", "astar")
                  for own in ["astar" if peer.endswith("A*") else "jps"]}
        rows.append({"map": grid.name, **times, **ratios})
    print_table("Grids in process: microseconds a query, and their ratios", rows)


def over_http() -> None:
    with Daemon() as server:
        rate, floor_us = load(server, ["/healthz"])
        rows: list[dict[str, object]] = [
            {"map": "/healthz", "requests/s": rate, "CPU µs": floor_us}]
        for grid in chosen_grids():
            server.put(grid.name, grid.text)
            targets = ["/v1/maps/{}/path?from={},{}&to={},{}".format(grid.name, *q.start, *q.goal)
                       for q in sample(grid.queries)]
            random.Random(0).shuffle(targets)
            rate, cpu_us = load(server, targets)
            rows.append({"map": grid.name, "requests/s": rate, "CPU µs": cpu_us,
                         "CPU ÷ /healthz": cpu_us / floor_us})
    print_table("Grids through HTTP: one path a request, 64 connections", rows)
