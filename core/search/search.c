#include "search/search.h"

#include <stdlib.h>

#include "base/assert.h"
#include "search/index.h"
#include "search/pool.h"
#include "search/ways_out.h"

/* Sets `may` to whether the components, and the links between them, leave it possible to get
 * from the start to that component. */
static wp_status may_reach(wp_search *search, uint32_t component, bool *may)
{
    const wp_movement *movement = &search->options.movement;
    wp_indices *reached = &search->components;
    *may = component == search->start.component;
    if (!*may && movement->offmesh_links) {
        if (reached->count == 0) {
            WP_TRY(wp_offmesh_links_spread(movement->offmesh_links, &movement->prices,
                                           search->start.component, reached));
        }
        *may = bsearch(&component, reached->items, reached->count, sizeof component,
                       wp_compare_indices);
    }
    return WP_OK;
}

static wp_outcome outcome_at_goal(wp_ground ground)
{
    static const wp_outcome outcomes[] = {[WP_GROUND_WALKABLE] = WP_UNREACHABLE,
                                          [WP_GROUND_BLOCKED] = WP_GOAL_BLOCKED,
                                          [WP_GROUND_OUTSIDE] = WP_GOAL_OUTSIDE};
    return outcomes[ground];
}

/* These two leave the outcome WP_SEARCHING unless the ends alone settle it. */

static wp_status place_goal(wp_search *search)
{
    const wp_space *space = search->space;
    wp_location *start = &search->start;
    wp_location *goal = &search->goal;
    *goal = wp_locate(space, search->options.to, start->component);
    search->has_snapped_goal = wp_snap(space, search->options.to, search->options.snap, goal);
    bool may = false;
    if (goal->ground == WP_GROUND_WALKABLE) {
        if (start->component != goal->component) {
            wp_location other = wp_locate(space, wp_position_of(start), goal->component);
            *start = other.component == goal->component ? other : *start;
        }
        WP_TRY(may_reach(search, goal->component, &may));
    }
    search->outcome = may ? WP_SEARCHING : outcome_at_goal(goal->ground);
    return WP_OK;
}

static wp_status place_targets(wp_search *search)
{
    const wp_space *space = search->space;
    const wp_goals *goals = search->options.goals;
    wp_ground best = WP_GROUND_OUTSIDE;
    bool may = !goals->are_points;
    for (size_t i = 0; !may && i < goals->count; i++) {
        wp_location found =
            wp_locate(space, wp_shape_position(&goals->targets[i].shape), search->start.component);
        best = found.ground < best ? found.ground : best;
        if (found.ground == WP_GROUND_WALKABLE) {
            WP_TRY(may_reach(search, found.component, &may));
            /* The start may be where areas touch. */
            may = may ||
                  wp_locate(space, wp_position_of(&search->start), found.component).component ==
                      found.component;
        }
    }
    search->outcome = may ? WP_SEARCHING : outcome_at_goal(best);
    return WP_OK;
}

static void reset_algorithm(wp_search *search, bool is_indexed)
{
    search->outcome = WP_SEARCHING;
    search->has_loose_costs = false;
    search->is_indexed = is_indexed;
    wp_arena_reset(&search->arena);
}

wp_status wp_search_go_online(wp_search *search)
{
    reset_algorithm(search, false);
    return search->space->methods->start(search->space, search);
}

/* An index has no nodes to count, and knows nothing of how near a search that fails would get. */
static bool suits_index(const wp_path_options *options)
{
    return options->index && options->algorithm == WP_ALGORITHM_AUTO && !options->goals &&
           options->heuristic == WP_HEURISTIC_TIGHTEST && options->weight == 1 &&
           options->direction == WP_FORWARD && options->max_expansions == UINT64_MAX &&
           !(options->partial && (isfinite(options->max_cost) || options->is_stricter));
}

static wp_status begin(wp_search *search)
{
    const wp_index *index = search->options.index;
    if (!suits_index(&search->options)) {
        return wp_search_go_online(search);
    }
    reset_algorithm(search, true);
    return index->methods->start(index, search);
}

