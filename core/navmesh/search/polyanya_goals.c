/* Multi-source Polyanya heads for the goal region. Each view is searched for goal candidates and
 * for perpendicular projections onto the region. The cheapest goal so far bounds the search, so no
 * cheaper goal remains when the search ends. */
#include "navmesh/search/polyanya_goals.h"

#include "navmesh/poly_bvh.h"
#include "navmesh/query/ray.h"
#include "navmesh/search/final_segment.h"
#include "navmesh/search/goal_search_state.h"
#include "navmesh/search/waypoints.h"

enum {
    MOST_GOAL_POLYGONS = 1024 /* with more, pruning dead ends is not worth the cost */
};

typedef struct goal_search {
    wp_search *search;
    wp_goal_search_state *goal_state;
    wp_end_point best; /* a goal, once `is_found` */
    wp_node best_root;
    bool is_found;
} goal_search;

static void offer_goal(goal_search *s, wp_poly_point goal, double length)
{
    wp_polyanya_multi *multi = &s->goal_state->multi;
    double cost = multi->frontier.root_cost + length;
    multi->frontier.met_ceiling |= cost > multi->ceiling;
    if (cost < multi->bound && cost <= multi->ceiling) {
        s->best = (wp_end_point){goal, 0, cost};
        s->best_root = multi->frontier.root;
        s->is_found = true;
        multi->bound = cost;
    }
}

static wp_status look_for_goals(goal_search *s, uint32_t polygon, const wp_interval *interval)
{
    wp_polyanya_multi *multi = &s->goal_state->multi;
    wp_goal_candidates *candidates = &s->goal_state->candidates;
    wp_polygon_candidates found;
    WP_TRY(wp_goal_candidates_recall(candidates, polygon, &found));
    for (size_t i = found.first; i < found.first + found.count; i++) {
        wp_fixed_point vector =
            wp_vector(multi->frontier.root_point.at, candidates->poly_points.items[i].at);
        if (wp_interval_includes(interval, vector)) {
            offer_goal(s, candidates->poly_points.items[i], wp_vector_length(vector));
        }
    }
    wp_closest_point_query query = {multi->frontier.root_point, polygon, NULL,
                                    multi->bound - multi->frontier.root_cost};
    if (found.has_border && wp_find_closest_point(candidates->region, &query)) {
        offer_goal(s, query.projection, query.cost);
    }
    multi->budget.work -= candidates->work + query.work + (int64_t)found.count / 16;
    candidates->work = 0;
    return WP_OK;
}

/* A ray from the root's own polygon keeps to one branch of a fork, so a fork is projected from each
 * of its polygons. */
static void project_from_fork(goal_search *s, uint32_t polygon)
{
    wp_polyanya_multi *multi = &s->goal_state->multi;
    wp_closest_point_query query = {{multi->frontier.root_point.at, polygon},
                                    WP_NONE,
                                    NULL,
                                    multi->bound - multi->frontier.root_cost};
    if (wp_navmesh_fork_at(multi->frontier.mesh, query.from) != WP_NONE &&
        wp_find_closest_point(&s->goal_state->region, &query)) {
        offer_goal(s, query.projection, query.cost);
    }
    multi->budget.work -= query.work;
}

static wp_status visit(wp_polyanya_multi *multi, uint32_t polygon, const wp_interval *interval,
                       double near)
{
    goal_search *s = multi->owner;
    const wp_goal_region *region = &s->goal_state->region;
    /* Only a source or a link's exit can be a goal itself. A walk to any other root would have met
     * the region sooner. */
    if (near == 0 && multi->frontier.root >= multi->first_exit &&
        wp_goal_region_is_met(region, multi->frontier.root_point)) {
        offer_goal(s, multi->frontier.root_point, 0);
    }
    WP_TRY(look_for_goals(s, polygon, interval));
    if (near == 0 && !region->goals->are_points) {
        project_from_fork(s, polygon);
    }
    wp_path_tip tip = {multi->frontier.root_point, multi->frontier.root_cost, 1,
                       multi->ceiling / wp_cost_ceiling(1)};
    if (s->search->options.partial && !s->is_found &&
        wp_improve_end_point(region, &tip, polygon, &s->best)) {
        s->best_root = multi->frontier.root;
    }
    return WP_OK;
}

static wp_status step(wp_search *search, wp_budget budget)
{
    const goal_search *s = search->state;
    wp_polyanya_multi *multi = &s->goal_state->multi;
    multi->frontier.observer = search->observer;
    multi->budget = budget;
    multi->expanded = search->expanded;
    WP_TRY(wp_polyanya_multi_step(multi));
    search->expanded = multi->expanded;
    search->optimal &= !s->goal_state->candidates.has_passed_target;
    wp_goal_search_state_declare_memory(s->goal_state);
    if (multi->is_spent && s->is_found) {
        search->outcome = WP_FOUND;
    } else if (multi->is_spent) {
        search->outcome = multi->frontier.met_ceiling ? WP_OVER_MAX_COST : WP_UNREACHABLE;
    }
    if (search->outcome == WP_FOUND && search->options.goals) {
        search->goal =
            wp_goal_region_location(&s->goal_state->region, s->best.poly_point, &search->target);
    }
    return WP_OK;
}

