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

static bool holds(const tread *staircase, wp_point point)
{
    const wp_point *c = staircase->corners;
    return hand_of(c[0], c[1], point) >= 0 && hand_of(c[1], c[2], point) >= 0 &&
           hand_of(c[2], c[0], point) >= 0;
}

static tread_set treads_at(const stairs *staircase, foothold place)
{
    tread_set set = {0};
    include(&set, place.tread);
    for (int i = 0; i < set.count; i++) {
        const tread *t = &staircase->treads[set.members[i]];
        for (int j = 0; j < 3; j++) {
            if (hand_of(t->corners[j], t->corners[(j + 1) % 3], place.point) == 0) {
                include(&set, t->beyond[j]);
            }
        }
    }
    return set;
}

/* The treads that a line goes through. It stops at a vertex, which is a node of the graph. */
static tread_set treads_along(const stairs *staircase, foothold from, wp_point to)
{
    tread_set set = treads_at(staircase, from);
    for (int i = 0; i < set.count; i++) {
        const tread *t = &staircase->treads[set.members[i]];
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

static double line_length(const stairs *staircase, foothold from, foothold to)
{
    tread_set passed = treads_along(staircase, from, to.point);
    tread_set wanted = treads_at(staircase, to);
    for (int i = 0; i < wanted.count; i++) {
        if (passed.has[wanted.members[i]]) {
            return wp_distance(from.point, to.point);
        }
    }
    return INFINITY;
}

static void find_distances(stairs *staircase)
{
    int count = staircase->node_count;
    for (int i = 0; i < count; i++) {
        for (int j = 0; j <= i; j++) {
            staircase->distances[i][j] =
                line_length(staircase, staircase->nodes[i], staircase->nodes[j]);
            staircase->distances[j][i] = staircase->distances[i][j];
        }
    }
    for (int via = 0; via < count; via++) {
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < count; j++) {
                staircase->distances[i][j] =
                    wp_min(staircase->distances[i][j],
                           staircase->distances[i][via] + staircase->distances[via][j]);
            }
        }
    }
}

static void spread_from(const stairs *staircase, foothold from, double costs[MOST_STAIR_NODES])
{
    for (int j = 0; j < staircase->node_count; j++) {
        costs[j] = INFINITY;
    }
    for (int i = 0; i < staircase->node_count; i++) {
        double first = line_length(staircase, from, staircase->nodes[i]);
        for (int j = 0; isfinite(first) && j < staircase->node_count; j++) {
            costs[j] = wp_min(costs[j], first + staircase->distances[i][j]);
        }
    }
}

double stairs_distance(const stairs *staircase, foothold from, foothold to)
{
    double costs[MOST_STAIR_NODES];
    spread_from(staircase, from, costs);
    double least = line_length(staircase, from, to);
    for (int i = 0; i < staircase->node_count; i++) {
        least = wp_min(least, costs[i] + line_length(staircase, to, staircase->nodes[i]));
    }
    return least;
}

/* The length of a line that heads for the disc's centre, and ends on its edge. */
static double line_to_disc(const stairs *staircase, foothold from, wp_point centre, double radius)
{
    double way = wp_distance(from.point, centre);
    if (way <= radius) {
        return 0;
    }
    wp_point foot = wp_between(centre, from.point, radius / way);
    tread_set passed = treads_along(staircase, from, foot);
    for (int i = 0; i < passed.count; i++) {
        if (holds(&staircase->treads[passed.members[i]], foot)) {
            return way - radius;
        }
    }
    return INFINITY;
}

double stairs_distance_to_disc(const stairs *staircase, foothold from, wp_point centre,
                               double radius)
{
    double costs[MOST_STAIR_NODES];
    spread_from(staircase, from, costs);
    double least = line_to_disc(staircase, from, centre, radius);
    for (int i = 0; i < staircase->node_count; i++) {
        least =
            wp_min(least, costs[i] + line_to_disc(staircase, staircase->nodes[i], centre, radius));
    }
    /* Otherwise the walk ends where a wall crosses the disc's edge. */
    for (int i = 0; i < 3 * staircase->count; i++) {
        const tread *t = &staircase->treads[i / 3];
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
                least = wp_min(least, stairs_distance(staircase, from, crossing));
            }
        }
    }
    return least;
}

