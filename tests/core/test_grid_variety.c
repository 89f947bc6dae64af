/* Searches and floods under random combinations of options, against plain Dijkstra. */
#include <stdlib.h>

#include "grid/space.h"
#include "grid_variety.h"
#include "harness.h"
#include "search/floods/flood.h"
#include "searching.h"

typedef struct trial {
    uint64_t seed;
    grid_world world;
    int area;
    int from;
    double *costs; /* from there */
    wp_random random;
    wp_search *search;
    wp_path_options options;
    unsigned full_count; /* of the checks whose answer was not just that there is no way */
} trial;

#define QUERY_HOLDS(t, condition)                                                                  \
    REQUIRE(condition, "seed %llu, algorithm %d, heuristic %d: %s", (unsigned long long)(t)->seed, \
            (t)->options.algorithm, (t)->options.heuristic, #condition)

static void run_trials(unsigned usual_rounds, void (*check)(trial *t))
{
    trial t = {.search = search_create(SIZE_MAX)};
    unsigned rounds = test_rounds(usual_rounds);
    for (; t.seed < rounds; t.seed++) {
        t.world = grid_variety_create(t.seed, &t.from);
        t.area = t.world.width * t.world.height;
        t.costs = grid_world_dijkstra(&t.world, grid_world_centre(&t.world, t.from));
        t.random = (wp_random){~t.seed};
        t.options = wp_default_path_options();
        t.options.movement = t.world.movement;
        t.options.from.point = grid_world_centre(&t.world, t.from);
        t.options.keeps_cells = true;
        check(&t);
        wp_search_end(t.search);
        free(t.costs);
        grid_world_destroy(&t.world);
    }
    search_destroy(t.search);
    ck_assert_uint_gt(t.full_count, rounds / 3);
}

static uint32_t draw(trial *t, uint32_t count)
{
    return wp_random_below(&t->random, count);
}

static bool stops_at(const trial *t, int cell)
{
    return t->world.stops && t->world.stops[cell];
}

/* Returns the cell where the path ends. It may go on from `via`, whatever zone that is in. */
static int check_legal(const trial *t, int via)
{
    const wp_path *path = &t->search->path;
    int at = grid_world_cell(&t->world, path->points.items[0].point);
    QUERY_HOLDS(t, at == t->from);
    double cost = 0;
    double length = 0;
    size_t link = 0;
    for (size_t i = 1; i < path->points.count; i++) {
        int next = grid_world_cell(&t->world, path->points.items[i].point);
        QUERY_HOLDS(t, next >= 0 && (i == 1 || at == via || !stops_at(t, at)));
        bool hops = link < path->links.count && path->links.items[link].point == i - 1;
        link += hops;
        cost += (hops ? grid_world_hop_cost : grid_world_step_cost)(&t->world, at, next);
        length += grid_world_distance(&t->world, cell_of(&t->world, at), next);
        at = next;
    }
    QUERY_HOLDS(t, link == path->links.count && costs_agree(cost, path->cost) &&
                       costs_agree(length, path->length));
    return at;
}

/* Returns false if it is refused, as only jump point search may be. */
static bool run(trial *t)
{
    wp_status status = wp_search_start(t->search, t->world.space, &t->options);
    if (status != WP_OK) {
        QUERY_HOLDS(t, t->options.algorithm == WP_ALGORITHM_JPS &&
                           (status == WP_NEEDS_PLAIN_QUERY || status == WP_NEEDS_UNIFORM_COST));
        return false;
    }
    search_run(t->search, t->world.space, &t->options, 1 + draw(t, 300));
    return true;
}

/* Each algorithm as it comes, and then some with any heuristic and within a budget that just fits.
 */
static void check_methods(trial *t, const grid_goals *goals, double least, int via)
{
    for (int turn = 0; turn < 10; turn++) {
        bool is_usual = turn <= WP_ALGORITHM_JPS;
        t->options.algorithm =
            (wp_algorithm)(is_usual ? (uint32_t)turn : draw(t, WP_ALGORITHM_JPS + 1));
        t->options.heuristic =
            is_usual ? WP_HEURISTIC_TIGHTEST : (wp_heuristic)draw(t, WP_HEURISTIC_TIGHTEST);
        t->options.max_cost = turn == 9 && via < 0 ? least : INFINITY;
        t->options.direction = t->options.goals || draw(t, 3) ? WP_FORWARD : WP_BACKWARD;
        if (!run(t)) {
            continue;
        }
        const wp_search *search = t->search;
        QUERY_HOLDS(t, (wp_search_verdict(search) == WP_FOUND) == isfinite(least));
        if (isfinite(least)) {
            int end = check_legal(t, via);
            QUERY_HOLDS(t, goals->are_goals[end] && search->target == goals->targets[end]);
            QUERY_HOLDS(t, !search->optimal || costs_agree(search->path.cost, least));
            QUERY_HOLDS(t, search->optimal || !is_usual || turn == WP_ALGORITHM_BFS ||
                               turn == WP_ALGORITHM_BEST_FIRST);
        }
    }
    t->full_count += isfinite(least) && least > 0;
}

static double least_to(const trial *t, const grid_goals *goals, const double *costs)
{
    double least = INFINITY;
    for (int i = 0; i < t->area; i++) {
        least = goals->are_goals[i] ? fmin(least, costs[i]) : least;
    }
    return least;
}

/* Sets the options to a single point, which may be off the map, or else to any goals. */
static grid_goals aim(trial *t, bool is_point)
{
    wp_cell cell = cell_of(&t->world, grid_variety_pick(&t->world, &t->random));
    cell.y -= draw(t, 10) == 0 ? 9 : 0;
    grid_goals goals =
        is_point ? grid_goals_at(&t->world, cell) : grid_goals_create(&t->world, &t->random);
    t->options.to.point = wp_cell_centre(&t->world.frame, cell);
    t->options.goals = is_point ? NULL : goals.goals;
    return goals;
}

static void check_paths(trial *t)
{
    for (int query = 0; query < 3; query++) {
        grid_goals goals = aim(t, query == 0);
        int via = draw(t, 4) == 0 ? grid_variety_pick(&t->world, &t->random) : -1;
        double least = least_to(t, &goals, t->costs);
        wp_position via_point = {grid_world_centre(&t->world, via < 0 ? 0 : via)};
        t->options.via = &via_point;
        t->options.via_count = via >= 0;
        if (via >= 0) {
            double *onward = grid_world_dijkstra(&t->world, via_point.point);
            least = t->costs[via] + least_to(t, &goals, onward);
            free(onward);
        }
        check_methods(t, &goals, least, via);
        t->options.via = NULL;
        grid_goals_destroy(&goals);
    }
}

TEST(paths_agree_with_dijkstra)
{
    run_trials(400, check_paths);
}

static void check_partial_paths(trial *t)
{
    for (int query = 0; query < 4 && isfinite(t->costs[t->from]); query++) {
        grid_goals goals = aim(t, query % 2);
        t->options.partial = true;
        t->options.algorithm = draw(t, 2) ? WP_ALGORITHM_AUTO : WP_ALGORITHM_ASTAR;
        t->options.max_cost = draw(t, 2) ? INFINITY : 7.77;
        int best = t->from;
        for (int i = 0; i < t->area; i++) {
            double gain = goals.shortfalls[best] - goals.shortfalls[i];
            if (isfinite(t->costs[i]) && t->costs[i] <= t->options.max_cost &&
                (gain > 1e-9 || (gain > -1e-9 && t->costs[i] < t->costs[best]))) {
                best = i;
            }
        }
        QUERY_HOLDS(t,
                    run(t) && (wp_search_verdict(t->search) == WP_FOUND) == goals.are_goals[best]);
        int end = check_legal(t, -1);
        QUERY_HOLDS(t, goals.are_goals[best]
                           ? goals.are_goals[end]
                           : costs_agree(goals.shortfalls[end], goals.shortfalls[best]));
        QUERY_HOLDS(t, costs_agree(t->search->path.cost, t->costs[best]));
        t->full_count += !goals.are_goals[best] && best != t->from;
        grid_goals_destroy(&goals);
    }
}

TEST(partial_paths_end_at_the_cheapest_of_the_nearest_cells)
{
    run_trials(300, check_partial_paths);
}

static void check_finished_paths(trial *t)
{
    int to = grid_variety_pick(&t->world, &t->random);
    t->options.to.point = grid_world_centre(&t->world, to);
    if (isinf(t->costs[to])) {
        return;
    }
    const wp_path *path = &t->search->path;
    QUERY_HOLDS(t, run(t));
    double length = path->length;
    REQUIRE_OK(wp_search_trace(t->search, WP_DETAIL_TURNS));
    for (size_t i = 1; i < path->points.count; i++) {
        const wp_position *points = &path->points.items[i - 1];
        length -= grid_world_distance(
            &t->world, cell_of(&t->world, grid_world_cell(&t->world, points[0].point)),
            grid_world_cell(&t->world, points[1].point));
        bool is_straight = i + 1 < path->points.count &&
                           wp_twice_area(points[0].point, points[1].point, points[2].point) == 0;
        QUERY_HOLDS(t, !is_straight || path->links.count > 0 ||
                           (t->world.frame.is_in_cells && t->world.frame.topology != WP_SQUARES));
    }
    QUERY_HOLDS(t, fabs(length) < 1e-6);
    if (t->world.frame.topology == WP_SQUARES && t->world.movement.diagonal_cost == WP_SQRT2) {
        t->options.smooth = true;
        QUERY_HOLDS(t, run(t) && t->search->outcome == WP_FOUND && !t->search->optimal);
        QUERY_HOLDS(t, path->cost <= wp_cost_ceiling(t->costs[to]));
        double cost = t->options.max_cost = path->cost;
        QUERY_HOLDS(t, run(t) && t->search->outcome == WP_FOUND);
        REQUIRE_OK(wp_search_trace(t->search, WP_DETAIL_NONE));
        QUERY_HOLDS(t, path->cost == cost && path->points.count == 0);
    }
    t->full_count++;
}

TEST(turns_and_smoothed_paths_keep_to_their_costs)
{
    run_trials(200, check_finished_paths);
}

static void check_places(trial *t)
{
    const wp_space *spaces[2] = {t->world.space};
    REQUIRE_OK(wp_space_exact(spaces[0], &spaces[1]));
    grid_world uneroded = t->world;
    uneroded.stops = NULL;
    uneroded.hop_count = 0;
    double *costs = grid_world_dijkstra(&uneroded, t->options.from.point);
    wp_cell probe = {(int)draw(t, (uint32_t)uneroded.width + 8) - 4,
                     (int)draw(t, (uint32_t)uneroded.height)};
    for (size_t exact = 0; exact < 2; exact++) {
        const wp_space *space = spaces[exact];
        uint32_t start_component = wp_locate(space, t->options.from, WP_ANY_COMPONENT).component;
        double least = INFINITY;
        for (int i = 0; i < t->area; i++) {
            wp_location place =
                wp_locate(space, (wp_position){grid_world_centre(&uneroded, i)}, WP_ANY_COMPONENT);
            bool is_open = isfinite(uneroded.prices[i]);
            QUERY_HOLDS(t, place.ground == (is_open ? WP_GROUND_WALKABLE : WP_GROUND_BLOCKED));
            QUERY_HOLDS(t, !is_open || isinf(costs[t->from]) ||
                               (isfinite(costs[i]) ? place.component == start_component
                                                   : !exact || place.component != start_component));
            least = is_open ? fmin(least, grid_world_distance(&uneroded, probe, i)) : least;
        }
        wp_nearest nearest = {.distance = draw(t, 2) ? INFINITY : least};
        space->methods->nearest(space, (wp_position){wp_cell_centre(&uneroded.frame, probe)},
                                WP_ANY_COMPONENT, &nearest);
        QUERY_HOLDS(t,
                    (nearest.count > 0) == isfinite(least) && costs_agree(nearest.distance, least));
    }
    t->full_count += isfinite(costs[t->from]);
    free(costs);
}

TEST(components_and_nearest_cells_agree_with_brute_force)
{
    run_trials(400, check_places);
}

static wp_flood *flood_with(trial *t, const wp_flood_options *options, wp_observer *observer)
{
    wp_flood *flood = NULL;
    REQUIRE_OK(t->world.space->methods->flood(t->world.space, options, &flood));
    flood->observer = observer;
    while (!flood->is_done) {
        wp_budget budget = {1 + draw(t, 500), draw(t, 2) ? UINT64_MAX : 3};
        uint64_t before = flood->expanded;
        REQUIRE_OK(flood->methods->step(flood, budget));
        QUERY_HOLDS(t, flood->expanded - before <= budget.expansions && flood->is_exact);
    }
    return flood;
}

static wp_reading read_cell(const trial *t, const wp_flood *flood, int cell)
{
    wp_reading reading;
    REQUIRE_OK(
        flood->methods->read(flood, (wp_position){grid_world_centre(&t->world, cell)}, &reading));
    return reading;
}

static double within(const wp_flood *flood, double cost)
{
    return cost <= wp_cost_ceiling(flood->options.max_cost) ? cost : INFINITY;
}

/* Follows `next` from a cell to a goal, or to one from which it has been followed before. */
static void check_way(const trial *t, const wp_flood *flood, bool *arrives, const bool *goals,
                      int from)
{
    int count = 0;
    for (int at = from; !arrives[at]; count++) {
        wp_reading reading = read_cell(t, flood, at);
        int next = grid_world_cell(&t->world, reading.next.point);
        QUERY_HOLDS(t, next >= 0 && count <= t->area && (next == at) == goals[at]);
        if (goals[at]) {
            break;
        }
        double cost = fmin(grid_world_step_cost(&t->world, at, next),
                           grid_world_hop_cost(&t->world, at, next));
        QUERY_HOLDS(t, costs_agree(cost + read_cell(t, flood, next).cost, reading.cost) &&
                           (goals[next] || !stops_at(t, next)));
        at = next;
    }
    arrives[from] = true;
}

static void check_rows(const trial *t, const wp_flood *flood)
{
    double costs[200];
    wp_cell steps[200];
    int first = t->world.width / 3;
    for (int y = 0; y < t->world.height; y++) {
        flood->methods->read_row(flood, y, first, t->world.width, costs, steps);
        for (int x = first; x < t->world.width; x++) {
            wp_reading reading = read_cell(t, flood, y * t->world.width + x);
            wp_cell next = {x + steps[x - first].x, y + steps[x - first].y};
            QUERY_HOLDS(t, costs[x - first] ==
                               (reading.ground == WP_GROUND_BLOCKED ? -1 : reading.cost));
            QUERY_HOLDS(t,
                        wp_points_equal(reading.next.point, wp_cell_centre(&t->world.frame, next)));
        }
    }
}

static void check_fields(trial *t)
{
    grid_goals goals = aim(t, draw(t, 3) == 0);
    double *costs = grid_world_dijkstra_to(&t->world, goals.are_goals);
    wp_flood_options options = {t->world.movement, WP_BACKWARD, goals.goals,
                                draw(t, 3) ? INFINITY : costs[t->from]};
    wp_flood *flood = flood_with(t, &options, NULL);
    bool *arrives = calloc((size_t)t->area, sizeof *arrives);
    for (int i = 0; i < t->area; i++) {
        QUERY_HOLDS(t, costs_agree(read_cell(t, flood, i).cost, within(flood, costs[i])));
        if (isfinite(within(flood, costs[i]))) {
            check_way(t, flood, arrives, goals.are_goals, i);
        }
    }
    check_rows(t, flood);
    t->full_count += isfinite(costs[t->from]) && costs[t->from] > 0;
    wp_flood_release(flood);
    free(arrives);
    free(costs);
    grid_goals_destroy(&goals);
}

TEST(fields_agree_with_dijkstra_and_lead_to_their_goals)
{
    run_trials(400, check_fields);
}

/* Returns how many cells it reached. */
static size_t check_reaches(const trial *t, const wp_flood *flood)
{
    wp_reaches reaches = {0};
    wp_indices moves = {0};
    REQUIRE_OK(flood->methods->list(flood, &reaches));
    size_t count = 0;
    for (int i = 0; i < t->area; i++) {
        count += within(flood, t->costs[i]) < INFINITY;
    }
    QUERY_HOLDS(t, reaches.count == count);
    for (size_t i = 0; i < count; i++) {
        int cell = grid_world_cell(&t->world, reaches.items[i].point);
        QUERY_HOLDS(t, costs_agree(reaches.items[i].cost, t->costs[cell]));
        moves.count = 0;
        REQUIRE_OK(flood->methods->moves(flood, reaches.items[i].index, &moves));
        QUERY_HOLDS(t, cell == t->from ? moves.count > 0 || count == 1
                                       : moves.count == 0 || !stops_at(t, cell));
        for (size_t j = 0; j < moves.count; j++) {
            wp_cell next = wp_cell_at(&t->world.map->cells.layout, moves.items[j]);
            int to = next.y * t->world.width + next.x;
            QUERY_HOLDS(t, isfinite(fmin(grid_world_step_cost(&t->world, cell, to),
                                         grid_world_hop_cost(&t->world, cell, to))));
        }
    }
    WP_ARRAY_FREE(&reaches);
    WP_ARRAY_FREE(&moves);
    return count;
}

static void check_ranges(trial *t)
{
    grid_goals source = grid_goals_at(&t->world, cell_of(&t->world, t->from));
    int cells[] = {grid_variety_pick(&t->world, &t->random),
                   grid_variety_pick(&t->world, &t->random)};
    wp_flood_options options = {t->world.movement, WP_FORWARD, source.goals,
                                draw(t, 2) ? INFINITY : t->costs[cells[0]]};
    wp_observer observer = {0};
    wp_flood *flood = flood_with(t, &options, draw(t, 2) ? &observer : NULL);
    size_t count = check_reaches(t, flood);
    QUERY_HOLDS(t,
                !flood->observer || (observer.closed.count == count && flood->expanded == count));
    wp_flood_release(flood);

    options.wanted = (wp_position[]){{grid_world_centre(&t->world, cells[0])},
                                     {grid_world_centre(&t->world, cells[1])}};
    options.wanted_count = WP_COUNT(cells);
    flood = flood_with(t, &options, NULL);
    for (size_t i = 0; i < WP_COUNT(cells); i++) {
        QUERY_HOLDS(
            t, costs_agree(read_cell(t, flood, cells[i]).cost, within(flood, t->costs[cells[i]])));
    }
    t->full_count += count > 1;
    wp_flood_release(flood);
    WP_ARRAY_FREE(&observer.closed);
    WP_ARRAY_FREE(&observer.opened);
    grid_goals_destroy(&source);
}

TEST(ranges_agree_with_dijkstra)
{
    run_trials(300, check_ranges);
}

static wp_status ask_all(trial *t, const wp_space *space, const wp_goals *goals, wp_flood **flood)
{
    const wp_space *exact = NULL;
    WP_TRY(wp_space_exact(space, &exact));
    WP_TRY(wp_search_start(t->search, exact, &t->options));
    while (t->search->outcome == WP_SEARCHING) {
        WP_TRY(wp_search_step(t->search, (wp_budget){100, UINT64_MAX}));
    }
    WP_TRY(wp_search_trace(t->search, WP_DETAIL_TURNS));
    WP_TRY(space->methods->flood(
        space, &(wp_flood_options){t->world.movement, WP_BACKWARD, goals, INFINITY}, flood));
    while (!(*flood)->is_done) {
        WP_TRY((*flood)->methods->step(*flood, (wp_budget){100, UINT64_MAX}));
    }
    return WP_OK;
}

static void check_failures(trial *t)
{
    grid_goals goals = aim(t, false);
    wp_point point = grid_world_centre(&t->world, grid_variety_pick(&t->world, &t->random));
    wp_shape shape = {WP_SHAPE_CIRCLE, {point.x, point.y, 2}, .cost = 1};
    wp_query_overlay overlay = {&shape, 1, &shape, draw(t, 2), &t->options.from.point, SIZE_MAX};
    bool has_failed = true;
    for (size_t nth = 1; has_failed; nth++) {
        wp_space *space = NULL;
        wp_flood *flood = NULL;
        wp_memory_fail_at(nth);
        wp_status status = wp_grid_apply_overlay(&space, t->world.space, &overlay);
        status = status == WP_OK ? ask_all(t, space, goals.goals, &flood) : status;
        has_failed = wp_memory_fail_at(0) == 0;
        QUERY_HOLDS(t, status == WP_OK || (has_failed && status == WP_NO_MEMORY));
        t->full_count += status != WP_OK;
        wp_search_end(t->search);
        wp_flood_release(flood);
        wp_space_release(space);
    }
    grid_goals_destroy(&goals);
}

TEST(any_allocation_may_fail)
{
    run_trials(40, check_failures);
}
