"""3D levels: paths beside Detour's, and baking."""

import time

from daemon import BINARY, Daemon
from level_data import crossing, real_levels
from level_shapes import hills
from measure import RELEASE_1_0, ROUNDS, build_release, print_table, time_in_process


def run() -> None:
    levels = {path.name: path.read_bytes() for path in real_levels("*.obj", "*32bit.bin")}
    if not levels:
        print("\nBENCH_DATA is not set, so this is a generated level.")
    levels["generated.obj"] = crossing().encode()
    rows: list[dict[str, object]] = []
    with Daemon("--index-mb", 0) as server:
        for name, content in levels.items():
            best_ms = float("inf")
            for _ in range(ROUNDS):
                began = time.perf_counter()
                server.put("m?radius=0.6", content)
                best_ms = min(best_ms, (time.perf_counter() - began) * 1000)
                server.request("DELETE", "/v1/maps/m")
            times = time_in_process("bench_levels", name, content, [], with_peer=False)
            rows.append({"level": name, "polygons": int(times.pop("polygons")),
                         "upload ms": best_ms, **times,
                         "Detour ÷ polyanya": times["Detour"] / times["polyanya"]})
    print_table("Levels in process: microseconds a query, ours laid on the surface", rows)


def time_bake(binary: object, content: bytes) -> tuple[float, float, float]:
    """Seconds for the upload with one radius, and for the first query with another; and how many
    processors the upload kept busy."""
    with Daemon("--index-mb", 0, binary=binary) as server:
        began = time.perf_counter()
        server.put("m?radius=0.5", content)
        baked, cpu_s = time.perf_counter(), server.cpu_s()
        found = server.ask("m", "nearest", {"point": [5, 0, 5], "radius": 0.3, "timeout_ms": 60000})
        assert found["point"]
        return baked - began, time.perf_counter() - baked, cpu_s / (baked - began)


def baking() -> None:
    old = build_release(RELEASE_1_0)
    rows: list[dict[str, object]] = []
    for spacing in (8, 4):
        content = hills(1000, spacing, 2000).encode()
        turns = [(time_bake(BINARY, content), time_bake(old, content)) for _ in range(3)]
        first, second, busy = min(ours for ours, _ in turns)
        old_first, old_second, _ = min(theirs for _, theirs in turns)
        rows.append({"triangles": 2 * content.count(b"\nf "), "bake s": first, "cores busy": busy,
                     "second radius s": second, "second ÷ bake": second / first,
                     "1.0: bake s": old_first, "1.0: second radius s": old_second,
                     "bake ÷ 1.0's": first / old_first})
    print_table("Baking a square kilometre of hills with 2,000 buildings", rows)
