"""Plain geometry, for checking meshes and paths without the daemon's help."""

import heapq
import math


def cross(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def sides(ring):
    return list(zip(ring, ring[1:] + ring[:1]))


def area(ring):
    return sum(cross(ring[0], a, b) for a, b in sides(ring)) / 2


def crosses(a, b, c, d, slack=1e-7):
    def parts(p, q, r, s):
        first, second = cross(p, q, r), cross(p, q, s)
        return first * second < 0 and min(abs(first), abs(second)) > slack * math.dist(p, q)
    return parts(a, b, c, d) and parts(c, d, a, b)


def from_segment(p, a, b):
    dx, dy = b[0] - a[0], b[1] - a[1]
    t = min(1, max(0, ((p[0] - a[0]) * dx + (p[1] - a[1]) * dy) / (dx * dx + dy * dy or 1)))
    return math.dist(p, (a[0] + t * dx, a[1] + t * dy))


def rings_of(world):
    """Each with the walkable side on its left. They must not overlap."""
    x0, y0, x1, y1 = world.get("bounds", [0] * 4)
    boundary = world.get("boundary") or [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]
    return [ring if (area(ring) > 0) == (i == 0) else ring[::-1]
            for i, ring in enumerate([boundary, *world["obstacles"]])]


def clearance(rings, a, b):
    return min(0 if crosses(a, b, c, d) else min(from_segment(a, c, d), from_segment(b, c, d),
                                                 from_segment(c, a, b))
               for ring in rings for c, d in sides(ring))


def lazy_search(points, may_join, is_clear):
    """A* from the first point to the second, with lines tested only when they are taken."""
    queue, done = [(0, 0, 0, 0)], set()
    while queue:
        _, length, index, parent = heapq.heappop(queue)
        if index in done or not is_clear(parent, index):
            continue
        if index == 1:
            return length
        done.add(index)
        for i, point in enumerate(points):
            if i not in done and may_join(index, i):
                there = length + math.dist(points[index], point)
                heapq.heappush(queue, (there + math.dist(point, points[1]), there, i, index))
    return math.inf


def shortest(rings, start, goal, longest):
    """By the visibility graph, less the corners that no path of up to `longest` could reach."""
    def is_near(point, slack=0):
        return math.dist(start, point) + math.dist(point, goal) <= longest + 2 * slack

    walls = [(a, b) for ring in rings for a, b in sides(ring) if is_near(a, math.dist(a, b))]
    corners = [(start, None), (goal, None)] + [
        (at, (before, after)) for ring in rings
        for before, at, after in zip(ring[-1:] + ring, ring, ring[1:] + ring[:1])
        if cross(before, at, after) < 0 and is_near(at)]

    # A line along a wall could slip into the obstacle at the nook where that wall ends.
    nooks = [at for ring in rings for (before, at), (_, after) in sides(sides(ring))
             if cross(before, at, after) > 0 and is_near(at)]

    def is_blocked(a, b):
        return (any(crosses(a, b, c, d) for c, d in walls)
                or any(from_segment(at, a, b) < 1e-9 for at in nooks))

    def is_tangent(corner, other):
        at, ends = corner
        return not ends or cross(other, at, ends[0]) * cross(other, at, ends[1]) >= -1e-12

    points = [at for at, _ in corners]
    return lazy_search(
        points,
        lambda i, j: is_tangent(corners[i], points[j]) and is_tangent(corners[j], points[i]),
        lambda i, j: not is_blocked(points[i], points[j]))


def shortest_for_disc(rings, start, goal, radius, longest, count=16):
    """The same for a disc, around each corner by a polygon of `count` sides that holds it."""
    def is_near(point, slack):
        return math.dist(start, point) + math.dist(point, goal) <= longest + 2 * slack

    reach = radius / math.cos(math.pi / count) * (1 + 1e-7)
    walls = [(a, b) for ring in rings for a, b in sides(ring)
             if is_near(a, math.dist(a, b) + radius)]

    def is_clear(a, b):
        return not any(crosses(a, b, c, d) or min(from_segment(a, c, d), from_segment(b, c, d),
                                                  from_segment(c, a, b), from_segment(d, a, b))
                       < radius for c, d in walls)

    around = [(x + reach * math.cos(2 * math.pi * i / count),
               y + reach * math.sin(2 * math.pi * i / count))
              for (x, y), _ in walls for i in range(count)]
    nodes = [start, goal, *(node for node in around if is_near(node, 0) and is_clear(node, node))]
    return lazy_search(nodes, lambda i, j: True, lambda i, j: is_clear(nodes[i], nodes[j]))


def check_mesh(mesh):
    """Convex polygons that add up to the area, and neighbours that agree both ways."""
    total = 0
    for index, (polygon, neighbours) in enumerate(zip(mesh["polygons"], mesh["neighbors"])):
        ring = [mesh["vertices"][i] for i in polygon]
        assert area(ring) > 0
        assert all(cross(a, b, c) > -1e-9 for (a, b), (_, c) in sides(sides(ring)))
        total += area(ring)
        for (a, b), other in zip(sides(polygon), neighbours, strict=True):
            if other != -1:
                side = sides(mesh["polygons"][other]).index((b, a))
                assert mesh["neighbors"][other][side] == index
    assert math.isclose(total, mesh["area"], rel_tol=1e-9)
