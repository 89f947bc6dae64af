#include "plane_oracle.h"

#include <stdlib.h>

#include "harness.h"

enum {
    MOST_EDGES = MOST_RINGS * MOST_RING_POINTS
};

static double side_of(wp_point a, wp_point b, wp_point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static wp_point along(wp_point a, wp_point b, double t)
{
    return (wp_point){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y)};
}

static double apart(wp_point a, wp_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static bool encloses(const plane_ring *ring, wp_point point)
{
    int winding = 0;
    for (size_t i = 0; i < ring->count; i++) {
        wp_point a = ring->points[i];
        wp_point b = ring->points[(i + 1) % ring->count];
        winding += a.y <= point.y && b.y > point.y && side_of(a, b, point) > 0;
        winding -= a.y > point.y && b.y <= point.y && side_of(a, b, point) < 0;
    }
    return winding != 0;
}

bool plane_is_free(const plane *p, wp_point point)
{
    for (size_t i = 1; i < p->ring_count; i++) {
        bool has_hole = i + 1 < p->ring_count && p->rings[i + 1].is_hole;
        if (!p->rings[i].is_hole && encloses(&p->rings[i], point) &&
            !(has_hole && encloses(&p->rings[i + 1], point))) {
            return false;
        }
    }
    return encloses(&p->rings[0], point);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* 0, 1, and the shares of the way from `a` to `b` where a ring's edge meets it, in order. */
static size_t cut(const plane *p, wp_point a, wp_point b, double shares[MOST_EDGES + 2])
{
    size_t count = 0;
    shares[count++] = 0;
    shares[count++] = 1;
    for (const plane_ring *ring = p->rings; ring < p->rings + p->ring_count; ring++) {
        for (size_t i = 0; i < ring->count; i++) {
            wp_point c = ring->points[i];
            wp_point d = ring->points[(i + 1) % ring->count];
            double t = side_of(c, d, a) / (side_of(c, d, a) - side_of(c, d, b));
            if (t > 0 && t < 1 && side_of(a, b, c) * side_of(a, b, d) <= 0) {
                shares[count++] = t;
            }
        }
    }
    qsort(shares, count, sizeof *shares, compare);
    return count;
}

static void add_walls_along(plane *p, wp_point a, wp_point b)
{
    double shares[MOST_EDGES + 2];
    size_t count = apart(a, b) > 0 ? cut(p, a, b, shares) : 0;
    for (size_t i = 1; i < count; i++) {
        wp_point middle = along(a, b, (shares[i - 1] + shares[i]) / 2);
        wp_point off = {(a.y - b.y) * 1e-10, (b.x - a.x) * 1e-10};
        if (shares[i] - shares[i - 1] > 1e-9 &&
            plane_is_free(p, (wp_point){middle.x + off.x, middle.y + off.y}) !=
                plane_is_free(p, (wp_point){middle.x - off.x, middle.y - off.y})) {
            REQUIRE(p->wall_count < MOST_WALLS, "too many walls");
            p->walls[p->wall_count][0] = along(a, b, shares[i - 1]);
            p->walls[p->wall_count++][1] = along(a, b, shares[i]);
        }
    }
}

void plane_find_walls(plane *p)
{
    p->wall_count = 0;
    for (const plane_ring *ring = p->rings; ring < p->rings + p->ring_count; ring++) {
        for (size_t i = 0; i < ring->count; i++) {
            add_walls_along(p, ring->points[i], ring->points[(i + 1) % ring->count]);
        }
    }
}

/* Between two neighbouring ends of walls, the free length of an upright line changes linearly. */
double plane_area(const plane *p)
{
    static double xs[2 * MOST_WALLS];
    for (size_t i = 0; i < 2 * p->wall_count; i++) {
        xs[i] = p->walls[i / 2][i % 2].x;
    }
    qsort(xs, 2 * p->wall_count, sizeof *xs, compare);
    double area = 0;
    for (size_t i = 1; i < 2 * p->wall_count; i++) {
        wp_point a = {(xs[i - 1] + xs[i]) / 2, -100};
        wp_point b = {a.x, 100};
        double shares[MOST_EDGES + 2];
        size_t count = xs[i] - xs[i - 1] > 1e-12 ? cut(p, a, b, shares) : 0;
        for (size_t j = 1; j < count; j++) {
            if (plane_is_free(p, along(a, b, (shares[j - 1] + shares[j]) / 2))) {
                area += (shares[j] - shares[j - 1]) * 200 * (xs[i] - xs[i - 1]);
            }
        }
    }
    return area;
}

static double from_segment(wp_point point, wp_point a, wp_point b)
{
    double t = ((point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y)) /
               ((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
    return apart(point, along(a, b, t > 0 ? (t < 1 ? t : 1) : 0));
}

/* Stops as soon as it is known to be below `enough`. */
static double clearance(const plane *p, wp_point a, wp_point b, double enough)
{
    double least = INFINITY;
    for (size_t i = 0; i < p->wall_count && least >= enough; i++) {
        wp_point c = p->walls[i][0];
        wp_point d = p->walls[i][1];
        bool crosses = side_of(a, b, c) * side_of(a, b, d) < -1e-22 &&
                       side_of(c, d, a) * side_of(c, d, b) < -1e-22;
        const double distances[] = {crosses ? 0 : from_segment(a, c, d), from_segment(b, c, d),
                                    from_segment(c, a, b), from_segment(d, a, b)};
        for (size_t j = 0; j < 4; j++) {
            least = distances[j] < least ? distances[j] : least;
        }
    }
    return least;
}

double plane_clearance(const plane *p, wp_point a, wp_point b)
{
    return clearance(p, a, b, 0);
}

bool plane_is_clear(const plane *p, wp_point a, wp_point b)
{
    double shares[MOST_EDGES + 2];
    size_t count = cut(p, a, b, shares);
    for (size_t i = 1; i < count; i++) {
        wp_point middle = along(a, b, (shares[i - 1] + shares[i]) / 2);
        if (shares[i] - shares[i - 1] > 1e-9 && !plane_is_free(p, middle) &&
            plane_clearance(p, middle, middle) > 1e-5) {
            return false;
        }
    }
    return true;
}

typedef struct node {
    wp_point at;
    double length;
    bool is_done;
} node;

static bool is_first_use(const plane *p, size_t end)
{
    for (size_t i = 0; i < end; i++) {
        if (apart(p->walls[i / 2][i % 2], p->walls[end / 2][end % 2]) < 1e-11) {
            return false;
        }
    }
    return true;
}

static size_t add_corner_nodes(const plane *p, node *nodes, double radius, int sides)
{
    size_t count = 0;
    double reach = radius / cos(M_PI / sides) * (1 + 1e-6);
    for (size_t end = 0; end < 2 * p->wall_count; end++) {
        wp_point corner = p->walls[end / 2][end % 2];
        for (int i = is_first_use(p, end) ? 0 : sides; i < sides; i++) {
            double angle = 2 * M_PI * i / sides;
            wp_point at = {corner.x + reach * cos(angle), corner.y + reach * sin(angle)};
            if (plane_is_free(p, at) && clearance(p, at, at, radius) >= radius) {
                nodes[count++] = (node){at, INFINITY, false};
            }
        }
    }
    return count;
}

double plane_shortest(const plane *p, wp_point from, wp_point to, double radius, int sides)
{
    node *nodes = calloc(2 + 2 * p->wall_count * (size_t)sides, sizeof *nodes);
    nodes[0] = (node){from, 0, false};
    nodes[1] = (node){to, INFINITY, false};
    size_t count = 2 + add_corner_nodes(p, nodes + 2, radius, sides);
    for (node *best = nodes; best && best != nodes + 1;) {
        node *next = NULL;
        best->is_done = true;
        for (node *other = nodes; other < nodes + count; other++) {
            double length = best->length + apart(best->at, other->at);
            if (length < other->length - 1e-12 &&
                clearance(p, best->at, other->at, radius) >= radius) {
                other->length = length;
            }
            if (!other->is_done && isfinite(other->length) &&
                (!next ||
                 other->length + apart(other->at, to) < next->length + apart(next->at, to))) {
                next = other;
            }
        }
        best = next;
    }
    double length = nodes[1].length;
    free(nodes);
    return length;
}

struct plane_costs {
    const plane *plane;
    double hair;
    size_t count;
    node nodes[]; /* the start, the two ends of each link, and the corners */
};

plane_costs *plane_spread(const plane *p, wp_point from, const plane_link *links, size_t link_count,
                          double hair)
{
    size_t given = 1 + 2 * link_count;
    plane_costs *costs = calloc(1, sizeof *costs + (given + 8 * p->wall_count) * sizeof(node));
    node *nodes = costs->nodes;
    *costs = (plane_costs){p, hair, given + add_corner_nodes(p, nodes + given, hair, 4)};
    nodes[0] = (node){from, 0, false};
    for (size_t i = 0; i < link_count; i++) {
        nodes[1 + 2 * i] = (node){links[i].from, INFINITY, false};
        nodes[2 + 2 * i] = (node){links[i].to, INFINITY, false};
    }
    for (node *best = nodes; best;) {
        size_t index = (size_t)(best - nodes);
        if (index < given && index % 2 == 1) {
            best[1].length = fmin(best[1].length, best->length + links[index / 2].cost);
        }
        node *next = NULL;
        best->is_done = true;
        for (node *other = nodes; other < nodes + costs->count; other++) {
            double length = best->length + apart(best->at, other->at);
            if (length < other->length - 1e-12 && clearance(p, best->at, other->at, hair) >= hair) {
                other->length = length;
            }
            next =
                !other->is_done && other->length < (next ? next->length : INFINITY) ? other : next;
        }
        best = next;
    }
    return costs;
}

double plane_cost_to(const plane_costs *costs, wp_point to)
{
    double least = INFINITY;
    for (const node *last = costs->nodes; last < costs->nodes + costs->count; last++) {
        double length = last->length + apart(last->at, to);
        if (length < least && clearance(costs->plane, last->at, to, costs->hair) >= costs->hair) {
            least = length;
        }
    }
    return least;
}

double plane_distance_to(const plane_ring *ring, const plane_ring *hole, wp_point point)
{
    if (encloses(ring, point) && !(hole && encloses(hole, point))) {
        return 0;
    }
    const plane_ring *edge = encloses(ring, point) ? hole : ring;
    double least = INFINITY;
    for (size_t i = 0; i < edge->count; i++) {
        least =
            fmin(least, from_segment(point, edge->points[i], edge->points[(i + 1) % edge->count]));
    }
    return least;
}
