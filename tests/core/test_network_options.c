/* Goals, links, `avoid` and floods on networks, in random combinations.
 *
 * The oracle is Dijkstra's algorithm on a table of every pair of places, each tested for a clear
 * line by the plane's brute force. Lines that graze a wall may count or not, so it gives a least
 * cost with them and a most without. */
#include <stdlib.h>

#include "failing.h"
#include "harness.h"
#include "mesh_scene.h"
#include "search/floods/flood.h"
#include "searching.h"

enum {
    MOST_LINKS = 3,
    MOST_TARGETS = 10,
    MOST_PLACES = 90,
    SAMPLES = 40
};

typedef struct trial {
    mesh_world *world;
    wp_space *mesh; /* with what is avoided cut out */
    wp_space *space;
    wp_link_plan *links;
    size_t link_count;
    wp_target targets[MOST_TARGETS];
    wp_goals_plan plan;
    wp_ring ring;
    plane_ring triangle;
    wp_path_options options;

    /* The oracle's: the nodes, the links' ends, the start, and then the targets that are points. */
    wp_point places[MOST_PLACES];
    size_t start;
    size_t count;
    double costs[2][MOST_PLACES]; /* from the start: at least, and at most */
} trial;

static uint32_t below(trial *t, uint32_t count)
{
    return wp_random_below(&t->world->random, count);
}

static wp_point free_point(trial *t)
{
    wp_point point;
    mesh_world_free_point(t->world, 0.01, &point);
    return to_map(t->world, point);
}

static void avoid_a_rectangle(trial *t)
{
    mesh_world *world = t->world;
    plane_ring *ring = &world->plane.rings[world->plane.ring_count++];
    wp_point corner = mesh_world_point(world);
    *ring = rectangle(corner.x, corner.y, whole(&world->random, 1, 3), whole(&world->random, 1, 5));
    plane_find_walls(&world->plane);
    wp_arena arena = {0};
    wp_shape shape = shape_of(world, ring, 1, &arena);
    shape.id = "avoided";
    wp_space_key space_key = {.space = WP_SPACE_MESH};
    wp_space_key_complete(&space_key, world->map, &world->options.movement);
    wp_repair_source before = {space_key, wp_map_retain(world->map), t->mesh};
    edit_map(&world->map, shape.id, WP_FEATURE_OBSTACLE, &shape);
    REQUIRE_OK(wp_space_repair(&space_key, world->map, NULL, &before, &unlimited, &t->mesh));
    wp_space *whole_network = t->space;
    REQUIRE_OK(wp_network_apply_overlay(&t->space, whole_network, t->mesh));
    world->options.movement.prices = wp_map_prices(world->map, world->map->terrains->prices.items);
    wp_space_release(whole_network);
    wp_space_release(before.space);
    wp_map_release(before.map);
    wp_arena_free(&arena);
}

static void draw_links(trial *t)
{
    t->link_count = below(t, 2) ? 1 + below(t, MOST_LINKS) : 0;
    t->links = wp_ref_create(MOST_LINKS * sizeof *t->links, NULL);
    for (size_t i = 0; i < t->link_count; i++) {
        t->links[i] = (wp_link_plan){.terrain = WP_NO_TERRAIN, .is_directed = below(t, 2)};
        t->links[i].ends[0] = (wp_position){free_point(t)};
        t->links[i].ends[1] = (wp_position){free_point(t)};
        t->links[i].cost = below(t, 3) ? (0.5 + below(t, 4)) * t->world->scale : NAN;
    }
    if (t->link_count > 0) {
        REQUIRE_OK(wp_offmesh_links_create(&t->options.movement.offmesh_links, t->space, t->links,
                                           t->link_count, 0));
    }
}

