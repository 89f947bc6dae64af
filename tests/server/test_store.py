"""The daemon on a store: what outlasts it, and what each failure of a file does."""

import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPException
from types import SimpleNamespace

import pytest

from daemon import BINARY, PATIENCE_S, Daemon

SCALE = int(os.environ.get("TEST_SCALE", 1))
PAGE = 4096


@pytest.fixture
def file(tmp_path):
    return tmp_path / "maps.db"


@pytest.fixture(scope="module")
def database(postgres):
    return postgres.new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, file):
    """An empty one: its `location`, and `count`, which gives the number that a query selects."""
    if request.param == "sqlite":
        return SimpleNamespace(location=file, count=lambda statement: sql(file, statement))
    postgres, url = request.getfixturevalue("postgres"), request.getfixturevalue("database")
    postgres.sql(url, "DROP SCHEMA IF EXISTS waypost CASCADE")
    return SimpleNamespace(location=url, count=lambda statement: int(postgres.sql(url, statement)))


@pytest.fixture
def stored(store):
    with Daemon(store=store.location) as daemon:
        yield daemon


on_a_file = pytest.mark.parametrize("store", ["sqlite"], indirect=True)


def sql(file, statement):
    """The first value that it selects, if any."""
    with closing(sqlite3.connect(file, isolation_level=None, timeout=PATIENCE_S)) as database:
        return next(iter(database.execute(statement).fetchone() or [None]))


# Starting


def refusal(file):
    """Checks that the daemon will not start on the file and harms nothing, and returns why."""
    def contents():
        return {path: path.read_bytes() for path in file.parent.glob("*")
                if path.is_file() and not path.name.endswith("-shm")}
    before = contents()
    result = subprocess.run([BINARY, "--listen", "127.0.0.1:0", "--store", file],
                            capture_output=True, text=True, timeout=PATIENCE_S)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1 and str(file) in line
    assert contents() == before
    return line


def overwrite(file, offset, data):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(data)


HARMS = {
    "text": (lambda file: file.write_text("..#\n" * 99), "not an SQLite database"),
    "foreign": (lambda file: sql(file, "PRAGMA application_id = 0"), "another application's"),
    "newer": (lambda file: sql(file, "PRAGMA user_version = 3"), "newer release"),
    "read-only": (lambda file: file.chmod(0o444), "read-only"),
    "header cut": (lambda file: os.truncate(file, 50), "damaged"),
    "half gone": (lambda file: os.truncate(file, 4 * PAGE), "damaged"),
    "page size": (lambda file: overwrite(file, 16, b"\x01\x23"), "damaged"),
    "schema": (lambda file: overwrite(file, 100, b"\xff" * 999), "damaged"),
    "no table": (lambda file: sql(file, "DROP TABLE edits"), "damaged"),
    **{f"page {page}": (lambda file, at=page * PAGE: overwrite(file, at, b"\xff" * 99), "damaged")
       for page in range(1, 10)},
}


@pytest.mark.parametrize("harm, words", HARMS.values(), ids=HARMS)
def test_a_bad_file_is_refused_and_left_alone(file, harm, words):
    with Daemon(store=file) as server:
        server.put("m", "..\n")
    harm(file)
    assert words in refusal(file)


def test_the_log_of_a_newer_release_that_crashed_is_left_alone(file):
    original = file.with_name("original.db")
    with Daemon(store=original):
        sql(original, "PRAGMA user_version = 3")
        for suffix in ["", "-wal"]:
            shutil.copy(f"{original}{suffix}", f"{file}{suffix}")
    assert "newer release" in refusal(file)


def test_a_path_that_is_no_file_is_refused(file):
    assert "folder does not exist" in refusal(file / "maps.db")
    os.mkfifo(file)
    assert "not a regular file" in refusal(file)
    file.unlink()
    file.mkdir()
    assert "Is a directory" in refusal(file)


@on_a_file
def test_a_file_has_one_daemon(stored, file):
    assert "in use by another waypost" in refusal(file)
    stored.put("m", "..\n")


