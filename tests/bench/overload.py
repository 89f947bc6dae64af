"""The daemon under ten times the load that it can serve, and among clients that do nothing."""

import asyncio
import json
import resource
import socket
import statistics
import time
from contextlib import ExitStack
from dataclasses import dataclass

from daemon import Daemon
from grid_data import generated_grids
from measure import load, p99_us, print_table
from service import short_paths

OVERLOAD_S = 40
IDLE_CONNECTIONS = 10_000
STALLED_STREAMS = 1000
SIDE = 400
SLOW = f"/v1/maps/open/path?from=0,0&to={SIDE - 1},{SIDE - 1}&algorithm=dijkstra"


@dataclass
class Answer:
    kind: str
    ms: float


class Caller:
    """Sends when it is told to, however many answers are outstanding."""

    def __init__(self, server: Daemon) -> None:
        self.port = int(server.url.rsplit(":")[-1])
        self.free: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def ask(self, target: str) -> Answer:
        began = time.monotonic()
        reader, writer = (self.free.pop() if self.free
                          else await asyncio.open_connection("127.0.0.1", self.port))
        writer.write(f"GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        reply = json.loads(await reader.readexactly(
            int(head.partition(b"Content-Length: ")[2].split()[0])))
        self.free.append((reader, writer))
        kind = f"{head[9:12].decode()} {reply.get('code') or reply.get('reason', reply['status'])}"
        return Answer(kind, (time.monotonic() - began) * 1000)

    async def keep_asking(self, target: str, rate: float) -> list[Answer]:
        began = time.monotonic()
        asked: list[asyncio.Task[Answer]] = []
        while (elapsed := time.monotonic() - began) < OVERLOAD_S:
            asked += [asyncio.create_task(self.ask(target))
                      for _ in range(int(elapsed * rate) - len(asked))]
            await asyncio.sleep(0.002)
        return list(await asyncio.gather(*asked))


async def watch_memory(server: Daemon) -> list[float]:
    readings = []
    for _ in range(4):
        await asyncio.sleep(OVERLOAD_S / 4 - 0.1)
        readings.append(server.metrics()["resident_bytes"] / 1e6)
    return readings


async def flood(server: Daemon, capacity: float) -> None:
    caller = Caller(server)
    began = time.monotonic()
    paths, health, memory = await asyncio.gather(
        caller.keep_asking(SLOW, 10 * capacity), Caller(server).keep_asking("/healthz", 20),
        watch_memory(server))
    drained_s = time.monotonic() - began - OVERLOAD_S
    after = [await caller.ask(SLOW) for _ in range(20)]
    rows: list[dict[str, object]] = []
    for name, answers in ("paths", paths), ("/healthz", health), ("paths afterwards", after):
        for kind in sorted({answer.kind for answer in answers}):
            times = sorted(answer.ms for answer in answers if answer.kind == kind)
            rows.append({"requests": name, "reply": kind, "count": len(times),
                         "median ms": statistics.median(times), "slowest ms": times[-1]})
    print_table(f"{OVERLOAD_S} s at ten times the {capacity:.0f} paths a second that it serves",
                rows)
    print(f"\nResident MB, every {OVERLOAD_S // 4} s: {', '.join(f'{mb:.0f}' for mb in memory)}. "
          f"The last reply came {drained_s:.1f} s after the last request.")


def add_loiterers(server: Daemon, stack: ExitStack) -> None:
    for _ in range(IDLE_CONNECTIONS):
        stack.enter_context(server.socket())
    for _ in range(STALLED_STREAMS):
        stalled = stack.enter_context(server.socket())
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.sendall(f"GET {SLOW.replace('path', 'path/stream')} HTTP/1.1\r\n"
                        "Host: localhost\r\n\r\n".encode())
    cpu_s = -1.0
    while server.cpu_s() - cpu_s > 0.05:
        cpu_s = server.cpu_s()
        time.sleep(0.5)
    figures = server.metrics()
    assert figures["streams"] == STALLED_STREAMS < figures["connections"] - IDLE_CONNECTIONS


def loiter(server: Daemon) -> None:
    grid = generated_grids(256)[0]
    server.put("m?wait=true", grid.text)

    def row(others: str) -> dict[str, object]:
        return {"beside": others, "short paths/s": load(server, short_paths(grid))[0],
                "their p99 µs, one at a time": p99_us(server, short_paths(grid)),
                "long paths/s": load(server, [SLOW])[0],
                "resident MB": server.metrics()["resident_bytes"] / 1e6}

    rows = [row("nothing")]
    with ExitStack() as stack:
        add_loiterers(server, stack)
        rows.append(row(f"{IDLE_CONNECTIONS:,} idle, {STALLED_STREAMS:,} stalled streams"))
    print_table("Other clients, among connections that do nothing", rows)


def run() -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with Daemon("--max-connections", 16384) as server:
        server.put("open?wait=true", {"rows": ["." * SIDE] * SIDE})
        asyncio.run(flood(server, load(server, [SLOW])[0]))
        loiter(server)