static void draw_goals(trial *t, bool are_points)
{
    double scale = t->world->scale;
    t->plan = (wp_goals_plan){t->targets,
                              are_points && below(t, 8) == 0 ? MOST_TARGETS : 1 + below(t, 3)};
    t->plan.flees = !are_points && below(t, 3) == 0;
    t->plan.range = are_points ? 0 : scale * (t->plan.flees ? 2 + below(t, 9) : below(t, 3));
    t->triangle = scribble(&t->world->random, 3, 5);
    for (size_t i = 0; i < 3; i++) {
        t->triangle.points[i] = to_map(t->world, t->triangle.points[i]);
    }
    t->ring = (wp_ring){t->triangle.points, 3};
    for (size_t i = 0; i < t->plan.count; i++) {
        wp_point at = are_points ? free_point(t) : to_map(t->world, mesh_world_point(t->world));
        wp_shape_kind kind = are_points ? WP_SHAPE_POINT : (wp_shape_kind)below(t, 4);
        t->targets[i] =
            (wp_target){{kind,
                         {at.x, at.y, 0.7 * scale, 2 * scale},
                         &t->ring,
                         kind == WP_SHAPE_POLYGON,
                         .terrain = SCENE_SWAMP},
                        .is_terrain = !are_points && !t->plan.flees && t->plan.range == 0 &&
                                      t->world->swamp.count > 0 && below(t, 2)};
    }
    REQUIRE_OK(wp_goals_create(&t->options.goals, &t->plan, t->space));
}

static trial *trial_create(uint64_t seed, bool are_points)
{
    trial *t = calloc(1, sizeof *t);
    t->world = mesh_world_create(seed, seed % 5 < 2);
    t->mesh = mesh_world_build(t->world, 0);
    wp_network_rules rules = {.nodes = 1 + below(t, 15), .sample_count = 3, .seed = seed};
    rules.edges = (wp_edge_rule)below(t, 3);
    REQUIRE_OK(wp_network_derive(&t->space, t->mesh, &rules, &unlimited));
    if (below(t, 3) == 0) {
        avoid_a_rectangle(t);
    }
    t->options = t->world->options;
    t->options.from.point = free_point(t);
    t->options.algorithm = below(t, 3) ? WP_ALGORITHM_AUTO : WP_ALGORITHM_DIJKSTRA;
    draw_links(t);
    draw_goals(t, are_points);
    return t;
}

static void trial_destroy(trial *t)
{
    wp_ref_release(t->options.goals);
    wp_ref_release(t->options.movement.offmesh_links);
    wp_ref_release(t->links);
    wp_space_release(t->space);
    wp_space_release(t->mesh);
    mesh_world_destroy(t->world);
    free(t);
}

/* Where the line is in the swamp's triangle, by clipping. A line along its side is half in. */
static double share_in_swamp(const plane_ring *swamp, wp_point a, wp_point b, double margin)
{
    double turn =
        swamp->count > 0 ? wp_twice_area(swamp->points[0], swamp->points[1], swamp->points[2]) : 0;
    double low = 0;
    double high = turn != 0;
    for (size_t i = 0; turn != 0 && i < 3; i++) {
        double first =
            copysign(1, turn) * wp_twice_area(swamp->points[i], swamp->points[(i + 1) % 3], a) +
            margin;
        double last =
            copysign(1, turn) * wp_twice_area(swamp->points[i], swamp->points[(i + 1) % 3], b) +
            margin;
        low = first < 0 ? wp_max(low, last < 0 ? 1 : first / (first - last)) : low;
        high = last < 0 && first >= 0 ? wp_min(high, first / (first - last)) : high;
    }
    return wp_max(high - low, 0);
}

static bool has_edge(const wp_network *network, size_t a, size_t b)
{
    for (size_t i = network->adjacency.starts[a]; i < network->adjacency.starts[a + 1]; i++) {
        if (network->adjacency.edges[i].node == b) {
            return true;
        }
    }
    return false;
}

