"""--maps on a store: a file undoes no write, and the daemon tells of each map that differs."""

import os

import pytest

from daemon import Daemon
from format_1 import Stored, write_store
from test_copy_store import copy
from test_store import delete, listed, paint, patch, rows_of

ADVICE = "DELETE /v1/maps/world and restart"


def summary_of(server, name="world"):
    return server.get(f"/v1/maps/{name}").json


def check_notice(server, words):
    """It is in the log, and in the summary both before and after the map is loaded."""
    [in_list] = [each for each in listed(server) if each["id"] == "world"]
    for summary in [in_list, summary_of(server)]:
        [warning] = [each for each in summary["warnings"] if "--maps" in each]
        assert words in warning and warning in server.log


@pytest.fixture
def world(tmp_path):
    (tmp_path / "world.txt").write_text("..#\n")
    return tmp_path / "world.txt"


@pytest.fixture
def serving(world, location):
    with Daemon("--maps", world.parent, store=location) as server:
        yield server


WRITES = {
    "an edit": lambda server: patch(server, "world", paint("#", [0, 0])),
    "edits that become a base": lambda server: patch(server, "world", *[paint("#", [0, 0])] * 5000),
    "a batch": lambda server: server.ask("world", "batch",
                                         {"edits": [paint("#", [0, 0])], "queries": []}),
    "an upload": lambda server: server.put("world", "#.#\n"),
    "a fork": lambda server: (server.put("other", "#.#\n"), server.request(
        "PUT", "/v1/maps/world", {"fork": "other"}, {"If-Match": "1"})),
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_a_changed_file_undoes_no_write_until_the_map_is_deleted(serving, world, write):
    write(serving)
    for content in [b"..#\r\n", b"...#\n"]:
        world.write_bytes(content)
        serving.restart()
        check_notice(serving, ADVICE)
        assert rows_of(serving, "world") == ["#.#"] and summary_of(serving)["version"] == 2
    delete(serving, "world")
    serving.restart()
    assert rows_of(serving, "world") == ["...#"] and summary_of(serving)["warnings"] == []


def test_an_upload_of_what_the_file_gave_is_a_write(serving, world):
    assert serving.put("world", "..#\n")["version"] == 1
    serving.restart()
    assert summary_of(serving)["warnings"] == []
    world.write_text(".#\n")
    serving.restart()
    check_notice(serving, "was uploaded")
    assert rows_of(serving, "world") == ["..#"] and summary_of(serving)["version"] == 1


def test_an_edited_map_whose_file_is_as_it_was_needs_no_notice(serving):
    patch(serving, "world", paint("#", [0, 0]))
    serving.restart()
    assert rows_of(serving, "world") == ["#.#"] and summary_of(serving)["warnings"] == []


def test_a_file_replaces_a_map_that_has_had_no_write(serving, world):
    serving.put("match", {"fork": "world"})
    patch(serving, "match", paint("#", [0, 0]))
    patch(serving, "world", {"remove": "what is absent"})
    for content, rows, version in [(b"..#\r\n", "..#", 1), (b".#\n", ".#", 2), (b"#.\n", "#.", 3)]:
        world.write_bytes(content)
        serving.restart()
        assert rows_of(serving, "world") == [rows] and summary_of(serving)["version"] == version
        assert [each["warnings"] for each in listed(serving)] == [[], []]


def test_a_new_file_leaves_an_uploaded_map_alone(tmp_path, location):
    with Daemon("--maps", tmp_path, store=location) as server:
        server.put("world", "#.\n")
        (tmp_path / "world.txt").write_text(".#\n")
        server.restart()
        check_notice(server, "was uploaded")
        assert rows_of(server, "world") == ["#."]
        assert server.put("world", ".#\n")["warnings"] == []
        server.restart()
        assert summary_of(server)["warnings"] == []


def test_a_map_whose_file_is_skipped_or_gone_says_so(serving, world):
    (world.parent / "world-2.txt").write_text("#.\n")
    (world.parent / "a.txt").write_text("#.\n")
    serving.put("uploaded", "#.\n")
    world.write_text("..\n.\n")
    serving.restart()
    check_notice(serving, "world.txt in --maps was skipped")
    world.unlink()
    serving.restart()
    check_notice(serving, "its file is gone")
    assert rows_of(serving, "world") == ["..#"]
    assert [each["id"] for each in listed(serving) if each["warnings"]] == ["world"]
    world.write_text(".#\n")
    serving.restart()
    assert rows_of(serving, "world") == [".#"] and summary_of(serving)["warnings"] == []


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_replica_with_an_older_folder_reverts_nothing(postgres, world, is_edited):
    url, older = postgres.new_database(), world.parent / "older"
    older.mkdir()
    (older / "world.txt").write_text("#.\n")
    os.utime(older / "world.txt", (1e9, 1e9))
    with Daemon("--maps", world.parent, store=url) as first:
        if is_edited:
            patch(first, "world", paint("#", [0, 0]))
        with Daemon("--maps", older, store=url) as second:
            check_notice(second, ADVICE)
            assert rows_of(second, "world") == ["#.#" if is_edited else "..#"]
            assert summary_of(first)["warnings"] == []


def test_a_replica_writes_on_a_map_whose_file_another_has_saved_again(postgres, world):
    url = postgres.new_database()
    with Daemon("--maps", world.parent, store=url) as first:
        world.write_bytes(b"..#\r\n")
        with Daemon("--maps", world.parent, store=url) as second:
            assert patch(first, "world", paint("#", [0, 0]))["version"] == 2
            assert second.get("/v1/maps/world/export?min_version=2").json["rows"] == ["#.#"]


def test_a_copy_knows_which_maps_have_had_writes(serving, world, tmp_path_factory, location):
    (world.parent / "other.txt").write_text("#.\n")
    serving.restart()
    patch(serving, "world", paint("#", [0, 0]))
    target = tmp_path_factory.mktemp("copy") / "maps.db"
    assert copy(location, target)[0] == 0
    for name in ["world.txt", "other.txt"]:
        (world.parent / name).write_text(".#\n")
    with Daemon("--maps", world.parent, store=target) as server:
        assert [rows_of(server, name) for name in ["world", "other"]] == [["#.#"], [".#"]]


@pytest.mark.parametrize("starts_unchanged", [False, True])
def test_maps_of_format_1_are_replaced_only_if_they_are_known_to_be_untouched(
        tmp_path, location, starts_unchanged):
    def base(row):
        return {"rows": [row], "costs": {"#": None, ".": 1}}
    file = b"..#\n"
    maps = [Stored("first", base("..#"), file=file),
            Stored("later", base("..#"), file=file, version=3),
            Stored("edited", base("..#"), [[paint("#", [0, 0])]], file=file, version=2),
            Stored("world", base("#.#"), file=file, version=2),
            Stored("uploaded", base("#.#"))]
    write_store(location, maps)
    for content in [file, b".#\n"] if starts_unchanged else [b".#\n"]:
        for each in maps:
            (tmp_path / f"{each.id}.txt").write_bytes(content)
        with Daemon("--maps", tmp_path, store=location) as server:
            versions = [summary_of(server, each.id)["version"] for each in maps]
            assert content != file or versions == [each.version for each in maps]
            rows = [rows_of(server, each.id)[0] for each in maps]
            check_notice(server, ADVICE)
    is_shared = str(location).startswith("postgres")
    assert rows == [".#" if starts_unchanged or not is_shared else "..#",
                    ".#" if starts_unchanged else "..#", "#.#", "#.#", "#.#"]


def test_an_unchanged_file_dates_a_map_of_format_1_and_leaves_it_as_it_is(postgres, world):
    url = postgres.new_database()
    as_read_then = {"rows": ["#.#"], "costs": {"#": None, ".": 1}}
    write_store(url, [Stored("world", as_read_then, file=world.read_bytes())])
    with Daemon("--maps", world.parent, store=url) as server:
        assert rows_of(server, "world") == ["#.#"] and summary_of(server)["version"] == 1
        world.write_text("#.\n")
        os.utime(world, (1e9, 1e9))
        server.restart()
        check_notice(server, "came from a newer file")
        assert rows_of(server, "world") == ["#.#"]
        os.utime(world)
        server.restart()
        assert rows_of(server, "world") == ["#."]
