"""The real daemon on a free port, and a small client for it."""

import ctypes
import http.client
import json
import os
import re
import socket
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator, Optional, Union

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("WAYPOST_BINARY", str(ROOT / "build" / "waypost"))
PATIENCE_S = 180  # under the sanitizers, on a busy machine, a request may take over a minute
IDLE_S = 60  # well within the time after which the daemon closes a silent connection


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


@dataclass
class Event:
    name: str
    id: int
    data: Any


class Response(http.client.HTTPResponse):
    """Shows its body, or each of its events, to the `observers`."""

    observers: list[Callable[["Response", Union[bytes, Event]], None]] = []
    method = target = ""

    def show(self, content: Union[bytes, Event]) -> None:
        for observer in self.observers:
            observer(self, content)

    def read(self, amt: Optional[int] = None) -> bytes:
        body = super().read(amt)
        if amt is None and body:
            self.show(body)
        return body


def response_class(method: str, target: str) -> Any:
    def create(*arguments: Any, **named: Any) -> Response:
        response = Response(*arguments, **named)
        response.method, response.target = method, target
        return response
    return create


def read_events(response: http.client.HTTPResponse) -> Iterator[Event]:
    fields: dict[str, str] = {}
    for line in response:
        name, _, value = line.decode().rstrip("\n").partition(": ")
        if name:
            fields[name] = value
        elif fields:
            event = Event(fields["event"], int(fields["id"]), json.loads(fields["data"]))
            if isinstance(response, Response):
                response.show(event)
            yield event
            fields = {}


def read_metrics(body: bytes) -> dict[str, float]:
    """By name and labels, less the prefix."""
    samples = re.findall(r"^waypost_(.+) (\S+)$", body.decode(), re.M)
    return {name: float(value) for name, value in samples}


class Daemon:
    """Its maps are in memory, unless `store` names a file. Its working folder is its own."""

    def __init__(self, *flags: object, env: Optional[dict[str, str]] = None,
                 store: object = "memory", binary: object = BINARY) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self.folder = Path(self._folder.name)
        self._log = self.folder / "log"
        self._command = [str(binary), "--listen", "127.0.0.1:0", *map(str, flags)]
        self._env = {**os.environ, "WAYPOST_STORE": str(store), **(env or {})}
        self._used_at = time.monotonic()
        self.start()

    def start(self) -> None:
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(self._command, stderr=log, cwd=self.folder,
                                            env=self._env)
        deadline = time.monotonic() + PATIENCE_S
        while not (found := re.search(r'listening on ([^\s"]+).*\n', self.log)):
            assert self.process.poll() is None and time.monotonic() < deadline, self.log
            time.sleep(0.005)
        self.url = found.group(1)
        self._connection: Optional[http.client.HTTPConnection] = None

    def stop(self) -> None:
        """Any end but a clean stop is a failure: that is how sanitizers report."""
        self.process.terminate()
        try:
            assert self.process.wait(PATIENCE_S) == 0, self.log
        finally:
            self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def restart(self) -> None:
        """With the same flags and store, but on a new port and with a new log."""
        self.stop()
        self.start()

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def socket(self) -> socket.socket:
        if not self.url.startswith("unix:"):
            plain = socket.create_connection(("127.0.0.1", int(self.url.rsplit(":")[-1])))
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        else:
            plain = socket.socket(socket.AF_UNIX)
            plain.connect(self.url[len("unix:"):])
        plain.settimeout(PATIENCE_S)
        return plain

    def send(self, method: str, target: str, body: Any = None,
             headers: Optional[dict[str, str]] = None,
             connection: Optional[http.client.HTTPConnection] = None
             ) -> http.client.HTTPConnection:
        """Sends a request, on a new connection unless given one, and reads nothing."""
        connection = connection or http.client.HTTPConnection("localhost")
        connection.sock = connection.sock or self.socket()
        connection.response_class = response_class(method, target)
        if isinstance(body, (dict, list)):
            body = json.dumps(body)
        connection.request(method, target, body.encode() if isinstance(body, str) else body,
                           headers or {})
        return connection

    def request(self, method: str, target: str, body: Any = None,
                headers: Optional[dict[str, str]] = None) -> Reply:
        if time.monotonic() > self._used_at + IDLE_S:
            self._connection = None  # the daemon closes one that is left idle
        self._used_at = time.monotonic()
        self._connection = self.send(method, target, body, headers, self._connection)
        response = self._connection.getresponse()
        return Reply(response.status, response.headers, response.read())

    def get(self, target: str) -> Reply:
        return self.request("GET", target)

    def put(self, name: str, body: Any) -> Any:
        reply = self.request("PUT", f"/v1/maps/{name}", body)
        assert reply.status in (200, 201), reply.body
        return reply.json

    def ask(self, name: str, route: str, fields: dict[str, Any]) -> Any:
        return self.request("POST", f"/v1/maps/{name}/{route}", fields).json

    def events(self, name: str, route: str, fields: dict[str, Any]) -> list[Event]:
        response = self.send("POST", f"/v1/maps/{name}/{route}", fields).getresponse()
        assert response.status == 200, response.read()
        return list(read_events(response))

    def metrics(self) -> dict[str, float]:
        return read_metrics(self.get("/metrics").body)

    def cpu_s(self) -> float:
        """The processor time that it has used, over all its threads, even those that have ended."""
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(clock))
        return time.clock_gettime(clock.value)

    def __enter__(self) -> "Daemon":
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.stop()
        finally:
            self._folder.cleanup()
