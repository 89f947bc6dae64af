"""Metrics, logs, and the headers that trace a request."""

import json
import re
import subprocess

import pytest

from daemon import BINARY, ROOT, Daemon, read_events

FLOOD = {"from": [0, 0], "to": [199, 199], "algorithm": "dijkstra"}
OPEN = {"rows": ["." * 200] * 200}


@pytest.fixture(scope="module")
def used():
    with Daemon("--workers", 3, store="maps.db") as server:
        server.put("m?wait=true", OPEN)
        server.ask("m", "batch", {"defaults": FLOOD, "queries": [{}] * 5})
        for to in "1,1", "2,2", "x":
            server.get(f"/v1/maps/m/path?from=0,0&to={to}")
        server.get("/nothing")
        watch = server.send("GET", "/v1/maps/m/events").getresponse()
        next(read_events(watch))
        yield server


def test_metrics_count_what_happened(used):
    figures = used.metrics()
    expected = {
        'requests_total{route="path",status="200"}': 2,
        'requests_total{route="path",status="400"}': 1,
        'requests_total{route="put_map",status="201"}': 1,
        'requests_total{route="other",status="404"}': 1,
        'request_duration_seconds_count{route="path"}': 3,
        'request_duration_seconds_bucket{route="path",le="60"}': 3,
        'request_duration_seconds_bucket{route="batch",le="5e-05"}': 0,
        'index_builds_total{outcome="built"}': 1,
        'store_duration_seconds_count{kind="write"}': 1,
        'store_failures_total{kind="write"}': 0,
        "batch_queries_total": 5, "streams": 1, "connections": 2, "cache_maps": 1, "workers": 3,
        "store_pending": 0}
    assert {name: figures[name] for name in expected} == expected
    assert figures["cache_bytes"] >= used.get("/v1/maps/m").json["memory_bytes"]
    assert figures["worker_busy_seconds_total"] > 0 and figures["index_build_seconds_total"] > 0


def test_promtool_accepts_the_metrics(used):
    reply = used.get("/metrics")
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    subprocess.run(["promtool", "check", "metrics"], input=reply.body, check=True)


def test_the_manual_has_every_metric_and_flag(used):
    page = "".join((ROOT / "docs" / f"{name}.md").read_text()
                   for name in ("operations", "daemon", "limits"))
    metrics = re.findall(r"^# TYPE waypost_(\w+)", used.get("/metrics").body.decode(), re.M)
    flags = re.findall(r"^  (--[\w-]+)", subprocess.check_output([BINARY, "--help"], text=True),
                       re.M)
    assert len(metrics) > 20 and len(flags) > 20
    assert [name for name in metrics + flags if not re.search(f"`{name}[` ]", page)] == []


def test_a_request_keeps_its_id_or_is_given_one(server):
    def id_for(given):
        return server.request("GET", "/nothing", headers=given).headers["X-Request-Id"]

    assert id_for({"X-Request-Id": "tick-17/a"}) == "tick-17/a"
    made = [id_for({"X-Request-Id": text}) for text in ("", "a b", "x" * 129, "é", 'a"b')]
    assert all(re.fullmatch("[0-9a-f]{16}", one) for one in made) and len(set(made)) == 5


def test_server_timing_shows_the_wait_for_a_worker(used):
    assert re.fullmatch(r"total;dur=\d+\.\d{3}", used.get("/healthz").headers["Server-Timing"])
    timing = used.request("POST", "/v1/maps/m/path", FLOOD).headers["Server-Timing"]
    total, queue = re.fullmatch(r"total;dur=([\d.]+), queue;dur=([\d.]+)", timing).groups()
    assert float(total) > float(queue)


def ask_oddly(server):
    with server.socket() as plain:
        plain.sendall(b'GET /a"\\\x1b[2J\xff\xc2\x9b\xe2\x80\xa8\xc3\xa9?secret HTTP/1.1\r\n'
                      b"Host: localhost\r\nX-Request-Id: mine\r\n\r\n")
        assert plain.recv(12) == b"HTTP/1.1 404"


def test_the_text_log_escapes_what_users_send():
    with Daemon("--log-requests", "failures") as server:
        server.get("/healthz")
        ask_oddly(server)
        _, line = server.log.splitlines()
    assert re.sub(r"ms=[\d.]+", "ms=", line) == (
        r'waypost: request status=404 ms= id=mine method=GET path=/a"\\x1b[2J\xff\x9b\u2028é')


def test_the_json_log_is_json_whatever_users_send():
    with Daemon("--log-format", "json", "--log-requests", "all") as server:
        server.get("/healthz")
        ask_oddly(server)
        start, health, odd = map(json.loads, server.log.splitlines())
    assert start["message"].startswith("listening on")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", start["time"])
    assert (health["status"], health["path"]) == (200, "/healthz")
    assert (odd["id"], odd["path"]) == ("mine", '/a"\\\x1b[2J\ufffd\x9b\u2028é')
