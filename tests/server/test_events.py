"""GET /v1/maps/{id}/events."""

import pytest

from daemon import Daemon, read_events


def watch(server, name, headers=None):
    response = server.send("GET", f"/v1/maps/{name}/events", headers=headers).getresponse()
    assert response.headers["Content-Type"] == "text/event-stream"
    return read_events(response)


def test_each_version_with_its_bounds(either_server, conforms):
    server = either_server
    server.put("watched", {"rows": ["." * 9] * 6})
    events = watch(server, "watched", {"Last-Event-ID": "1"})
    for edit in [{"set": "#", "shapes": [[3, 4]]}, {"remove": "nothing"},
                 {"add": {"id": "cart", "rect": [1, 1, 2, 1]}},
                 {"add": {"id": "cart", "rect": [5, 2, 9, 1]}}, {"remove": "cart"},
                 {"costs": {".": 2}}]:
        server.request("PATCH", "/v1/maps/watched", {"edits": [edit]})
    server.put("watched", {"rows": ["." * 12]})
    server.request("DELETE", "/v1/maps/watched")
    *versions, last = events
    assert [(event.id, conforms(event.data, "VersionEvent")) for event in versions] == [
        (version, {"version": version, "bounds": bounds}) for version, bounds in enumerate([
            [0, 0, 9, 6], [3, 4, 4, 5], [1, 1, 3, 2], [1, 1, 9, 3], [5, 2, 9, 3], [0, 0, 9, 6],
            [0, 0, 12, 6]], 1)]
    assert (last.name, last.data) == ("deleted", {"version": 7})


def test_bounds_on_meshes_and_graphs(server):
    for body, edit, bounds in [
            ({"bounds": [0, 0, 9, 9]}, {"add": {"id": "a", "rect": [1, 2, 3, 4]}}, [1, 2, 4, 6]),
            ({"nodes": [[0, 0], [5, 1], [7, 3]]}, {"add_edge": [1, 2]}, [5, 1, 7, 3])]:
        server.put("watched", body)
        events = watch(server, "watched")
        server.request("PATCH", "/v1/maps/watched", {"edits": [edit]})
        server.request("DELETE", "/v1/maps/watched")
        assert list(events)[1].data["bounds"] == bounds


def test_watchers_are_streams_and_end_with_the_server(refused):
    with Daemon("--max-streams", 1) as server:
        refused(server.get("/v1/maps/m/events"), "map_not_found")
        server.put("m", {"rows": ["."]})
        events = watch(server, "m")
        assert next(events).name == "version"
        refused(server.get("/v1/maps/m/events"), "overloaded", "--max-streams")
        server.process.terminate()
        assert [(event.name, event.data["code"]) for event in events] == [("failure", "overloaded")]
        assert server.process.wait(60) == 0


@pytest.mark.parametrize("flag", ["--max-streams", "--max-connections"])
def test_the_watchers_of_one_map_leave_streams_for_the_others(refused, flag):
    with Daemon(flag, 16) as server:
        watchers = {}
        for name, share in ("busy", 8), ("second", 4), ("third", 2):
            server.put(name, {"rows": ["."]})
            watchers[name] = [watch(server, name) for _ in range(share)]
            assert all(next(events).name == "version" for events in watchers[name])
            for route in "events", "path/stream?from=0,0&to=0,0":
                refused(server.get(f"/v1/maps/{name}/{route}"), "overloaded", flag)
