/* A wave heads for the goals. Each view is searched for sites and feet, and the cheapest so far
 * bounds the wave, so when that is spent there is none cheaper. */
#include "navmesh/search/polyanya_goals.h"

#include "navmesh/poly_bvh.h"
#include "navmesh/query/ray.h"
#include "navmesh/search/final_segment.h"
#include "navmesh/search/goal_search_state.h"
#include "navmesh/search/waypoints.h"

enum {
    MOST_GOAL_POLYGONS = 1024 /* with more, it is not worth knowing which dead ends have none */
};

typedef struct seeking {
    wp_search *search;
    wp_goal_search_state *quest;
    wp_approach best; /* a goal, once `is_found` */
    wp_node best_root;
    bool is_found;
} seeking;

static void offer_goal(seeking *s, wp_poly_point goal, double way)
{
    wp_polyanya_multi *wave = &s->quest->wave;
    double cost = wave->frontier.root_cost + way;
    wave->frontier.met_ceiling |= cost > wave->ceiling;
    if (cost < wave->bound && cost <= wave->ceiling) {
        s->best = (wp_approach){goal, 0, cost};
        s->best_root = wave->frontier.root;
        s->is_found = true;
        wave->bound = cost;
    }
}

static wp_status look_for_goals(seeking *s, uint32_t polygon, const wp_interval *cone)
{
    wp_polyanya_multi *wave = &s->quest->wave;
    wp_goal_candidates *sites = &s->quest->sites;
    wp_polygon_sites own;
    WP_TRY(wp_goal_candidates_recall(sites, polygon, &own));
    for (size_t i = own.first; i < own.first + own.count; i++) {
        wp_fixed_point way = wp_way(wave->frontier.root_point.at, sites->places.items[i].at);
        if (wp_interval_includes(cone, way)) {
            offer_goal(s, sites->places.items[i], wp_way_length(way));
        }
    }
    wp_foot_hunt hunt = {wave->frontier.root_point, polygon, NULL,
                         wave->bound - wave->frontier.root_cost};
    if (own.has_feet && wp_find_foot(sites->aim, &hunt)) {
        offer_goal(s, hunt.foot, hunt.cost);
    }
    wave->budget.work -= sites->work + hunt.work + (int64_t)own.count / 16;
    sites->work = 0;
    return WP_OK;
}

/* A hunt from the root's own polygon keeps to one branch of a fork, so each of its polygons has
 * one. */
static void look_for_feet_from_fork(seeking *s, uint32_t polygon)
{
    wp_polyanya_multi *wave = &s->quest->wave;
    wp_foot_hunt hunt = {{wave->frontier.root_point.at, polygon},
                         WP_NONE,
                         NULL,
                         wave->bound - wave->frontier.root_cost};
    if (wp_navmesh_fork_at(wave->frontier.mesh, hunt.from) != WP_NONE &&
        wp_find_foot(&s->quest->aim, &hunt)) {
        offer_goal(s, hunt.foot, hunt.cost);
    }
    wave->budget.work -= hunt.work;
}

static wp_status visit(wp_polyanya_multi *wave, uint32_t polygon, const wp_interval *cone,
                       double near)
{
    seeking *s = wave->owner;
    const wp_goal_region *aim = &s->quest->aim;
    /* Any other root has been walked to, and the walk would have ended sooner. */
    if (near == 0 && wave->frontier.root >= wave->first_exit &&
        wp_goal_region_is_met(aim, wave->frontier.root_point)) {
        offer_goal(s, wave->frontier.root_point, 0);
    }
    WP_TRY(look_for_goals(s, polygon, cone));
    if (near == 0 && !aim->goals->are_points) {
        look_for_feet_from_fork(s, polygon);
    }
    wp_stance stance = {wave->frontier.root_point, wave->frontier.root_cost, 1,
                        wave->ceiling / wp_cost_ceiling(1)};
    if (s->search->options.partial && !s->is_found &&
        wp_approach_within(aim, &stance, polygon, &s->best)) {
        s->best_root = wave->frontier.root;
    }
    return WP_OK;
}

static wp_status step(wp_search *search, wp_budget budget)
{
    const seeking *s = search->state;
    wp_polyanya_multi *wave = &s->quest->wave;
    wave->frontier.observer = search->observer;
    wave->budget = budget;
    wave->expanded = search->expanded;
    WP_TRY(wp_polyanya_multi_step(wave));
    search->expanded = wave->expanded;
    search->optimal &= !s->quest->sites.has_passed_target;
    wp_goal_search_state_declare_memory(s->quest);
    if (wave->is_spent) {
        search->outcome = s->is_found                  ? WP_FOUND
                          : wave->frontier.met_ceiling ? WP_OVER_MAX_COST
                                                       : WP_UNREACHABLE;
    }
    if (search->outcome == WP_FOUND && search->options.goals) {
        search->goal = wp_goal_region_location(&s->quest->aim, s->best.place, &search->target);
    }
    return WP_OK;
}

/* Adds the search's turns to what it has joined so far, and empties them. */
static wp_status join_stretch(const wp_polyanya_multi *wave, wp_search *search,
                              const wp_location *from, const wp_location *to)
{
    wp_path_clear(&search->path, search->joined.detail);
    WP_TRY(wp_navmesh_finish_path(wave->frontier.mesh, search, from, to, true));
    search->turns.count = 0;
    return wp_path_append(&search->joined, &search->path);
}

