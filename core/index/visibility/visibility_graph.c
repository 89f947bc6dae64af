#include "index/visibility/visibility_graph.h"

#include "index/build_budget.h"
#include "navmesh/search/interval.h"

enum {
    VIEW_BYTES = sizeof(wp_wedge) + sizeof(wp_rays),
    WORK_A_VIEW = 16, /* for all the passes over it, and 1 more for each side of its polygon */
    SAMPLE_SIZE = 256 /* so many corners are enough to foretell the whole */
};

/* A cone that is still to be spread. Its root is a wedge. */
typedef struct beam {
    wp_interval cone;
    uint32_t right_mark;
    uint32_t left_mark;
} beam;

typedef struct corner_pair {
    uint32_t low;
    uint32_t high;
} corner_pair;

/* The mesh is surveyed twice: to count the views and find the edges, and then to
 * store the views. */
typedef struct survey {
    const wp_navmesh *mesh;
    wp_visibility_graph *sights;
    uint32_t first_vertex_mark;
    uint32_t *last_seen_from; /* by corner: 1 more than the corner that last had an edge to it */
    WP_ARRAY(corner_pair) pairs;
    WP_ARRAY(beam) beams;
    beam current;
    size_t view_count;
    uint64_t effort; /* in units of work */
    bool lacks_memory;
} survey;

static uint32_t mark_of(const survey *work, const wp_half_edge *half_edge)
{
    return half_edge->corner != WP_NONE ? half_edge->corner
                                        : work->first_vertex_mark + half_edge->vertex;
}

/* Each edge is noted from its lower end. Cones have width, so that end may miss a line that
 * squeezes between two other corners; but then there are edges by way of those. */
WP_INLINE void sight(void *context, const wp_half_edge *half_edge)
{
    survey *work = context;
    uint32_t root = work->current.cone.root / 2;
    if (work->sights->rays || half_edge->corner == WP_NONE || half_edge->corner <= root ||
        work->last_seen_from[half_edge->corner] == root + 1) {
        return;
    }
    const wp_reflex_vertex *corner = &work->mesh->corners.items[half_edge->corner];
    wp_fixed_point way = wp_way(work->sights->marks[root], half_edge->at);
    wp_int128 first = wp_cross(way, corner->first_wall);
    wp_int128 last = wp_cross(way, corner->last_wall);
    if ((first >= 0 && last >= 0) || (first <= 0 && last <= 0)) {
        work->last_seen_from[half_edge->corner] = root + 1;
        work->lacks_memory |= !WP_PUSH(&work->pairs, (corner_pair){root, half_edge->corner});
    }
}

WP_INLINE void fall(void *context, const wp_half_edge *half_edge, wp_fixed_point right,
                    wp_fixed_point left)
{
    survey *work = context;
    if (half_edge->twin == WP_NONE) {
        return;
    }
    const beam *from = &work->current;
    const wp_half_edge *next = &work->mesh->half_edges.items[half_edge->next];
    beam onward = {{right, left, half_edge->twin, from->cone.root},
                   wp_fixed_equal(right, from->cone.right) ? from->right_mark
                                                           : mark_of(work, half_edge),
                   wp_fixed_equal(left, from->cone.left) ? from->left_mark : mark_of(work, next)};
    work->lacks_memory |= !WP_PUSH(&work->beams, onward);
}

/* Spreads the current beam, and all that come of it. */
WP_WIDE static void shine(survey *work)
{
    wp_visibility_graph *sights = work->sights;
    const beam *own = &work->current;
    wp_fixed_point root = sights->marks[own->cone.root / 2];
    while (true) {
        uint32_t polygon = work->mesh->half_edges.items[own->cone.entry].polygon;
        uint32_t view = sights->views[polygon].first_idle++;
        if (sights->rays) {
            sights->wedges[view] = own->cone.root;
            sights->rays[view] = (wp_rays){own->right_mark, own->left_mark};
        } else {
            work->view_count++;
            work->effort += WORK_A_VIEW + work->mesh->polygons.items[polygon].half_edge_count;
        }
        wp_interval_spread(work->mesh, false, &own->cone, root, fall, sight, work);
        if (work->beams.count == 0) {
            return;
        }
        work->current = work->beams.items[--work->beams.count];
    }
}

