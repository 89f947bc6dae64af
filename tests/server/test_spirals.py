"""Routes on a spiral stair, whose treads all meet at one vertex.

Two points that are less than half a turn apart see each other. Any others are joined by way of
that vertex.
"""

import math
import random

import pytest

TREADS = 12


def upload_spiral(server, chance):
    """Returns a point on each tread, with the angle that the stair has turned through there."""
    step = chance.uniform(0.7, 1.5)
    centre = [0, 0.35 * step * TREADS, 0]
    rim = [[5 * math.cos(i * step), 0.7 * i * step, 5 * math.sin(i * step)]
           for i in range(TREADS + 1)]
    server.put("spiral", {"vertices": [centre] + rim,
                          "polygons": [[0, i + 1, i + 2] for i in range(TREADS)]})
    points = []
    for i in range(TREADS):
        share = chance.uniform(0.3, 0.8)
        point = [c + share * ((a + b) / 2 - c) for a, b, c in zip(rim[i], rim[i + 1], centre)]
        points.append((point, (i + 0.5) * step))
    return points


def distance(start, goal):
    (a, a_angle), (b, b_angle) = start, goal
    if abs(a_angle - b_angle) < math.pi:
        return math.dist(a[::2], b[::2])
    return math.hypot(*a[::2]) + math.hypot(*b[::2])


@pytest.mark.parametrize("seed", range(4))
def test_paths_matrices_and_fields_with_and_without_a_link(server, seed):
    ends = upload_spiral(server, random.Random(seed))
    points = [point for point, _ in ends]
    for _ in range(2):
        matrix = server.ask("spiral", "matrix", {"sources": points, "targets": points})["costs"]
        for start, row in zip(ends, matrix):
            expected = pytest.approx([distance(start, goal) for goal in ends], abs=1e-6)
            paths = [server.ask("spiral", "path", {"from": start[0], "to": to}) for to in points]
            field = server.ask("spiral", "field", {"targets": [start[0]], "points": points})
            assert row == expected and field["distances"] == expected
            assert [path["cost"] for path in paths] == expected
        link = {"id": "dear", "from": points[0], "to": points[-1], "cost": 99}
        server.request("PATCH", "/v1/maps/spiral", {"edits": [{"add": link}]})


@pytest.mark.parametrize("radius", [0, 0.3])
def test_a_steered_agent_goes_around_the_centre_to_its_floor(server, radius):
    chance = random.Random(1)
    for _ in range(15):
        (start, _), (goal, _) = chance.sample(upload_spiral(server, chance), 2)
        path = server.ask("spiral", "path", {"from": start, "to": goal})["path"]
        agent = server.ask("spiral", "steer", {"dt": 0.1, "steps": 300, "agents": [
            {"position": start, "path": path, "max_speed": 2, "radius": radius}]})["agents"][0]
        assert agent["arrived"] and math.dist(agent["position"], goal) < 1
