import re

import pytest

from contract import Contract
from daemon import Daemon, Response
from postgres import Postgres


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests of each file that can reach BENCH_DATA, itself or through a *_data module."""
    for module in {item.module for item in items}:
        with open(module.__file__) as source:
            reads_data = re.search(r"BENCH_DATA|^(from|import) \w+_data\b", source.read(), re.M)
        for item in items:
            if reads_data and item.module is module:
                item.add_marker("data")


@pytest.fixture(scope="module")
def server():
    """Each file has daemons of its own, so files can run in any order and at once."""
    with Daemon() as daemon:
        yield daemon


@pytest.fixture(scope="module")
def stored_server():
    with Daemon(store="maps.db") as daemon:
        yield daemon


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as started:
        yield started


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path_factory):
    """Of a store that has yet to be made, as --store takes it."""
    if request.param == "sqlite":
        return tmp_path_factory.mktemp("store") / "maps.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="module")
def replica(postgres):
    with Daemon(store=postgres.new_database()) as daemon:
        yield daemon


@pytest.fixture(scope="module", params=["server", "stored_server", "replica"])
def either_server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session", autouse=True)
def contract():
    """Checks each reply and event that any test reads against openapi.json."""
    with Daemon() as daemon:
        described = Contract(daemon.get("/openapi.json").json)
    Response.observers.append(described.check_reply)
    return described


@pytest.fixture(scope="session")
def conforms(contract):
    """Checks a value against one of the schemas in openapi.json."""
    return contract.check


@pytest.fixture(scope="session")
def refused(conforms):
    """Checks that a reply is a problem with this code, these words and these members."""
    statuses = {"unauthorized": 401, "forbidden": 403,
                "map_not_found": 404, "not_found": 404, "method_not_allowed": 405,
                "version_conflict": 412, "too_large": 413, "invalid_map": 422,
                "ambiguous_map": 422, "overloaded": 503, "deadline": 503,
                "store_unavailable": 503, "out_of_space": 507}

    def check(reply, code, words="", **members):
        problem = conforms(reply.json, "Problem")
        assert reply.headers["Content-Type"] == "application/problem+json"
        assert (problem["code"], reply.status) == (code, statuses.get(code, 400)), problem
        assert problem["status"] == reply.status
        assert words in problem["detail"]
        assert {name: problem.get(name) for name in members} == members
    return check
