"""The daemon on a file: what outlasts it, and what each failure does."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from daemon import BINARY, PATIENCE_S, Daemon

PAGE = 4096


@pytest.fixture
def file(tmp_path):
    return tmp_path / "maps.db"


@pytest.fixture
def stored(file):
    with Daemon(store=file) as daemon:
        yield daemon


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
    "newer": (lambda file: sql(file, "PRAGMA user_version = 2"), "newer release"),
    "read-only": (lambda file: file.chmod(0o444), "read-only"),
    "header cut": (lambda file: os.truncate(file, 50), "damaged"),
    "half gone": (lambda file: os.truncate(file, 4 * PAGE), "damaged"),
    "page size": (lambda file: overwrite(file, 16, b"\x01\x23"), "damaged"),
    "schema": (lambda file: overwrite(file, 100, b"\xff" * 999), "damaged"),
    "no table": (lambda file: sql(file, "DROP TABLE edits"), "damaged"),
    **{f"page {page}": (lambda file, at=page * PAGE: overwrite(file, at, b"\xff" * 99), "damaged")
       for page in range(1, 9)},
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
        sql(original, "PRAGMA user_version = 2")
        for suffix in ["", "-wal"]:
            shutil.copy(f"{original}{suffix}", f"{file}{suffix}")
    assert "newer release" in refusal(file)


def test_a_path_that_is_no_file_is_refused(file):
    assert "folder does not exist" in refusal(file / "maps.db")
    file.mkdir()
    assert "Is a directory" in refusal(file)


@pytest.mark.races
def test_a_file_has_one_daemon(stored, file):
    assert "in use by another waypost" in refusal(file)
    stored.put("m", "..\n")


@pytest.mark.parametrize("name", ["", ":memory:", "file:x?mode=memory"])
def test_a_store_is_one_plain_file(name):
    with Daemon(store=name) as server:
        server.stop()
        assert {path.name for path in server.folder.iterdir()} == {"log", name or "waypost.db"}
        assert sql(server.folder / (name or "waypost.db"), "PRAGMA user_version") == 1
