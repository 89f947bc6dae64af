"""A matrix beside a search for each pair, through HTTP."""

from daemon import Daemon
from grids import chosen_grids
from measure import print_table, sample

SIDE = 100
PAIRS_TIMED = 200  # of the 10,000, evenly spread, or the largest maps would take minutes each


def run() -> None:
    rows: list[dict[str, object]] = []
    with Daemon("--index-mb", 0) as server:
        for grid in chosen_grids():
            server.put("m", grid.text)
            queries = (sample(grid.queries) * SIDE)[:4 * SIDE:4]
            sources, targets = [q.start for q in queries], [q.goal for q in queries]
            before_s = server.cpu_s()
            costs = server.ask("m", "matrix", {"sources": sources, "targets": targets,
                                               "timeout_ms": 60000})["costs"]
            matrix_ms = (server.cpu_s() - before_s) * 1000
            pairs = [(n % SIDE, (n * 37 + n // SIDE) % SIDE) for n in range(PAIRS_TIMED)]
            before_s = server.cpu_s()
            paths = server.ask("m", "batch", {
                "defaults": {"algorithm": "astar", "detail": "none"},
                "queries": [{"from": sources[a], "to": targets[b]} for a, b in pairs]})["results"]
            paths_ms = (server.cpu_s() - before_s) * 1000 * SIDE * SIDE / PAIRS_TIMED
            for (a, b), path in zip(pairs, paths, strict=True):
                assert abs((costs[a][b] or 0) - (path["cost"] or 0)) < 1e-6
            rows.append({"map": grid.name, "matrix ms": matrix_ms, "astar ms": paths_ms,
                         "astar ÷ matrix": paths_ms / matrix_ms})
    print_table(f"A {SIDE} × {SIDE} matrix with no index, and an astar for each pair: CPU", rows)