/* Goes through the polygons around the corner, from the wedge's wall to its open edge. The first
 * wedge of a winding corner has no such edge, and takes in all its polygons. */
static void survey_wedge(survey *work, wp_wedge wedge)
{
    const wp_half_edge *half_edges = work->mesh->half_edges.items;
    const wp_reflex_vertex *corner = &work->mesh->corners.items[wedge / 2];
    bool is_first = wedge % 2 == 0;
    uint32_t edge_mark = (uint32_t)work->mesh->corners.count + wedge;
    wp_fixed_point edge = wp_way(corner->at, work->sights->marks[edge_mark]);
    bool is_winding = wp_reflex_vertex_is_winding(corner);
    const wp_half_edge *own =
        &half_edges[is_first ? corner->first_half_edge : corner->last_half_edge];
    while (true) {
        const wp_half_edge *before = &half_edges[own->previous];
        const wp_half_edge *after = &half_edges[own->next];
        wp_fixed_point right = wp_way(corner->at, after->at);
        wp_fixed_point left = wp_way(corner->at, before->at);
        bool ends_left = is_first && !is_winding && wp_cross(edge, left) >= 0;
        bool ends_right = !is_first && wp_cross(edge, right) <= 0;
        work->current =
            (beam){{ends_right ? edge : right, ends_left ? edge : left, own->previous, wedge},
                   ends_right ? edge_mark : mark_of(work, after),
                   ends_left ? edge_mark : mark_of(work, before)};
        if (wp_cross(work->current.cone.left, left) == 0) {
            sight(work, before);
        }
        shine(work);
        if (ends_left || ends_right || (is_winding && own == &half_edges[corner->last_half_edge])) {
            return;
        }
        own = &half_edges[is_first ? before->twin : half_edges[own->twin].next];
    }
}

static wp_status survey_corner(survey *work, uint32_t corner)
{
    survey_wedge(work, 2 * corner);
    if (!wp_reflex_vertex_is_winding(&work->mesh->corners.items[corner])) {
        survey_wedge(work, 2 * corner + 1);
    }
    return work->lacks_memory ? WP_NO_MEMORY : WP_OK;
}

static size_t bytes_found(const survey *work)
{
    return work->view_count * VIEW_BYTES +
           work->pairs.count * 2 * (sizeof(corner_pair) + sizeof(wp_edge));
}

