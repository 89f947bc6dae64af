"""The rules of movement on a grid, read plainly from the docs, and Dijkstra over them."""

import heapq
import math

SLACK = 1e-9


class Oracle:
    """For a map's native JSON and a query's fields."""

    def __init__(self, body, query):
        self.rows, self.query = body["rows"], query
        self.cells = [(x, y) for y in range(len(self.rows)) for x in range(len(self.rows[0]))]
        self.prices = {".": 1, "#": None, **body["costs"], **query.get("costs", {})}
        self.topology = body.get("topology", "square")
        self.is_hex = self.topology != "square"
        self.in_world = query.get("units") == "world"
        self.origin = body["origin"] if self.in_world else [-0.5, -0.5]
        self.sides = body["cell_size"] if self.in_world else [1, 1]
        self.has_diamonds = self.topology.startswith("staggered")
        self.unit = self.sides[self.topology.endswith("q")]
        if self.has_diamonds and self.in_world:
            self.unit = math.dist(self.centre((0, 0)), self.centre(
                (1, 0) if self.topology.endswith("q") else (0, 1)))
        self.links = [{**link, "from": tuple(link[a]), "to": tuple(link[b])}
                      for link in body["links"] for a, b in [("from", "to"), ("to", "from")]
                      if a == "from" or not link.get("directed")]
        self.avoided, self.ways_out = set(), set()
        avoided = {cell for shape in query.get("avoid", []) for cell in self.cover(shape)}
        if "from" in query:
            start = self.cell_of(query["from"])
            self.ways_out = self.find_ways_out(start, avoided)
            avoided -= set(self.body_at(start))
        self.avoided = avoided
        self.zones = [(zone, self.cover(zone)) for zone in query.get("zones", [])]

    def shift(self, line):
        return self.is_hex and line % 2 == ("odd" in self.topology)

    def centre(self, cell):
        at = [cell[0] + 0.5, cell[1] + 0.5]
        if self.in_world:
            along = int(self.topology.endswith("q"))
            at[along] += 0.5 * self.shift(cell[1 - along])
        return [start + side * part for start, side, part in zip(self.origin, self.sides, at)]

    def cell_of(self, point):
        return min(self.cells, key=lambda cell: math.dist(self.centre(cell), point))

    def distance(self, a, b):
        if not self.is_hex:
            return math.dist(self.centre(a), self.centre(b))
        (ax, ay), (bx, by) = (a[::-1], b[::-1]) if self.topology.endswith("q") else (a, b)
        across, down = abs(ax + self.shift(ay) / 2 - bx - self.shift(by) / 2), abs(ay - by)
        return self.unit * max(down, 2 * across if self.has_diamonds else across + down / 2)

    def cover(self, shape):
        if isinstance(shape, list) or "point" in shape:
            return {self.cell_of(shape if isinstance(shape, list) else shape["point"])}
        if "terrain" in shape:
            return {(x, y) for x, y in self.cells if self.rows[y][x] == shape["terrain"]}
        if "circle" in shape:
            *middle, radius = shape["circle"]
            hub = self.cell_of(middle)
            return {cell for cell in self.cells if self.distance(hub, cell) <= radius + SLACK}
        x, y, width, height = shape["rect"]
        return {cell for cell in self.cells for cx, cy in [self.centre(cell)]
                if x - SLACK <= cx < x + width - SLACK and y - SLACK <= cy < y + height - SLACK}

    def body_at(self, cell):
        size = range(self.query.get("size", 1))
        return [(cell[0] + dx, cell[1] + dy) for dx in size for dy in size]

    def price(self, cell):
        """None if the agent cannot stand there."""
        prices = [self.prices[self.rows[y][x]]
                  if 0 <= y < len(self.rows) and 0 <= x < len(self.rows[0])
                  and ((x, y) not in self.avoided or cell in self.ways_out) else None
                  for x, y in self.body_at(cell)]
        return None if None in prices else max(prices)

    def step_length(self, a, b):
        """None unless it is a legal step."""
        if self.is_hex:
            return self.unit if self.distance(a, b) == self.unit else None
        if a[0] == b[0] or a[1] == b[1]:
            return self.distance(a, b)
        beside = sum(self.price(cell) is not None for cell in [(a[0], b[1]), (b[0], a[1])])
        needed = {"never": 3, "no-corners": 2, "one-corner": 1, "always": 0}
        if beside < needed[self.query.get("diagonal", "no-corners")]:
            return None
        cost = self.query.get("diagonal_cost")
        return cost * self.unit if cost else self.distance(a, b)

    def find_ways_out(self, start, avoided):
        """Where the agent stands on the shortest, with what their diagonal steps need."""
        def is_out(cell):
            return not avoided & set(self.body_at(cell))

        ways, found = [(0, [start])] if self.price(start) and not is_out(start) else [], set()
        lengths, least = {}, math.inf
        while ways and ways[0][0] <= least + SLACK:
            length, way = heapq.heappop(ways)
            x, y = here = way[-1]
            if is_out(here):
                least = min(least, length)
                found.update(way, *map(self.beside, way, way[1:]))
            elif length <= lengths.setdefault(here, length) + SLACK:
                for other in [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]:
                    if other != here and self.price(other) and self.step_length(here, other):
                        heapq.heappush(ways, (length + self.distance(here, other), way + [other]))
        return found

    def beside(self, a, b):
        needed = {"no-corners": 2, "one-corner": 1}.get(self.query.get("diagonal", "no-corners"), 0)
        cells = [cell for cell in [(b[0], a[1]), (a[0], b[1])] if self.price(cell)]
        return [] if self.is_hex else cells[:needed]

    def extra(self, start, end):
        entered = set(self.body_at(end)) - set(self.body_at(start))
        return sum(zone.get("extra_cost", 0) * len(entered & cells) for zone, cells in self.zones)

    def moves(self, cell):
        for dx, dy in [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]:
            other = (cell[0] + dx, cell[1] + dy)
            if self.price(other) and (length := self.step_length(cell, other)):
                yield other, length * self.price(other) + self.extra(cell, other)
        for link in self.links:
            price = self.prices[link["terrain"]] if "terrain" in link else 1
            if link["from"] == cell != link["to"] and price and self.price(link["to"]):
                yield link["to"], self.extra(cell, link["to"]) + (
                    link["cost"] * self.unit if "cost" in link
                    else price * self.distance(cell, link["to"]))

    def costs_from(self, start):
        costs, queue = {}, [(0, start)] if self.price(start) else []
        while queue:
            cost, cell = heapq.heappop(queue)
            if cell in costs:
                continue
            costs[cell] = cost
            if cell == start or not any(zone.get("stop") and cells & set(self.body_at(cell))
                                        for zone, cells in self.zones):
                for other, more in self.moves(cell):
                    heapq.heappush(queue, (cost + more, other))
        return costs

    def goals(self):
        shapes = self.query.get("targets") or [self.query["to"]]
        reach = self.query.get("range", 0)
        size = range(self.query.get("size", 1))
        marked = set()  # where the agent's point is when it meets a target
        for shape in shapes:
            is_place = reach == 0 and (isinstance(shape, list) or "point" in shape)
            back = [0] if is_place else size
            marked |= {(x - dx, y - dy) for x, y in self.cover(shape) for dx in back for dy in back}
        nearest = {cell: min((self.distance(cell, mark) for mark in marked), default=math.inf)
                   for cell in self.cells}
        return {cell for cell, distance in nearest.items()
                if (distance >= reach - SLACK if self.query.get("flee") else
                    distance <= reach + SLACK)}

    def path_cost(self):
        total, here = 0, self.cell_of(self.query["from"])
        for stop in map(self.cell_of, self.query.get("via", [])):
            total, here = total + self.costs_from(here).get(stop, math.inf), stop
            self.ways_out = set()
        costs = self.costs_from(here)
        return total + min((costs.get(cell, math.inf) for cell in self.goals()), default=math.inf)
