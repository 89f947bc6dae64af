/* Seeded combinations of goals, via, links and avoid on uploaded graphs, against a table of the
 * least costs between all nodes. */
#include <string.h>

#include "base/random.h"
#include "failing.h"
#include "graph/node_graph.h"
#include "harness.h"
#include "search/floods/flood.h"
#include "searching.h"

enum {
    NODES = 24,
    SIDE = 11,
    MOST_SHAPES = 3
};

typedef struct scene {
    uint64_t seed;
    wp_random random;
    bool is_directed;
    wp_point nodes[NODES];
    uint32_t from;
    wp_shape avoid[MOST_SHAPES];
    size_t avoid_count;
    wp_ring rings[MOST_SHAPES];
    wp_point corners[MOST_SHAPES][4];
    wp_target targets[MOST_SHAPES];
    wp_goals_plan plan;

    double edges[NODES][NODES]; /* that are not blocked; INFINITY where there is none */
    double moves[NODES][NODES]; /* the same, with links */
    double least[NODES][NODES];

    wp_space *whole;
    wp_space *space;
    const wp_offmesh_links *offmesh_links;
    const wp_goals *goals;
} scene;

static uint32_t below(scene *s, uint32_t bound)
{
    return wp_random_below(&s->random, bound);
}

static wp_shape pick_shape(scene *s)
{
    wp_point at = s->nodes[below(s, NODES)];
    wp_shape shape = {(wp_shape_kind)(1 + below(s, 3)), {at.x, at.y}};
    shape.numbers[0] -= shape.kind == WP_SHAPE_POINT ? below(s, 8) == 0 : below(s, 3);
    shape.numbers[2] = 1 + below(s, shape.kind == WP_SHAPE_RECT ? 3 : 2);
    shape.numbers[3] = 1 + below(s, 3);
    return shape;
}

/* Half of the rectangles lose a corner, and become polygons. */
static void pick_obstacle(scene *s, size_t i)
{
    wp_shape *shape = &s->avoid[i];
    *shape = pick_shape(s);
    const double *n = shape->numbers;
    for (size_t j = 0; j < 4; j++) {
        s->corners[i][j] = (wp_point){n[0] + n[2] * (j == 1 || j == 2), n[1] + n[3] * (j >= 2)};
    }
    s->rings[i] = (wp_ring){s->corners[i], 4};
    if (shape->kind == WP_SHAPE_RECT && below(s, 2)) {
        s->rings[i].count = 3;
        *shape = (wp_shape){WP_SHAPE_POLYGON, .rings = &s->rings[i], .ring_count = 1};
    }
}

static double distance_to(const wp_shape *shape, wp_point point)
{
    const double *n = shape->numbers;
    wp_point way = {point.x - n[0], point.y - n[1]};
    if (shape->kind == WP_SHAPE_RECT) {
        way = (wp_point){fmax(fmax(-way.x, way.x - n[2]), 0), fmax(fmax(-way.y, way.y - n[3]), 0)};
    }
    return fmax(sqrt(way.x * way.x + way.y * way.y) - (shape->kind == WP_SHAPE_CIRCLE ? n[2] : 0),
                0);
}

static bool lies_over(const scene *s, size_t i, wp_point point)
{
    const wp_point *c = s->corners[i];
    return s->avoid[i].kind != WP_SHAPE_POLYGON
               ? distance_to(&s->avoid[i], point) == 0
               : wp_twice_area(c[0], c[1], point) >= 0 && wp_twice_area(c[1], c[2], point) >= 0 &&
                     wp_twice_area(c[2], c[0], point) >= 0;
}

