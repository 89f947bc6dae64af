"""Time in which no daemon serves a store does not count towards `ttl_s`."""

import time

import pytest

from cluster import eventually
from daemon import PATIENCE_S, Daemon
from format_1 import Stored, write_store
from test_copy_store import copy
from test_store import listed, sql

TTL_S = 2
OUTAGE_S = 3  # longer than a map may outlast that ttl
MATCH = {"rows": [".."], "ttl_s": TTL_S}


def exists(server, name="match"):
    """A summary is no use of the map."""
    return server.get(f"/v1/maps/{name}").status == 200


def check_it_lives_and_then_expires(server):
    assert [each["id"] for each in listed(server)] == ["match"] and exists(server)
    eventually(lambda: not exists(server))


@pytest.mark.parametrize("end", [Daemon.stop, Daemon.kill])
def test_a_map_outlasts_the_time_that_its_daemon_is_down(location, end):
    with Daemon(store=location) as server:
        server.put("match", MATCH)
        end(server)
        time.sleep(OUTAGE_S)
        server.start()
        check_it_lives_and_then_expires(server)


def test_copies_and_backups_that_are_started_later_have_their_maps(postgres, tmp_path):
    file, url = tmp_path / "maps.db", postgres.new_database()
    with Daemon(store=file) as server:
        server.put("match", MATCH)
        sql(file, f"VACUUM INTO '{tmp_path}/backup.db'")
    assert copy(file, url)[0] == 0
    time.sleep(OUTAGE_S)
    assert copy(url, tmp_path / "late.db")[0] == 0
    for location in [url, tmp_path / "backup.db", tmp_path / "late.db"]:
        with Daemon(store=location) as server:
            assert exists(server)


def test_time_counts_while_any_replica_serves(postgres):
    url = postgres.new_database()
    with Daemon(store=url) as staying, Daemon(store=url) as leaving:
        leaving.put("match", MATCH)
        deadline = time.monotonic() + PATIENCE_S
        while listed(staying):
            leaving.kill()
            leaving.start()
            assert time.monotonic() < deadline
        assert not exists(leaving)


def test_a_map_outlasts_the_time_that_its_database_is_down(postgres):
    url = postgres.new_database()
    with Daemon(store=url) as near, Daemon(store=url) as far:
        near.put("match", MATCH)
        with postgres.stopped(as_in_a_crash=True):
            time.sleep(OUTAGE_S)
        eventually(lambda: all("is back" in each.log for each in [near, far]))
        assert exists(near)
        check_it_lives_and_then_expires(far)


def test_a_map_outlasts_the_upgrade_from_format_1(location):
    an_hour_ago_ms = 1000 * int(time.time() - 3600)
    write_store(location, [Stored("match", {"rows": [".."]}, ttl_ms=1000 * TTL_S,
                                  expires_ms=an_hour_ago_ms)])
    with Daemon(store=location) as server:
        assert exists(server)
        eventually(lambda: not exists(server))