@pytest.mark.parametrize("name", ["", ":memory:", "file:x?mode=memory"])
def test_a_store_is_one_plain_file(name):
    with Daemon(store=name) as server:
        server.stop()
        assert {path.name for path in server.folder.iterdir()} == {"log", name or "waypost.db"}
        assert sql(server.folder / (name or "waypost.db"), "PRAGMA user_version") == 2


# Restarts


def patch(server, name, *edits):
    reply = server.request("PATCH", f"/v1/maps/{name}", {"edits": edits})
    assert reply.status == 200, reply.body
    return reply.json


def delete(server, name):
    assert server.request("DELETE", f"/v1/maps/{name}").status == 204


def paint(terrain, *cells):
    return {"set": terrain, "shapes": cells}


def rows_of(server, name):
    reply = server.get(f"/v1/maps/{name}/export")
    assert reply.status in (200, 404), reply.body
    return reply.json.get("rows")


def noise(side, seed=0):
    generator = random.Random(seed)
    return {"rows": ["".join(generator.choices(".#", [4, 1], k=side)) for _ in range(side)]}


def listed(server, limit=100):
    summaries, after = [], ""
    while after is not None:
        page = server.get(f"/v1/maps?limit={limit}" + (after and f"&after={after}")).json
        summaries += page["maps"]
        after = page.get("next")
    return summaries


def lasting(summary):
    """A mesh that is built whole is cut otherwise than one that was repaired."""
    return {name: value for name, value in summary.items()
            if name not in ("memory_bytes", "index", "polygon_count")}


def all_about(server, name):
    costs = [server.ask(name, "path", {"from": [0, 0], "to": [4, 3], "profile": profile})["cost"]
             for profile in server.get(f"/v1/maps/{name}").json["profiles"]]
    return (lasting(server.get(f"/v1/maps/{name}").json),
            server.get(f"/v1/maps/{name}/export").json, [cost and round(cost, 6) for cost in costs])


def grid_edits(terrain):
    return [paint("#", [1, 1], {"rect": [3, 0, 1, 2]}), {"costs": {terrain: 2.5}},
            {"add": {"id": "door", "rect": [2, 2, 1, 1]}},
            {"profiles": {"dry": {"costs": {terrain: 9}}}},
            {"add": {"id": "pond", "terrain": terrain, "rect": [0, 2, 2, 2]}}, {"remove": "door"}]


MESH_EDITS = [{"add": {"id": "door", "rect": [2, 1, 0.3, 1.7]}}, {"costs": {"mud": 3}},
              {"add": {"id": "pool", "terrain": "mud", "circle": [7, 7, 1.1]}},
              {"profiles": {"default": {}}}, {"remove": "door"},
              {"add": {"id": "rock", "circle": [2, 2, 0.7]}}]
KINDS = {
    "rows": ({"rows": ["..~..", ".....", "#....", "....."], "costs": {"~": 3},
              "profiles": {"default": {"diagonal": "never"}}}, grid_edits("~")),
    "cells": ({"cells": [[0, 0, 12, 0, 0]] + [[0, 0, 0, 345, 0]] * 3,
               "costs": {"12": 2, "345": 0.5}}, grid_edits("12")),
    "movingai": ("type octile\nheight 4\nwidth 5\nmap\n..T..\n.....\n@....\n.....\n",
                 grid_edits("T")),
    # The obstacle crosses itself, so the summary has a warning.
    "world": ({"bounds": [-1, -1, 10, 10], "obstacles": [[[5, 5], [8, 9], [8, 5], [5, 9]]],
               "profiles": {"tank": {"radius": 0.25}}}, MESH_EDITS),
    "navmesh": ("mesh\n2\n4 1\n-1 -1 2 0 -1\n10 -1 2 0 -1\n10 10 2 0 -1\n-1 10 2 0 -1\n"
                "4 0 1 2 3 -1 -1 -1 -1\n", MESH_EDITS),
    "graph": ({"nodes": [[0, 0], [4, 0], [4, 3], [9, 9]], "edges": [[0, 1], [1, 2, 9.5], [2, 3]],
               "profiles": {"default": {}}},
              [{"add_node": [0, 3]}, {"add_edge": [0, 4, 3.25]}, {"remove_node": 3},
               {"add_edge": [4, 2]}, {"remove_edge": [0, 1]}]),
}