/* A convex shape's area is clear of a segment if a line along one of them parts the two. */
static bool is_crossed(const scene *s, size_t i, wp_point a, wp_point b)
{
    const wp_shape *shape = &s->avoid[i];
    if (shape->kind == WP_SHAPE_POINT || shape->kind == WP_SHAPE_CIRCLE) {
        wp_point middle = s->corners[i][0];
        wp_point nearest = wp_segment_nearest(a, b, middle);
        return shape->kind == WP_SHAPE_CIRCLE &&
               wp_distance(middle, nearest) < shape->numbers[2] - 1e-9;
    }
    bool has_corner[2] = {false, false};
    for (size_t j = 0; j < s->rings[i].count; j++) {
        wp_point p = s->corners[i][j];
        wp_point q = s->corners[i][(j + 1) % s->rings[i].count];
        if (wp_twice_area(p, q, a) <= 0 && wp_twice_area(p, q, b) <= 0) {
            return false;
        }
        has_corner[0] |= wp_twice_area(a, b, p) < 0;
        has_corner[1] |= wp_twice_area(a, b, p) > 0;
    }
    return has_corner[0] && has_corner[1];
}

static bool is_open(const scene *s, uint32_t node)
{
    bool open = true;
    for (size_t i = 0; i < s->avoid_count; i++) {
        open &= node == s->from || !lies_over(s, i, s->nodes[node]);
    }
    return open;
}

static void note_edge(scene *s, uint32_t a, uint32_t b, double cost)
{
    bool open = is_open(s, a) && is_open(s, b);
    for (size_t i = 0; i < s->avoid_count; i++) {
        open &= !is_crossed(s, i, s->nodes[a], s->nodes[b]);
    }
    s->moves[a][b] = s->edges[a][b] = fmin(s->edges[a][b], open ? cost : INFINITY);
}

static void add_edges(scene *s)
{
    wp_network_edges edges = {0};
    for (uint32_t i = 15 + below(s, 50); i > 0; i--) {
        wp_network_edge edge = {.from = below(s, NODES)};
        edge.to = (edge.from + 1 + below(s, NODES - 1)) % NODES;
        edge.cost = wp_distance(s->nodes[edge.from], s->nodes[edge.to]) * (2 + below(s, 4)) / 4;
        HOLDS(s, WP_PUSH(&edges, edge));
        note_edge(s, edge.from, edge.to, edge.cost);
        note_edge(s, edge.to, edge.from, s->is_directed ? INFINITY : edge.cost);
    }
    REQUIRE_OK(
        wp_node_graph_create(&s->whole, &(wp_points){s->nodes, NODES}, &edges, s->is_directed));
    WP_ARRAY_FREE(&edges);
}

static void add_links(scene *s, size_t count)
{
    wp_link_plan *links = wp_ref_create(count * sizeof *links, NULL);
    for (size_t i = 0; i < count; i++) {
        uint32_t a = below(s, NODES);
        uint32_t b = below(s, NODES);
        links[i] = (wp_link_plan){NULL, {{s->nodes[a]}, {s->nodes[b]}}, below(s, 4), WP_NO_TERRAIN};
        links[i].is_directed = below(s, 2);
        if (is_open(s, a) && is_open(s, b)) {
            s->moves[a][b] = fmin(s->moves[a][b], links[i].cost);
            s->moves[b][a] = fmin(s->moves[b][a], links[i].is_directed ? INFINITY : links[i].cost);
        }
    }
    REQUIRE_OK(wp_offmesh_links_create(&s->offmesh_links, s->whole, links, count, 0));
    wp_ref_release(links);
}

/* Floyd and Warshall's. */
static void find_least_costs(double least[NODES][NODES])
{
    for (size_t k = 0; k < NODES; k++) {
        least[k][k] = 0;
        for (size_t i = 0; i < (size_t)NODES * NODES; i++) {
            double *cost = &least[i / NODES][i % NODES];
            *cost = wp_min(*cost, least[i / NODES][k] + least[k][i % NODES]);
        }
    }
}