static double line_cost(const trial *t, wp_point a, wp_point b, bool at_most)
{
    const mesh_world *world = t->world;
    return wp_distance(a, b) *
           (1 + 3 * share_in_swamp(&world->swamp, a, b, at_most ? 1e-6 : -1e-6));
}

static double step_cost(const trial *t, size_t from, size_t to, bool at_most)
{
    const wp_network *network = (const wp_network *)t->space;
    const plane *p = &t->world->plane;
    size_t nodes = network->nodes.count;
    wp_point a = t->places[from];
    wp_point b = t->places[to];
    bool is_clear = (from >= nodes || to >= nodes || has_edge(network, from, to)) &&
                    plane_is_clear(p, a, b) && (!at_most || plane_clearance(p, a, b) > 1e-6);
    double cost = is_clear ? line_cost(t, a, b, at_most) : INFINITY;
    if (from >= nodes && from < t->start && to == nodes + ((from - nodes) ^ 1) &&
        plane_is_free(p, a) && plane_is_free(p, b)) {
        const wp_link_plan *link = &t->links[(from - nodes) / 2];
        double by_link = isnan(link->cost) ? wp_distance(a, b) : link->cost / t->world->scale;
        cost = from < to || !link->is_directed ? wp_min(cost, by_link) : cost;
    }
    return cost;
}

static void run_dijkstra(trial *t, bool at_most)
{
    double *costs = t->costs[at_most];
    bool is_closed[MOST_PLACES] = {false};
    for (size_t i = 0; i < t->count; i++) {
        costs[i] = i == t->start ? 0 : INFINITY;
    }
    for (size_t next = t->start; next != SIZE_MAX;) {
        size_t from = next;
        is_closed[from] = true;
        next = SIZE_MAX;
        for (size_t i = 0; i < t->count; i++) {
            if (!is_closed[i] && from <= t->start) {
                costs[i] = wp_min(costs[i], costs[from] + step_cost(t, from, i, at_most));
            }
            next =
                !is_closed[i] && costs[i] < (next == SIZE_MAX ? INFINITY : costs[next]) ? i : next;
        }
    }
}

/* False if there are too many places for it. */
static bool ask_oracle(trial *t)
{
    const wp_points *nodes = &((const wp_network *)t->space)->nodes;
    t->start = nodes->count + 2 * t->link_count;
    t->count = t->start + 1 + (t->options.goals->are_points ? t->plan.count : 0);
    if (t->count > MOST_PLACES) {
        return false;
    }
    for (size_t i = 0; i < t->count; i++) {
        const double *target = t->targets[i > t->start ? i - t->start - 1 : 0].shape.numbers;
        t->places[i] = from_map(
            t->world, i < nodes->count ? nodes->items[i]
                      : i < t->start
                          ? t->links[(i - nodes->count) / 2].ends[(i - nodes->count) % 2].point
                      : i == t->start ? t->options.from.point
                                      : (wp_point){target[0], target[1]});
    }
    run_dijkstra(t, false);
    run_dijkstra(t, true);
    return true;
}

static bool is_between(const trial *t, double cost, double least, double most)
{
    return cost / t->world->scale >= least - 1e-4 && cost / t->world->scale <= most + 1e-4;
}

static bool are_alike(const trial *t, double a, double b)
{
    return a == b || fabs(a - b) <= 100 * t->world->tolerance * t->world->scale;
}

/* How far within a target's range a point of the oracle's is; negative if it is out of it. */
static double depth_in(const trial *t, size_t target, wp_point point)
{
    const wp_target *wanted = &t->targets[target];
    if (wanted->is_terrain) {
        return share_in_swamp(&t->world->swamp, point, point, -1e-3) > 0  ? 1
               : share_in_swamp(&t->world->swamp, point, point, 1e-3) > 0 ? 0
                                                                          : -1;
    }
    return (wp_shape_depth(&wanted->shape, to_map(t->world, point)) + t->plan.range) /
           t->world->scale;
}

