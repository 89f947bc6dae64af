"""The memory of the process beside --cache-mb, when matches fill the cache."""

import random
import re
from pathlib import Path

from daemon import Daemon
from matches import WORKLOADS, Workload, play
from measure import print_table

CACHE_MB = 64
MIB = 1 << 20


def peak_bytes(server: Daemon) -> int:
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())
    assert found
    return int(found[1]) * 1024


def fill_cache(server: Daemon, workload: Workload, persist: bool) -> int:
    """Plays matches until one is refused, or twice as many as it took to fill the cache."""
    draw = random.Random(0)
    count = filled_at = 0
    while (not filled_at or count < 2 * filled_at) and play(server, workload, count, persist, draw):
        count += 1
        if not filled_at and count % 50 == 0 and server.metrics()["cache_trims_total"] > 0:
            filled_at = count
    return count


def measure(name: str, persist: bool) -> dict[str, object]:
    with Daemon("--cache-mb", CACHE_MB, store="maps.db") as server:
        idle_bytes = peak_bytes(server)
        server.put("base", WORKLOADS[name].base())
        count = fill_cache(server, WORKLOADS[name], persist)
        metrics, limit = server.metrics(), CACHE_MB * MIB
        return {"matches": name, "persist": str(persist).lower(), "played": count,
                "in memory": int(metrics["cache_maps"]),
                "counted": metrics["cache_bytes"] / limit,
                "allocated": metrics["allocated_bytes"] / limit,
                "peak resident": (peak_bytes(server) - idle_bytes) / limit}


def run() -> None:
    print_table(f"Memory over that of an idle daemon, as a share of --cache-mb {CACHE_MB}",
                [measure(name, persist) for name in WORKLOADS for persist in (False, True)])
