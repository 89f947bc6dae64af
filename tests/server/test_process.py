"""Flags, start-up and stopping."""

import grp
import os
import re
import subprocess
import time

import pytest

from daemon import BINARY, Daemon, read_events

FLOOD = {"from": [0, 0], "to": [599, 599], "algorithm": "dijkstra"}


def run(*flags):
    return subprocess.run([BINARY, *map(str, flags)], capture_output=True, text=True, timeout=60,
                          env={**os.environ, "WAYPOST_STORE": "memory"})


def test_help_and_version(server):
    assert re.fullmatch(r"waypost \d+\.\d+\.\d+\n", run("--version").stdout)
    shown = run("--help")
    assert shown.returncode == 0
    for name in ["listen", "inline_us", *server.get("/v1/limits").json]:
        assert f"  --{name.replace('_', '-')} " in shown.stdout


@pytest.mark.parametrize("flags, words", [
    (["--worker", 2], "the nearest is --workers"),
    (["--workers"], "needs a value"),
    (["--workers", 0], "from 1 to 1024"),
    (["--workers=-1"], 'found "-1"'),
    (["--workers=2x\ny"], 'found "2x\\x0ay"'),
    (["--cache-mb", 0], "--cache-mb: expected a whole number from 1"),
    (["--store", "mysql://localhost/maps"], "a URL that starts with postgresql://"),
    (["--store="], "expected the path of an SQLite file"),
    (["--socket-mode", "rw"], "--socket-mode: expected permissions in octal"),
    (["--socket-mode", "1660"], 'found "1660"'),
    (["--listen", "8080"], "HOST:PORT"),
    (["--listen", "127.0.0.1:70000"], "65535"),
    (["--listen", "127.0.0.1:0", "--maps", "/absent"], "cannot read /absent"),
])
def test_a_wrong_flag_is_explained(flags, words):
    result = run(*flags)
    assert result.returncode in (1, 2) and words in result.stderr


def test_a_port_in_use_is_explained(server):
    result = run("--listen", server.url.removeprefix("http://"))
    assert result.returncode == 1 and "already in use" in result.stderr


def test_a_flag_wins_over_its_variable():
    with Daemon("--max-streams", 5,
                env={"WAYPOST_MAX_STREAMS": "6", "WAYPOST_MAX_PROFILES": "7"}) as server:
        limits = server.get("/v1/limits").json
        assert (limits["max_streams"], limits["max_profiles"]) == (5, 7)


def test_workers_stand_back_from_the_loop():
    with Daemon("--worker-nice", 3, "--inline-us", 0) as server:
        server.put("m", "..\n")
        threads = map(int, os.listdir(f"/proc/{server.process.pid}/task"))
        usual = os.getpriority(os.PRIO_PROCESS, server.process.pid)
        assert {os.getpriority(os.PRIO_PROCESS, thread) for thread in threads} == {
            usual, min(usual + 3, 19)}


def test_a_unix_socket(tmp_path):
    path = tmp_path / "waypost.sock"
    killed = Daemon("--listen", f"unix:{path}")
    assert "already in use" in run("--listen", f"unix:{path}").stderr
    killed.kill()
    with Daemon("--listen", f"unix:{path}") as server:
        server.put("m", "..\n")
        events = server.events("m", "path/stream", {"from": [0, 0], "to": [1, 0]})
        assert events[-1].data["cost"] == 1
    assert not path.exists()

    path.write_text("not a socket")
    assert run("--listen", f"unix:{path}").returncode == 1
    assert path.read_text() == "not a socket"


def test_a_unix_socket_has_the_mode_and_the_group_that_are_given(tmp_path):
    path = tmp_path / "waypost.sock"
    allowed = [group for group in grp.getgrall()
               if os.geteuid() == 0 or group.gr_gid in [os.getegid(), *os.getgroups()]]
    name, _, number, _ = allowed[-1]
    for flags, mode, group in [(["--socket-mode", "666"], 0o666, os.getegid()),
                               (["--socket-group", name], 0o660, number),
                               (["--socket-group", number, "--socket-mode", "620"], 0o620, number)]:
        with Daemon("--listen", f"unix:{path}", *flags) as server:
            assert (path.stat().st_mode & 0o777, path.stat().st_gid) == (mode, group)
            assert server.get("/healthz").status == 200

    result = run("--listen", f"unix:{path}", "--socket-group", "no such group")
    assert result.returncode == 1 and 'there is no group "no such group"' in result.stderr
    assert not path.exists()