static wp_status narrow(const scene *s, wp_space **space)
{
    wp_query_overlay overlay = {s->avoid, s->avoid_count, .from = &s->nodes[s->from],
                                .budget = 10000};
    return wp_node_graph_apply_overlay(space, s->whole, &overlay);
}

static void begin(scene *s, uint64_t seed)
{
    *s = (scene){seed, {seed}};
    s->is_directed = below(s, 2);
    for (uint32_t i = 0, first = below(s, 100); i < NODES; i++) {
        uint32_t place = (first + i * i % 3 + i * 5) % (SIDE * SIDE);
        s->nodes[i] = (wp_point){place % SIDE, floor((double)place / SIDE)};
        for (size_t j = 0; j < NODES; j++) {
            s->edges[i][j] = s->moves[i][j] = INFINITY;
        }
    }
    s->from = below(s, NODES);
    s->avoid_count = below(s, MOST_SHAPES + 1);
    for (size_t i = 0; i < MOST_SHAPES; i++) {
        /* The ways out of an area are for the scenarios to test. */
        do {
            pick_obstacle(s, i);
        } while (s->avoid[i].kind != WP_SHAPE_POINT && lies_over(s, i, s->nodes[s->from]));
        s->targets[i].shape = pick_shape(s);
    }
    add_edges(s);
    s->space = s->avoid_count == 0 ? wp_space_retain(s->whole) : NULL;
    HOLDS(s, s->space || narrow(s, &s->space) == WP_OK);
    if (below(s, 2)) {
        add_links(s, 1 + below(s, 12));
    }
    memcpy(s->least, s->moves, sizeof s->least);
    find_least_costs(s->least);
    s->plan = (wp_goals_plan){s->targets, 1 + below(s, MOST_SHAPES), .flees = below(s, 4) == 0};
    s->plan.range = s->plan.flees || below(s, 2) ? below(s, s->plan.flees ? 9 : 3) : 0;
    REQUIRE_OK(wp_goals_create(&s->goals, &s->plan, s->space));
}

static void end(scene *s)
{
    wp_ref_release(s->goals);
    wp_ref_release(s->offmesh_links);
    wp_space_release(s->space);
    wp_space_release(s->whole);
}

static double shortfall(const scene *s, uint32_t node)
{
    double distance = INFINITY;
    for (size_t i = 0; i < s->plan.count; i++) {
        distance = fmin(distance, distance_to(&s->targets[i].shape, s->nodes[node]));
    }
    return fmax(s->plan.flees ? s->plan.range - distance : distance - s->plan.range, 0);
}

static double cost_to_goals(const scene *s, uint32_t node)
{
    double least = INFINITY;
    for (uint32_t goal = 0; is_open(s, node) && goal < NODES; goal++) {
        least =
            is_open(s, goal) && shortfall(s, goal) == 0 ? fmin(least, s->least[node][goal]) : least;
    }
    return least;
}

static uint32_t node_at(const scene *s, wp_point point)
{
    uint32_t node = 0;
    while (node < NODES && !wp_points_equal(s->nodes[node], point)) {
        node++;
    }
    HOLDS(s, node < NODES);
    return node;
}

static wp_path_options pick_options(scene *s, wp_position *via)
{
    wp_path_options options = wp_default_path_options();
    options.from.point = s->nodes[s->from];
    options.to.point = s->nodes[below(s, NODES)];
    options.goals = below(s, 3) ? s->goals : NULL;
    *via = (wp_position){s->nodes[below(s, NODES)]};
    options.via = via;
    options.via_count = below(s, 3) == 0;
    options.movement.offmesh_links = s->offmesh_links;
    options.algorithm = (wp_algorithm)below(s, WP_ALGORITHM_BEST_FIRST + 1);
    options.heuristic = (wp_heuristic)below(s, WP_HEURISTIC_TIGHTEST + 1);
    options.partial = options.via_count == 0 && below(s, 2);
    options.direction = below(s, 2) ? WP_BACKWARD : WP_FORWARD;
    options.max_cost = !options.partial && below(s, 3) == 0 ? below(s, 25) + 0.123 : INFINITY;
    options.snap = 0;
    options.keeps_cells = true;
    return options;
}