static double depth_in_goal(const trial *t, wp_point point)
{
    double depth = -INFINITY;
    for (size_t i = 0; i < t->plan.count; i++) {
        depth = wp_max(depth, depth_in(t, i, point));
    }
    return t->plan.flees ? -depth : depth;
}

/* Checks that the path is clear but for its links, and ends at a goal. Its cost, or INFINITY. */
static double find_path(trial *t, wp_search *search, const wp_path_options *options)
{
    const mesh_world *world = t->world;
    if (search_run(search, t->space, options, 1 + below(t, 50)) != WP_FOUND) {
        return INFINITY;
    }
    const wp_path *path = &search->path;
    HOLDS(world, wp_points_equal(path->points.items[0].point, options->from.point));
    double length = 0;
    for (size_t i = 1, link = 0; i < path->points.count; i++) {
        bool is_link = link < path->links.count && path->links.items[link].point == i - 1;
        const wp_position *ends = path->points.items + i - 1;
        HOLDS(world, is_link || plane_is_clear(&world->plane, from_map(world, ends[0].point),
                                               from_map(world, ends[1].point)));
        link += is_link;
        length += wp_distance(ends[0].point, ends[1].point);
    }
    HOLDS(world, are_alike(t, length, path->length));
    wp_point end = from_map(world, WP_LAST(&path->points).point);
    HOLDS(world,
          (t->plan.flees ? depth_in_goal(t, end) : depth_in(t, search->target, end)) > -1e-5);
    HOLDS(world, search->optimal == options->movement.prices.uniform);
    return path->cost;
}

static wp_flood *run_flood(trial *t, wp_flood_options options)
{
    wp_flood *flood = NULL;
    options.movement = t->options.movement;
    REQUIRE_OK(t->space->methods->flood(t->space, &options, &flood));
    while (!flood->is_done) {
        REQUIRE_OK(flood->methods->step(flood, (wp_budget){1 + below(t, 50), UINT64_MAX}));
    }
    return flood;
}

/* The field agrees with the path, and following it gets to a goal ever cheaper. */
static void check_field(trial *t, double cost)
{
    const mesh_world *world = t->world;
    wp_point at = t->options.from.point;
    double max_cost = below(t, 2) ? INFINITY : below(t, 20) * world->scale;
    size_t wanted_count = below(t, 2);
    wp_flood *field = run_flood(t, (wp_flood_options){.direction = WP_BACKWARD,
                                                      t->options.goals,
                                                      max_cost,
                                                      &(wp_position){at},
                                                      wanted_count});
    wp_reading reading = read_at(field, at);
    HOLDS(world, are_alike(t, reading.cost, cost > max_cost ? INFINITY : cost));
    for (int steps = 0; wanted_count == 0 && isfinite(reading.cost) && reading.cost > 0; steps++) {
        bool is_link = false;
        for (size_t i = 0; i < 2 * t->link_count; i++) {
            is_link |= wp_points_equal(at, t->links[i / 2].ends[i % 2].point) &&
                       wp_points_equal(reading.next.point, t->links[i / 2].ends[1 - i % 2].point);
        }
        HOLDS(world, is_link || plane_is_clear(&world->plane, from_map(world, at),
                                               from_map(world, reading.next.point)));
        at = reading.next.point;
        wp_reading further = read_at(field, at);
        HOLDS(world, steps < 100 && further.cost < reading.cost);
        reading = further;
    }
    HOLDS(world, reading.cost > 0 || depth_in_goal(t, from_map(world, at)) > -1e-5);
    wp_flood_release(field);
}

