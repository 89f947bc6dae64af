"""Writes stores of format version 1, as release 1.0 describes it, with no daemon's help."""

import json
import shutil
import sqlite3
import struct
import subprocess
import zlib
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Iterator, Union

from daemon import ROOT
from postgres import program

RELEASE = ROOT / "tests" / "compatibility" / "1.0"
Row = dict[str, Union[int, str, bytes]]


@dataclass
class Stored:
    id: str
    base: dict[str, Any]
    writes: list[list[Any]] = field(default_factory=list)  # the edits of each
    version: int = 1
    file: bytes = b""  # that it came from
    ttl_ms: int = 0
    expires_ms: int = 0


def text_of(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def checksum(*parts: Union[int, bytes]) -> int:
    return zlib.crc32(b"".join(part if isinstance(part, bytes) else struct.pack("<Q", part)
                               for part in parts))


def fingerprint(content: bytes) -> int:
    value = 0xCBF29CE484222325
    for byte in content:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value % (2**63 - 1) + 1 if content else 0


def rows_for(stored: Stored, is_postgres: bool) -> Iterator[tuple[str, Row]]:
    """Maps with equal bases share one."""
    content, stamp, source = text_of(stored.base), 7, fingerprint(stored.file)
    key = fingerprint(content)
    yield "bases", {"key": key, "checksum": checksum(key, content), "content": content}
    items = [text_of(edits)[1:-1] for edits in stored.writes]
    for count, item in enumerate(items):
        prior: Row = {"prior_stamp": count, "prior_checksum": checksum(key, *items[:count])}
        yield "edits", {"map": stored.id, "items": item, **(prior if is_postgres else {})}
    summary = text_of({"id": stored.id, "version": stored.version,
                       "kind": "grid" if "rows" in stored.base else "mesh", "bounds": [0, 0, 1, 1],
                       "import": {"format": "text" if stored.file else "native"}, "warnings": [],
                       "persist": True})
    yield "maps", {
        "id": stored.id, "stamp": stamp, "version": stored.version, "base": key, "is_fork": 0,
        "source": source, "ttl_ms": stored.ttl_ms, "expires_ms": stored.expires_ms,
        "head_checksum": checksum(stored.id.encode(), stamp, stored.version, 1, 0, source,
                                  stored.ttl_ms, stored.expires_ms),
        "edits_checksum": checksum(key, *items), "summary_checksum": checksum(summary),
        "summary": summary}


def insertion(table: str, row: Row, is_postgres: bool) -> str:
    def literal(value: Union[int, str, bytes]) -> str:
        if isinstance(value, bytes):
            return f"'\\x{value.hex()}'" if is_postgres else f"CAST(x'{value.hex()}' AS TEXT)"
        return repr(value)
    return (f"INSERT INTO {table} ({', '.join(row)}) "
            f"VALUES ({', '.join(map(literal, row.values()))}) ON CONFLICT DO NOTHING;")


def write_store(location: object, maps: list[Stored], then: str = "") -> None:
    """It has the tables of the released store, these maps alone, and what `then` does to them."""
    is_postgres = str(location).startswith("postgresql://")
    script = "DELETE FROM maps; DELETE FROM edits; DELETE FROM bases;" + "".join(
        insertion(table, row, is_postgres)
        for stored in maps for table, row in rows_for(stored, is_postgres)) + then
    if is_postgres:
        script = f"{(RELEASE / 'store.sql').read_text()}SET search_path = waypost;{script}"
        subprocess.run([program("psql"), "-Xq", "--set=ON_ERROR_STOP=1", str(location)], text=True,
                       input=script, check=True, stdout=subprocess.DEVNULL)
    else:
        with closing(sqlite3.connect(shutil.copyfile(RELEASE / "store.db", str(location)))) as file:
            file.executescript(script)
