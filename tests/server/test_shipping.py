"""What is installed, and the files that deploy it. `./dev image` tries the package and image."""

import gzip
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import daemon
from daemon import BINARY, ROOT, Daemon

SECRETS = {"WAYPOST_TOKEN": "token", "POSTGRES_PASSWORD": "password"}


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


@pytest.fixture(scope="module")
def flags():
    return set(re.findall(r"^  (--[a-z-]+) ", run(BINARY, "--help").stdout, re.M))


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    result = run("cmake", "--install", Path(BINARY).parent, "--prefix", folder)
    assert result.returncode == 0, result.stderr
    return folder


def test_the_installed_daemon_serves_the_installed_maps(prefix, monkeypatch):
    monkeypatch.setattr(daemon, "BINARY", str(prefix / "bin/waypost"))
    with Daemon("--maps", prefix / "share/waypost/maps", store="") as server:
        assert server.get("/v1/maps/dungeon/path?from=1,1&to=6,1").json["status"] == "found"
        assert [server.get(target).status for target in ["/", "/openapi.json"]] == [200, 200]
    assert "ExecStart=waypost\n" in (prefix / "lib/systemd/system/waypost.service").read_text()


def test_the_manual_has_every_flag(flags, tmp_path):
    result = run("cmake", f"-DDAEMON={BINARY}", "-P", ROOT / "packaging/manual.cmake", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    page = gzip.decompress((tmp_path / "waypost.1.gz").read_bytes()).decode().replace("\\-", "-")
    entries = dict(re.findall(r"^\.TP\n\.BI? (--[a-z-]+).*\n(.*)", page, re.M))
    assert set(entries) == flags
    assert entries["--listen"].endswith("(127.0.0.1:8080)") and "(" not in entries["--workers"]


def test_deployments_set_only_variables_that_exist(flags):
    used = {name for folder in ["docker", "packaging"] for path in (ROOT / folder).iterdir()
            for name in re.findall(r"WAYPOST_([A-Z_]+)", path.read_text())} - {"SANITIZE"}
    assert used and {f"--{name.lower().replace('_', '-')}" for name in used} <= flags


@pytest.fixture(scope="module")
def compose():
    """Version 1 needs distutils, which Python has not had since 3.12."""
    for command in ["docker-compose"], ["docker", "compose"]:
        if shutil.which(command[0]) and run(*command, "version").returncode == 0:
            return command
    pytest.skip("neither docker-compose nor docker compose runs on this system")


@pytest.mark.parametrize("name", ["compose.yaml", "compose.replicas.yaml"])
def test_a_compose_file_is_valid_and_needs_its_secrets(compose, name, tmp_path):
    (tmp_path / "none").touch()

    def check(variables):
        return run(*compose, "--env-file", tmp_path / "none", "-f",
                   ROOT / "docker" / name, "config", env={"PATH": os.environ["PATH"], **variables})
    result = check(SECRETS)
    assert result.returncode == 0, result.stderr
    # Some versions also print the extension fields, with their paths unresolved.
    config = result.stdout.partition("\nx-")[0]
    # It does not look for the files that it names.
    [context] = set(re.findall(r"context: (.*)", config))
    for file in re.findall(rf"(?:dockerfile: |(?={re.escape(context)}/))([\w./-]+)", config):
        assert Path(context, file).is_file()
    assert "set it to a secret" in check({}).stderr