bool stairs_allow_step(const stairs *staircase, foothold from, foothold to)
{
    if (!holds(&staircase->treads[from.tread], from.point) ||
        !holds(&staircase->treads[to.tread], to.point)) {
        return false;
    }
    return from.tread == to.tread || (wp_distance(from.point, to.point) < ROUNDING &&
                                      treads_at(staircase, from).has[to.tread]);
}

/* The levels. */

static int add_tread(stairs *staircase, wp_point a, wp_point b, wp_point c)
{
    if (staircase->count == MOST_TREADS || hand_of(a, b, c) <= 0) {
        return -1;
    }
    staircase->treads[staircase->count] = (tread){{a, b, c}, {-1, -1, -1}};
    return staircase->count++;
}

/* Joins the two along a wall that they have in common. Either may be -1. */
static void join(stairs *staircase, int first, int second)
{
    for (int i = 0; i < 9 && first >= 0 && second >= 0; i++) {
        tread *a = &staircase->treads[first];
        tread *b = &staircase->treads[second];
        if (a->beyond[i / 3] < 0 && b->beyond[i % 3] < 0 &&
            wp_points_equal(a->corners[i / 3], b->corners[(i + 1) % 3]) &&
            wp_points_equal(a->corners[(i / 3 + 1) % 3], b->corners[i % 3])) {
            a->beyond[i / 3] = second;
            b->beyond[i % 3] = first;
        }
    }
}

static int maybe_add_tread(stairs *staircase, wp_point a, wp_point b, wp_point c)
{
    return wp_random_below(&staircase->random, 9) > 0 ? add_tread(staircase, a, b, c) : -1;
}

static wp_point doubled(wp_point point)
{
    return (wp_point){2 * point.x, 2 * point.y};
}

/* A fan around the origin, and an outer ring with gaps. Some fans close after several turns. */
static void build_spiral(stairs *staircase)
{
    const wp_point pole = {0, 0};
    const wp_point start = {3, 0};
    wp_point spoke = start;
    int inner = -1;
    int outer = -1;
    for (int steps = (int)whole(&staircase->random, 5, 16); steps > 0;) {
        wp_point next = {whole(&staircase->random, -4, 4), whole(&staircase->random, -4, 4)};
        next = steps == 1 && hand_of(pole, spoke, start) > 0 ? start : next;
        int added = add_tread(staircase, pole, spoke, next);
        if (added >= 0) {
            int near = maybe_add_tread(staircase, spoke, doubled(spoke), next);
            int far = maybe_add_tread(staircase, next, doubled(spoke), doubled(next));
            join(staircase, inner, added);
            join(staircase, added, near);
            join(staircase, outer, near);
            join(staircase, near, far);
            inner = added;
            outer = far;
            spoke = next;
            steps--;
        }
    }
    join(staircase, wp_random_below(&staircase->random, 2) ? inner : -1, 0);
}

enum {
    TOWER_WIDTH = 4,
    TOWER_DEPTH = 4,
    TOWER_FLOORS = 3
};

/* Flights of square cells go around a wall with no thickness, which may have no length either. West
 * of the wall, each floor leads on to the next. */
static void build_switchbacks(stairs *staircase)
{
    int upper_halves[TOWER_FLOORS][TOWER_DEPTH][TOWER_WIDTH];
    int lower_halves[TOWER_FLOORS][TOWER_DEPTH][TOWER_WIDTH];
    int wall_start = (int)whole(&staircase->random, 1, 2);
    int wall_end = (int)whole(&staircase->random, wall_start, 3);
    for (int i = 0; i < MOST_TREADS / 2; i++) {
        int x = i % TOWER_WIDTH;
        int y = i / TOWER_WIDTH % TOWER_DEPTH;
        int floor = i / TOWER_WIDTH / TOWER_DEPTH;
        wp_point low = {x, y};
        wp_point high = {x + 1, y + 1};
        lower_halves[floor][y][x] = maybe_add_tread(staircase, low, (wp_point){x + 1, y}, high);
        upper_halves[floor][y][x] = maybe_add_tread(staircase, low, high, (wp_point){x, y + 1});
        join(staircase, lower_halves[floor][y][x], upper_halves[floor][y][x]);
        join(staircase, x > 0 ? lower_halves[floor][y][x - 1] : -1, upper_halves[floor][y][x]);
        bool is_middle = y == TOWER_DEPTH / 2;
        int other_floor = is_middle && x < wall_start ? floor - 1 : floor;
        if (y > 0 && other_floor >= 0 && !(is_middle && x >= wall_start && x < wall_end)) {
            join(staircase, upper_halves[other_floor][y - 1][x], lower_halves[floor][y][x]);
        }
    }
}

