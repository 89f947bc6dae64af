"""Clients that are many, slow, rude or gone."""

import json
import socket
import time

import pytest

from daemon import Daemon

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
PUT = b"PUT /v1/maps/raw HTTP/1.1\r\nHost: localhost\r\n"
FLOOD = {"from": [0, 0], "to": [799, 799], "algorithm": "dijkstra"}


def read_reply(file):
    status = int(file.readline().split()[1])
    headers = dict(line.decode().strip().split(": ", 1) for line in iter(file.readline, b"\r\n"))
    body = file.read(int(headers.get("Content-Length", 0)))
    return status, json.loads(body) if "json" in headers.get("Content-Type", "") else body


def exchange(server, data):
    with server.socket() as plain:
        plain.sendall(data)
        return read_reply(plain.makefile("rb"))


def test_pipelined_requests_share_a_connection(server):
    with server.socket() as plain:
        plain.sendall(HEALTH + PUT + b"Content-Length: 3\r\n\r\n..\n"
                      + b"GET /v1/maps/raw/path?from=0,0&to=1,0 HTTP/1.1\r\nHost: localhost\r\n\r\n"
                      + b"GET /absent HTTP/1.1\r\nHost: localhost\r\n\r\n" + HEALTH)
        file = plain.makefile("rb")
        assert [read_reply(file)[0] // 100 for _ in range(5)] == [2, 2, 2, 4, 2]


@pytest.mark.parametrize("count", [128, 256])
def test_many_sockets_ready_at_once(server, count):
    sockets = [server.socket() for _ in range(count)]
    for _ in range(3):
        for plain in sockets:
            plain.sendall(HEALTH)
        assert all(read_reply(plain.makefile("rb"))[0] == 200 for plain in sockets)


def test_accepting_goes_on_after_the_connection_limit():
    with Daemon("--max-connections", 2) as server:
        first, second, third = server.socket(), server.socket(), server.socket()
        for plain in (first, second, third):
            plain.sendall(HEALTH)
        assert read_reply(first.makefile("rb"))[0] == 200
        first.close()
        assert read_reply(third.makefile("rb"))[0] == 200


def test_an_idle_connection_is_closed():
    with Daemon("--idle-timeout-s", 1) as server, server.socket() as plain:
        plain.sendall(HEALTH)
        file = plain.makefile("rb")
        assert read_reply(file)[0] == 200
        assert file.read() == b""


@pytest.mark.parametrize("headers", [
    b"Content-Length: 3\r\nContent-Length: 4\r\n",
    b"Content-Length: 3\r\nTransfer-Encoding: chunked\r\n",
    b"Transfer-Encoding: gzip\r\n",
])
def test_a_body_of_doubtful_length_is_refused(server, headers):
    status, problem = exchange(server, PUT + headers + b"\r\n")
    if isinstance(problem, bytes):  # libmicrohttpd 1.0 refuses some of these by itself
        assert status in ((400, 501) if b"gzip" in headers else (400,))
    else:
        assert (status, problem["code"]) == (400, "malformed")


def test_a_body_over_the_limit_is_refused_however_it_is_sent():
    def chunked(count):
        chunks = b"4\r\n...\n\r\n" * count + b"0\r\n\r\n"
        return PUT + b"Transfer-Encoding: chunked\r\n\r\n" + chunks

    with Daemon("--max-body-bytes", 100) as server:
        assert exchange(server, chunked(25))[1]["height"] == 25
        assert exchange(server, chunked(26))[1]["code"] == "too_large"
        announced = PUT + b"Expect: 100-continue\r\nContent-Length: 101\r\n\r\n"
        assert exchange(server, announced)[0] == 413
        assert server.get("/v1/maps/raw").json["height"] == 25


@pytest.mark.parametrize("start", [PUT + b"X-Slow: ", PUT + b"Content-Length: 999\r\n\r\n"])
def test_a_request_that_drips_is_cut_off(start):
    with Daemon("--request-timeout-ms", 100) as server, server.socket() as plain:
        plain.sendall(start)
        plain.settimeout(0.02)
        for _ in range(900):
            try:
                answer = plain.recv(4096)
                break
            except TimeoutError:
                plain.sendall(b".")
        assert answer.startswith(b"HTTP/1.1 408") and b'"request_timeout"' in answer


def test_a_client_that_leaves_stops_its_work():
    with Daemon() as server:
        server.put("open", {"rows": ["." * 800] * 800})
        connection = server.send("POST", "/v1/maps/open/batch",
                                 {"defaults": FLOOD, "queries": [{}] * 10000})
        idle = server.cpu_s()
        while server.cpu_s() < idle + 0.1:
            time.sleep(0.01)
        connection.close()
        for _ in range(100):
            before = server.cpu_s()
            time.sleep(0.1)
            if server.cpu_s() - before < 0.005:
                return
        pytest.fail("the workers are still busy")


@pytest.mark.parametrize("version", [b"1.0", b"1.1"])
def test_a_client_that_has_only_stopped_sending_gets_its_reply(server, version):
    """It asks for a version that comes only after several sweeps."""
    name = f"half-{version.decode()}"
    server.put(name, ".\n")
    with server.socket() as plain:
        plain.sendall(b"GET /v1/maps/%s?min_version=2&timeout_ms=60000 HTTP/%s\r\n"
                      b"Host: localhost\r\n\r\n" % (name.encode(), version))
        plain.shutdown(socket.SHUT_WR)
        file = plain.makefile("rb")
        if version == b"1.1":
            assert read_reply(file) == (100, b"")
        time.sleep(0.2)
        server.put(name, "..\n")
        assert read_reply(file)[1]["width"] == 2
        assert file.read() == b""


@pytest.mark.parametrize("timeout_ms", [5, 150])
def test_it_gets_a_reply_that_no_other_request_brings_about(server, timeout_ms):
    server.put("half-late", ".\n")
    with server.socket() as plain:
        plain.sendall(b"GET /v1/maps/half-late?min_version=2&timeout_ms=%d HTTP/1.1\r\n"
                      b"Host: localhost\r\n\r\n" % timeout_ms)
        plain.shutdown(socket.SHUT_WR)
        assert b'"deadline"' in plain.makefile("rb").read()


def test_a_stream_goes_on_for_a_client_that_has_only_stopped_sending(server):
    server.put("half-watched", ".\n")
    with server.socket() as plain:
        plain.sendall(b"GET /v1/maps/half-watched/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
        plain.shutdown(socket.SHUT_WR)
        time.sleep(0.3)
        server.request("DELETE", "/v1/maps/half-watched")
        assert b"event: deleted" in plain.makefile("rb").read()


def test_a_search_ends_at_its_timeout(server):
    server.put("open", {"rows": ["." * 800] * 800})
    reply = server.ask("open", "path", {**FLOOD, "timeout_ms": 3})
    assert reply.get("reason") == "timeout" or reply["code"] == "deadline"
    assert reply.get("expanded", 0) < 800 * 800


def test_a_full_queue_answers_at_once_and_recovers():
    with Daemon("--workers", 1, "--max-queue", 2) as server:
        server.put("open", {"rows": ["." * 800] * 800})
        sent = [server.send("POST", "/v1/maps/open/path", {**FLOOD, "timeout_ms": 60000})
                for _ in range(20)]
        assert server.get("/healthz").status == 200
        responses = [connection.getresponse() for connection in sent]
        assert {response.status for response in responses} == {200, 503}
        assert all(r.headers["Retry-After"] for r in responses if r.status == 503)
        assert server.ask("open", "path", FLOOD)["status"] == "found"
