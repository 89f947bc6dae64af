#include "stairs.h"

#include <stdlib.h>

#include "harness.h"
#include "mesh_world.h"
#include "navmesh/build/import.h"

#define STOREY 3.0
#define ROUNDING 1e-7

/* The oracle. */

typedef struct tread_set {
    bool has[MOST_TREADS];
    int members[MOST_TREADS];
    int count;
} tread_set;

static void include(tread_set *set, int index)
{
    if (index >= 0 && !set->has[index]) {
        set->has[index] = true;
        set->members[set->count++] = index;
    }
}

static int hand_of(wp_point a, wp_point b, wp_point point)
{
    double left = wp_twice_area(a, b, point);
    return (left > ROUNDING) - (left < -ROUNDING);
}

static bool holds(const tread *own, wp_point point)
{
    const wp_point *c = own->corners;
    return hand_of(c[0], c[1], point) >= 0 && hand_of(c[1], c[2], point) >= 0 &&
           hand_of(c[2], c[0], point) >= 0;
}

static tread_set treads_at(const stairs *own, foothold place)
{
    tread_set set = {0};
    include(&set, place.tread);
    for (int i = 0; i < set.count; i++) {
        const tread *t = &own->treads[set.members[i]];
        for (int j = 0; j < 3; j++) {
            if (hand_of(t->corners[j], t->corners[(j + 1) % 3], place.point) == 0) {
                include(&set, t->beyond[j]);
            }
        }
    }
    return set;
}

/* The treads that a line goes through. It stops at a vertex, which is a node of the graph. */
static tread_set treads_along(const stairs *own, foothold from, wp_point to)
{
    tread_set set = treads_at(own, from);
    for (int i = 0; i < set.count; i++) {
        const tread *t = &own->treads[set.members[i]];
        for (int j = 0; j < 3; j++) {
            wp_point a = t->corners[j];
            wp_point b = t->corners[(j + 1) % 3];
            if (hand_of(from.point, to, a) * hand_of(from.point, to, b) < 0 &&
                hand_of(a, b, from.point) * hand_of(a, b, to) < 0) {
                include(&set, t->beyond[j]);
            }
        }
    }
    return set;
}

static double line_length(const stairs *own, foothold from, foothold to)
{
    tread_set passed = treads_along(own, from, to.point);
    tread_set wanted = treads_at(own, to);
    for (int i = 0; i < wanted.count; i++) {
        if (passed.has[wanted.members[i]]) {
            return wp_distance(from.point, to.point);
        }
    }
    return INFINITY;
}

static void find_distances(stairs *own)
{
    int count = own->node_count;
    for (int i = 0; i < count; i++) {
        for (int j = 0; j <= i; j++) {
            own->distances[i][j] = line_length(own, own->nodes[i], own->nodes[j]);
            own->distances[j][i] = own->distances[i][j];
        }
    }
    for (int via = 0; via < count; via++) {
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < count; j++) {
                own->distances[i][j] =
                    wp_min(own->distances[i][j], own->distances[i][via] + own->distances[via][j]);
            }
        }
    }
}

static void spread_from(const stairs *own, foothold from, double costs[MOST_STAIR_NODES])
{
    for (int j = 0; j < own->node_count; j++) {
        costs[j] = INFINITY;
    }
    for (int i = 0; i < own->node_count; i++) {
        double first = line_length(own, from, own->nodes[i]);
        for (int j = 0; isfinite(first) && j < own->node_count; j++) {
            costs[j] = wp_min(costs[j], first + own->distances[i][j]);
        }
    }
}

double stairs_distance(const stairs *own, foothold from, foothold to)
{
    double costs[MOST_STAIR_NODES];
    spread_from(own, from, costs);
    double least = line_length(own, from, to);
    for (int i = 0; i < own->node_count; i++) {
        least = wp_min(least, costs[i] + line_length(own, to, own->nodes[i]));
    }
    return least;
}

/* The length of a line that heads for the disc's centre, and ends on its edge. */
static double line_to_disc(const stairs *own, foothold from, wp_point centre, double radius)
{
    double way = wp_distance(from.point, centre);
    if (way <= radius) {
        return 0;
    }
    wp_point foot = wp_between(centre, from.point, radius / way);
    tread_set passed = treads_along(own, from, foot);
    for (int i = 0; i < passed.count; i++) {
        if (holds(&own->treads[passed.members[i]], foot)) {
            return way - radius;
        }
    }
    return INFINITY;
}