/* Each triangle mostly goes on the one before, so many vertices wind, and many lie in line. */
static void build_tangle(stairs *staircase)
{
    add_tread(staircase, (wp_point){0, 0}, (wp_point){2, 0}, (wp_point){0, 2});
    for (int tries = 0; tries < 150; tries++) {
        int base = staircase->count - 1;
        if (wp_random_below(&staircase->random, 12) == 0) {
            base = (int)whole(&staircase->random, 0, base);
        }
        const tread *t = &staircase->treads[base];
        uint32_t side = wp_random_below(&staircase->random, 4) == 0 ? 1 : 2;
        wp_point apex = {whole(&staircase->random, -3, 3), whole(&staircase->random, -3, 3)};
        if (t->beyond[side] < 0) {
            join(staircase, base,
                 add_tread(staircase, t->corners[(side + 1) % 3], t->corners[side], apex));
        }
    }
}

static uint32_t node_at(stairs *staircase, foothold vertex)
{
    tread_set fan = treads_at(staircase, vertex);
    for (int i = 0; i < staircase->node_count; i++) {
        if (wp_points_equal(staircase->nodes[i].point, vertex.point) &&
            fan.has[staircase->nodes[i].tread]) {
            return (uint32_t)i;
        }
    }
    staircase->nodes[staircase->node_count] = vertex;
    return (uint32_t)staircase->node_count++;
}

static void add_face(stairs *staircase, int index, wp_faces *faces)
{
    const tread *t = &staircase->treads[index];
    wp_detail_triangle detail_triangle;
    for (int i = 0; i < 3; i++) {
        foothold vertex = {t->corners[i], index};
        wp_face_corner corner = {node_at(staircase, vertex), (uint32_t)t->beyond[i]};
        detail_triangle.corners[i] = foothold_position(vertex);
        REQUIRE(WP_PUSH(&faces->corners, corner), "no memory");
    }
    wp_terrain terrain = wp_random_below(&staircase->random, 4) == 0 ? 2 : 0;
    REQUIRE(WP_PUSH(&faces->ends, (uint32_t)faces->corners.count) &&
                WP_PUSH(&faces->terrains, terrain) &&
                WP_PUSH(&faces->detail_triangles, detail_triangle) &&
                WP_PUSH(&faces->detail_triangle_ends, (uint32_t)faces->detail_triangles.count),
            "no memory");
}

stairs *stairs_create(uint64_t seed)
{
    static void (*const builders[])(stairs *) = {build_spiral, build_switchbacks, build_tangle};
    stairs *staircase = calloc(1, sizeof *staircase);
    REQUIRE(staircase, "no memory");
    staircase->seed = seed;
    staircase->random = (wp_random){seed};
    builders[seed % WP_COUNT(builders)](staircase);
    wp_faces faces = {.agent = {.height = 2}};
    for (int i = 0; i < staircase->count; i++) {
        add_face(staircase, i, &faces);
    }
    for (int i = 0; i < staircase->node_count; i++) {
        REQUIRE(WP_PUSH(&faces.vertices, staircase->nodes[i].point), "no memory");
    }
    wp_face_flaws flaws = {0};
    REQUIRE_OK(wp_navmesh_from_faces(&staircase->space, &faces, 0, &flaws));
    REQUIRE(flaws.unjoined_count == 0, "seed %llu: the stairs are askew", (unsigned long long)seed);
    wp_faces_free(&faces);
    find_distances(staircase);
    return staircase;
}

void stairs_destroy(stairs *staircase)
{
    wp_space_release(staircase->space);
    free(staircase);
}

foothold stairs_draw(stairs *staircase)
{
    static const double weights[][2] = {{0, 0}, {0.5, 0}, {0.25, 0.25}, {0.125, 0.5}, {0.25, 0.5}};
    int index = (int)whole(&staircase->random, 0, staircase->count - 1);
    const wp_point *corners = staircase->treads[index].corners;
    const double *weight = weights[wp_random_below(&staircase->random, WP_COUNT(weights))];
    uint32_t first = wp_random_below(&staircase->random, 3);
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
