"""docker/haproxy.cfg, in front of three replicas."""

import collections
import json
import re
import socket
import subprocess

import pytest

from cluster import Proxy, eventually, start_replicas
from daemon import PATIENCE_S, ROOT, read_events
from test_store import paint, patch, rows_of


@pytest.fixture(scope="module")
def replicas(postgres):
    with start_replicas(postgres.new_database(), 3) as started:
        started[0].put("arena", ".....\n.....\n")
        yield started


@pytest.fixture
def proxy(replicas):
    with Proxy(replicas) as started:
        yield started


def home_of(replicas, name):
    [home] = [replica for replica in replicas if rows_of(replica, name)]
    return home


def test_a_client_that_leaves_the_proxy_leaves_the_replica(replicas, proxy):
    def waiting_bytes():
        return sum(replica.metrics()["request_bytes"] for replica in replicas)

    idle = waiting_bytes()
    connection = proxy.send("GET", "/v1/maps/arena?min_version=99&timeout_ms=60000")
    eventually(lambda: waiting_bytes() > idle)
    connection.close()
    eventually(lambda: waiting_bytes() <= idle)


def test_each_map_has_one_home_and_only_a_lost_replicas_maps_move(replicas, proxy):
    names = [f"match-{number}" for number in range(60)]
    for name in names:
        proxy.put(name, {"fork": "arena", "persist": False})
        assert proxy.ask(name, "path", {"from": [0, 0], "to": [4, 0]})["cost"] == 4
        assert proxy.get(f"/v1/maps/{name.replace('-', '%2D')}?wait=true").status == 200
    homes = {name: home_of(replicas, name) for name in names}
    assert min(collections.Counter(homes.values())[replica] for replica in replicas) >= 10
    replicas[0].kill()
    try:
        assert rows_of(proxy, "arena")
        assert [bool(rows_of(proxy, name)) for name in names] == [
            homes[name] is not replicas[0] for name in names]
    finally:
        replicas[0].start()


def test_events_pass_one_at_a_time(replicas, proxy):
    proxy.put("watched", "....\n")
    events = read_events(proxy.send("GET", "/v1/maps/watched/events").getresponse())
    for x, replica in enumerate(replicas):
        assert next(events).data["version"] == x + 1
        patch(replica, "watched", paint("#", [x, 0]))


def test_the_maps_of_a_replica_that_drains_move_before_it_stops(postgres):
    with start_replicas(postgres.new_database(), 3, "--drain-ms", 2500) as replicas, \
            Proxy(replicas) as proxy:
        proxy.put("m", {"rows": ["."], "persist": False})
        home = home_of(replicas, "m")
        home.process.terminate()
        eventually(lambda: rows_of(proxy, "m") is None)
        assert "Layer7 wrong status, code: 503" in proxy.log
        for replica in replicas:
            replica.process.terminate()


def test_tls(replicas, tmp_path):
    pem = tmp_path / "proxy.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=waypost", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-keyout", f"{pem}.key", "-out", pem],
                   check=True, capture_output=True)
    with Proxy(replicas, PROXY_CERTIFICATE=pem) as proxy:
        def fetch(url, *flags):
            return subprocess.run(["curl", "-sf", "--noproxy", "*", "--cacert", pem, *flags, url],
                                  capture_output=True, text=True, timeout=60).stdout
        url = f"{proxy.url}/v1/maps/arena/path"
        secure = url.replace("http:", "https:")
        for protocol in ["--http1.1", "--http2"]:
            assert json.loads(fetch(f"{secure}?from=0,0&to=4,0", protocol))["cost"] == 4
            assert "event: result" in fetch(f"{secure}/stream?from=0,0&to=4,0", protocol)
        assert fetch(f"{url}?from=0,0&to=4,0") == ""


def test_replicas_are_found_by_name(server):
    with socket.socket(type=socket.SOCK_DGRAM) as names:
        names.bind(("127.0.0.1", 0))
        names.settimeout(PATIENCE_S)
        address = f"replica.test:{server.url.rsplit(':')[-1]}"
        with Proxy([], PROXY_DNS=f"127.0.0.1:{names.getsockname()[1]}",
                   **{f"REPLICA_{number}": address for number in (1, 2, 3)}) as proxy:
            while proxy.get("/healthz").status != 200:
                query, asker = names.recvfrom(512)
                question = query[12:query.index(0, 12) + 5]
                is_for_ipv4 = question[-3] == 1
                answer = bytes.fromhex("c00c 0001 0001 0000003c 0004 7f000001") * is_for_ipv4
                names.sendto(query[:2] + bytes([0x81, 0x80, 0, 1, 0, is_for_ipv4, 0, 0, 0, 0]) +
                             question + answer, asker)


def test_the_documented_client_makes_its_match_again(replicas, proxy):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/replicas.md").read_text(), re.S)
    scope = {}
    exec(code, scope)
    match = scope["Match"](proxy.url, "arena")
    way = [{"from": [0, 0], "to": [4, 0], "diagonal": "never"}]
    assert match.tick([paint("#", [2, 0])], way)[0]["cost"] == 6
    home = home_of(replicas, match.id)
    home.kill()
    try:
        assert match.tick([], way)[0]["cost"] == 6
    finally:
        home.start()
    home_of(replicas, match.id).restart()
    assert match.tick([paint("#", [2, 1])], way)[0]["status"] == "none"


def test_with_no_replica_the_proxy_answers_with_a_problem(replicas, proxy, refused):
    for replica in replicas:
        replica.stop()
    try:
        refused(proxy.get("/v1/maps/arena"), "overloaded", "no replica")
    finally:
        for replica in replicas:
            replica.start()
    eventually(lambda: proxy.get("/v1/maps/arena").status == 200)
