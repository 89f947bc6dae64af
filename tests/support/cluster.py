"""Replicas behind the HAProxy configuration that is shipped, and a network that can go wrong."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from typing import Callable, Iterator, TypeVar
from urllib.parse import quote

from daemon import PATIENCE_S, ROOT, Daemon
from postgres import Postgres

Value = TypeVar("Value")


def eventually(look: Callable[[], Value]) -> Value:
    """The first true value that it gives."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := look()):
        assert time.monotonic() < deadline, "it did not come about"
        time.sleep(0.01)
    return value


class Proxy(Daemon):
    """HAProxy, with a daemon's client. The replicas listen on Unix sockets."""

    def __init__(self, replicas: list[Daemon], **settings: object) -> None:
        self._settings = {f"REPLICA_{number}": replica.url.replace("unix:", "unix@")
                          for number, replica in enumerate(replicas, 1)}
        self._settings |= {name: str(value) for name, value in settings.items()}
        super().__init__()

    def start(self) -> None:
        program = shutil.which("haproxy", path=f"{os.environ['PATH']}:/usr/sbin")
        assert program, "HAProxy is not installed: ./dev test installs it"
        about = subprocess.check_output([program, "-v"], text=True)
        major, minor = re.findall(r"version (\d+)\.(\d+)", about)[0]
        if (int(major), int(minor)) < (2, 6):
            raise unittest.SkipTest(f"haproxy.cfg needs HAProxy 2.6, and this is {major}.{minor}")
        with socket.create_server(("127.0.0.1", 0)) as listener, self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [program, "-db", "-n", "200", "-f", ROOT / "docker/haproxy.cfg"], stderr=log,
                env={**self._settings, "PROXY_LISTEN": f"fd@{listener.fileno()}"},
                pass_fds=[listener.fileno()])
            self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._connection = None
        self._used_at = time.monotonic()

    def stop(self) -> None:
        has_lasted = self.process.poll() is None
        self.kill()
        assert has_lasted, self.log


@contextlib.contextmanager
def start_replicas(url: str, count: int, *flags: object) -> Iterator[list[Daemon]]:
    """Each keeps its address when it is started again."""
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp"))
        yield [stack.enter_context(Daemon("--listen", f"unix:{folder}/{number}", *flags, store=url))
               for number in range(count)]


class Relay:
    """Stands between a replica and PostgreSQL, and holds bytes back while it is told to."""

    def __init__(self, postgres: Postgres, url: str) -> None:
        self._folder = tempfile.TemporaryDirectory(dir="/tmp")
        self.url = url.replace(quote(str(postgres.folder), safe=""),
                               quote(self._folder.name, safe=""))
        self._target = str(postgres.socket_path)
        self._listener = socket.create_server(f"{self._folder.name}/{postgres.socket_path.name}",
                                              family=socket.AF_UNIX)
        self._changed = threading.Condition()
        self._holds: Callable[[bytes, bool], bool] = lambda sent, is_reply: False
        self._sockets: list[socket.socket] = []
        threading.Thread(target=self._accept, daemon=True).start()

    @contextlib.contextmanager
    def holding(self, holds: Callable[[bytes, bool], bool]) -> Iterator[None]:
        """`holds` is given all that a connection's client has sent, and the direction."""
        usual, self._holds = self._holds, holds
        try:
            yield
        finally:
            with self._changed:
                self._holds = usual
                self._changed.notify_all()

    def deaf(self) -> contextlib.AbstractContextManager[None]:
        """No news arrives, and all else works."""
        return self.holding(lambda sent, is_reply: is_reply and b"LISTEN" in sent)

    def cut(self) -> None:
        """Ends the connections that there are, losing what is held."""
        while self._sockets:
            with contextlib.suppress(OSError):
                self._sockets.pop().shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, server = self._listener.accept()[0], socket.socket(socket.AF_UNIX)
                self._sockets += [client, server]
                if server.connect_ex(self._target) != 0:
                    client.close()
                    continue
                sent = bytearray()
                for way in [(client, server, sent, False), (server, client, sent, True)]:
                    threading.Thread(target=self._pass_on, args=way, daemon=True).start()

    def _pass_on(self, source: socket.socket, sink: socket.socket, sent: bytearray,
                 is_reply: bool) -> None:
        with contextlib.suppress(OSError):
            while block := source.recv(1 << 16):
                sent += b"" if is_reply else block
                with self._changed:
                    self._changed.wait_for(lambda: not self._holds(sent, is_reply))
                sink.sendall(block)
            sink.shutdown(socket.SHUT_RDWR)

    def __enter__(self) -> "Relay":
        return self

    def __exit__(self, *_: object) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()
        self._folder.cleanup()