double stairs_distance_to_disc(const stairs *own, foothold from, wp_point centre, double radius)
{
    double costs[MOST_STAIR_NODES];
    spread_from(own, from, costs);
    double least = line_to_disc(own, from, centre, radius);
    for (int i = 0; i < own->node_count; i++) {
        least = wp_min(least, costs[i] + line_to_disc(own, own->nodes[i], centre, radius));
    }
    /* Otherwise the walk ends where a wall crosses the disc's edge. */
    for (int i = 0; i < 3 * own->count; i++) {
        const tread *t = &own->treads[i / 3];
        wp_point a = t->corners[i % 3];
        wp_point b = t->corners[(i + 1) % 3];
        double length = wp_distance(a, b);
        double across = wp_twice_area(a, b, centre) / length;
        double along = ((centre.x - a.x) * (b.x - a.x) + (centre.y - a.y) * (b.y - a.y)) / length;
        for (int hand = -1; hand <= 1 && t->beyond[i % 3] < 0 && fabs(across) <= radius;
             hand += 2) {
            double share = (along + hand * sqrt(radius * radius - across * across)) / length;
            if (share >= 0 && share <= 1) {
                foothold crossing = {wp_between(a, b, share), i / 3};
                least = wp_min(least, stairs_distance(own, from, crossing));
            }
        }
    }
    return least;
}

bool stairs_allow_step(const stairs *own, foothold from, foothold to)
{
    if (!holds(&own->treads[from.tread], from.point) || !holds(&own->treads[to.tread], to.point)) {
        return false;
    }
    return from.tread == to.tread ||
           (wp_distance(from.point, to.point) < ROUNDING && treads_at(own, from).has[to.tread]);
}

/* The levels. */

static int add_tread(stairs *own, wp_point a, wp_point b, wp_point c)
{
    if (own->count == MOST_TREADS || hand_of(a, b, c) <= 0) {
        return -1;
    }
    own->treads[own->count] = (tread){{a, b, c}, {-1, -1, -1}};
    return own->count++;
}

/* Joins the two along a wall that they have in common. Either may be -1. */
static void join(stairs *own, int first, int second)
{
    for (int i = 0; i < 9 && first >= 0 && second >= 0; i++) {
        tread *a = &own->treads[first];
        tread *b = &own->treads[second];
        if (a->beyond[i / 3] < 0 && b->beyond[i % 3] < 0 &&
            wp_points_equal(a->corners[i / 3], b->corners[(i + 1) % 3]) &&
            wp_points_equal(a->corners[(i / 3 + 1) % 3], b->corners[i % 3])) {
            a->beyond[i / 3] = second;
            b->beyond[i % 3] = first;
        }
    }
}

static int maybe_add_tread(stairs *own, wp_point a, wp_point b, wp_point c)
{
    return wp_random_below(&own->random, 9) > 0 ? add_tread(own, a, b, c) : -1;
}

static wp_point doubled(wp_point point)
{
    return (wp_point){2 * point.x, 2 * point.y};
}

/* A fan around the origin, and an outer ring with gaps. Some fans close after several turns. */
static void build_spiral(stairs *own)
{
    const wp_point pole = {0, 0};
    const wp_point start = {3, 0};
    wp_point spoke = start;
    int inner = -1;
    int outer = -1;
    for (int steps = (int)whole(&own->random, 5, 16); steps > 0;) {
        wp_point next = {whole(&own->random, -4, 4), whole(&own->random, -4, 4)};
        next = steps == 1 && hand_of(pole, spoke, start) > 0 ? start : next;
        int added = add_tread(own, pole, spoke, next);
        if (added >= 0) {
            int near = maybe_add_tread(own, spoke, doubled(spoke), next);
            int far = maybe_add_tread(own, next, doubled(spoke), doubled(next));
            join(own, inner, added);
            join(own, added, near);
            join(own, outer, near);
            join(own, near, far);
            inner = added;
            outer = far;
            spoke = next;
            steps--;
        }
    }
    join(own, wp_random_below(&own->random, 2) ? inner : -1, 0);
}

enum {
    TOWER_WIDTH = 4,
    TOWER_DEPTH = 4,
    TOWER_FLOORS = 3
};

/* Flights of square cells go around a wall with no thickness, which may have no length either. West
 * of the wall, each floor leads on to the next. */
static void build_switchbacks(stairs *own)
{
    int upper_halves[TOWER_FLOORS][TOWER_DEPTH][TOWER_WIDTH];
    int lower_halves[TOWER_FLOORS][TOWER_DEPTH][TOWER_WIDTH];
    int wall_start = (int)whole(&own->random, 1, 2);
    int wall_end = (int)whole(&own->random, wall_start, 3);
    for (int i = 0; i < MOST_TREADS / 2; i++) {
        int x = i % TOWER_WIDTH;
        int y = i / TOWER_WIDTH % TOWER_DEPTH;
        int floor = i / TOWER_WIDTH / TOWER_DEPTH;
        wp_point low = {x, y};
        wp_point high = {x + 1, y + 1};
        lower_halves[floor][y][x] = maybe_add_tread(own, low, (wp_point){x + 1, y}, high);
        upper_halves[floor][y][x] = maybe_add_tread(own, low, high, (wp_point){x, y + 1});
        join(own, lower_halves[floor][y][x], upper_halves[floor][y][x]);
        join(own, x > 0 ? lower_halves[floor][y][x - 1] : -1, upper_halves[floor][y][x]);
        bool is_middle = y == TOWER_DEPTH / 2;
        int other_floor = is_middle && x < wall_start ? floor - 1 : floor;
        if (y > 0 && other_floor >= 0 && !(is_middle && x >= wall_start && x < wall_end)) {
            join(own, upper_halves[other_floor][y - 1][x], lower_halves[floor][y][x]);
        }
    }
}