/* The goal is out of reach, so this heads for the nearest point to it in the start's component. */
static wp_status begin_partial(wp_search *search)
{
    const wp_space *space = search->space;
    search->shortfall = search->outcome;
    search->has_snapped_goal = false;
    if (wp_is_walker(search->algorithm)) {
        /* A stand-in, since a walker keeps heading for the real goal. */
        search->goal = search->start;
    } else if (!search->options.goals) {
        search->ties.distance = search->tried_ties.least_cost = INFINITY;
        wp_find_nearest(space, search->options.to, search->start.component, &search->ties);
        search->goal = search->ties.count > 0 ? search->ties.ties[0] : search->start;
    }
    return begin(search);
}

/* Locates the ends, and begins the algorithm unless they settle the outcome. */
static wp_status place_ends(wp_search *search)
{
    const wp_space *space = search->space;
    const wp_path_options *options = &search->options;
    wp_location *start = &search->start;
    search->has_snapped_goal = false;
    search->ties.count = search->tried_ties.count = search->components.count = search->target = 0;
    search->shortfall = WP_FOUND;
    search->is_indexed = false;
    search->search_ops = NULL;
    *start = wp_locate(space, options->from, WP_ANY_COMPONENT);
    search->has_snapped_start |=
        wp_snap(space, options->from, options->snap, start) && search->leg == 0;
    if (start->ground != WP_GROUND_WALKABLE) {
        search->outcome = start->ground == WP_GROUND_OUTSIDE ? WP_START_OUTSIDE : WP_START_BLOCKED;
        return WP_OK;
    }
    WP_TRY(options->goals ? place_targets(search) : place_goal(search));
    if (search->outcome == WP_SEARCHING) {
        return begin(search);
    }
    return options->partial ? begin_partial(search) : WP_OK;
}

static wp_status choose(wp_search *search, const wp_space *space, const wp_path_options *options)
{
    const wp_algorithm_def *asked = wp_algorithm_defs[options->algorithm];
    const wp_space_methods *methods = space->methods;
    if (asked->check) {
        WP_TRY(asked->check(space, options));
    }
    if (methods->check) {
        WP_TRY(methods->check(space, options));
    }
    search->algorithm = options->algorithm;
    if (search->algorithm == WP_ALGORITHM_AUTO) {
        search->algorithm = methods->choose ? methods->choose(space, options) : WP_ALGORITHM_ASTAR;
    }
    return WP_OK;
}

/* `options.from` must already be set. */
static wp_status begin_leg(wp_search *search)
{
    const wp_path_options *asked = &search->asked;
    wp_path_options *options = &search->options;
    bool is_last = search->leg == asked->via_count;
    options->to = is_last ? asked->to : asked->via[search->leg];
    options->goals = is_last ? asked->goals : NULL;
    /* With links, components cannot tell which reachable point is nearest, so the goal becomes a
     * target. */
    if (options->partial && options->movement.offmesh_links && !options->goals) {
        wp_target target = {wp_point_shape(options->to)};
        wp_ref_release(search->made_goals);
        search->made_goals = NULL;
        WP_TRY(wp_goals_create(&search->made_goals,
                               &(wp_goals_plan){&target, 1, .snap = options->snap}, search->space));
        options->goals = search->made_goals;
    }
    WP_TRY(choose(search, search->space, options));
    return place_ends(search);
}

/* Begins a leg from where the earlier ones end. */
static wp_status continue_from_earlier_legs(wp_search *search)
{
    wp_path_options *options = &search->options;
    options->from = wp_path_end(&search->earlier_legs.path);
    options->max_cost =
        wp_max(wp_cost_ceiling(search->asked.max_cost) - search->earlier_legs.path.cost, 0);
    return begin_leg(search);
}

/* How far a point is from where the first leg leads, as the crow flies. */
static double distance_to_first_goal(const wp_path_options *options, wp_point point)
{
    if (options->via_count > 0 || !options->goals) {
        return wp_distance(point,
                           options->via_count > 0 ? options->via[0].point : options->to.point);
    }
    size_t target = 0;
    return wp_goals_shortfall(options->goals, wp_goals_distance(options->goals, point, &target));
}

/* Of the ways out that have not been tried, the one that ends nearest to the goal. */
static size_t choose_way_out(const wp_search *search, const wp_ways_out *ways)
{
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < ways->count; i++) {
        double distance =
            distance_to_first_goal(&search->asked, wp_path_end(&ways->paths[i]).point);
        if (!(search->ways_out.tried >> i & 1) && !(distance > least)) {
            best = i;
            least = distance;
        }
    }
    return best;
}

