import itertools
import time

import pytest

from daemon import Daemon, read_events

ROWS = ["........", ".######.", "......#.", "#####.#.", "......#."]
ENDS = {"from": [0, 4], "to": [7, 4]}
STREAM = "/v1/maps/stream/path/stream?from=0,4&to=7,4"
FLOOD = "/v1/maps/open/path/stream?from=0,0&to=499,499&algorithm=dijkstra&every=500"


@pytest.fixture(autouse=True)
def stream_map(server):
    server.put("stream", {"rows": ROWS})


@pytest.mark.parametrize("algorithm", ["astar", "dijkstra", "bfs", "best-first", "jps", "auto"])
@pytest.mark.parametrize("every", [1, 4, 10 ** 9])
def test_a_stream_tells_the_whole_search(server, conforms, algorithm, every):
    query = {**ENDS, "algorithm": algorithm}
    start, *progress, result = events = server.events("stream", "path/stream",
                                                      {**query, "every": every})
    assert [event.name for event in events] == ["start", *["progress"] * len(progress), "result"]
    assert [event.id for event in events] == list(range(1, len(events) + 1))
    assert result.data == server.ask("stream", "path", query)
    assert conforms(start.data, "StartEvent") == {
        **ENDS, "algorithm": result.data["algorithm"], "version": result.data["version"]}

    closed, opened = [], [ENDS["from"]]
    for event in progress:
        data = conforms(event.data, "ProgressEvent")
        closed += data["closed"]
        opened += data["opened"]
        assert len(data["closed"]) == every or event is progress[-1]
        assert data["expanded"] == len(closed)
        assert (data["best"][0], data["best"][-1]) == (ENDS["from"], closed[-1])
    assert len(closed) == len({tuple(cell) for cell in closed}) == result.data["expanded"]
    assert all(cell in opened for cell in closed)
    assert progress[-1].data["best"] == result.data["path"]


def test_headers_defaults_and_a_search_that_needs_no_step(server):
    response = server.send("GET", STREAM.replace("to=7,4", "to=6,4")).getresponse()
    assert response.headers["Content-Type"] == "text/event-stream"
    start, progress, result = read_events(response)
    assert start.data["algorithm"] == "astar"
    assert progress.data == {"expanded": 0, "closed": [], "opened": [], "best": []}
    assert result.data["reason"] == "goal_blocked"


def test_a_mistake_is_a_plain_problem(server, refused):
    refused(server.get(STREAM + "&every=0"), "invalid", field="every")
    refused(server.get(STREAM + "&interval_ms=60001"), "too_large", field="interval_ms")
    refused(server.get(STREAM + '&algorithm=jps&costs={"%23":5}'), "unsupported")


def test_a_browser_does_not_run_it_again(server):
    assert server.request("GET", STREAM, headers={"Last-Event-ID": "3"}).status == 204


def test_pauses_do_not_count_against_the_timeout(server):
    began = time.monotonic()
    events = server.events("stream", "path/stream",
                           {**ENDS, "every": 8, "interval_ms": 150, "timeout_ms": 400})
    assert events[-1].data["status"] == "found"
    assert time.monotonic() - began >= 0.15 * (len(events) - 1) > 0.4


def test_a_stream_keeps_its_version_when_the_map_changes(server):
    events = read_events(server.send("GET", STREAM + "&every=9&interval_ms=30").getresponse())
    version = next(events).data["version"]
    server.put("stream", "#\n")
    result = list(events)[-1].data
    assert (result["status"], result["version"]) == ("found", version)


def test_a_silent_stream_gets_heartbeats():
    with Daemon("--heartbeat-ms", 20) as server:
        server.put("stream", {"rows": ROWS})
        response = server.send("GET", STREAM + "&interval_ms=60000").getresponse()
        assert list(itertools.islice(response, 4, 8)) == [b": heartbeat\n", b"\n"] * 2


def test_stalled_readers_hold_no_worker_and_lose_nothing():
    with Daemon("--workers", 1, "--inline-us", 0) as server:
        server.put("open", {"rows": ["." * 500] * 500})
        stalled = [server.send("GET", FLOOD).getresponse() for _ in range(4)]
        plain = server.ask("open", "path", {"from": [0, 0], "to": [499, 499],
                                            "algorithm": "dijkstra"})
        events = list(read_events(stalled[0]))
        assert events[-1].data == plain
        assert sum(len(event.data["closed"]) for event in events[1:-1]) == 500 * 500
        for response in stalled:
            response.close()


def test_streams_are_bounded_and_a_reader_that_leaves_frees_its_place(refused):
    with Daemon("--max-streams", 1) as server:
        server.put("stream", {"rows": ROWS})
        response = server.send("GET", STREAM + "&interval_ms=60000").getresponse()
        reply = server.get(STREAM)
        refused(reply, "overloaded", "--max-streams")
        assert reply.headers["Retry-After"] == "1"
        response.close()
        for _ in range(500):
            if server.get(STREAM).status == 200:
                return
            time.sleep(0.02)
        pytest.fail("the place was never freed")


def test_a_search_that_runs_out_of_memory_ends_with_a_failure(conforms):
    with Daemon("--search-mb", 1) as server:
        server.put("open", {"rows": ["." * 500] * 500})
        last = list(read_events(server.send("GET", FLOOD).getresponse()))[-1]
        assert (last.name, conforms(last.data, "Problem")["code"]) == ("failure", "overloaded")