@pytest.mark.parametrize("body, edits", KINDS.values(), ids=KINDS)
def test_a_map_and_its_forks_are_the_same_after_a_restart(stored, body, edits):
    stored.put("m", body)
    names = ["m"]
    for edit in edits:
        names.append(f"fork{len(names)}")
        stored.put(names[-1], {"fork": "m"})
        patch(stored, "m", edit)
    patch(stored, "fork1", *edits)
    patch(stored, "fork2", *edits * 600)  # too many to be stored as they are
    before = {name: all_about(stored, name) for name in names}
    stored.restart()
    assert {summary["id"]: lasting(summary) for summary in listed(stored)} == {
        name: about[0] for name, about in before.items()}
    for name in reversed(names):
        assert all_about(stored, name) == before[name]


def test_versions_grow_across_a_delete_and_a_restart(stored):
    assert stored.put("m", "..\n")["version"] == 1
    assert patch(stored, "m", paint("#", [0, 0]))["version"] == 2
    delete(stored, "m")
    stored.restart()
    assert stored.get("/v1/maps/m").status == 404
    version = stored.put("m", "..\n")["version"]
    assert version > 2
    stored.restart()
    assert stored.request("PUT", "/v1/maps/m", ".\n", {"If-None-Match": "*"}).status == 412
    stored.restart()
    assert stored.request("DELETE", "/v1/maps/m", None, {"If-Match": '"2"'}).status == 412
    stored.restart()
    assert stored.put("m", "..\n")["version"] == version
    stored.restart()
    reply = stored.request("PUT", "/v1/maps/m", ".\n", {"If-Match": f'"{version}"'})
    assert (reply.status, reply.json["version"]) == (200, version + 1)


def test_a_fork_outlives_its_base(stored, store):
    stored.put("base", "...\n")
    patch(stored, "base", paint("#", [0, 0]))
    stored.restart()
    stored.put("fork", {"fork": "base"})
    patch(stored, "base", paint("#", [1, 0]))
    stored.put("base", "#\n")
    delete(stored, "base")
    stored.restart()
    assert rows_of(stored, "fork") == ["#.."]
    delete(stored, "fork")
    assert [store.count(f"SELECT count(*) FROM {name}") for name in ["bases", "edits"]] == [0, 0]


def test_a_fork_of_a_map_in_memory_is_stored(stored, store):
    stored.put("base", {"rows": ["..."], "persist": False})
    patch(stored, "base", paint("#", [0, 0]))
    stored.put("gone", {"fork": "base"})
    delete(stored, "gone")
    for name in "ab":
        stored.put(name, {"fork": "base"})
    stored.restart()
    assert [rows_of(stored, name) for name in ["base", "a", "b"]] == [None, ["#.."], ["#.."]]
    assert store.count("SELECT count(*) FROM bases") == 1


def check_sharing(stored, store, file):
    stored.put("base", noise(1024))
    for i in range(100):
        stored.put(f"fork{i}", {"fork": "base"})
        patch(stored, f"fork{i}", paint("#", [i, 9]), paint(".", [0, 0], [1, 0]))
    delete(stored, "base")
    stored.restart()
    assert store.count("SELECT count(*) FROM bases") == 1
    assert store.location != file or file.stat().st_size < 1.25 * 2**20

    def resident_bytes():
        with open(f"/proc/{stored.process.pid}/statm") as sizes:
            return int(sizes.read().split()[1]) * resource.getpagesize()
    sizes = [resident_bytes()]
    for i in range(100):
        assert stored.ask(f"fork{i}", "path", {"from": [0, 0], "to": [1, 0]})["cost"] == 1
        sizes.append(resident_bytes())
    # Unshared, the other 99 would take ten times what loading the first did.
    assert sizes[-1] - sizes[1] < 2 * (sizes[1] - sizes[0])


