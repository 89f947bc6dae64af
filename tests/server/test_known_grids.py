"""Every query with a known length, through HTTP."""

import pytest

from grid_data import generated_grids, real_grids

REAL = real_grids()


def check(server, grid):
    def ends(query):
        return {"from": query.start, "to": query.goal}

    server.put("known", grid.text)
    for first in range(0, len(grid.queries), 2000):
        queries = grid.queries[first:first + 2000]
        results = server.ask("known", "batch", {"queries": [ends(query) for query in queries]})
        for query, result in zip(queries, results["results"], strict=True):
            assert query.accepts(result["length"]) and result["optimal"], query
    for query in grid.queries[::len(grid.queries) // 10]:
        result = server.ask("known", "path", {**ends(query), "algorithm": "astar"})
        assert query.accepts(result["length"]), query


def test_generated_grids(server):
    for grid in generated_grids(96):
        check(server, grid)


@pytest.mark.skipif(not REAL, reason="BENCH_DATA is not set: only generated maps were checked")
@pytest.mark.parametrize("grid", REAL, ids=[grid.name for grid in REAL])
def test_real_grids(server, grid):
    check(server, grid)