/* Returns its last node. */
static uint32_t check_moves(const scene *s, const wp_path *path)
{
    uint32_t node = node_at(s, path->points.items[0].point);
    double cost = 0;
    HOLDS(s, node == s->from);
    for (size_t i = 1; i < path->points.count; i++) {
        uint32_t next = node_at(s, path->points.items[i].point);
        cost += s->moves[node][next];
        node = next;
    }
    HOLDS(s, costs_agree(cost, path->cost));
    return node;
}

static void check_partial(const scene *s, const wp_path_options *options, const wp_search *search)
{
    HOLDS(s, wp_search_falls_short(search));
    uint32_t last = check_moves(s, &search->path);
    double reached =
        options->goals ? shortfall(s, last) : wp_distance(s->nodes[last], options->to.point);
    for (uint32_t i = 0; i < NODES; i++) {
        double other =
            options->goals ? shortfall(s, i) : wp_distance(s->nodes[i], options->to.point);
        HOLDS(s, isinf(s->least[s->from][i]) || other > reached - 1e-9);
        HOLDS(s, !search->optimal || other != reached ||
                     s->least[s->from][i] > search->path.cost - 1e-9);
    }
}

/* Returns whether it found a path. */
static bool check_search(scene *s, wp_search *search)
{
    wp_position via;
    wp_path_options options = pick_options(s, &via);
    uint32_t stop = options.via_count ? node_at(s, via.point) : s->from;
    double least =
        s->least[s->from][stop] +
        (options.goals ? cost_to_goals(s, stop) : s->least[stop][node_at(s, options.to.point)]);
    search_run(search, s->space, &options, 1 + below(s, 20));
    bool is_exact =
        options.algorithm == WP_ALGORITHM_DIJKSTRA ||
        (options.algorithm <= WP_ALGORITHM_ASTAR && options.heuristic != WP_HEURISTIC_OCTILE &&
         options.heuristic != WP_HEURISTIC_MANHATTAN);
    if (wp_search_verdict(search) != WP_FOUND) {
        /* A leg that is dearer than it need be may leave too little for the next. */
        HOLDS(s, isinf(least) || least > options.max_cost ||
                     (!is_exact && options.via_count > 0 && isfinite(options.max_cost)));
        if (options.partial) {
            check_partial(s, &options, search);
        }
        return false;
    }
    uint32_t last = check_moves(s, &search->path);
    HOLDS(s, options.goals ? shortfall(s, last) == 0 : last == node_at(s, options.to.point));
    HOLDS(s, !options.goals || s->plan.flees ||
                 distance_to(&s->targets[search->target].shape, s->nodes[last]) <= s->plan.range);
    HOLDS(s, search->optimal == is_exact && search->path.cost <= options.max_cost);
    HOLDS(s, !is_exact || costs_agree(search->path.cost, least));
    return true;
}

TEST(a_search_on_a_graph_agrees_with_the_table_for_any_combination_of_options)
{
    wp_search *search = search_create(SIZE_MAX);
    size_t found_count = 0;
    for (uint64_t seed = 0; seed < test_rounds(1000); seed++) {
        scene s;
        begin(&s, seed);
        for (int i = 0; i < 10; i++) {
            found_count += check_search(&s, search);
        }
        wp_search_end(search);
        end(&s);
    }
    search_destroy(search);
    ck_assert_uint_gt(found_count, 2ULL * test_rounds(1000));
}

static wp_status run_flood(const wp_space *space, const wp_flood_options *options,
                           wp_observer *observer, wp_flood **flood)
{
    WP_TRY(space->methods->flood(space, options, flood));
    (*flood)->observer = observer;
    while (!(*flood)->is_done) {
        uint64_t before = (*flood)->expanded;
        WP_TRY((*flood)->methods->step(*flood, (wp_budget){7, 3}));
        REQUIRE((*flood)->expanded <= before + 3, "a step went over its budget");
    }
    return WP_OK;
}

