"""The bounds on what all requests take together."""

import time

from daemon import PATIENCE_S, Daemon

MIB = 1 << 20
OPEN = {"rows": ["." * 500] * 500}
FLOOD = {"from": [0, 0], "to": [499, 499], "algorithm": "dijkstra"}


def await_figure(server, name, holds):
    deadline = time.monotonic() + PATIENCE_S
    while not holds(server.metrics()[name]):
        assert time.monotonic() < deadline, name
        time.sleep(0.01)


def test_bodies_share_one_bound_and_small_requests_pass_it(refused):
    with Daemon("--requests-mb", 4) as server:
        server.put("m", "...\n")
        with server.socket() as slow:
            slow.sendall(b"PUT /v1/maps/x HTTP/1.1\r\nHost: localhost\r\n"
                         b"Content-Length: %d\r\n\r\n" % (4 * MIB - 9999) + b"." * (3 * MIB))
            await_figure(server, "request_bytes", lambda held: held >= 3 * MIB)
            body = (b"." * 1023 + b"\n") * 1500
            for sent in body, iter([body]):  # with a length, and in chunks
                reply = server.request("PUT", "/v1/maps/y", sent)
                refused(reply, "overloaded", "--requests-mb")
                assert reply.headers["Retry-After"] == "1"
            assert server.get("/v1/maps/m/path?from=0,0&to=2,0").json["cost"] == 2
        await_figure(server, "request_bytes", lambda held: held < 20_000)
        server.put("y", body)


def test_a_request_that_could_never_fit_is_too_large(refused):
    with Daemon("--requests-mb", 2) as server:
        server.put("m", OPEN)
        body = (b"." * 1023 + b"\n") * 3000
        for sent in body, iter([body]):
            refused(server.request("PUT", "/v1/maps/y", sent), "too_large", "--requests-mb")
        for route, fields in [("field", {"targets": [[0, 0]]}),
                              ("components", {"points": [[0, 0]] * 50_000}),
                              ("batch", {"defaults": {"op": "random", "count": 1000},
                                         "queries": [{}] * 1000})]:
            refused(server.request("POST", f"/v1/maps/m/{route}", fields), "too_large",
                    "--requests-mb")
        await_figure(server, "request_bytes", lambda held: held < 20_000)


def test_a_queue_is_full_when_it_would_take_too_long(refused):
    with Daemon("--workers", 1, "--max-queue-ms", 1) as server:
        server.put("m", OPEN)
        for _ in range(3):
            assert server.ask("m", "path", FLOOD)["status"] == "found"
        held = [server.send("POST", "/v1/maps/m/batch", {"defaults": FLOOD, "queries": [{}] * 200})
                for _ in range(4)]
        await_figure(server, "queue_seconds", lambda seconds: seconds > 0.001)
        while (reply := server.request("POST", "/v1/maps/m/path", FLOOD)).status == 200:
            assert server.metrics()["queue_tasks"] > 0
        refused(reply, "overloaded", "--max-queue-ms")
        assert server.get("/healthz").status == 200
        for connection in held:
            connection.close()
        await_figure(server, "queue_tasks", lambda count: count == 0)
        assert server.ask("m", "path", FLOOD)["status"] == "found"


def test_while_it_drains_it_serves_but_is_not_ready(refused):
    with Daemon("--drain-ms", 600_000) as server:
        server.put("m", "...\n")
        assert server.get("/readyz").status == 200
        server.process.terminate()
        while (reply := server.get("/readyz")).status == 200:
            time.sleep(0.01)
        refused(reply, "overloaded", "stopping")
        assert server.get("/healthz").status == 200
        reply = server.get("/v1/maps/m/path?from=0,0&to=2,0")
        assert (reply.status, reply.headers["Connection"]) == (200, "close")