static void check_forward_flood(trial *t, wp_search *search)
{
    const wp_goals *source = NULL;
    wp_target start = {{WP_SHAPE_POINT, {t->options.from.point.x, t->options.from.point.y}}};
    REQUIRE_OK(wp_goals_create(&source, &(wp_goals_plan){&start, 1}, t->space));
    wp_flood *flood = run_flood(t, (wp_flood_options){.direction = WP_FORWARD, source, INFINITY});
    wp_reaches reaches = {0};
    REQUIRE_OK(flood->methods->list(flood, &reaches));
    size_t node_count = t->start - 2 * t->link_count;
    double costs[MOST_PLACES];
    for (size_t i = 0; i < MOST_PLACES; i++) {
        costs[i] = INFINITY;
    }
    wp_indices moves = {0};
    for (size_t i = 0; i < reaches.count; i++) {
        HOLDS(t->world, reaches.items[i].index < node_count);
        costs[reaches.items[i].index] = reaches.items[i].cost;
        REQUIRE_OK(flood->methods->moves(flood, reaches.items[i].index, &moves));
    }
    for (size_t i = 0; i < moves.count; i++) {
        HOLDS(t->world, moves.items[i] < node_count && isfinite(costs[moves.items[i]]));
    }
    for (size_t i = 0; i < node_count; i++) {
        HOLDS(t->world, is_between(t, costs[i], t->costs[0][i], t->costs[1][i]));
    }
    wp_path_options options = t->options;
    options.goals = NULL;
    options.to.point = wp_shape_anchor(&t->targets[0].shape);
    double cost = find_path(t, search, &options);
    HOLDS(t->world, is_between(t, cost, t->costs[0][t->start + 1], t->costs[1][t->start + 1]));
    HOLDS(t->world, are_alike(t, cost, read_at(flood, options.to.point).cost));
    WP_ARRAY_FREE(&moves);
    WP_ARRAY_FREE(&reaches);
    wp_flood_release(flood);
    wp_ref_release(source);
}

TEST(paths_and_floods_to_points_cost_what_dijkstra_finds_over_all_clear_lines)
{
    wp_search *search = search_create(SIZE_MAX);
    size_t pinned_count = 0;
    for (uint64_t seed = 0; seed < test_rounds(240); seed++) {
        trial *t = trial_create(seed, true);
        if (plane_is_free(&t->world->plane, from_map(t->world, t->options.from.point)) &&
            ask_oracle(t)) {
            double bounds[2] = {INFINITY, INFINITY};
            for (size_t i = t->start + 1; i < t->count; i++) {
                bounds[0] = wp_min(bounds[0], t->costs[0][i]);
                bounds[1] = wp_min(bounds[1], t->costs[1][i]);
            }
            double cost = find_path(t, search, &t->options);
            HOLDS(t->world, is_between(t, cost, bounds[0], bounds[1]));
            pinned_count += bounds[1] - bounds[0] < 1e-4;
            check_field(t, cost);
            check_forward_flood(t, search);
        }
        trial_destroy(t);
    }
    ck_assert_uint_gt(pinned_count, test_rounds(100));
    search_destroy(search);
}

/* The cheapest of some points along each of the oracle's lines that are goals. */
static double most_for_goals(const trial *t)
{
    double most = INFINITY;
    for (size_t from = 0; from < t->count; from++) {
        for (size_t to = 0; t->costs[1][from] < most && to < t->start; to++) {
            wp_point a = t->places[from];
            bool is_line = to != from && isfinite(step_cost(t, from, to, true)) &&
                           plane_clearance(&t->world->plane, a, t->places[to]) > 1e-6;
            for (int i = 0; is_line && i <= SAMPLES; i++) {
                wp_point b = wp_between(a, t->places[to], (double)i / SAMPLES);
                most = depth_in_goal(t, b) > 1e-5
                           ? wp_min(most, t->costs[1][from] + line_cost(t, a, b, true))
                           : most;
            }
        }
    }
    return most;
}

static bool mesh_has_a_way(trial *t, wp_search *search)
{
    wp_path_options options = t->world->options;
    options.from = t->options.from;
    for (int i = 0; i < 300; i++) {
        wp_point point = mesh_world_point(t->world);
        options.to.point = to_map(t->world, point);
        if (depth_in_goal(t, point) > 1e-3 &&
            search_run(search, t->mesh, &options, 1000) == WP_FOUND) {
            return true;
        }
    }
    return false;
}