static void check_readings(const scene *s, const wp_flood *flood)
{
    const wp_flood_options *options = &flood->options;
    bool is_forward = options->direction == WP_FORWARD;
    for (uint32_t i = 0; i < (options->wanted_count ? options->wanted_count : NODES); i++) {
        wp_reading reading;
        REQUIRE_OK(flood->methods->read(flood, (wp_position){s->nodes[i]}, &reading));
        double least = is_forward ? s->least[s->from][i] : cost_to_goals(s, i);
        HOLDS(s, (reading.ground == WP_GROUND_WALKABLE) == is_open(s, i));
        HOLDS(s, costs_agree(reading.cost, least <= options->max_cost ? least : INFINITY));
        if (!is_forward && isfinite(reading.cost)) {
            uint32_t next = node_at(s, reading.next.point);
            HOLDS(s, (next == i) == (shortfall(s, i) == 0));
            HOLDS(s, next == i || costs_agree(least, s->moves[i][next] + cost_to_goals(s, next)));
        }
    }
}

static void check_list(const scene *s, const wp_flood *flood)
{
    wp_reaches reaches = {0};
    REQUIRE_OK(flood->methods->list(flood, &reaches));
    HOLDS(s, reaches.count == flood->expanded);
    for (const wp_reach *at = reaches.items; at < reaches.items + reaches.count; at++) {
        HOLDS(s, node_at(s, at->point) == at->index &&
                     costs_agree(at->cost, s->least[s->from][at->index]));
        wp_indices moves = {0};
        REQUIRE_OK(flood->methods->moves(flood, at->index, &moves));
        bool is_listed[NODES] = {0};
        for (size_t i = 0; i < moves.count; i++) {
            is_listed[moves.items[i]] = true;
        }
        for (size_t i = 0; i < NODES; i++) {
            HOLDS(s, i == at->index || is_listed[i] == (s->moves[at->index][i] < INFINITY));
        }
        WP_ARRAY_FREE(&moves);
    }
    WP_ARRAY_FREE(&reaches);
}

static const wp_goals *goals_at(const wp_space *space, wp_point point)
{
    const wp_goals *goals = NULL;
    wp_target target = {{WP_SHAPE_POINT, {point.x, point.y}}};
    REQUIRE_OK(wp_goals_create(&goals, &(wp_goals_plan){&target, 1}, space));
    return goals;
}

static const wp_position *list_nodes(const scene *s, wp_position positions[NODES])
{
    for (size_t i = 0; i < NODES; i++) {
        positions[i] = (wp_position){s->nodes[i]};
    }
    return positions;
}

static void check_flood(scene *s, wp_direction direction, const wp_goals *sources)
{
    wp_position nodes[NODES];
    wp_flood_options options = {
        {.offmesh_links = s->offmesh_links}, direction, sources, .wanted = list_nodes(s, nodes)};
    options.max_cost = below(s, 2) ? below(s, 25) + 0.123 : INFINITY;
    options.wanted_count = below(s, 2) ? below(s, 4) : 0;
    wp_observer observer = {0};
    wp_flood *flood = NULL;
    REQUIRE_OK(run_flood(s->space, &options, &observer, &flood));
    HOLDS(s, flood->is_exact && observer.closed.count == flood->expanded);
    check_readings(s, flood);
    if (direction == WP_FORWARD && options.wanted_count == 0) {
        check_list(s, flood);
    }
    wp_flood_release(flood);
    WP_ARRAY_FREE(&observer.closed);
    WP_ARRAY_FREE(&observer.opened);
}

