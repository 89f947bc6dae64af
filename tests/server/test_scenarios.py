"""Runs tests/scenarios/*.txt. The format is described in docs/testing.md."""

import json
import re
import shlex
from urllib.parse import urlencode

import pytest

from daemon import ROOT

STEP = re.compile(r"(?P<route>[a-z]+) (?P<request>.*?)\s+=> (?P<expected>.*)")


def scenarios():
    for path in sorted((ROOT / "tests" / "scenarios").glob("*.txt")):
        for block in path.read_text().strip().split("\n\n"):
            title, *lines = block.splitlines()
            yield pytest.param(lines, id=f"{path.stem}: {title.removeprefix('# ')}")


def upload(server, lines):
    """Returns the place of each capital letter."""
    rows = [line for line in lines if not line.startswith("{")]
    body = json.loads(" ".join(line for line in lines if line.startswith("{")) or "{}")
    if rows:
        body["rows"] = [re.sub("[A-Z]", ".", row) for row in rows]
    server.request("DELETE", "/v1/maps/scenario")
    server.put("scenario", body)
    return {letter: f"{x},{y}" for y, row in enumerate(rows)
            for x, letter in enumerate(row) if letter.isupper()}


def matches(actual, expected):
    if isinstance(expected, list):
        return (isinstance(actual, list) and len(actual) == len(expected)
                and all(map(matches, actual, expected)))
    if isinstance(expected, bool) or not isinstance(expected, (int, float)):
        return actual == expected
    return actual == pytest.approx(expected, abs=1e-4)


def parse(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def take(server, step, places):
    if step["route"] == "edit":
        edits = json.loads(f"[{step['request']}]")
        return server.request("PATCH", "/v1/maps/scenario", {"edits": edits}).json
    words = shlex.split(step["request"])
    ends = [places.get(word, word) for word in words if "=" not in word]
    fields = [*zip(("from", "to"), ends), *(tuple(w.split("=", 1)) for w in words if "=" in w)]
    return server.get(f"/v1/maps/scenario/{step['route']}?{urlencode(fields)}").json


@pytest.mark.parametrize("lines", scenarios())
def test_scenario(server, lines):
    places = upload(server, [line for line in lines if not STEP.fullmatch(line)])
    steps = [step for line in lines if (step := STEP.fullmatch(line))]
    assert steps
    for step in steps:
        reply = take(server, step, places)
        expected = step["expected"].split()
        for name, value in zip(expected[::2], expected[1::2], strict=True):
            assert matches(reply.get(name, "absent"), parse(value)), f"{step[0]}\n{reply}"