/* Ends the search before it has left its start. */
static wp_status end_at_start(wp_search *search, wp_outcome outcome)
{
    search->outcome = outcome;
    search->shortfall = WP_FOUND;
    search->search_ops = NULL;
    search->is_indexed = search->has_snapped_goal = false;
    search->ways_out.tried = UINT32_MAX;
    return choose(search, search->space, &search->options);
}

static wp_status take_way_out(wp_search *search, const wp_ways_out *ways)
{
    size_t way = choose_way_out(search, ways);
    const wp_path *path = &ways->paths[way];
    if (path->cost > wp_cost_ceiling(search->asked.max_cost)) {
        return end_at_start(search, WP_OVER_MAX_COST);
    }
    search->ways_out.tried |= 1U << way;
    wp_path_clear(&search->earlier_legs.path, WP_DETAIL_TURNS);
    WP_TRY(wp_path_append(&search->earlier_legs.path, path));
    return continue_from_earlier_legs(search);
}

/* Where several equally short ways lead out of what the agent avoids, the goal may be reachable
 * by only one. If it is reachable by none, a partial path takes the first way again. */
static wp_status try_other_ways_out(wp_search *search, const wp_ways_out *ways)
{
    while (search->leg == 0 && wp_search_verdict(search) == WP_UNREACHABLE &&
           (size_t)__builtin_popcount(search->ways_out.tried) < ways->count) {
        WP_TRY(take_way_out(search, ways));
        search->ways_out.must_retake_first = search->asked.partial;
    }
    if (search->ways_out.must_retake_first && search->leg == 0 &&
        wp_search_verdict(search) == WP_UNREACHABLE) {
        search->ways_out.must_retake_first = false;
        search->ways_out.tried = 0;
        WP_TRY(take_way_out(search, ways));
        search->ways_out.tried = UINT32_MAX;
    }
    return WP_OK;
}

static wp_status begin_inside(wp_search *search, const wp_ways_out *ways)
{
    search->ways_out.tried = 0;
    search->has_snapped_start = ways->is_snapped;
    search->earlier_legs.is_optimal = ways->count == 1;
    if (ways->count == 0) {
        return end_at_start(search, WP_UNREACHABLE);
    }
    WP_TRY(take_way_out(search, ways));
    return try_other_ways_out(search, ways);
}

void wp_search_end(wp_search *search)
{
    wp_ref_release(search->offmesh_links);
    wp_ref_release(search->made_goals);
    wp_ref_release(search->retained);
    search->retained = NULL;
    search->offmesh_links = NULL;
    search->made_goals = NULL;
}

wp_status wp_search_start(wp_search *search, const wp_space *space, const wp_path_options *options)
{
    wp_search_end(search);
    search->options = search->asked = *options;
    search->space = options->movement.offmesh_links ? space : wp_space_best_known(space);
    WP_TRY(wp_offmesh_links_on(&search->offmesh_links, options->movement.offmesh_links, space));
    search->options.movement.offmesh_links = search->offmesh_links;
    search->optimal = search->has_snapped_start = search->has_snapped_via = false;
    search->earlier_legs.is_optimal = true;
    search->ways_out.must_retake_first = false;
    search->expanded = search->leg = 0;
    search->observer = NULL;
    wp_path_clear(&search->earlier_legs.path, WP_DETAIL_TURNS);
    /* What the last leg cannot run is refused before the first. */
    if (options->via_count > 0) {
        WP_TRY(choose(search, space, options));
    }
    return options->ways_out ? begin_inside(search, options->ways_out) : begin_leg(search);
}

static wp_status trace_leg(wp_search *search, wp_detail detail)
{
    wp_path_clear(&search->path, detail);
    return search->search_ops ? search->search_ops->trace(search) : WP_OK;
}

static wp_status close_ways_out(wp_search *search)
{
    const wp_offmesh_links *offmesh_links = NULL;
    WP_TRY(wp_offmesh_links_on(&offmesh_links, search->offmesh_links, search->space->once_out));
    wp_ref_release(search->offmesh_links);
    search->options.movement.offmesh_links = search->offmesh_links = offmesh_links;
    search->space = search->space->once_out;
    return WP_OK;
}