TEST(a_flood_over_a_graph_agrees_with_the_table_either_way)
{
    for (uint64_t seed = 0; seed < test_rounds(1000); seed++) {
        scene s;
        begin(&s, seed);
        const wp_goals *start = goals_at(s.space, s.nodes[s.from]);
        check_flood(&s, WP_FORWARD, start);
        check_flood(&s, WP_BACKWARD, s.goals);
        wp_ref_release(start);
        end(&s);
    }
}

static void check_components(scene *s, const wp_space *exact)
{
    double total = 0;
    for (size_t i = 0; i < exact->component_count; i++) {
        total += exact->component_sizes[i];
    }
    wp_location found[NODES];
    for (uint32_t i = 0; i < NODES; i++) {
        found[i] = wp_locate(exact, (wp_position){s->nodes[i]}, WP_ANY_COMPONENT);
        wp_snap(exact, (wp_position){s->nodes[i]}, 1e9, &found[i]);
        HOLDS(s, is_open(s, found[i].index) && (found[i].index == i) == is_open(s, i));
        total -= is_open(s, i);
        for (size_t j = 0; j < NODES; j++) {
            s->least[i][j] = fmin(s->edges[i][j], s->edges[j][i]);
        }
    }
    find_least_costs(s->least);
    for (size_t i = 0; i < (size_t)NODES * NODES; i++) {
        const wp_location *a = &found[i / NODES];
        const wp_location *b = &found[i % NODES];
        HOLDS(s, (a->component == b->component) == (s->least[a->index][b->index] < INFINITY));
    }
    HOLDS(s, total == 0);
}

TEST(a_overlaid_graph_has_exact_components_and_snaps_only_to_open_nodes)
{
    for (uint64_t seed = 0; seed < test_rounds(300); seed++) {
        scene s;
        begin(&s, seed);
        const wp_space *exact = NULL;
        HOLDS(&s, s.space->has_stale_components == (s.avoid_count > 0));
        REQUIRE_OK(wp_space_exact(s.space, &exact));
        check_components(&s, exact);
        end(&s);
    }
}

static bool is_blocked_by(const wp_shape *shape, wp_point a, wp_point b)
{
    wp_point nodes[] = {a, b};
    wp_network_edge edge = {0, 1, 1};
    wp_space *whole = NULL;
    wp_space *overlaid = NULL;
    const wp_space *exact = NULL;
    REQUIRE_OK(
        wp_node_graph_create(&whole, &(wp_points){nodes, 2}, &(wp_network_edges){&edge, 1}, false));
    REQUIRE_OK(wp_node_graph_apply_overlay(&overlaid, whole,
                                           &(wp_query_overlay){shape, 1, .budget = 1000}));
    wp_space_release(whole);
    REQUIRE_OK(wp_space_exact(overlaid, &exact));
    bool is_blocked = exact->component_count == 0 || exact->component_sizes[0] < 2;
    wp_space_release(overlaid);
    return is_blocked;
}

TEST(an_edge_may_graze_a_shape_or_lie_in_its_hole_but_not_pass_through_it)
{
    const wp_point outside[] = {{0, 0}, {9, 0}, {9, 9}, {5, 7}, {0, 9}};
    const wp_point hole[] = {{1, 1}, {6, 1}, {6, 5}, {1, 5}};
    wp_shape shape = {.rings = (wp_ring[]){{outside, 5}, {hole, 4}}, .ring_count = 2};
    ck_assert(!is_blocked_by(&shape, (wp_point){2, 2}, (wp_point){5, 4}));
    ck_assert(!is_blocked_by(&shape, (wp_point){-1, 9}, (wp_point){10, 9}));
    ck_assert(!is_blocked_by(&shape, (wp_point){-1, 0}, (wp_point){10, 0}));
    ck_assert(is_blocked_by(&shape, (wp_point){2, 2}, (wp_point){6, 4}));
    ck_assert(is_blocked_by(&shape, (wp_point){-1, -1}, (wp_point){2, 2}));
    ck_assert(is_blocked_by(&shape, (wp_point){5, 8}, (wp_point){5, 4}));
    wp_shape decimal = {WP_SHAPE_RECT, {0.7, 0.1, 0.1, 0.2}};
    ck_assert(is_blocked_by(&decimal, (wp_point){0.8, 0.2}, (wp_point){2, 0.2}));
    ck_assert(!is_blocked_by(&decimal, (wp_point){0, 0.3}, (wp_point){2, 0.3}));
}