/* Each triangle mostly goes on the one before, so many vertices wind, and many lie in line. */
static void build_tangle(stairs *own)
{
    add_tread(own, (wp_point){0, 0}, (wp_point){2, 0}, (wp_point){0, 2});
    for (int tries = 0; tries < 150; tries++) {
        int base = own->count - 1;
        if (wp_random_below(&own->random, 12) == 0) {
            base = (int)whole(&own->random, 0, base);
        }
        const tread *t = &own->treads[base];
        uint32_t side = wp_random_below(&own->random, 4) == 0 ? 1 : 2;
        wp_point apex = {whole(&own->random, -3, 3), whole(&own->random, -3, 3)};
        if (t->beyond[side] < 0) {
            join(own, base, add_tread(own, t->corners[(side + 1) % 3], t->corners[side], apex));
        }
    }
}

static uint32_t node_at(stairs *own, foothold vertex)
{
    tread_set fan = treads_at(own, vertex);
    for (int i = 0; i < own->node_count; i++) {
        if (wp_points_equal(own->nodes[i].point, vertex.point) && fan.has[own->nodes[i].tread]) {
            return (uint32_t)i;
        }
    }
    own->nodes[own->node_count] = vertex;
    return (uint32_t)own->node_count++;
}

static void add_face(stairs *own, int index, wp_faces *faces)
{
    const tread *t = &own->treads[index];
    wp_detail_triangle detail_triangle;
    for (int i = 0; i < 3; i++) {
        foothold vertex = {t->corners[i], index};
        wp_face_corner corner = {node_at(own, vertex), (uint32_t)t->beyond[i]};
        detail_triangle.corners[i] = foothold_position(vertex);
        REQUIRE(WP_PUSH(&faces->corners, corner), "no memory");
    }
    wp_terrain terrain = wp_random_below(&own->random, 4) == 0 ? 2 : 0;
    REQUIRE(WP_PUSH(&faces->ends, (uint32_t)faces->corners.count) &&
                WP_PUSH(&faces->terrains, terrain) &&
                WP_PUSH(&faces->detail_triangles, detail_triangle) &&
                WP_PUSH(&faces->detail_triangle_ends, (uint32_t)faces->detail_triangles.count),
            "no memory");
}

stairs *stairs_create(uint64_t seed)
{
    static void (*const builders[])(stairs *) = {build_spiral, build_switchbacks, build_tangle};
    stairs *own = calloc(1, sizeof *own);
    REQUIRE(own, "no memory");
    own->seed = seed;
    own->random = (wp_random){seed};
    builders[seed % WP_COUNT(builders)](own);
    wp_faces faces = {.agent = {.height = 2}};
    for (int i = 0; i < own->count; i++) {
        add_face(own, i, &faces);
    }
    for (int i = 0; i < own->node_count; i++) {
        REQUIRE(WP_PUSH(&faces.vertices, own->nodes[i].point), "no memory");
    }
    wp_face_flaws flaws = {0};
    REQUIRE_OK(wp_navmesh_from_faces(&own->space, &faces, 0, &flaws));
    REQUIRE(flaws.unjoined_count == 0, "seed %llu: the stairs are askew", (unsigned long long)seed);
    wp_faces_free(&faces);
    find_distances(own);
    return own;
}

void stairs_destroy(stairs *own)
{
    wp_space_release(own->space);
    free(own);
}

foothold stairs_draw(stairs *own)
{
    static const double weights[][2] = {{0, 0}, {0.5, 0}, {0.25, 0.25}, {0.125, 0.5}, {0.25, 0.5}};
    int index = (int)whole(&own->random, 0, own->count - 1);
    const wp_point *corners = own->treads[index].corners;
    const double *weight = weights[wp_random_below(&own->random, WP_COUNT(weights))];
    uint32_t first = wp_random_below(&own->random, 3);
    wp_point on_side = wp_between(corners[first], corners[(first + 1) % 3], weight[0]);
    return (foothold){wp_between(on_side, corners[(first + 2) % 3], weight[1]), index};
}

wp_position foothold_position(foothold place)
{
    return (wp_position){place.point, STOREY * place.tread};
}

foothold foothold_at(wp_point point, double height)
{
    return (foothold){point, (int)lround(height / STOREY)};
}