def test_forks_share_one_base_on_disk_and_in_memory(store, file):
    with Daemon("--index-mb", 0, store=store.location) as stored:  # an index would take memory too
        check_sharing(stored, store, file)


def test_a_map_that_does_not_persist_leaves_nothing(stored, store):
    stored.put("m", {"rows": [".."], "persist": False})
    patch(stored, "m", paint("#", [0, 0]))
    stored.put("fork", {"fork": "m", "persist": False})
    stored.put("deleted", {"rows": [".."], "persist": False})
    delete(stored, "deleted")
    assert [store.count(f"SELECT count(*) FROM {name}") for name in ["maps", "bases", "edits"]] == [
        0, 0, 0]
    stored.put("replaced", "...\n")
    stored.put("replaced", {"rows": ["..."], "persist": False})
    stored.restart()
    assert listed(stored) == [] and store.count("SELECT count(*) FROM bases") == 0


def test_a_ttl_runs_on_across_a_restart(stored):
    stored.put("long", {"rows": ["."], "ttl_s": 3600})
    stored.put("short", {"rows": ["."], "ttl_s": 1})
    stored.restart()
    deadline = time.monotonic() + PATIENCE_S
    while [summary["id"] for summary in listed(stored)] != ["long"]:
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert [stored.get(f"/v1/maps/{name}").status for name in ["long", "short"]] == [200, 404]
    assert stored.put("short", ".\n")["version"] > 1


def test_a_list_pages_over_stored_loaded_and_memory_only_maps(stored):
    versions = {f"m{i}": 1 for i in range(90)}
    for name in versions:
        stored.put(name, ".\n")
    stored.restart()
    for i in range(0, 90, 7):
        versions[f"m{i}"] = patch(stored, f"m{i}", paint("#", [0, 0]))["version"]
    for name in ["a", "z", *(f"m{i}.more" for i in range(0, 90, 3))]:
        versions[name] = stored.put(name, {"rows": ["."], "persist": False})["version"]
    for i in range(0, 90, 11):
        delete(stored, f"m{i}")
        del versions[f"m{i}"]
    for limit in [1, 7, 1000]:
        assert [(each["id"], each["version"]) for each in listed(stored, limit)] == sorted(
            versions.items())


def test_thousands_of_edits_keep_the_store_small(stored, store, file):
    generator = random.Random(1)
    cells = [["."] * 64 for _ in range(64)]
    stored.put("m", {"rows": ["".join(row) for row in cells]})
    for _ in range(500):
        edits = []
        for _ in range(20):
            x, y = generator.randrange(64), generator.randrange(64)
            cells[y][x] = generator.choice(".#")
            edits.append(paint(cells[y][x], [x, y]))
        patch(stored, "m", *edits)
    stored.restart()
    assert rows_of(stored, "m") == ["".join(row) for row in cells]
    # The edits came to 320,000 bytes.
    assert store.count("SELECT coalesce(sum(length(items)), 0) FROM edits") < 80_000
    assert store.location != file or file.stat().st_size < 150_000


def test_a_file_of_a_folder_replaces_its_map_only_when_it_has_changed(store, tmp_path):
    for name in ["same.txt", "changed.txt", "deleted.txt"]:
        (tmp_path / name).write_text("..\n")
    (tmp_path / "same.json").write_text('{"rows": ["..."]}')
    with Daemon("--maps", tmp_path, store=store.location) as server:
        patch(server, "same", paint("#", [0, 0]))
        delete(server, "deleted")
        (tmp_path / "changed.txt").write_text(".#\n")
        for _ in range(2):
            server.restart()
            assert "same.txt: another file" in server.log
            assert [rows_of(server, name) for name in ["same", "changed", "deleted"]] == [
                ["#.."], [".#"], [".."]]
            assert [server.get(f"/v1/maps/{name}").json["version"]
                    for name in ["same", "changed"]] == [2, 2]


# Failures while it runs


