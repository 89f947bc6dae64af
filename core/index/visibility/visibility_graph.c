#include "index/visibility/visibility_graph.h"

#include "base/assert.h"
#include "index/build_budget.h"
#include "navmesh/search/interval.h"

enum {
    VIEW_BYTES = sizeof(wp_wedge) + sizeof(wp_rays),
    WORK_PER_VIEW = 16, /* for all passes, plus 1 for each edge of its polygon */
    SAMPLE_SIZE = 256   /* enough vertices to predict the whole */
};

/* An interval that waits to be expanded. Its root is a wedge. */
typedef struct anchored_interval {
    wp_interval interval;
    uint32_t right_anchor;
    uint32_t left_anchor;
} anchored_interval;

typedef struct reflex_pair {
    uint32_t low;
    uint32_t high;
} reflex_pair;

/* The mesh is scanned twice: to count the views and find the edges, and then to store the views. */
typedef struct graph_builder {
    const wp_navmesh *mesh;
    wp_visibility_graph *visibility;
    uint32_t first_vertex_anchor;
    uint32_t *last_seen_from; /* by vertex: 1 more than the last that had an edge to it */
    WP_ARRAY(reflex_pair) pairs;
    WP_ARRAY(anchored_interval) pending;
    anchored_interval current;
    size_t view_count;
    uint64_t effort; /* in units of work */
    bool lacks_memory;
} graph_builder;

static uint32_t anchor_of(const graph_builder *work, const wp_half_edge *half_edge)
{
    return half_edge->reflex != WP_NONE ? half_edge->reflex
                                        : work->first_vertex_anchor + half_edge->vertex;
}

/* Each edge is noted from its end with the lower index. Intervals have width, so that end may miss
 * a line that squeezes between two other reflex vertices; but then the graph has edges through
 * those. */
WP_INLINE void on_vertex(void *context, const wp_half_edge *half_edge)
{
    graph_builder *work = context;
    uint32_t root = work->current.interval.root / 2;
    if (work->visibility->rays || half_edge->reflex == WP_NONE || half_edge->reflex <= root ||
        work->last_seen_from[half_edge->reflex] == root + 1) {
        return;
    }
    const wp_reflex_vertex *reflex = &work->mesh->reflex_vertices.items[half_edge->reflex];
    wp_fixed_point vector = wp_vector(work->visibility->anchors[root], half_edge->at);
    wp_int128 first = wp_cross(vector, reflex->first_wall);
    wp_int128 last = wp_cross(vector, reflex->last_wall);
    if ((first >= 0 && last >= 0) || (first <= 0 && last <= 0)) {
        work->last_seen_from[half_edge->reflex] = root + 1;
        work->lacks_memory |= !WP_PUSH(&work->pairs, (reflex_pair){root, half_edge->reflex});
    }
}

WP_INLINE void on_edge(void *context, const wp_half_edge *half_edge, wp_fixed_point right,
                       wp_fixed_point left)
{
    graph_builder *work = context;
    if (half_edge->twin == WP_NONE) {
        return;
    }
    const anchored_interval *from = &work->current;
    const wp_half_edge *next = &work->mesh->half_edges.items[half_edge->next];
    anchored_interval onward = {
        {right, left, half_edge->twin, from->interval.root},
        wp_fixed_equal(right, from->interval.right) ? from->right_anchor
                                                    : anchor_of(work, half_edge),
        wp_fixed_equal(left, from->interval.left) ? from->left_anchor : anchor_of(work, next)};
    work->lacks_memory |= !WP_PUSH(&work->pending, onward);
}

/* Expands the current interval, and all the intervals that it generates. */
WP_WIDE static void expand_intervals(graph_builder *work)
{
    wp_visibility_graph *visibility = work->visibility;
    const anchored_interval *current = &work->current;
    wp_fixed_point root = visibility->anchors[current->interval.root / 2];
    while (true) {
        uint32_t polygon = work->mesh->half_edges.items[current->interval.entry].polygon;
        uint32_t view = visibility->views[polygon].first_idle++;
        if (visibility->rays) {
            visibility->wedges[view] = current->interval.root;
            visibility->rays[view] = (wp_rays){current->right_anchor, current->left_anchor};
        } else {
            work->view_count++;
            work->effort += WORK_PER_VIEW + work->mesh->polygons.items[polygon].half_edge_count;
        }
        wp_interval_spread(work->mesh, false, &current->interval, root, on_edge, on_vertex, work);
        if (work->pending.count == 0) {
            return;
        }
        work->current = work->pending.items[--work->pending.count];
    }
}

/* Goes through the polygons around the vertex, from the wedge's wall to its open edge. The first
 * wedge of a winding vertex has no open edge, and takes in all the polygons. */
