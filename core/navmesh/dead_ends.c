#include "navmesh/dead_ends.h"

#include "base/assert.h"
#include "base/containers/sort.h"

/* What the walk knows of one polygon. */
typedef struct visit {
    uint32_t entry; /* the half-edge by which the walk entered it */
    uint32_t half_edges_tried;
    uint32_t child;  /* the polygon that the walk has gone on to */
    uint32_t lowest; /* the least DFS order that it or its descendants border on */
    uint32_t end;    /* the DFS order after its last descendant */
} visit;

typedef struct walk {
    wp_navmesh *mesh;
    visit *visits;
    uint32_t *dead_end_of_half_edge; /* the child whose subtree a half-edge leads into, if any */
    uint32_t next_dfs_order;
    wp_int128 twice_area; /* of the polygons entered */
} walk;

static void enter(walk *w, uint32_t polygon, uint32_t entry)
{
    wp_navmesh *mesh = w->mesh;
    WP_ASSERT(mesh->polygons.items[polygon].dfs_order == WP_NONE);
    mesh->polygons.items[polygon].dfs_order = w->next_dfs_order;
    mesh->polygons.items[polygon].component = (uint32_t)mesh->component_areas.count - 1;
    w->visits[polygon] = (visit){.entry = entry, .lowest = w->next_dfs_order++};
    w->twice_area += wp_polygon_twice_area(mesh, polygon);
}

/* Tries the polygon's next edge, and returns the polygon to go on with. */
static uint32_t advance(walk *w, uint32_t polygon)
{
    const wp_polygon *polygons = w->mesh->polygons.items;
    const wp_half_edge *half_edges = w->mesh->half_edges.items;
    visit *state = &w->visits[polygon];
    if (state->half_edges_tried == polygons[polygon].half_edge_count) {
        state->end = w->next_dfs_order;
        uint32_t parent =
            state->entry == WP_NONE ? WP_NONE : half_edges[half_edges[state->entry].twin].polygon;
        if (parent != WP_NONE && state->lowest < w->visits[parent].lowest) {
            w->visits[parent].lowest = state->lowest;
        }
        return parent;
    }
    uint32_t half_edge = polygons[polygon].first_half_edge + state->half_edges_tried++;
    if (half_edges[half_edge].twin == WP_NONE || half_edge == state->entry) {
        return polygon;
    }
    uint32_t other = half_edges[half_edges[half_edge].twin].polygon;
    if (polygons[other].dfs_order == WP_NONE) {
        w->dead_end_of_half_edge[half_edge] = state->child = other;
        enter(w, other, half_edges[half_edge].twin);
        return other;
    }
    if (polygons[other].dfs_order < polygons[polygon].dfs_order) {
        w->dead_end_of_half_edge[half_edges[half_edge].twin] = w->visits[other].child;
        state->lowest =
            polygons[other].dfs_order < state->lowest ? polygons[other].dfs_order : state->lowest;
    }
    return polygon;
}

static void set_range(const walk *w, uint32_t index)
{
    const wp_polygon *polygons = w->mesh->polygons.items;
    wp_half_edge *half_edge = &w->mesh->half_edges.items[index];
    const visit *state = &w->visits[half_edge->polygon];
    uint32_t dfs_order = polygons[half_edge->polygon].dfs_order;
    uint32_t child = w->dead_end_of_half_edge[index];
    half_edge->first_dfs_order = 0;
    half_edge->span = half_edge->twin == WP_NONE ? 0 : UINT32_MAX;
    if (child != WP_NONE && w->visits[child].lowest >= dfs_order) {
        half_edge->first_dfs_order = polygons[child].dfs_order;
        half_edge->span = w->visits[child].end - polygons[child].dfs_order;
    } else if (index == state->entry && state->lowest == dfs_order) {
        /* This is the only exit of a dead end, so it leads to every goal that is not in the dead
         * end. */
        half_edge->first_dfs_order = state->end;
        half_edge->span = dfs_order - state->end;
    }
}

