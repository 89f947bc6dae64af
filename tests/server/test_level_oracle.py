"""Levels against Detour: on the same tiles, and baked from the same triangles."""

import math

import pytest

from level_data import DECK, TOP, ask_detour, crossing, on_spiral, real_levels

PAIRS = 2000
RADIUS = 0.6
FLOAT_ERROR = 2e-3
# A jump down from the bridge, and a lift up the spiral.
LINKS = [[17, DECK, 13.9, 17, 0, 11, 0], [*on_spiral(2.4), 45, 0, 26, 1]]


def plan_length(path):
    return sum(math.dist(a[::2], b[::2]) for a, b in zip(path, path[1:]))


def find_all(server, name, pairs, **defaults):
    queries = [{"from": a, "to": b} for a, b in pairs]
    return server.ask(name, "batch", {"queries": queries, "defaults": defaults})["results"]


def draw_pairs(server, name, count=PAIRS):
    points = server.ask(name, "random", {"count": 2 * count, "seed": 5})["points"]
    return list(zip(points[::2], points[1::2]))


def check_against_detour(server, name, saved):
    pairs = draw_pairs(server, name)
    results = find_all(server, name, pairs)
    lengths = ask_detour("find", saved, rows=[a + b for a, b in pairs])
    assert [r["status"] == "found" for r in results] == [length >= 0 for length in lengths]
    points = []
    for (a, b), result, length in zip(pairs, results, lengths):
        if length < 0:
            continue
        path = result["path"]
        assert result["optimal"] and result["length"] <= length + FLOAT_ERROR, (a, b)
        assert math.dist(path[0], a) + math.dist(path[-1], b) < 1e-6
        jumps = {link["path_index"] for link in result.get("links", [])}
        assert jumps or plan_length(path) == pytest.approx(result["length"])
        # Midway between two points is on the surface too, unless they are a step.
        points += path + [[(u + v) / 2 for u, v in zip(p, q)]
                          for i, (p, q) in enumerate(zip(path, path[1:]))
                          if i not in jumps and p[::2] != q[::2]]
    distances = ask_detour("touch", saved, rows=points)
    assert len(distances) > PAIRS / 10
    assert max(zip(distances, points))[0] < FLOAT_ERROR, max(zip(distances, points))
    return results


@pytest.mark.parametrize("source", [None, *real_levels("*.obj")], ids=lambda p: p and p.name)
def test_a_baked_level_and_its_tile_set(server, tmp_path, source):
    level, saved = tmp_path / "level.obj", tmp_path / "level.bin"
    level.write_bytes(source.read_bytes() if source else crossing().encode())
    ask_detour("bake", saved, RADIUS, level)
    loaded = server.put("loaded?wait=true", saved.read_bytes())
    assert (loaded["warnings"], loaded["baked_radius"]) == ([], RADIUS)
    check_against_detour(server, "loaded", saved)

    # Voxels are coarser than the triangles, so the two bakes agree only for most ends.
    server.put(f"baked?radius={RADIUS}", level.read_bytes())
    pairs = draw_pairs(server, "loaded")
    lengths = [(ours["length"], theirs["length"]) for ours, theirs in
               zip(find_all(server, "baked", pairs), find_all(server, "loaded", pairs))
               if theirs["status"] == "found"]
    alike = [ours is not None and ours < 1.03 * theirs + 0.5 for ours, theirs in lengths]
    assert sum(alike) > 0.95 * len(alike)


def test_off_mesh_connections(server, tmp_path):
    level, saved = tmp_path / "level.obj", tmp_path / "level.bin"
    level.write_text(crossing())
    ask_detour("bake", saved, RADIUS, level, rows=[*LINKS, [5, 0, 5, 5, TOP, 5, 1]])
    summary = server.put("linked", saved.read_bytes())
    assert summary["link_count"] == 2
    assert summary["warnings"] == ["off-mesh connections with an end off the mesh, dropped: 1"]
    results = check_against_detour(server, "linked", saved)
    assert {link["id"] for r in results for link in r["links"]} == {"offmesh-0", "offmesh-1"}
    deck, road = [17, DECK, 15], [17, 0, 10]
    down, up = find_all(server, "linked", [(deck, road), (road, deck)])
    assert [link["id"] for link in down["links"]] == ["offmesh-0"] and up["links"] == []


@pytest.mark.skipif(not real_levels("*.bin"), reason="BENCH_DATA is not set")
def test_saved_dungeons(server):
    narrow, = real_levels("*_32bit.bin")
    wide, = real_levels("*_navmesh.bin")
    for path, bits in ((narrow, 32), (wide, 64)):
        summary = server.put(f"dungeon-{bits}?wait=true", path.read_bytes())
        assert summary["import"]["rule"].startswith(f"41 tiles with {bits}-bit references")
    assert check_against_detour(server, "dungeon-32", narrow) == check_against_detour(
        server, "dungeon-64", narrow)


@pytest.mark.parametrize("source", [None, *real_levels("nav_test.obj")], ids=lambda p: p and p.name)
def test_all_methods_agree(server, source):
    """Plain searches have been checked against Detour, and here stand as the oracle."""
    server.put("agreed?radius=0.3&wait=true", source.read_bytes() if source else crossing())
    pairs = draw_pairs(server, "agreed", 30)
    starts, ends = [a for a, _ in pairs], [b for _, b in pairs]
    every = [(a, b) for a in starts for b in ends]
    costs = [r["cost"] for r in find_all(server, "agreed", every, algorithm="polyanya",
                                         detail="none")]
    exact = pytest.approx(costs, rel=1e-9)
    assert [r["cost"] for r in find_all(server, "agreed", every, detail="none")] == exact
    far = [{"circle": [1e4, 1e4, 1]}]  # which rules out the index
    for more in ({}, {"avoid": far}):
        rows = server.ask("agreed", "matrix", {"sources": starts, "targets": ends, **more})["costs"]
        assert sum(rows, []) == exact
    least = [min((c for c in costs[30 * i:30 * i + 5] if c is not None), default=None)
             for i in range(30)]
    field = server.ask("agreed", "field", {"targets": ends[:5], "points": starts})
    assert field["distances"] == pytest.approx(least, rel=1e-9)
    queries = [{"from": a, "targets": ends[:5]} for a in starts]
    results = server.ask("agreed", "batch", {"queries": queries})["results"]
    assert [r["cost"] for r in results] == pytest.approx(least, rel=1e-9)
    for algorithm in ("astar", "bfs"):
        results = find_all(server, "agreed", every[::7], algorithm=algorithm, smooth=True)
        for result, cost, (_, end) in zip(results, costs[::7], every[::7]):
            assert (result["cost"] is None) == (cost is None)
            if cost is not None:
                assert result["cost"] >= cost - 1e-9 and math.dist(result["path"][-1], end) < 1e-6