static wp_status join_link(wp_search *search, uint32_t entry, uint32_t exit)
{
    const wp_movement *movement = &search->options.movement;
    const wp_offmesh_link *cheapest = movement->offmesh_links->lists[WP_FORWARD];
    double least = INFINITY;
    WP_OFFMESH_LINKS_EACH(offmesh_link, movement->offmesh_links, entry, WP_FORWARD)
    {
        if (offmesh_link->to == exit &&
            wp_offmesh_link_cost(offmesh_link, &movement->prices) < least) {
            least = wp_offmesh_link_cost(offmesh_link, &movement->prices);
            cheapest = offmesh_link;
        }
    }
    return wp_path_take_link(&search->joined, cheapest->link->id, cheapest->length, least);
}

/* Sets the chain to the nodes from the source to this one. */
static wp_status find_chain(const wp_polyanya_multi *wave, wp_search *search, wp_node node)
{
    search->chain.count = 0;
    for (; node < wave->first_source; node = wp_polyanya_multi_parent(wave, node)) {
        WP_TRY_ALLOC(WP_PUSH(&search->chain, node));
    }
    WP_TRY_ALLOC(WP_PUSH(&search->chain, node));
    WP_REVERSE(&search->chain);
    return WP_OK;
}

static wp_status trace(wp_search *search)
{
    const seeking *s = search->state;
    const wp_polyanya_multi *wave = &s->quest->wave;
    bool has_end = search->outcome == WP_FOUND || wp_search_falls_short(search);
    WP_TRY(find_chain(wave, search, has_end ? s->best_root : wave->frontier.root));
    const wp_node *chain = search->chain.items;
    wp_location from = search->start;
    from.index = wave->sources.items[chain[0] - wave->first_source].polygon;
    wp_path_clear(&search->joined, search->path.detail);
    search->turns.count = 0;
    for (size_t i = 0; i < search->chain.count; i++) {
        if (i > 0 && chain[i] >= wave->first_exit) {
            uint32_t entry = wp_polyanya_multi_end(wave, chain[i - 1]);
            uint32_t exit = wp_polyanya_multi_end(wave, chain[i]);
            WP_TRY(join_stretch(wave, search, &from, &wave->gates.ends[entry]));
            WP_TRY(join_link(search, entry, exit));
            from = wave->gates.ends[exit];
        }
        WP_TRY_ALLOC(WP_PUSH(&search->turns, wp_polyanya_multi_place(wave, chain[i])));
    }
    WP_TRY_ALLOC(!has_end || WP_PUSH(&search->turns, s->best.place));
    WP_TRY(join_stretch(wave, search, &from, search->outcome == WP_FOUND ? &search->goal : NULL));
    wp_search_take_joined(search);
    return WP_OK;
}

static wp_status confine(wp_polyanya_multi *wave, const wp_goal_region *aim)
{
    wp_keyed_list polygons = {0};
    wp_status status = WP_OK;
    for (size_t i = 0; status == WP_OK && i < aim->capsules.count; i++) {
        wp_box box =
            wp_box_grown(wp_curve_box(&aim->capsules.items[i].spine), aim->range + aim->slack);
        status = wp_navmesh_find_within(wave->frontier.mesh, &box, MOST_GOAL_POLYGONS, &polygons);
    }
    if (status == WP_OK) {
        status = wp_polyanya_multi_confine(wave, &polygons);
    }
    WP_ARRAY_FREE(&polygons);
    return status == WP_TOO_MANY_VERTICES ? WP_OK : status;
}

wp_status wp_seek_start(const wp_navmesh *mesh, wp_search *search)
{
    static const wp_search_ops search_ops = {.step = step, .trace = trace};
    const wp_path_options *options = &search->options;
    seeking *s = wp_arena_allocate(&search->arena, 1, sizeof *s);
    WP_TRY_ALLOC(s);
    *s = (seeking){search};
    WP_TRY(wp_goal_search_state_create(&s->quest, mesh, search));
    const wp_goal_region *aim = &s->quest->aim;
    wp_polyanya_multi *wave = &s->quest->wave;
    *wave = (wp_polyanya_multi){.frontier = {mesh, &search->nodes, &search->open},
                                .movement = &options->movement,
                                .direction = WP_FORWARD,
                                .visit = visit,
                                .owner = s,
                                .aim = aim,
                                .fills_budget = options->partial,

                                .arena = &search->arena};
    WP_TRY(wp_polyanya_multi_begin(wave, options->max_cost));
    WP_TRY(wp_polyanya_multi_add_sources_at(wave, wp_poly_point_of(&search->start)));
    s->best =
        (wp_approach){wave->sources.items[0],
                      wp_goal_region_shortfall(aim, wp_fixed_to_point(search->start.fixed_point),
                                               search->start.index),
                      0};
    s->best_root = wave->first_source;
    if (s->best.shortfall > 0 && !wp_goal_region_has_thresholds(aim) &&
        (!options->partial || aim->capsules.count == 0)) {
        WP_TRY(confine(wave, aim));
    }
    search->optimal = true;
    search->search_ops = &search_ops;
    search->state = s;
    return WP_OK;
}