TEST(a_short_flood_on_a_large_graph_holds_only_what_it_reaches)
{
    enum {
        COUNT = 100000,
        STRIDE = 331,
        REACH = 250
    };
    wp_points nodes = {0};
    wp_network_edges edges = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        REQUIRE(WP_PUSH(&nodes, (wp_point){i, 0}) &&
                    WP_PUSH(&edges, (wp_network_edge){i, (i + STRIDE) % COUNT, 1}),
                "no memory");
    }
    wp_space *space = NULL;
    REQUIRE_OK(wp_node_graph_create(&space, &nodes, &edges, true));
    wp_flood_options options = {.sources = goals_at(space, nodes.items[0]), .max_cost = REACH};
    wp_flood *flood = NULL;
    wp_reaches reaches = {0};
    REQUIRE_OK(run_flood(space, &options, NULL, &flood));
    REQUIRE_OK(flood->methods->list(flood, &reaches));
    ck_assert_uint_eq(reaches.count, REACH + 1);
    for (size_t i = 0; i < reaches.count; i++) {
        REQUIRE(reaches.items[i].index == reaches.items[i].cost * STRIDE, "node %zu", i);
    }
    ck_assert_uint_lt(wp_ref_bytes(flood), 2ULL * COUNT);
    wp_flood_release(flood);
    wp_ref_release(options.sources);
    wp_space_release(space);
    WP_ARRAY_FREE(&reaches);
    WP_ARRAY_FREE(&nodes);
    WP_ARRAY_FREE(&edges);
}

/* All that it may hold when it fails. */
typedef struct attempt {
    wp_space *space;
    wp_flood *floods[2];
    wp_observer observer;
    wp_reaches reaches;
    wp_indices moves;
} attempt;

static wp_status ask_everything(const scene *s, const wp_goals *start, attempt *held)
{
    const wp_space *exact = NULL;
    WP_TRY(narrow(s, &held->space));
    WP_TRY(wp_space_exact(held->space, &exact));
    wp_flood_options options = {{.offmesh_links = s->offmesh_links}, WP_FORWARD, start, INFINITY};
    WP_TRY(run_flood(held->space, &options, &held->observer, &held->floods[0]));
    const wp_flood *flood = held->floods[0];
    WP_TRY(flood->methods->list(flood, &held->reaches));
    WP_TRY(flood->methods->moves(flood, s->from, &held->moves));
    wp_position nodes[NODES];
    options = (wp_flood_options){options.movement, WP_BACKWARD,          s->goals,
                                 INFINITY,         list_nodes(s, nodes), NODES};
    return run_flood(exact, &options, NULL, &held->floods[1]);
}

TEST(overlay_and_flooding_a_graph_survive_each_allocation_failing)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        scene s;
        begin(&s, seed);
        const wp_goals *start = goals_at(s.space, s.nodes[s.from]);
        EACH_FAILURE (round) {
            attempt held = {0};
            ATTEMPT(round, ask_everything(&s, start, &held));
            wp_space_release(held.space);
            wp_flood_release(held.floods[0]);
            wp_flood_release(held.floods[1]);
            WP_ARRAY_FREE(&held.observer.closed);
            WP_ARRAY_FREE(&held.observer.opened);
            WP_ARRAY_FREE(&held.reaches);
            WP_ARRAY_FREE(&held.moves);
        }
        wp_ref_release(start);
        end(&s);
    }
}
