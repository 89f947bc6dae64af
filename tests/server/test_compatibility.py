"""Holds this build to what each release in tests/compatibility promised."""

import shutil
import subprocess

import pytest

from compatibility import changes, names, transcript
from compatibility.likeness import differences
from daemon import BINARY, ROOT
from postgres import program

FOLDER = ROOT / "tests" / "compatibility"
RELEASES = sorted(path for path in FOLDER.iterdir() if path.is_dir())
CHANGES = changes.parse((FOLDER / "changed.txt").read_text())
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def check(path, store):
    exchanges = transcript.read(path)
    with transcript.daemon_for(path.parent, store) as server:
        replies = transcript.replay(server, exchanges)
    name = str(path.relative_to(FOLDER))
    listed = [change for change in CHANGES if change.transcript == name]
    broken = [f"{name}:{each.line_number} {each.method} {each.target}\n  {fault}"
              for each, reply in zip(exchanges, replies)
              for fault in changes.faults(each, reply, listed)]
    assert exchanges and not broken, "\n".join(broken)


@each_release
def test_requests_get_the_replies_that_they_got(release):
    check(release / "requests.txt", "maps.db")


@each_release
def test_an_sqlite_file_is_opened_and_written(release, tmp_path):
    check(release / "restarted.txt", shutil.copy(release / "store.db", tmp_path))


@each_release
def test_a_postgresql_database_is_opened_and_written(release, postgres):
    url = postgres.new_database()
    subprocess.run([program("psql"), "-Xq", "--set=ON_ERROR_STOP=1", "--file",
                    release / "store.sql", url], check=True, stdout=subprocess.DEVNULL)
    check(release / "restarted.txt", url)


@each_release
def test_an_sqlite_file_is_copied_to_postgresql(release, postgres, tmp_path):
    url = postgres.new_database()
    subprocess.run([BINARY, "copy-store", shutil.copy(release / "store.db", tmp_path), url],
                   check=True)
    check(release / "restarted.txt", url)


@each_release
def test_no_name_is_lost(release):
    with transcript.daemon_for(release, "maps.db") as server:
        assert names.lost(names.read(release / "names.txt"), names.current(server)) == []


def test_lost_names_are_found():
    old = {"flags": {"--maps", "--store=waypost.db"}, "GET /healthz": set()}
    assert names.lost(old, {"flags": {"--maps", "--store=memory", "--new"}}) == [
        "GET /healthz", "flags: --store=waypost.db"]


def test_each_listed_change_is_about_a_recorded_request():
    assert [change for change in CHANGES
            if not any(map(change.is_about, transcript.read(FOLDER / change.transcript)))] == []


LISTED = "# A reason.\n1.0/requests.txt:7 GET /a\n"


@pytest.mark.parametrize("members, body, is_allowed", [
    ([".body.cost => 5"], {"cost": 5, "cells": [1, 2]}, True),
    ([".body.cost => 5"], {"cost": 6, "cells": [1, 2]}, False),
    ([".body.cost => 5"], {"cost": 5, "cells": [1, 3]}, False),
    ([".body.cost => 4"], {"cost": 4, "cells": [1, 2]}, False),
    ([".body.cost => 5", ".body.cells[1] => 3"], {"cost": 5, "cells": [1, 3]}, True),
    ([".body.cost => any"], {"cost": 6, "cells": [1, 2]}, True),
    ([".body.cost => any"], {"cost": 4, "cells": [1, 2]}, False),
    ([".body.cost => any"], {"cells": [1, 2]}, False),
    ([".body.cost => absent"], {"cells": [1, 2]}, True),
    ([".body.cost => absent"], {"cost": 5, "cells": [1, 2]}, False),
    ([".body.other => absent"], {"cost": 4, "cells": [1, 2]}, False),
])
def test_a_listed_change_excuses_only_itself(members, body, is_allowed):
    recorded = transcript.Exchange("GET", "/a", None, [], "GET /a", 7,
                                   reply={"body": {"cost": 4, "cells": [1, 2]}})
    listed = changes.parse(LISTED + "".join(f"  {member}\n" for member in members))
    found = list(changes.faults(recorded, {"body": body}, listed))
    assert (found == []) == is_allowed, found


@pytest.mark.parametrize("text", [LISTED, "1.0/requests.txt:7 GET /a\n  .status => 400",
                                  LISTED + "  status 400"])
def test_a_listed_change_needs_a_reason_and_a_member(text):
    with pytest.raises(ValueError):
        changes.parse(text)


PATH = {"status": "found", "path": [[0, 0], [2, 0], [2, 1]], "length": 3.0, "cost": 3.0,
        "optimal": True, "expanded": 4}
ROUGH = {**PATH, "optimal": False}
STRAIGHT = {"path": [[0, 0], [2, 1]], "length": 5 ** 0.5, "cost": 5 ** 0.5}
PLAN = {"paths": [[[0, 0], [1, 0]]]}


@pytest.mark.parametrize("old, change, is_allowed", [
    (PATH, {"new": 1}, True),
    (PATH, {"expanded": 9}, True),
    (PATH, {"expanded": "9"}, False),
    (PATH, {"cost": 3 + 1e-12}, True),
    (PATH, {"cost": 3.0001}, False),
    (PATH, {"status": "partial"}, False),
    (PATH, {"optimal": False}, False),
    (PATH, {"path": [[0, 0], [0, 1], [2, 1]]}, True),
    (PATH, {"path": [[0, 0], [0, 2], [2, 1]]}, False),
    (PATH, {"path": [[0, 0], [3, 0]]}, False),
    (PATH, {"path": []}, False),
    (PATH, STRAIGHT, False),
    (ROUGH, {**STRAIGHT, "optimal": True}, True),
    (ROUGH, {"cost": 4}, False),
    (PLAN, {"paths": [[[1, 1]]]}, True),
    (PLAN, {"paths": []}, False),
    (PLAN, {"paths": [[{"x": 0, "y": 0}]]}, False),
    ({"clear": True}, {"clear": 1}, False),
    ({"costs": {".": 1}}, {"costs": {".": 1, "~": 2}}, False),
    ({"import": {"format": "png"}}, {"import": {}}, False),
    ({"max_agents": 10}, {"max_agents": 20}, True),
    ({"max_agents": 10}, {"max_agents": 9}, False),
])
def test_what_may_differ(old, change, is_allowed):
    found = list(differences({"body": old}, {"body": {**old, **change}}, free=["paths"]))
    assert (found == []) == is_allowed, found
