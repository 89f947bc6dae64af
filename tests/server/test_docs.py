"""Runs the `console` examples of the README and the docs, and compares their replies."""

import re
import subprocess

import pytest

from daemon import ROOT, Daemon

EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
PAGES = [path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
         if "```console" in path.read_text()]


def squeezed(text):
    """Pages break long replies into lines, and the memory that a map takes varies by machine."""
    return re.sub(r'(?<="memory_bytes":)\d+', "", re.sub(r"\s+", "", text))


def test_the_readme_has_examples():
    assert ROOT / "README.md" in PAGES


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_examples(page):
    with Daemon("--maps", ROOT / "examples" / "maps", store="waypost.db") as server:
        for block in re.findall(r"```console\n(.*?)```", page.read_text(), re.S):
            for command, shown in EXAMPLE.findall(block):
                printed = subprocess.run(
                    command.replace("localhost:8080", server.url.removeprefix("http://")),
                    shell=True, cwd=ROOT, capture_output=True, text=True, check=True, timeout=60,
                    env={"PATH": "/usr/bin:/bin:/usr/local/bin"}).stdout
                pattern = ".*".join(re.escape(part) for part in squeezed(shown).split("…"))
                assert re.fullmatch(pattern, squeezed(printed)), f"{command}\n{printed}"
