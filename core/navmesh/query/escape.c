/* This is Dijkstra's search over the reflex vertices. From each one, a visibility walk looks for
 * more reflex vertices and for the border of the overlaid mesh. Usually the start sees the way out,
 * and no other walk is needed. */
#include "navmesh/query/escape.h"

#include <stdlib.h>

#include "base/containers/heap.h"
#include "geometry/rounding.h"
#include "navmesh/query/pinch.h"
#include "navmesh/query/polygons.h"
#include "navmesh/query/visibility_walk.h"
#include "navmesh/search/waypoints.h"

/* The start, a reflex vertex or an exit, with a path to it. */
typedef struct stop {
    wp_poly_point poly_point;
    double steps;
    uint32_t before; /* an index into the turns, or WP_NONE */
    uint32_t reflex;
} stop;

typedef struct escape_search {
    wp_visibility_walk walk;
    double slack; /* in steps: paths that differ by no more are equally short */
    double least; /* the length of the shortest way out so far */
    uint32_t current;
    WP_ARRAY(stop) turns;
    WP_ARRAY(stop) exits;
    wp_heap heap;             /* of turns */
    wp_nodes reflex_vertices; /* each has the length of the shortest path to it so far */
    bool lacks_memory;
} escape_search;

static void on_border(wp_visibility_walk *walk, wp_poly_point point, double steps)
{
    escape_search *e = WP_CONTAINER(walk, escape_search, walk);
    double behind = e->turns.items[e->current].steps;
    e->lacks_memory |= !WP_PUSH(&e->exits, (stop){point, behind + steps, e->current});
    e->least = wp_min(e->least, behind + steps);
    walk->reach = e->least + e->slack - behind;
}

static bool add_turn(escape_search *e, stop turn)
{
    if (!wp_heap_reserve(&e->heap, 1) || !WP_PUSH(&e->turns, turn)) {
        return false;
    }
    wp_heap_push(&e->heap, wp_heap_key_of(turn.steps, e->turns.count - 1));
    return true;
}

static void on_reflex_vertex(wp_visibility_walk *walk, const wp_half_edge *half_edge, double steps)
{
    escape_search *e = WP_CONTAINER(walk, escape_search, walk);
    steps += e->turns.items[e->current].steps;
    wp_record *record = wp_nodes_write(&e->reflex_vertices, half_edge->reflex);
    if (!record) {
        e->lacks_memory = true;
    } else if (!wp_record_is_seen(&e->reflex_vertices, record) || steps < record->cost) {
        *record = (wp_record){steps, half_edge->reflex, e->reflex_vertices.stamp};
        stop turn = {{half_edge->at, half_edge->polygon}, steps, e->current, half_edge->reflex};
        e->lacks_memory |= !add_turn(e, turn);
    }
}

static wp_status find_exits(escape_search *e, wp_poly_point start, const wp_cancel *cancel)
{
    WP_TRY(wp_nodes_begin(&e->reflex_vertices, 0, true));
    WP_TRY_ALLOC(add_turn(e, (stop){start, 0, WP_NONE, WP_NONE}));
    while (e->heap.count > 0 && wp_heap_cost(e->heap.items[0]) < e->least) {
        WP_TRY(wp_cancel_poll(cancel));
        e->current = (uint32_t)wp_heap_pop(&e->heap);
        stop turn = e->turns.items[e->current];
        if (turn.reflex == WP_NONE ||
            turn.steps == wp_nodes_at(&e->reflex_vertices, turn.reflex)->cost) {
            e->walk.eye = turn.poly_point;
            e->walk.reach = e->least + e->slack - turn.steps;
            wp_visibility_walk_around(&e->walk);
            WP_TRY_ALLOC(!e->lacks_memory);
        }
    }
    return WP_OK;
}

static int compare_exits(const void *first, const void *second)
{
    const stop *a = first;
    const stop *b = second;
    if (a->steps != b->steps) {
        return a->steps < b->steps ? -1 : 1;
    }
    if (a->poly_point.at.x != b->poly_point.at.x) {
        return a->poly_point.at.x < b->poly_point.at.x ? -1 : 1;
    }
    return (a->poly_point.at.y > b->poly_point.at.y) - (a->poly_point.at.y < b->poly_point.at.y);
}

/* Every point of a circle is equally near to its centre, so exits that are close together are
 * dropped. About a dozen remain. */
static bool is_beside_another(const wp_ways_out *ways, wp_point exit)
{
    bool is_beside = false;
    for (size_t i = 0; i < ways->count; i++) {
        const wp_path *other = &ways->paths[i];
        is_beside |= wp_distance(exit, wp_path_end(other).point) < other->length / 2;
    }
    return is_beside;
}

/* The path is smoothed because that also measures it, and lays it on a level's surface. */
static wp_status add_way(const escape_search *e, wp_ways_out *ways, const stop *exit,
                         const wp_prices *prices)
{
    const wp_navmesh *target = e->walk.target;
    wp_position end = wp_navmesh_position(target, wp_navmesh_off_pinch(target, exit->poly_point));
    if (is_beside_another(ways, end.point)) {
        return WP_OK;
    }
    wp_path *path = &ways->paths[ways->count];
    wp_path_clear(path, WP_DETAIL_TURNS);
    WP_TRY_ALLOC(WP_PUSH(&path->points, end));
    for (uint32_t turn = exit->before; turn != 0; turn = e->turns.items[turn].before) {
        wp_position reflex = wp_navmesh_position(e->walk.ground, e->turns.items[turn].poly_point);
        WP_TRY_ALLOC(WP_PUSH(&path->points, reflex));
    }
    WP_TRY_ALLOC(WP_PUSH(&path->points, wp_position_of(&ways->start)));
    WP_REVERSE(&path->points);
    size_t blocked_at = 0;
    WP_TRY(wp_navmesh_smooth(ways->ground, &(wp_movement){.prices = *prices}, path, &blocked_at,
                             NULL));
    ways->count += blocked_at == SIZE_MAX;
    return WP_OK;
}

static wp_status add_ways(escape_search *e, wp_ways_out *ways, const wp_prices *prices)
{
    if (e->exits.count == 0) {
        return WP_OK;
    }
    qsort(e->exits.items, e->exits.count, sizeof(stop), compare_exits);
    for (size_t i = 0; i < e->exits.count && ways->count < WP_COUNT(ways->paths); i++) {
        if (e->exits.items[i].steps <= e->least + e->slack) {
            WP_TRY(add_way(e, ways, &e->exits.items[i], prices));
        }
    }
    return WP_OK;
}

wp_status wp_navmesh_find_ways_out(wp_ways_out *ways, const wp_space *overlaid,
                                   const wp_prices *prices, const wp_cancel *cancel)
{
    const wp_navmesh *ground = (const wp_navmesh *)ways->ground;
    double allowance = wp_rounding_allowance(&ground->bounds, ways->start.point);
    escape_search e = {.walk = {.ground = ground,
                                .target = (const wp_navmesh *)overlaid,
                                .on_border = on_border,
                                .on_reflex_vertex = on_reflex_vertex},
                       .slack = allowance / ground->lattice.step,
                       .least = INFINITY};
    ways->count = 0;
    wp_status status = find_exits(&e, wp_poly_point_of(&ways->start), cancel);
    if (status == WP_OK) {
        status = add_ways(&e, ways, prices);
    }
    WP_ARRAY_FREE(&e.turns);
    WP_ARRAY_FREE(&e.exits);
    WP_ARRAY_FREE(&e.heap);
    wp_nodes_free(&e.reflex_vertices);
    return status;
}
