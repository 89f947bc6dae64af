"""What the parts of the benchmark share."""

import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Sequence, TypeVar

from daemon import BINARY, ROOT, Daemon

T = TypeVar("T")
SAMPLE_SIZE = 400
ROUNDS = 6  # the methods take turns, and the best of each counts
LOAD_S = 2
RELEASE_1_0 = "dfdc2cb"


def build_release(commit: str) -> Path:
    """The daemon of an earlier commit, which must be in the checkout's history."""
    folder = ROOT / "build" / f"release-{commit}"
    binary = folder / "build" / "waypost"
    if not binary.exists():
        folder.mkdir(parents=True, exist_ok=True)
        sources = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "--extract"], input=sources, cwd=folder, check=True)
        for step in (["-B", "build"], ["--build", "build", "--parallel", str(os.cpu_count())]):
            subprocess.run(["cmake", *step], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return binary


def sample(queries: list[T]) -> list[T]:
    """Up to SAMPLE_SIZE, evenly spaced."""
    return queries[::-(-len(queries) // SAMPLE_SIZE)]


def time_in_process(program: str, name: str, content: bytes,
                    queries: Sequence[Sequence[float]], with_peer: bool = True) -> dict[str, float]:
    """Microseconds a query, by method: the program's own, then those of BENCH_PEER."""
    commands = [[str(Path(BINARY).with_name(program))]]
    if with_peer and os.environ.get("BENCH_PEER"):
        commands.append(shlex.split(os.environ["BENCH_PEER"]))
    with tempfile.TemporaryDirectory() as folder:
        map_path, queries_path = Path(folder) / name, Path(folder) / "queries"
        map_path.write_bytes(content)
        queries_path.write_text("".join(" ".join(map(str, query)) + "\n" for query in queries))
        times: dict[str, float] = {}
        for turn in range(ROUNDS):
            for command in commands:
                printed = subprocess.check_output(
                    [*command, map_path, queries_path, str(turn)], text=True)
                for method, us in (line.split("\t") for line in printed.splitlines()):
                    times[method] = min(float(us), times.get(method, float(us)))
    return times


def run_wrk(server: Daemon, targets: list[str], connections: int) -> str:
    with tempfile.NamedTemporaryFile("w") as listed:
        listed.write("\n".join(targets))
        listed.flush()
        report = subprocess.check_output(
            ["wrk", "-t1", f"-c{connections}", f"-d{LOAD_S}s", "--timeout", "30s", "-s",
             Path(__file__).with_name("cycle.lua"), server.url, "--", listed.name], text=True)
    assert "Non-2xx" not in report and "Socket errors" not in report, report
    return report


def load(server: Daemon, targets: list[str]) -> tuple[float, float]:
    """Requests a second, and the server's processor microseconds for each."""
    before = server.cpu_s()
    report = run_wrk(server, targets, 64)
    spent = server.cpu_s() - before
    found = re.search(r"(\d+) requests in.*Requests/sec:\s*([\d.]+)", report, re.S)
    assert found, report
    return float(found[2]), spent * 1e6 / int(found[1])


def p99_us(server: Daemon, targets: list[str]) -> float:
    """Of one request after another. wrk counts a stall once for each request that it held up."""
    return float(run_wrk(server, targets, 1).rpartition("p99 ")[2])


def print_table(title: str, rows: list[dict[str, object]]) -> None:
    """In Markdown, as docs/performance.md has it."""
    def show(value: object) -> str:
        if not isinstance(value, float):
            return str(value)
        return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"

    names = list(dict.fromkeys(name for row in rows for name in row))
    lines = [names, *([show(row.get(name, "")) for name in names] for row in rows)]
    widths = [max(len(line[i]) for line in lines) for i in range(len(names))]
    lines.insert(1, ["-" * (width - 1) + ":" for width in widths])
    print(f"\n{title}\n")
    for line in lines:
        print("| " + " | ".join(text.rjust(width) for text, width in zip(line, widths)) + " |",
              flush=True)