static void scan_wedge(graph_builder *work, wp_wedge wedge)
{
    const wp_half_edge *half_edges = work->mesh->half_edges.items;
    const wp_reflex_vertex *reflex = &work->mesh->reflex_vertices.items[wedge / 2];
    bool is_first = wedge % 2 == 0;
    uint32_t edge_anchor = (uint32_t)work->mesh->reflex_vertices.count + wedge;
    wp_fixed_point edge = wp_vector(reflex->at, work->visibility->anchors[edge_anchor]);
    bool is_winding = wp_reflex_vertex_is_winding(reflex);
    const wp_half_edge *half_edge =
        &half_edges[is_first ? reflex->first_half_edge : reflex->last_half_edge];
    while (true) {
        const wp_half_edge *before = &half_edges[half_edge->previous];
        const wp_half_edge *after = &half_edges[half_edge->next];
        wp_fixed_point right = wp_vector(reflex->at, after->at);
        wp_fixed_point left = wp_vector(reflex->at, before->at);
        bool ends_left = is_first && !is_winding && wp_cross(edge, left) >= 0;
        bool ends_right = !is_first && wp_cross(edge, right) <= 0;
        work->current = (anchored_interval){
            {ends_right ? edge : right, ends_left ? edge : left, half_edge->previous, wedge},
            ends_right ? edge_anchor : anchor_of(work, after),
            ends_left ? edge_anchor : anchor_of(work, before)};
        if (wp_cross(work->current.interval.left, left) == 0) {
            on_vertex(work, before);
        }
        expand_intervals(work);
        if (ends_left || ends_right ||
            (is_winding && half_edge == &half_edges[reflex->last_half_edge])) {
            return;
        }
        half_edge = &half_edges[is_first ? before->twin : half_edges[half_edge->twin].next];
    }
}

static wp_status scan_vertex(graph_builder *work, uint32_t reflex)
{
    scan_wedge(work, 2 * reflex);
    if (!wp_reflex_vertex_is_winding(&work->mesh->reflex_vertices.items[reflex])) {
        scan_wedge(work, 2 * reflex + 1);
    }
    return work->lacks_memory ? WP_NO_MEMORY : WP_OK;
}

static size_t bytes_found(const graph_builder *work)
{
    return work->view_count * VIEW_BYTES +
           work->pairs.count * 2 * (sizeof(reflex_pair) + sizeof(wp_edge));
}

/* The vertices are taken in a scattered order, so the first few show whether all would fit the
 * budget. */
static wp_status count_views(graph_builder *work, wp_index_budget *budget)
{
    const uint64_t prime = 2654435761;
    size_t count = work->mesh->reflex_vertices.count;
    for (size_t done = 1; done <= count; done++) {
        uint64_t before = work->effort;
        WP_TRY(scan_vertex(work, (uint32_t)(done * prime % count)));
        WP_TRY(wp_allow_work(budget, work->effort - before));
        double growth = done < SAMPLE_SIZE ? 1 : wp_max((double)count / (double)done / 1.5, 1);
        if ((double)bytes_found(work) * growth > (double)budget->bytes ||
            (double)work->effort * (growth - 1) > (double)budget->work ||
            work->view_count + 2 * work->pairs.count > UINT32_MAX) {
            return WP_OVER_BUDGET;
        }
    }
    return wp_allow_bytes(budget, work->view_count, VIEW_BYTES);
}

static wp_status store_views(graph_builder *work, const wp_cancel *cancel)
{

    wp_visibility_graph *visibility = work->visibility;
    visibility->wedges = wp_allocate(work->view_count, sizeof(wp_wedge));
    visibility->rays = wp_allocate(work->view_count, sizeof(wp_rays));
    WP_TRY_ALLOC(visibility->wedges && visibility->rays);
    for (uint32_t polygon = 0, first = 0; polygon <= work->mesh->polygons.count; polygon++) {
        uint32_t count = visibility->views[polygon].first_idle;
        visibility->views[polygon] = (wp_views){first, first};
        first += count;
    }
    for (uint32_t reflex = 0; reflex < work->mesh->reflex_vertices.count; reflex++) {
        WP_TRY(wp_cancel_poll(cancel));
        WP_TRY(scan_vertex(work, reflex));
    }
    return WP_OK;
}

static wp_status store_edges(const graph_builder *work, wp_reflex_graph *graph,
                             wp_index_budget *budget)
{
    size_t count = work->mesh->reflex_vertices.count;
    size_t bytes = (count + 1) * sizeof(uint32_t) + 2 * work->pairs.count * sizeof(wp_edge);
    WP_TRY(wp_allow_bytes(budget, bytes, 1));
    *graph = (wp_reflex_graph){wp_allocate_zeroed(count + 1, sizeof(uint32_t)),
                               wp_allocate(2 * work->pairs.count, sizeof(wp_edge))};
    WP_TRY_ALLOC(graph->firsts && graph->edges);
    for (size_t i = 0; i < work->pairs.count; i++) {
        graph->firsts[work->pairs.items[i].low]++;
        graph->firsts[work->pairs.items[i].high]++;
    }
    /* Each count becomes the end of its run, and filling the runs backwards leaves their starts. */
    for (size_t i = 0; i < count; i++) {
        graph->firsts[i + 1] += graph->firsts[i];
    }
    const wp_fixed_point *anchors = work->visibility->anchors;
    for (size_t i = 0; i < work->pairs.count; i++) {
        reflex_pair pair = work->pairs.items[i];
        double length = wp_vector_length(wp_vector(anchors[pair.low], anchors[pair.high]));
        graph->edges[--graph->firsts[pair.low]] = (wp_edge){pair.high, length};
        graph->edges[--graph->firsts[pair.high]] = (wp_edge){pair.low, length};
    }
    return WP_OK;
}