/* Appends the search's turns to its joined path, and empties them. */
static wp_status join_stretch(const wp_polyanya_multi *multi, wp_search *search,
                              const wp_location *from, const wp_location *to)
{
    wp_path_clear(&search->path, search->joined.detail);
    WP_TRY(wp_navmesh_finish_path(multi->frontier.mesh, search, from, to, true));
    search->turns.count = 0;
    return wp_path_append(&search->joined, &search->path);
}

static wp_status join_link(wp_search *search, uint32_t entry, uint32_t exit)
{
    const wp_movement *movement = &search->options.movement;
    const wp_offmesh_link *cheapest = movement->offmesh_links->lists[WP_FORWARD];
    double least = INFINITY;
    WP_OFFMESH_LINKS_EACH(link, movement->offmesh_links, entry, WP_FORWARD)
    {
        if (link->to == exit && wp_offmesh_link_cost(link, &movement->prices) < least) {
            least = wp_offmesh_link_cost(link, &movement->prices);
            cheapest = link;
        }
    }
    return wp_path_take_link(&search->joined, cheapest->link->id, cheapest->length, least);
}

/* Sets the chain to the nodes from the source to this one. */
static wp_status find_chain(const wp_polyanya_multi *multi, wp_search *search, wp_node node)
{
    search->chain.count = 0;
    for (; node < multi->first_source; node = wp_polyanya_multi_parent(multi, node)) {
        WP_TRY_ALLOC(WP_PUSH(&search->chain, node));
    }
    WP_TRY_ALLOC(WP_PUSH(&search->chain, node));
    WP_REVERSE(&search->chain);
    return WP_OK;
}

static wp_status trace(wp_search *search)
{
    const goal_search *s = search->state;
    const wp_polyanya_multi *multi = &s->goal_state->multi;
    bool has_end = search->outcome == WP_FOUND || wp_search_falls_short(search);
    WP_TRY(find_chain(multi, search, has_end ? s->best_root : multi->frontier.root));
    const wp_node *chain = search->chain.items;
    wp_location from = search->start;
    from.index = multi->sources.items[chain[0] - multi->first_source].polygon;
    wp_path_clear(&search->joined, search->path.detail);
    search->turns.count = 0;
    for (size_t i = 0; i < search->chain.count; i++) {
        if (i > 0 && chain[i] >= multi->first_exit) {
            uint32_t entry = wp_polyanya_multi_end(multi, chain[i - 1]);
            uint32_t exit = wp_polyanya_multi_end(multi, chain[i]);
            WP_TRY(join_stretch(multi, search, &from, &multi->endpoints.ends[entry]));
            WP_TRY(join_link(search, entry, exit));
            from = multi->endpoints.ends[exit];
        }
        WP_TRY_ALLOC(WP_PUSH(&search->turns, wp_polyanya_multi_poly_point(multi, chain[i])));
    }
    WP_TRY_ALLOC(!has_end || WP_PUSH(&search->turns, s->best.poly_point));
    WP_TRY(join_stretch(multi, search, &from, search->outcome == WP_FOUND ? &search->goal : NULL));
    wp_search_take_joined(search);
    return WP_OK;
}

static wp_status confine(wp_polyanya_multi *multi, const wp_goal_region *region)
{
    wp_keyed_list polygons = {0};
    wp_status status = WP_OK;
    for (size_t i = 0; status == WP_OK && i < region->capsules.count; i++) {
        wp_box box = wp_box_grown(wp_curve_box(&region->capsules.items[i].spine),
                                  region->range + region->slack);
        status = wp_navmesh_find_within(multi->frontier.mesh, &box, MOST_GOAL_POLYGONS, &polygons);
    }
    if (status == WP_OK) {
        status = wp_polyanya_multi_confine(multi, &polygons);
    }
    WP_ARRAY_FREE(&polygons);
    return status == WP_TOO_MANY_VERTICES ? WP_OK : status;
}

wp_status wp_polyanya_goals_start(const wp_navmesh *mesh, wp_search *search)
{
    static const wp_search_ops search_ops = {.step = step, .trace = trace};
    const wp_path_options *options = &search->options;
    goal_search *s = wp_arena_allocate(&search->arena, 1, sizeof *s);
    WP_TRY_ALLOC(s);
    *s = (goal_search){search};
    WP_TRY(wp_goal_search_state_create(&s->goal_state, mesh, search));
    const wp_goal_region *region = &s->goal_state->region;
    wp_polyanya_multi *multi = &s->goal_state->multi;
    *multi = (wp_polyanya_multi){.frontier = {mesh, &search->nodes, &search->open},
                                 .movement = &options->movement,
                                 .direction = WP_FORWARD,
                                 .visit = visit,
                                 .owner = s,
                                 .region = region,
                                 .fills_budget = options->partial,

                                 .arena = &search->arena};
    WP_TRY(wp_polyanya_multi_begin(multi, options->max_cost));
    WP_TRY(wp_polyanya_multi_add_sources_at(multi, wp_poly_point_of(&search->start)));
    s->best = (wp_end_point){multi->sources.items[0],
                             wp_goal_region_shortfall(region,
                                                      wp_fixed_to_point(search->start.fixed_point),
                                                      search->start.index),
                             0};
    s->best_root = multi->first_source;
    if (s->best.shortfall > 0 && !wp_goal_region_has_thresholds(region) &&
        (!options->partial || region->capsules.count == 0)) {
        WP_TRY(confine(multi, region));
    }
    search->optimal = true;
    search->search_ops = &search_ops;
    search->state = s;
    return WP_OK;
}