def test_a_folder_of_maps(tmp_path):
    files = {"a.json": '{"rows": ["."]}', "a.txt": "..\n", "a.k.TXT": "...\n", "notes.md": "Hi\n",
             "broken.txt": "..\n.\n", "bad name.txt": ".\n", ".hidden.txt": ".\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "gone.txt").symlink_to("absent")
    (tmp_path / "folder.txt").mkdir()
    with Daemon("--maps", tmp_path) as server:
        maps = server.get("/v1/maps").json["maps"]
        assert [(summary["id"], summary["width"]) for summary in maps] == [("a", 1), ("a.k", 3)]
        for words in ["a.txt: another file", '"line":2', "bad name.txt: expected a map id",
                      "gone.txt: No such file", "folder.txt: Is a directory"]:
            assert words in server.log


def test_a_companion_past_the_limit_is_left_out(tmp_path):
    (tmp_path / "art.tsx").write_text("<tileset/>" + " " * 100000)
    with Daemon("--maps", tmp_path, "--max-unpacked-bytes", 100000) as server:
        assert re.search(r"no map can use \S+art.tsx: .* over --max-unpacked-bytes", server.log)


def test_sigterm_while_the_folder_is_read(tmp_path):
    (tmp_path / "a.txt").write_text(".\n")
    for number in range(300):
        (tmp_path / f"b{number}.json").write_text(
            '{"generate": {"algorithm": "caves", "width": 1000, "height": 1000}}')
    with subprocess.Popen([BINARY, "--listen", "127.0.0.1:0", "--store", "memory", "--maps",
                           tmp_path], stderr=subprocess.PIPE, text=True) as process:
        assert any("a.txt" in line for line in process.stderr)
        process.terminate()
        log = process.stderr.read()
    assert process.returncode == 0 and "stopping" in log
    assert "listening" not in log and "skipped" not in log


def test_sigterm_finishes_requests_and_ends_streams():
    with Daemon("--stop-timeout-ms", 60000) as server:
        server.put("open", {"rows": ["." * 600] * 600})
        batch = server.send("POST", "/v1/maps/open/batch", {"defaults": FLOOD, "queries": [{}] * 6})
        waiting = server.send("POST", "/v1/maps/open/path",
                              {**FLOOD, "min_version": 2, "timeout_ms": 60000})
        events = read_events(server.send("POST", "/v1/maps/open/path/stream",
                                         {**FLOOD, "interval_ms": 60000}).getresponse())
        assert next(events).name == "start"
        server.process.terminate()
        assert [(event.name, event.data["detail"]) for event in events] == [
            ("failure", "the server is stopping")]
        assert waiting.getresponse().status == 503
        assert batch.getresponse().read().count(b'"found"') == 6
        assert server.process.wait(30) == 0


def test_sigterm_does_not_wait_for_a_client_that_closed_in_mid_request():
    with Daemon("--stop-timeout-ms", 600000) as server:
        for _ in range(20):
            with server.socket() as plain:
                plain.sendall(b"PUT /v1/maps/x HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\nabc")
        assert server.get("/healthz").status == 200
        server.process.terminate()
        assert server.process.wait(30) == 0


def test_sigterm_does_not_wait_for_ever():
    with Daemon("--stop-timeout-ms", 50) as server:
        server.put("open", {"rows": ["." * 600] * 600})
        held = [server.send("POST", "/v1/maps/open/batch",
                            {"defaults": FLOOD, "queries": [{}] * 10000}),
                server.send("POST", "/v1/maps/open/path/stream", FLOOD), server.socket()]
        time.sleep(0.2)
        server.process.terminate()
        assert server.process.wait(30) == 0
        for connection in held:
            connection.close()
