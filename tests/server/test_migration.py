"""Stores of format version 1 keep their meaning. test_compatibility.py opens the released ones."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from daemon import BINARY, PATIENCE_S, Daemon
from format_1 import Stored, write_store
from test_copy_store import copy
from test_store import fails, patch, refusal, rows_of, sql

COSTS = {"#": None, ".": 1, "m": 3}
FORD = {"id": "ford", "terrain": "m", "rect": [0, 0, 3, 1]}
WALLED = {"rows": [".#.", ".#."], "costs": COSTS}
FORDED = {"rows": ["mmm", ".#."], "obstacles": [], "regions": [FORD], "costs": COSTS,
          "under": [{"terrain": "#", "point": [1, 0]}, {"terrain": ".", "point": [0, 0]},
                    {"terrain": ".", "point": [2, 0]}]}
ROOM = {"bounds": [0, 0, 3, 2], "obstacles": [], "regions": [{**FORD, "id": "rows"}],
        "costs": COSTS}
LADDER = {"id": "ladder", "terrain": "m", "from": [0, 1], "to": [2, 1], "cost": 99}
IN_WORLD = {"units": "world", "add": {"id": "b", "terrain": "m", "rect": [1, 1, 1, 1]}}
MAPS = [
    Stored("base", FORDED),
    Stored("fork", FORDED, [[IN_WORLD]], version=2),
    Stored("edits", WALLED, [[{"add": LADDER}, {"add": FORD}], [{"costs": {"m": 2}}]], version=3),
    Stored("obstacle", WALLED, [[{"add": {"id": "a", "terrain": None, "point": [0, 0]}}]]),
    Stored("room", ROOM, [[{"add": FORD}]], version=2),
]
ROWS = {"base": ["mmm", ".#."], "fork": ["mmm", ".m."], "edits": ["mmm", ".#."],
        "obstacle": ["##.", ".#."]}


def check_maps(server):
    assert {name: rows_of(server, name) for name in ROWS} == ROWS
    assert [server.get(f"/v1/maps/{each.id}").json["version"] for each in MAPS] == [
        each.version for each in MAPS]
    assert server.ask("edits", "path", {"from": [0, 0], "to": [2, 0]})["cost"] == 4
    assert server.get("/v1/maps/room/export").json["regions"] == [*ROOM["regions"], FORD]


def test_stored_regions_still_cover_walls_and_new_ones_do_not(location):
    write_store(location, MAPS)
    with Daemon(store=location) as server:
        check_maps(server)
        patch(server, "edits", {"add": {"id": "new", "terrain": "m", "rect": [0, 1, 3, 1]}})
        patch(server, "base", {"remove": "ford"})
        server.restart()
        assert rows_of(server, "edits") == ["mmm", "m#m"]
        assert rows_of(server, "base") == WALLED["rows"]


@pytest.mark.parametrize("to_postgres", [False, True])
def test_a_copy_is_migrated_once_and_its_original_is_not(location, postgres, tmp_path, to_postgres):
    write_store(location, MAPS)
    target = postgres.new_database() if to_postgres else tmp_path / "copy.db"
    assert copy(location, target)[0] == 0
    assert int(postgres.sql(location, "SELECT version FROM format") if isinstance(location, str)
               else sql(location, "PRAGMA user_version")) == 1
    with Daemon(store=target) as server:
        check_maps(server)
        patch(server, "obstacle", {"add": FORD})
    assert copy(target, tmp_path / "second.db")[0] == 0
    with Daemon(store=tmp_path / "second.db") as server:
        assert rows_of(server, "obstacle") == ["##m", ".#."]


def test_replicas_that_start_together_migrate_once(postgres):
    url = postgres.new_database()
    write_store(url, MAPS)
    with ThreadPoolExecutor(3) as threads:
        for start in [threads.submit(Daemon, store=url) for _ in range(3)]:
            with start.result() as server:
                check_maps(server)


@pytest.mark.parametrize("harm, harmed", [
    ("UPDATE bases SET checksum = 1 WHERE key = (SELECT base FROM maps WHERE id = 'base')", "base"),
    ("UPDATE maps SET edits_checksum = 1 WHERE id = 'edits'", "edits"),
    ("UPDATE maps SET version = 9 WHERE id = 'edits'", "edits")])
def test_damage_is_neither_hidden_nor_in_the_way(location, harm, harmed):
    write_store(location, MAPS, then=harm)
    with Daemon(store=location) as server:
        fails(server.get(f"/v1/maps/{harmed}/export"), "store_unavailable", "checksum")
        assert rows_of(server, "obstacle") == ROWS["obstacle"]


def test_a_migration_that_fails_leaves_a_file_as_it_was(tmp_path):
    write_store(tmp_path / "maps.db", MAPS, then=(
        "CREATE TRIGGER fail BEFORE INSERT ON edits BEGIN SELECT RAISE(ABORT, 'no room'); END"))
    assert "no room" in refusal(tmp_path / "maps.db")


def test_a_migration_that_fails_leaves_a_database_as_it_was(postgres):
    url = postgres.new_database()
    write_store(url, MAPS, then="ALTER TABLE edits ADD CONSTRAINT fail CHECK (false) NOT VALID")
    state = "SELECT version, (SELECT sum(checksum) FROM bases) FROM format"
    before = postgres.sql(url, state)
    result = subprocess.run([BINARY, "--listen", "127.0.0.1:0", "--store", url],
                            capture_output=True, text=True, timeout=PATIENCE_S)
    assert result.returncode == 1 and "constraint" in result.stderr
    assert postgres.sql(url, state) == before