static wp_status scan_mesh(graph_builder *work, wp_reflex_graph *graph, wp_index_budget *budget)
{
    const wp_navmesh *mesh = work->mesh;
    wp_visibility_graph *visibility = work->visibility;
    size_t count = mesh->reflex_vertices.count;
    WP_TRY(wp_allow_work(budget, mesh->half_edges.count));
    WP_TRY(wp_allow_bytes(budget, 3 * count + mesh->vertices.count, sizeof(wp_fixed_point)));
    WP_TRY(wp_allow_bytes(budget, 2 * (mesh->polygons.count + 1) + count, sizeof(uint32_t)));
    visibility->anchors = wp_allocate(3 * count + mesh->vertices.count, sizeof(wp_fixed_point));
    visibility->views = wp_allocate_zeroed(mesh->polygons.count + 1, sizeof(wp_views));
    work->last_seen_from = wp_allocate_zeroed(count, sizeof(uint32_t));
    WP_TRY_ALLOC(visibility->anchors && visibility->views && work->last_seen_from);
    for (size_t i = 0; i < count; i++) {
        const wp_reflex_vertex *reflex = &mesh->reflex_vertices.items[i];
        visibility->anchors[i] = reflex->at;
        visibility->anchors[count + 2 * i] = wp_vector(reflex->last_wall, reflex->at);
        visibility->anchors[count + 2 * i + 1] = wp_vector(reflex->first_wall, reflex->at);
    }
    work->first_vertex_anchor = 3 * (uint32_t)count;
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        visibility->anchors[3 * count + i] = mesh->vertices.items[i];
    }
    WP_TRY(count_views(work, budget));
    WP_TRY(store_edges(work, graph, budget));
    return store_views(work, budget->cancel);
}

wp_status wp_visibility_graph_build(wp_visibility_graph *visibility, wp_reflex_graph *graph,
                                    const wp_navmesh *mesh, wp_index_budget *budget)
{
    WP_ASSERT(!mesh->is_patched);
    graph_builder work = {.mesh = mesh, .visibility = visibility};
    wp_status status = scan_mesh(&work, graph, budget);
    wp_free(work.last_seen_from);
    WP_ARRAY_FREE(&work.pairs);
    WP_ARRAY_FREE(&work.pending);
    return status;
}

void wp_visibility_graph_free(wp_visibility_graph *visibility)
{
    wp_free(visibility->anchors);
    wp_free(visibility->wedges);
    wp_free(visibility->rays);
    wp_free(visibility->views);
}

void wp_reflex_graph_free(wp_reflex_graph *graph)
{
    wp_free(graph->firsts);
    wp_free(graph->edges);
    wp_free(graph->taut_successors);
}

static void swap_views(wp_visibility_graph *visibility, uint32_t a, uint32_t b)
{
    wp_wedge wedge = visibility->wedges[a];
    wp_rays rays = visibility->rays[a];
    visibility->wedges[a] = visibility->wedges[b];
    visibility->rays[a] = visibility->rays[b];
    visibility->wedges[b] = wedge;
    visibility->rays[b] = rays;
}

wp_status wp_visibility_graph_set_idle(wp_visibility_graph *visibility, const wp_navmesh *mesh,
                                       wp_is_busy *is_busy, const void *context,
                                       const wp_cancel *cancel)
{
    const wp_fixed_point *anchors = visibility->anchors;
    for (uint32_t polygon = 0; polygon < mesh->polygons.count; polygon++) {
        wp_views *views = &visibility->views[polygon];
        WP_TRY(wp_cancel_poll(cancel));
        views->first_idle = views->first;
        for (uint32_t view = views->first; view < views[1].first; view++) {
            wp_fixed_point root = anchors[visibility->wedges[view] / 2];
            if (is_busy(context, visibility->wedges[view],
                        wp_vector(root, anchors[visibility->rays[view].right]),
                        wp_vector(root, anchors[visibility->rays[view].left])) ||
                wp_navmesh_half_edge_from(mesh, (wp_poly_point){root, polygon}) != WP_NONE) {
                swap_views(visibility, view, views->first_idle++);
            }
        }
    }
    return WP_OK;
}