static wp_status walk_all(walk *w)
{
    wp_navmesh *mesh = w->mesh;
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        mesh->polygons.items[i].dfs_order = WP_NONE;
    }
    for (size_t i = 0; i < mesh->half_edges.count; i++) {
        w->dead_end_of_half_edge[i] = WP_NONE;
    }
    for (uint32_t root = 0; root < mesh->polygons.count; root++) {
        if (mesh->polygons.items[root].dfs_order == WP_NONE) {
            WP_TRY_ALLOC(WP_PUSH(&mesh->component_areas, 0));
            wp_int128 before = w->twice_area;
            enter(w, root, WP_NONE);
            for (uint32_t polygon = root; polygon != WP_NONE;) {
                polygon = advance(w, polygon);
            }
            WP_LAST(&mesh->component_areas) =
                wp_lattice_area(&mesh->lattice, w->twice_area - before);
        }
    }
    for (uint32_t i = 0; i < mesh->half_edges.count; i++) {
        set_range(w, i);
    }
    WP_ASSERT(w->next_dfs_order == mesh->polygons.count);
    mesh->twice_area = w->twice_area;
    mesh->area = wp_lattice_area(&mesh->lattice, w->twice_area);
    return WP_OK;
}

static wp_status order_components(wp_navmesh *mesh)
{
    double *areas = mesh->component_areas.items;
    size_t count = mesh->component_areas.count;
    uint32_t *new_numbers = wp_sort_descending(areas, count);
    if (!new_numbers) {
        return WP_NO_MEMORY;
    }
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        mesh->polygons.items[i].component = new_numbers[mesh->polygons.items[i].component];
    }
    wp_free(new_numbers);
    mesh->space.component_sizes = areas;
    mesh->space.component_count = count;
    return WP_OK;
}

wp_status wp_navmesh_find_dead_ends(wp_navmesh *mesh)
{
    walk w = {.mesh = mesh,
              .visits = wp_allocate_zeroed(mesh->polygons.count, sizeof(visit)),
              .dead_end_of_half_edge = wp_allocate(mesh->half_edges.count, sizeof(uint32_t))};
    wp_status status = w.visits && w.dead_end_of_half_edge ? walk_all(&w) : WP_NO_MEMORY;
    wp_free(w.visits);
    wp_free(w.dead_end_of_half_edge);
    return status == WP_OK ? order_components(mesh) : status;
}

/* Counts the overrides that are less than `dfs_order`. */
static size_t dead_end_overrides_before(const wp_dead_end_overrides *overrides, uint32_t dfs_order)
{
    size_t count = overrides ? overrides->count : 0;
    size_t index = 0;
    WP_LOWER_BOUND(index, count, overrides->dfs_orders[index] < dfs_order);
    return index;
}

wp_status wp_dead_end_overrides_add(const wp_dead_end_overrides **overrides, uint32_t dfs_order)
{
    const wp_dead_end_overrides *old = *overrides;
    size_t count = old ? old->count : 0;
    size_t slot = dead_end_overrides_before(old, dfs_order);
    if (slot < count && old->dfs_orders[slot] == dfs_order) {
        return WP_OK;
    }
    wp_dead_end_overrides *more =
        wp_ref_create(sizeof *more + (count + 1) * sizeof dfs_order, NULL);
    WP_TRY_ALLOC(more);
    more->count = count + 1;
    more->dfs_orders[slot] = dfs_order;
    for (size_t i = 0; i < count; i++) {
        more->dfs_orders[i + (i >= slot)] = old->dfs_orders[i];
    }
    wp_ref_release(old);
    *overrides = more;
    return WP_OK;
}

bool wp_half_edge_leads_to_dead_end_override(const wp_half_edge *half_edge,
                                             const wp_dead_end_overrides *overrides)
{
    if (!overrides || half_edge->twin == WP_NONE) {
        return false;
    }
    size_t first = dead_end_overrides_before(overrides, half_edge->first_dfs_order);
    return wp_half_edge_leads_to(half_edge,
                                 overrides->dfs_orders[first < overrides->count ? first : 0]);
}