/* The corners come in a scattered order, so the first few tell whether all would fit. */
static wp_status count_views(survey *work, wp_index_budget *budget)
{
    const uint64_t prime = 2654435761;
    size_t count = work->mesh->corners.count;
    for (size_t done = 1; done <= count; done++) {
        uint64_t before = work->effort;
        WP_TRY(survey_corner(work, (uint32_t)(done * prime % count)));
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

static wp_status store_views(survey *work, const wp_cancel *cancel)
{

    wp_visibility_graph *sights = work->sights;
    sights->wedges = wp_allocate(work->view_count, sizeof(wp_wedge));
    sights->rays = wp_allocate(work->view_count, sizeof(wp_rays));
    WP_TRY_ALLOC(sights->wedges && sights->rays);
    for (uint32_t polygon = 0, first = 0; polygon <= work->mesh->polygons.count; polygon++) {
        uint32_t count = sights->views[polygon].first_idle;
        sights->views[polygon] = (wp_views){first, first};
        first += count;
    }
    for (uint32_t corner = 0; corner < work->mesh->corners.count; corner++) {
        WP_TRY(wp_cancel_poll(cancel));
        WP_TRY(survey_corner(work, corner));
    }
    return WP_OK;
}

static wp_status store_edges(const survey *work, wp_corner_graph *graph, wp_index_budget *budget)
{
    size_t count = work->mesh->corners.count;
    size_t bytes = (count + 1) * sizeof(uint32_t) + 2 * work->pairs.count * sizeof(wp_edge);
    WP_TRY(wp_allow_bytes(budget, bytes, 1));
    *graph = (wp_corner_graph){wp_allocate_zeroed(count + 1, sizeof(uint32_t)),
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
    const wp_fixed_point *marks = work->sights->marks;
    for (size_t i = 0; i < work->pairs.count; i++) {
        corner_pair pair = work->pairs.items[i];
        double length = wp_way_length(wp_way(marks[pair.low], marks[pair.high]));
        graph->edges[--graph->firsts[pair.low]] = (wp_edge){pair.high, length};
        graph->edges[--graph->firsts[pair.high]] = (wp_edge){pair.low, length};
    }
    return WP_OK;
}

static wp_status survey_all(survey *work, wp_corner_graph *graph, wp_index_budget *budget)
{
    const wp_navmesh *mesh = work->mesh;
    wp_visibility_graph *sights = work->sights;
    size_t count = mesh->corners.count;
    WP_TRY(wp_allow_work(budget, mesh->half_edges.count));
    WP_TRY(wp_allow_bytes(budget, 3 * count + mesh->vertices.count, sizeof(wp_fixed_point)));
    WP_TRY(wp_allow_bytes(budget, 2 * (mesh->polygons.count + 1) + count, sizeof(uint32_t)));
    sights->marks = wp_allocate(3 * count + mesh->vertices.count, sizeof(wp_fixed_point));
    sights->views = wp_allocate_zeroed(mesh->polygons.count + 1, sizeof(wp_views));
    work->last_seen_from = wp_allocate_zeroed(count, sizeof(uint32_t));
    WP_TRY_ALLOC(sights->marks && sights->views && work->last_seen_from);
    for (size_t i = 0; i < count; i++) {
        const wp_reflex_vertex *corner = &mesh->corners.items[i];
        sights->marks[i] = corner->at;
        sights->marks[count + 2 * i] = wp_way(corner->last_wall, corner->at);
        sights->marks[count + 2 * i + 1] = wp_way(corner->first_wall, corner->at);
    }
    work->first_vertex_mark = 3 * (uint32_t)count;
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        sights->marks[3 * count + i] = mesh->vertices.items[i];
    }
    WP_TRY(count_views(work, budget));
    WP_TRY(store_edges(work, graph, budget));
    return store_views(work, budget->cancel);
}

wp_status wp_visibility_graph_build(wp_visibility_graph *sights, wp_corner_graph *graph,
                                    const wp_navmesh *mesh, wp_index_budget *budget)
{
    survey work = {.mesh = mesh, .sights = sights};
    wp_status status = survey_all(&work, graph, budget);
    wp_free(work.last_seen_from);
    WP_ARRAY_FREE(&work.pairs);
    WP_ARRAY_FREE(&work.beams);
    return status;
}

void wp_visibility_graph_free(wp_visibility_graph *sights)
{
    wp_free(sights->marks);
    wp_free(sights->wedges);
    wp_free(sights->rays);
    wp_free(sights->views);
}

void wp_corner_graph_free(wp_corner_graph *graph)
{
    wp_free(graph->firsts);
    wp_free(graph->edges);
    wp_free(graph->sequels);
}

static void swap_views(wp_visibility_graph *sights, uint32_t a, uint32_t b)
{
    wp_wedge wedge = sights->wedges[a];
    wp_rays rays = sights->rays[a];
    sights->wedges[a] = sights->wedges[b];
    sights->rays[a] = sights->rays[b];
    sights->wedges[b] = wedge;
    sights->rays[b] = rays;
}

wp_status wp_visibility_graph_set_idle(wp_visibility_graph *sights, const wp_navmesh *mesh,
                                       wp_is_busy *is_busy, const void *context,
                                       const wp_cancel *cancel)
{
    const wp_fixed_point *marks = sights->marks;
    for (uint32_t polygon = 0; polygon < mesh->polygons.count; polygon++) {
        wp_views *own = &sights->views[polygon];
        WP_TRY(wp_cancel_poll(cancel));
        own->first_idle = own->first;
        for (uint32_t view = own->first; view < own[1].first; view++) {
            wp_fixed_point root = marks[sights->wedges[view] / 2];
            if (is_busy(context, sights->wedges[view],
                        wp_way(root, marks[sights->rays[view].right]),
                        wp_way(root, marks[sights->rays[view].left])) ||
                wp_navmesh_half_edge_from(mesh, (wp_poly_point){root, polygon}) != WP_NONE) {
                swap_views(sights, view, own->first_idle++);
            }
        }
    }
    return WP_OK;
}