static wp_status begin_next_leg(wp_search *search)
{
    WP_TRY(trace_leg(search, search->options.keeps_cells ? WP_DETAIL_CELLS : WP_DETAIL_TURNS));
    WP_TRY(wp_path_append(&search->earlier_legs.path, &search->path));
    search->earlier_legs.is_optimal &= search->optimal;
    search->has_snapped_via |= search->has_snapped_goal;
    search->leg++;
    if (search->space->once_out) {
        WP_TRY(close_ways_out(search));
    }
    return continue_from_earlier_legs(search);
}

/* Goes on to the next of the equally near goals and, after the last, back to the cheapest. */
static wp_status try_next_goal(wp_search *search)
{
    size_t tried = search->tried_ties.count++;
    if (search->outcome == WP_FOUND && search->path.cost < search->tried_ties.least_cost) {
        search->tried_ties.least_cost = search->path.cost;
        search->tried_ties.cheapest = tried;
    }
    bool is_last = search->tried_ties.count == search->ties.count;
    if (is_last && (isinf(search->tried_ties.least_cost) || search->tried_ties.cheapest == tried)) {
        return WP_OK;
    }
    search->goal = search->ties.ties[is_last ? search->tried_ties.cheapest : tried + 1];
    return begin(search);
}

/* Whether stale components may have put an end in an area that an edit has cut off. Components
 * decide where a partial path leads, and which area a point belongs to where areas touch. */
static bool may_be_misplaced(const wp_search *search)
{
    const wp_space *space = search->space;
    const wp_path_options *options = &search->options;
    if (!space->has_stale_components || search->outcome == WP_FOUND || options->goals ||
        options->movement.offmesh_links || wp_is_walker(search->algorithm)) {
        return false;
    }
    const wp_space_methods *methods = space->methods;
    return (options->partial && search->outcome == WP_UNREACHABLE) ||
           (methods->is_ambiguous && (methods->is_ambiguous(space, &search->start) ||
                                      methods->is_ambiguous(space, &search->goal)));
}

static wp_status conclude(wp_search *search)
{
    if (may_be_misplaced(search)) {
        WP_TRY(wp_space_exact(search->space, &search->space));
        return place_ends(search);
    }
    bool has_more_goals = search->ties.count > 1 && search->tried_ties.count < search->ties.count;
    bool must_fit = search->has_loose_costs && isfinite(search->options.max_cost);
    if (search->outcome == WP_FOUND && (has_more_goals || must_fit)) {
        WP_TRY(trace_leg(search, WP_DETAIL_NONE));
        if (must_fit && search->path.cost > wp_cost_ceiling(search->options.max_cost)) {
            search->outcome = WP_OVER_MAX_COST;
        }
    }
    if (has_more_goals) {
        WP_TRY(try_next_goal(search));
    }
    if (wp_search_verdict(search) != WP_FOUND) {
        return WP_OK;
    }
    search->optimal &= search->earlier_legs.is_optimal;
    search->has_snapped_goal |=
        search->options.goals && search->options.goals->targets[search->target].is_snapped;
    return search->leg < search->asked.via_count ? begin_next_leg(search) : WP_OK;
}

wp_status wp_search_step(wp_search *search, wp_budget budget)
{
    if (search->outcome != WP_SEARCHING) {
        return WP_OK;
    }
    uint64_t allowed = search->options.max_expansions - search->expanded;
    if (budget.expansions > allowed) {
        budget.expansions = allowed;
    }
    WP_ASSERT(search->search_ops);
    WP_TRY(search->search_ops->step(search, budget));
    if (search->outcome != WP_SEARCHING) {
        WP_TRY(conclude(search));
        if (search->asked.ways_out) {
            WP_TRY(try_other_ways_out(search, search->asked.ways_out));
        }
    }
    if (search->outcome == WP_SEARCHING && search->expanded == search->options.max_expansions) {
        search->outcome = WP_OVER_MAX_EXPANSIONS;
    }
    return search->outcome == WP_SEARCHING ? wp_search_pool_count(search) : WP_OK;
}

wp_status wp_search_trace(wp_search *search, wp_detail detail)
{
    WP_TRY(trace_leg(search, detail));
    if (search->earlier_legs.path.points.count == 0) {
        return WP_OK;
    }
    wp_path_clear(&search->joined, detail);
    WP_TRY(wp_path_append(&search->joined, &search->earlier_legs.path));
    WP_TRY(wp_path_append(&search->joined, &search->path));
    wp_search_take_joined(search);
    return WP_OK;
}
