"""The recorded replies that were wrong, or are changed on purpose: tests/compatibility/changed.txt.

    # The reason, which holds for the requests up to the next blank line.
    1.0/requests.txt:57 GET /v1/maps/keep/path     a request's file and line, and how it starts
      .body.cost => 4.5                            a member of the reply, and its right value
      .body.reason => absent                       a member that must be gone
      .body.path => any                            a member that has no one right value
"""

import copy
import json
import re
from dataclasses import dataclass, field
from typing import Any, Iterator, Union

from compatibility.likeness import differences
from compatibility.transcript import Exchange

ABSENT, ANY = object(), object()
WORDS = {"absent": ABSENT, "any": ANY}
Key = Union[str, int]


@dataclass
class Change:
    transcript: str
    line_number: int
    start: str
    members: dict[str, Any] = field(default_factory=dict)

    def is_about(self, exchange: Exchange) -> bool:
        return exchange.line_number == self.line_number and exchange.request.startswith(self.start)


def parse(text: str) -> list[Change]:
    changes: list[Change] = []
    has_reason = False
    for line in text.splitlines():
        request = re.fullmatch(r"(\S+):(\d+) (\S+ \S.*)", line)
        member = re.fullmatch(r"  ((?:\.[^.\[ ]+|\[\d+\])+) => (.+)", line)
        if not line or line.startswith("#"):
            has_reason = bool(line)
        elif request and has_reason:
            changes.append(Change(request[1], int(request[2]), request[3]))
        elif member and changes:
            value = WORDS[member[2]] if member[2] in WORDS else json.loads(member[2])
            changes[-1].members[member[1]] = value
        else:
            raise ValueError(f"neither a request under its reason, nor a member: {line}")
    for change in changes:
        if not change.members:
            raise ValueError(f"no member is listed for {change.start}")
    return changes


def keys_of(place: str) -> list[Key]:
    return [name or int(index) for name, index in re.findall(r"\.([^.\[]+)|\[(\d+)\]", place)]


def value_at(value: Any, keys: list[Key]) -> Any:
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return ABSENT
    return value


def put(reply: Any, keys: list[Key], value: Any) -> None:
    parent = value_at(reply, keys[:-1])
    if value is ABSENT:
        del parent[keys[-1]]
    else:
        parent[keys[-1]] = value


def faults(exchange: Exchange, reply: Any, changes: list[Change]) -> Iterator[str]:
    """How a reply differs from the recorded one as amended, and which amendments are idle."""
    expected = copy.deepcopy(exchange.reply)
    members = [member for change in changes if change.is_about(exchange)
               for member in change.members.items()]
    for place, right in members:
        keys = keys_of(place)
        old, new = value_at(exchange.reply, keys), value_at(reply, keys)
        if not any(differences(old, new, exchange.free, place)):
            yield f"{place} is listed as changed, and is as it was"
        elif (right is ABSENT) != (new is ABSENT):
            yield f"{place} should be {'absent' if right is ABSENT else 'there'}"
        else:
            put(expected, keys, new if right is ANY else right)
    yield from differences(expected, reply, exchange.free)
