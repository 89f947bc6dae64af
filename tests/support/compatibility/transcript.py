"""Requests with their replies, as text.

    # A comment.
    PUT /v1/maps/keep @keep.map      a request; its body is text, or a file in files/
      If-Match: "3"                  its headers
      ~ paths makespan               members of the reply whose values are not promised
      => {"status":200,...}          the reply, which record.py writes
"""

import http.client
import json
import re
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

from daemon import Daemon, Event, read_events

TOKEN, READ_TOKEN = "writer", "reader"
PROMISED_HEADERS = ["Content-Type", "ETag", "WWW-Authenticate"]


@dataclass
class Exchange:
    method: str
    target: str
    body: Optional[bytes]
    lines: list[str]  # as written, with the comments before it and without its reply
    request: str  # the one of those lines that has the method
    line_number: int
    headers: dict[str, str] = field(default_factory=dict)
    free: list[str] = field(default_factory=list)
    reply: Any = None


def read(path: Path) -> list[Exchange]:
    exchanges: list[Exchange] = []
    comments: list[str] = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if not line or line.startswith("#"):
            comments.append(line)
        elif not line.startswith("  "):
            method, target, text = [*line.split(" ", 2), ""][:3]
            body = ((path.parent / "files" / text[1:]).read_bytes() if text.startswith("@")
                    else text.encode() or None)
            exchanges.append(Exchange(method, target, body, [*comments, line], line, number))
            comments = []
        else:
            add_detail(exchanges[-1], line)
    return exchanges


def add_detail(exchange: Exchange, line: str) -> None:
    mark, _, rest = line.strip().partition(" ")
    if mark == "=>":
        exchange.reply = json.loads(rest)
        return
    exchange.lines.append(line)
    if mark == "~":
        exchange.free = rest.split()
    else:
        exchange.headers[mark.removesuffix(":")] = rest


def write(path: Path, exchanges: list[Exchange], replies: list[Any]) -> None:
    path.write_text("".join(
        "\n".join([*exchange.lines, f"  => {json.dumps(reply, separators=(',', ':'))}\n"])
        for exchange, reply in zip(exchanges, replies, strict=True)))


def last_of_each_run(events: list[Event]) -> list[Event]:
    """How many `progress` events there are depends on the search."""
    return [event for event, following in zip(events, [*events[1:], None])
            if not (following and event.name == following.name == "progress")]


def content_of(response: http.client.HTTPResponse) -> Any:
    """As JSON. Of a picture or a text, just what is promised."""
    media_type = response.headers.get_content_type()
    if media_type == "text/event-stream":
        return [{event.name: event.data} for event in last_of_each_run(list(read_events(response)))]
    body = response.read()
    if media_type.endswith("json"):
        content = json.loads(body)
        return {"openapi": content["openapi"][:3]} if "openapi" in content else content
    if media_type == "image/png":
        return {"pixels": list(struct.unpack(">II", body[16:24]))}
    if media_type == "image/svg+xml":
        return {"pixels": list(map(int, re.findall(rb' (?:width|height)="(\d+)"', body)[:2]))}
    return body.hex() if media_type == "application/octet-stream" else {"has_text": bool(body)}


def reply_of(response: http.client.HTTPResponse) -> Any:
    with response:
        headers = {name: response.headers[name] for name in PROMISED_HEADERS
                   if name in response.headers}
        return {"status": response.status, **headers, "body": content_of(response)}


def replay(server: Daemon, exchanges: list[Exchange]) -> list[Any]:
    """A map's `events` are read last, so the transcript must go on to delete that map."""
    replies = []
    for exchange in exchanges:
        response = server.send(exchange.method, exchange.target, exchange.body,
                               {"Authorization": f"Bearer {TOKEN}", **exchange.headers}
                               ).getresponse()
        replies.append(response if exchange.target.endswith("/events") else reply_of(response))
    return [reply if isinstance(reply, dict) else reply_of(reply) for reply in replies]


def daemon_for(release: Path, store: object) -> Daemon:
    return Daemon("--token", TOKEN, "--read-token", READ_TOKEN, "--maps", release / "served",
                  store=store)
