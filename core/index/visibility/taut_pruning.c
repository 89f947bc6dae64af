#include "index/visibility/taut_pruning.h"

#include "base/containers/sort.h"
#include "index/build_budget.h"

static double room_at(const wp_navmesh *mesh, const wp_reflex_vertex *reflex)
{
    double room = wp_cross(reflex->first_wall, reflex->last_wall) == 0 ? 0 : INFINITY;
    wp_point origin = {0, 0};
    for (uint32_t outgoing = reflex->first_half_edge; outgoing != WP_NONE;
         outgoing = wp_fan_next(mesh, outgoing, reflex->first_half_edge)) {
        for (const wp_half_edge *half_edge =
                 wp_half_edge_at(mesh, wp_half_edge_at(mesh, outgoing)->next);
             half_edge->next != outgoing; half_edge = wp_half_edge_at(mesh, half_edge->next)) {
            wp_point a = wp_fixed_to_point(wp_vector(reflex->at, half_edge->at));
            wp_point b =
                wp_fixed_to_point(wp_vector(reflex->at, wp_half_edge_end(mesh, half_edge)));
            room = wp_min(room, wp_segment_distance(a, b, origin));
        }
    }
    return room;
}

wp_bend wp_bend_at(const wp_navmesh *mesh, uint32_t reflex, float sure_saving)
{
    const wp_reflex_vertex *vertex = &mesh->reflex_vertices.items[reflex];
    float room = (float)room_at(mesh, vertex);
    /* A winding vertex has no room, so every bend is allowed and any bearings will do. */
    wp_fixed_point wall =
        wp_reflex_vertex_is_winding(vertex) ? (wp_fixed_point){1, 0} : vertex->first_wall;
    return (wp_bend){
        vertex->at, {(float)wall.x, (float)wall.y}, room, wp_least_spread(sure_saving, room)};
}

float wp_sure_saving(const wp_navmesh *mesh)
{
    /* A shortest path crosses no polygon twice. */
    double longest = 0;
    for (size_t i = 0; i < mesh->half_edges.count; i++) {
        const wp_half_edge *half_edge = &mesh->half_edges.items[i];
        longest += wp_vector_length(wp_half_edge_vector(mesh, half_edge)) / 2;
    }
    return (float)(longest * 1e-12);
}

typedef struct ordering {
    const wp_navmesh *mesh;
    const wp_bend *bends;
    wp_reflex_graph *graph;
    float *bearings; /* by edge */
    wp_keyed *order; /* for one reflex vertex */
} ordering;

static void sort_edges(const ordering *work, uint32_t reflex)
{
    uint32_t first = work->graph->firsts[reflex];
    uint32_t count = work->graph->firsts[reflex + 1] - first;
    wp_edge *edges = work->graph->edges + first;
    for (uint32_t i = 0; i < count; i++) {
        float bearing = wp_bearing_between(work->mesh, work->bends, reflex, edges[i].node);
        work->order[i] = (wp_keyed){wp_key_of(bearing), edges[i].node};
    }
    wp_sort_keyed(work->order, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = work->order[i].item;
        edges[i] = (wp_edge){
            next, wp_vector_length(wp_vector(work->bends[reflex].at, work->bends[next].at))};
        work->bearings[first + i] = wp_bearing_between(work->mesh, work->bends, reflex, next);
    }
}

/* Returns the first edge of the run whose bearing is greater than `bearing`, or else the run's
 * end. */
static uint32_t first_past(const ordering *work, wp_edge_range range, float bearing)
{
    size_t index = 0;
    WP_LOWER_BOUND(index, range.end - range.first,
                   !(work->bearings[range.first + index] > bearing));
    return range.first + (uint32_t)index;
}

static wp_edge_range taut_successors_of(const ordering *work, uint32_t from, uint32_t to)
{
    wp_edge_range all = {work->graph->firsts[to], work->graph->firsts[to + 1]};
    float back = wp_bearing_between(work->mesh, work->bends, to, from);
    float spread = work->bends[to].spread;
    wp_edge_range low = {all.first, first_past(work, all, back - spread)};
    wp_edge_range high = {first_past(work, all, back + spread), all.end};
    if (low.first == low.end) {
        return high;
    }
    return high.first == high.end ? low : all;
}

static wp_status restrict_all(const ordering *work, wp_index_budget *budget)
{
    wp_reflex_graph *graph = work->graph;
    WP_TRY_ALLOC(graph->taut_successors && work->bearings && work->order);
    for (uint32_t reflex = 0; reflex < work->mesh->reflex_vertices.count; reflex++) {
        WP_TRY(wp_allow_work(budget,
                             16 * (uint64_t)(graph->firsts[reflex + 1] - graph->firsts[reflex])));
        sort_edges(work, reflex);
    }

    for (uint32_t reflex = 0; reflex < work->mesh->reflex_vertices.count; reflex++) {
        WP_TRY(wp_cancel_poll(budget->cancel));
        for (uint32_t i = graph->firsts[reflex]; i < graph->firsts[reflex + 1]; i++) {
            graph->taut_successors[i] = taut_successors_of(work, reflex, graph->edges[i].node);
        }
    }
    return WP_OK;
}

wp_status wp_bends_restrict(wp_reflex_graph *graph, const wp_navmesh *mesh, const wp_bend *bends,
                            wp_index_budget *budget)
{
    size_t count = graph->firsts[mesh->reflex_vertices.count];
    size_t bytes = count * (sizeof(wp_edge_range) + sizeof(float)) +
                   mesh->reflex_vertices.count * sizeof(wp_keyed);
    WP_TRY(wp_allow_bytes(budget, bytes, 1));

    graph->taut_successors = wp_allocate(count, sizeof(wp_edge_range));
    ordering work = {mesh, bends, graph, wp_allocate(count, sizeof(float)),
                     wp_allocate(mesh->reflex_vertices.count, sizeof(wp_keyed))};
    wp_status status = restrict_all(&work, budget);
    wp_free(work.bearings);
    wp_free(work.order);
    return status;
}