TEST(a_path_to_shapes_terrains_or_out_of_range_ends_where_it_first_can)
{
    wp_search *search = search_create(SIZE_MAX);
    size_t found_count = 0;
    for (uint64_t seed = 0; seed < test_rounds(300); seed++) {
        trial *t = trial_create(seed, false);
        mesh_world *world = t->world;
        double cost = find_path(t, search, &t->options);
        if (isfinite(cost) && search->path.points.count > 1 && search->path.links.count == 0) {
            found_count++;
            HOLDS(world,
                  depth_in_goal(t, from_map(world, WP_LAST(&search->path.points).point)) < 1e-5);
        }
        check_field(t, cost);
        if (!t->options.goals->are_points &&
            plane_is_free(&world->plane, from_map(world, t->options.from.point)) && ask_oracle(t)) {
            HOLDS(world, is_between(t, cost, 0, most_for_goals(t)));
        }
        HOLDS(world, isfinite(cost) || ((const wp_network *)t->space)->whole ||
                         !mesh_has_a_way(t, search));
        trial_destroy(t);
    }
    ck_assert_uint_gt(found_count, test_rounds(100));
    search_destroy(search);
}

TEST(a_partial_path_gets_no_further_from_the_goal_and_keeps_to_its_budget)
{
    wp_search *search = search_create(SIZE_MAX);
    for (uint64_t seed = 0; seed < test_rounds(300); seed++) {
        trial *t = trial_create(seed, true);
        wp_path_options options = t->options;
        options.goals = seed % 2 ? options.goals : NULL;
        options.to.point = to_map(t->world, mesh_world_point(t->world));
        options.partial = true;
        options.max_cost = below(t, 2) ? INFINITY : 5 * t->world->scale;
        search_run(search, t->space, &options, 20);
        const wp_positions *points = &search->path.points;
        HOLDS(t->world, (points->count > 0) == (search->start.ground == WP_GROUND_WALKABLE));
        HOLDS(t->world, search->path.cost <= options.max_cost * (1 + 1e-9));
        HOLDS(t->world, points->count == 0 || options.goals ||
                            wp_distance(WP_LAST(points).point, options.to.point) <=
                                wp_distance(options.from.point, options.to.point));
        trial_destroy(t);
    }
    search_destroy(search);
}

static wp_status search_and_flood(const trial *t, wp_search *search)
{
    wp_budget budget = {30, UINT64_MAX};
    WP_TRY(wp_search_start(search, t->space, &t->options));
    while (search->outcome == WP_SEARCHING) {
        WP_TRY(wp_search_step(search, budget));
    }
    WP_TRY(wp_search_trace(search, WP_DETAIL_TURNS));
    wp_flood *flood = NULL;
    wp_flood_options options = {t->options.movement, WP_BACKWARD, t->options.goals, INFINITY};
    wp_status status = t->space->methods->flood(t->space, &options, &flood);
    while (status == WP_OK && !flood->is_done) {
        status = flood->methods->step(flood, budget);
    }
    wp_reading reading;
    status = status == WP_OK ? flood->methods->read(flood, t->options.from, &reading) : status;
    wp_flood_release(flood);
    HOLDS(t->world,
          status != WP_OK || are_alike(t, reading.cost,
                                       search->outcome == WP_FOUND ? search->path.cost : INFINITY));
    return status;
}

TEST(any_allocation_of_a_search_or_flood_on_a_network_may_fail)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        trial *t = trial_create(seed, seed % 3 == 0);
        EACH_FAILURE (round) {
            wp_search *search = search_create(SIZE_MAX);
            ATTEMPT(round, search_and_flood(t, search));
            search_destroy(search);
        }
        trial_destroy(t);
    }
}
