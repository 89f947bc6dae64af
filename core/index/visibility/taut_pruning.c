#include "index/visibility/taut_pruning.h"

#include "base/containers/sort.h"
#include "index/build_budget.h"

static double room_at(const wp_navmesh *mesh, const wp_reflex_vertex *corner)
{
    double room = wp_cross(corner->first_wall, corner->last_wall) == 0 ? 0 : INFINITY;
    wp_point origin = {0, 0};
    for (uint32_t own = corner->first_half_edge; own != WP_NONE;
         own = wp_fan_next(mesh, own, corner->first_half_edge)) {
        for (const wp_half_edge *half_edge =
                 wp_half_edge_at(mesh, wp_half_edge_at(mesh, own)->next);
             half_edge->next != own; half_edge = wp_half_edge_at(mesh, half_edge->next)) {
            wp_point a = wp_fixed_to_point(wp_way(corner->at, half_edge->at));
            wp_point b = wp_fixed_to_point(wp_way(corner->at, wp_half_edge_end(mesh, half_edge)));
            room = wp_min(room, wp_segment_distance(a, b, origin));
        }
    }
    return room;
}

wp_bend wp_bend_at(const wp_navmesh *mesh, uint32_t corner, float sure_saving)
{
    const wp_reflex_vertex *own = &mesh->corners.items[corner];
    float room = (float)room_at(mesh, own);
    /* A winding corner has no room, so all bends are allowed and any bearings will do. */
    wp_fixed_point wall =
        wp_reflex_vertex_is_winding(own) ? (wp_fixed_point){1, 0} : own->first_wall;
    return (wp_bend){
        own->at, {(float)wall.x, (float)wall.y}, room, wp_least_spread(sure_saving, room)};
}

float wp_sure_saving(const wp_navmesh *mesh)
{
    /* A shortest path crosses no polygon twice. */
    double longest = 0;
    for (size_t i = 0; i < mesh->half_edges.count; i++) {
        const wp_half_edge *half_edge = &mesh->half_edges.items[i];
        longest += wp_way_length(wp_way(half_edge->at, wp_half_edge_end(mesh, half_edge))) / 2;
    }
    return (float)(longest * 1e-12);
}

typedef struct ordering {
    const wp_navmesh *mesh;
    const wp_bend *bends;
    wp_corner_graph *graph;
    float *bearings; /* by edge */
    wp_keyed *order; /* for one corner */
} ordering;

static void sort_edges(const ordering *work, uint32_t corner)
{
    uint32_t first = work->graph->firsts[corner];
    uint32_t count = work->graph->firsts[corner + 1] - first;
    wp_edge *edges = work->graph->edges + first;
    for (uint32_t i = 0; i < count; i++) {
        float bearing = wp_bearing_between(work->mesh, work->bends, corner, edges[i].node);
        work->order[i] = (wp_keyed){wp_key_of(bearing), edges[i].node};
    }
    wp_sort_keyed(work->order, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = work->order[i].item;
        edges[i] =
            (wp_edge){next, wp_way_length(wp_way(work->bends[corner].at, work->bends[next].at))};
        work->bearings[first + i] = wp_bearing_between(work->mesh, work->bends, corner, next);
    }
}

/* The first edge of the run whose bearing is greater, or its end. */
static uint32_t first_past(const ordering *work, wp_edge_run run, float bearing)
{
    size_t index = 0;
    WP_LOWER_BOUND(index, run.end - run.first, !(work->bearings[run.first + index] > bearing));
    return run.first + (uint32_t)index;
}

static wp_edge_run sequels_of(const ordering *work, uint32_t from, uint32_t to)
{
    wp_edge_run all = {work->graph->firsts[to], work->graph->firsts[to + 1]};
    float back = wp_bearing_between(work->mesh, work->bends, to, from);
    float spread = work->bends[to].spread;
    wp_edge_run low = {all.first, first_past(work, all, back - spread)};
    wp_edge_run high = {first_past(work, all, back + spread), all.end};
    return low.first == low.end ? high : high.first == high.end ? low : all;
}

static wp_status restrict_all(const ordering *work, wp_index_budget *budget)
{
    wp_corner_graph *graph = work->graph;
    WP_TRY_ALLOC(graph->sequels && work->bearings && work->order);
    for (uint32_t corner = 0; corner < work->mesh->corners.count; corner++) {
        WP_TRY(wp_allow_work(budget,
                             16 * (uint64_t)(graph->firsts[corner + 1] - graph->firsts[corner])));
        sort_edges(work, corner);
    }

    for (uint32_t corner = 0; corner < work->mesh->corners.count; corner++) {
        WP_TRY(wp_cancel_poll(budget->cancel));
        for (uint32_t i = graph->firsts[corner]; i < graph->firsts[corner + 1]; i++) {
            graph->sequels[i] = sequels_of(work, corner, graph->edges[i].node);
        }
    }
    return WP_OK;
}

wp_status wp_bends_restrict(wp_corner_graph *graph, const wp_navmesh *mesh, const wp_bend *bends,
                            wp_index_budget *budget)
{
    size_t count = graph->firsts[mesh->corners.count];
    size_t bytes =
        count * (sizeof(wp_edge_run) + sizeof(float)) + mesh->corners.count * sizeof(wp_keyed);
    WP_TRY(wp_allow_bytes(budget, bytes, 1));

    graph->sequels = wp_allocate(count, sizeof(wp_edge_run));
    ordering work = {mesh, bends, graph, wp_allocate(count, sizeof(float)),
                     wp_allocate(mesh->corners.count, sizeof(wp_keyed))};
    wp_status status = restrict_all(&work, budget);
    wp_free(work.bearings);
    wp_free(work.order);
    return status;
}