def fails(reply, code, words):
    status = {"out_of_space": 507, "store_unavailable": 503}[code]
    assert (reply.status, reply.json.get("code")) == (status, code), reply.body
    assert words in reply.json["detail"]
    assert ("Retry-After" in reply.headers) == (status == 503)


def limit_files(server, size):
    _, most = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size or most, most))


@on_a_file
def test_a_full_disk_harms_nothing(stored):
    limit_files(stored, 400_000)
    count = 0
    while (reply := stored.request("PUT", f"/v1/maps/m{count}", noise(200, count))).status == 201:
        count += 1
    fails(reply, "out_of_space", "disk is full")
    assert count >= 8 and rows_of(stored, f"m{count}") is None
    fails(stored.request("PUT", "/v1/maps/m0", noise(400)), "out_of_space", "disk is full")
    blots = [{"add": {"id": f"b{i}", "rect": [i % 200, i // 200, 1, 1]}} for i in range(3000)]
    fails(stored.request("PATCH", "/v1/maps/m0", {"edits": blots}), "out_of_space", "disk is full")
    assert rows_of(stored, "m0") == noise(200, 0)["rows"]
    assert stored.log.count("disk is full") < 3

    delete(stored, "m1")
    stored.put("m1", noise(180))
    limit_files(stored, None)
    stored.put("large", noise(700))
    assert patch(stored, "m0", paint("#", [0, 0]))["version"] == 2
    stored.restart()
    for i in range(2, count):
        assert rows_of(stored, f"m{i}") == noise(200, i)["rows"]


@on_a_file
def test_a_write_lock_fails_only_writes(stored, file):
    stored.put("m", "..\n")
    stored.restart()
    with closing(sqlite3.connect(file, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        edit = stored.send("PATCH", "/v1/maps/m", {"edits": [paint("#", [0, 0])]})
        fails(stored.request("PUT", "/v1/maps/new", ".\n"), "store_unavailable", "locked")
        assert edit.getresponse().status == 503
        assert [rows_of(stored, name) for name in ["m", "new"]] == [[".."], None]
        stored.put("scratch", {"fork": "m", "persist": False})
    assert patch(stored, "m", paint("#", [1, 0]))["version"] == 2
    stored.restart()
    assert rows_of(stored, "m") == [".#"]


@pytest.mark.parametrize("found", [b"#.#.#.#", b"doorway", b'"id":"bad"'])
@pytest.mark.parametrize("remedy", ["replace", "same again", "delete"])
@on_a_file
def test_a_flipped_bit_harms_one_map(stored, file, found, remedy):
    stored.put("good", "..\n")
    stored.put("bad", "#.#.#.#\n")
    patch(stored, "bad", {"add": {"id": "doorway", "rect": [1, 0, 1, 1]}})
    stored.stop()
    assert found in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(found, found[:-1] + bytes([found[-1] ^ 1])))
    stored.start()
    fails(stored.get("/v1/maps/bad/export"), "store_unavailable", "damaged")
    assert "failed a checksum" in stored.log
    assert "good" in [summary["id"] for summary in listed(stored)]
    assert rows_of(stored, "good") == [".."]
    row = {"replace": "...", "same again": "#.#.#.#"}.get(remedy)
    if row:
        assert stored.put("bad", row + "\n")["version"] == 3
    else:
        delete(stored, "bad")
    stored.restart()
    assert rows_of(stored, "bad") == (row and [row])


@on_a_file
def test_a_backup_made_while_it_runs_can_be_served(stored, file):
    stored.put("m", "..\n")
    patch(stored, "m", paint("#", [0, 0]))
    sql(file, f"VACUUM INTO '{file}.backup'")
    patch(stored, "m", paint("#", [1, 0]))
    with Daemon(store=f"{file}.backup") as restored:
        assert rows_of(restored, "m") == ["#."]


# Being killed

SIDE = 24
WRITERS = 6


class Writer:
    """Writes to maps of its own, and to its row of the map "shared", until the daemon is gone.
    It knows what each must hold, and what its last write may have made of one."""

    def __init__(self, number):
        self.number = number
        self.random = random.Random(number)
        self.rows = {f"w{number}.{i}": None for i in range(3)} | {"shared": ["." * SIDE]}
        self.versions = dict.fromkeys(self.rows, 0)
        self.in_doubt = None
        self.refusal_count = 0

    def new_patch(self, name):
        cells = [list(row) for row in self.rows[name]]
        edits = []
        for _ in range(self.random.randint(2, 12)):
            x, y = self.random.randrange(SIDE), self.random.randrange(len(cells))
            cells[y][x] = "#" if cells[y][x] == "." else "."
            edits.append(paint(cells[y][x], [x, self.number if name == "shared" else y]))
        return "PATCH", {"edits": edits}, {}, ["".join(row) for row in cells]

    def new_write(self, name):
        """Its method, body and headers, and the rows that it leaves."""
        others = [each for each, rows in self.rows.items() if rows and each not in (name, "shared")]
        choice = self.random.random()
        if name == "shared" or (self.rows[name] and choice < 0.7):
            return self.new_patch(name)
        if self.rows[name] and choice < 0.8:
            return "DELETE", None, {}, None
        if others and self.random.random() < 0.5:
            other = self.random.choice(others)
            condition = {"If-Match": f'"{self.versions[name]}"'} if self.rows[name] else {}
            return "PUT", {"fork": other}, condition, self.rows[other]
        body = noise(SIDE, self.random.random())
        return "PUT", body, {}, body["rows"]

    def run(self, server, answered):
        connection = None
        while True:
            name = self.random.choice(list(self.rows))
            method, body, headers, rows = self.new_write(name)
            self.in_doubt = (name, rows)
            try:
                connection = server.send(method, f"/v1/maps/{name}", body, headers, connection)
                response = connection.getresponse()
                reply = response.read()
            except (OSError, HTTPException):
                return
            finally:
                answered.release()
            if response.status == 507:
                self.refusal_count += 1
                continue
            assert response.status < 300, reply
            if rows:
                version = json.loads(reply)["version"]
                assert version > self.versions[name] or rows == self.rows[name]
                self.versions[name] = version
            self.rows[name] = rows

    def check(self, server):
        for name, acknowledged in self.rows.items():
            rows = rows_of(server, name)
            version = server.get(f"/v1/maps/{name}").json.get("version", self.versions[name])
            if name == "shared":
                rows = [rows[self.number]]
            elif name != self.in_doubt[0]:
                assert version == self.versions[name]
            assert rows == acknowledged or (name, rows) == self.in_doubt
            assert version >= self.versions[name]
            self.rows[name], self.versions[name] = rows, version


@pytest.mark.races
@pytest.mark.parametrize(
    "store, limits", [("sqlite", [None]), ("postgresql", [None]), ("sqlite", [None, PAGE] * 3)],
    indirect=["store"], ids=["roomy", "postgresql", "full by turns"])
def test_kill_9_loses_no_acknowledged_write_and_halves_none(stored, store, file, limits):
    stored.put("shared", {"rows": ["." * SIDE] * WRITERS})
    writers = [Writer(number) for number in range(WRITERS)]
    generator = random.Random(1)
    for _ in range(4 * SCALE):
        answered = threading.Semaphore(0)
        with ThreadPoolExecutor(WRITERS) as threads:
            runs = [threads.submit(writer.run, stored, answered) for writer in writers]
            try:
                for limit in limits:
                    limit_files(stored, limit)
                    for _ in range(generator.randint(60, 400) // len(limits)):
                        assert answered.acquire(timeout=PATIENCE_S), stored.log
            finally:
                stored.kill()
        for run in runs:
            run.result()
        assert stored.process.returncode == -signal.SIGKILL, stored.log
        assert "Sanitizer" not in stored.log
        stored.start()
        for writer in writers:
            writer.check(stored)
    assert any(writer.refusal_count for writer in writers) == any(limits)
    assert store.location != file or sql(file, "PRAGMA integrity_check") == "ok"
    assert store.count("SELECT count(*) FROM bases") == store.count(
        "SELECT count(DISTINCT base) FROM maps")
