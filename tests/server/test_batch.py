import json
import random

import pytest

BATCH = "/v1/maps/batch/batch"
LETTERS = "abcde"


@pytest.fixture(autouse=True)
def batch_map(server):
    rng = random.Random(1)
    rows = ["".join(rng.choices("." * 30 + "##" + LETTERS, k=60)) for _ in range(60)]
    rows[0] = "." * 60
    server.put("batch", {"rows": rows, "costs": dict.fromkeys(LETTERS, 2)})


def test_results_come_in_order_and_equal_single_queries(server, conforms):
    rng = random.Random(2)
    queries = [{"from": [rng.randrange(60), rng.randrange(60)],
                "to": [rng.randrange(60), rng.randrange(60)],
                "algorithm": rng.choice(["auto", "astar", "bfs"]),
                "diagonal": rng.choice(["never", "always"]),
                "costs": {letter: None for letter in LETTERS if rng.random() < 0.3}}
               for _ in range(300)]
    reply = server.ask("batch", "batch",
                       {"queries": [{"id": i, **query} for i, query in enumerate(queries)]})
    assert conforms(reply, "Batch")["results"] == [
        {"id": i, **server.ask("batch", "path", query)} for i, query in enumerate(queries)]


def test_a_bad_query_fails_in_its_place(server, conforms):
    reply = conforms(server.ask("batch", "batch", {"defaults": {"from": [0, 0]}, "queries": [
        {"id": {"unit": [1, "é"]}, "op": "path", "to": [5, 0]},
        {"id": "b", "to": [0.5, 0]}, {}, 7, {"op": "pth"}, {"to": [5, 0], "algorithm": "jps"},
        {"to": [5, 0], "min_version": 99}, {"to": [5, 0], "timeout_ms": 60001}, {"to": [6, 0]},
    ]}), "Batch")
    first, *bad, last = reply["results"]
    assert (first["id"], first["cost"], last["cost"]) == ({"unit": [1, "é"]}, 5, 6)
    assert bad[0]["id"] == "b"
    assert [(result["error"]["code"], result["error"]["field"]) for result in bad] == [
        ("invalid", "queries[1].to"), ("invalid", "queries[2].to"), ("invalid", "queries[3]"),
        ("invalid", "queries[4].op"), ("unsupported", "queries[5].algorithm"),
        ("unsupported", "queries[6].min_version"), ("too_large", "queries[7].timeout_ms")]


def test_defaults_apply_where_they_have_a_meaning(server):
    results = server.ask("batch", "batch", {
        "defaults": {"from": [0, 0], "to": [4, 0], "weight": 3, "diagonal_cost": 1.5,
                     "costs": {".": 0.5}},
        "queries": [{}, {"algorithm": "dijkstra", "diagonal": "never"}, {"costs": {"a": 7}},
                    {"costs": {".": 0.25}, "weight": 1}]})["results"]
    assert [(result["cost"], result["optimal"]) for result in results] == [
        (2, False), (2, True), (2, False), (1, True)]


def test_a_bad_batch_fails_whole(server, refused):
    def send(**fields):
        return server.request("POST", BATCH, fields)

    refused(send(), "invalid", field="queries")
    refused(send(queries=[], defaults={"wieght": 1}), "unknown_field", '"weight"',
            field="defaults.wieght")
    refused(send(queries=[], defaults={"weight": -1}), "invalid", field="defaults.weight")
    refused(send(queries=[], defaults={"costs": {"A": 1}}), "invalid", '"a"',
            field="defaults.costs.A")
    refused(send(queries=[{}] * 10001), "too_large", "10000", field="queries")
    refused(server.get(BATCH), "method_not_allowed")


def test_the_smallest_and_the_largest_batch(server):
    assert server.ask("batch", "batch", {"queries": []})["results"] == []
    queries = [{"from": [0, 0], "to": [i % 60, 0]} for i in range(10000)]
    results = server.ask("batch", "batch", {"queries": queries})["results"]
    assert [result["cost"] for result in results] == [i % 60 for i in range(10000)]


def test_a_fault_deep_in_a_long_batch_is_named_and_edits_nothing(server, refused):
    lines = [json.dumps({"from": [0, 0], "to": [i % 60, 0]}) for i in range(500)]
    lines[400] = '{"from": [0, 0], "to": [1 0]}'
    queries = '{"queries": [' + ",\n".join(lines) + "]"
    version = server.get("/v1/maps/batch").json["version"]
    for rest in "}", ', "edits": [{"set": "#", "shapes": [[3, 0]]}]}':
        refused(server.request("POST", BATCH, queries + rest), "malformed", line=401)
    assert server.get("/v1/maps/batch").json["version"] == version


def test_each_query_of_a_long_batch_avoids_its_own_shapes(server):
    server.put("batch-lane", {"rows": ["." * 40]})
    walls = [1 + i * 7 % 39 for i in range(600)]
    results = server.ask("batch-lane", "batch", {"queries": [
        {"op": "reachable", "from": [0, 0], "avoid": [[x, 0]]} for x in walls]})["results"]
    assert [result["count"] for result in results] == walls


def test_queries_that_differ_only_in_their_points_are_answered_as_if_alone(server):
    server.put("batch-repeats", {"rows": ["." * 9] * 9})
    points = ["[1,2]", " [ 3 , 4 ] ", "[-0,0]", "[-1,2]", "[2.0,1]", "[2.5,1.25]", "[1e0,2]",
              "[1,2,3]", "[1]", "null", '{"x":5,"y":6}', "[12345678901234567,1]", '["1",2]']
    ids = ["7", "-8", "-0", "7.5", '"a/<:,}"', '"\\u0041"', '"é"', "null"]
    items = [f'{{"id":{id_},"from":{start},"to":{goal}{rest}}}'
             for rest in ["", ',"units":"world"', ',"op":"raycast"', ',"avoid":[[2,2]]']
             for point in points for other_id in ids
             for id_, start, goal in [(1, "[0,0]", "[8,8]"), (other_id, point, "[8,7]")]]

    def ask(some):
        body = ('{"queries":[' + ",".join(some) + "]}").encode()
        results = server.request("POST", "/v1/maps/batch-repeats/batch", body).json["results"]
        for result in results:
            result.get("error", {}).pop("field", None)  # it has the query's index
        return [{**result, "algorithm": None, "expanded": None} for result in results]

    # A short batch is parsed whole.
    assert ask(items) == [result for i in range(0, len(items), 10)
                          for result in ask(items[i:i + 10])]


@pytest.mark.parametrize("point", ["[01,0]", "[1.,0]", "[-,0]", "[1,0,]", "[1,0]]", "[1,0] 1"])
def test_a_malformed_point_among_like_queries_fails_the_batch(server, refused, point):
    items = ['{"from":[0,0],"to":[1,0]}'] * 500
    items[405] = '{"from":[0,0],"to":' + point + "}"
    refused(server.request("POST", BATCH, '{"queries":[' + ",".join(items) + "]}"), "malformed")
