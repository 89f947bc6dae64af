#include "navmesh/dead_ends.h"

#include "base/containers/sort.h"

/* What the walk knows of one polygon. */
typedef struct visit {
    uint32_t entry; /* the side of its own that the walk came in by */
    uint32_t half_edges_tried;
    uint32_t child;  /* the polygon that the walk has gone on to */
    uint32_t lowest; /* the least rank that it or its descendants border on */
    uint32_t end;    /* the rank after its last descendant */
} visit;

typedef struct walk {
    wp_navmesh *mesh;
    visit *visits;
    uint32_t
        *dead_end_of_half_edge; /* the child whose descendants the side leads down to, if any */
    uint32_t next_rank;
    wp_int128 twice_area; /* of the polygons entered */
} walk;

static void enter(walk *w, uint32_t polygon, uint32_t entry)
{
    wp_navmesh *mesh = w->mesh;
    mesh->polygons.items[polygon].rank = w->next_rank;
    mesh->polygons.items[polygon].component = (uint32_t)mesh->component_areas.count - 1;
    w->visits[polygon] = (visit){.entry = entry, .lowest = w->next_rank++};
    w->twice_area += wp_polygon_twice_area(mesh, polygon);
}

/* Tries the polygon's next side, and returns the polygon to go on with. */
static uint32_t advance(walk *w, uint32_t polygon)
{
    const wp_polygon *polygons = w->mesh->polygons.items;
    const wp_half_edge *half_edges = w->mesh->half_edges.items;
    visit *own = &w->visits[polygon];
    if (own->half_edges_tried == polygons[polygon].half_edge_count) {
        own->end = w->next_rank;
        uint32_t parent =
            own->entry == WP_NONE ? WP_NONE : half_edges[half_edges[own->entry].twin].polygon;
        if (parent != WP_NONE && own->lowest < w->visits[parent].lowest) {
            w->visits[parent].lowest = own->lowest;
        }
        return parent;
    }
    uint32_t half_edge = polygons[polygon].first_half_edge + own->half_edges_tried++;
    if (half_edges[half_edge].twin == WP_NONE || half_edge == own->entry) {
        return polygon;
    }
    uint32_t other = half_edges[half_edges[half_edge].twin].polygon;
    if (polygons[other].rank == WP_NONE) {
        w->dead_end_of_half_edge[half_edge] = own->child = other;
        enter(w, other, half_edges[half_edge].twin);
        return other;
    }
    if (polygons[other].rank < polygons[polygon].rank) {
        w->dead_end_of_half_edge[half_edges[half_edge].twin] = w->visits[other].child;
        own->lowest = polygons[other].rank < own->lowest ? polygons[other].rank : own->lowest;
    }
    return polygon;
}

static void set_range(const walk *w, uint32_t index)
{
    const wp_polygon *polygons = w->mesh->polygons.items;
    wp_half_edge *half_edge = &w->mesh->half_edges.items[index];
    const visit *own = &w->visits[half_edge->polygon];
    uint32_t rank = polygons[half_edge->polygon].rank;
    uint32_t child = w->dead_end_of_half_edge[index];
    half_edge->first_rank = 0;
    half_edge->span = half_edge->twin == WP_NONE ? 0 : UINT32_MAX;
    if (child != WP_NONE && w->visits[child].lowest >= rank) {
        half_edge->first_rank = polygons[child].rank;
        half_edge->span = w->visits[child].end - polygons[child].rank;
    } else if (index == own->entry && own->lowest == rank) {
        /* The one way out of a dead end, for goals that are not in it. */
        half_edge->first_rank = own->end;
        half_edge->span = rank - own->end;
    }
}

static wp_status walk_all(walk *w)
{
    wp_navmesh *mesh = w->mesh;
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        mesh->polygons.items[i].rank = WP_NONE;
    }
    for (size_t i = 0; i < mesh->half_edges.count; i++) {
        w->dead_end_of_half_edge[i] = WP_NONE;
    }
    for (uint32_t root = 0; root < mesh->polygons.count; root++) {
        if (mesh->polygons.items[root].rank == WP_NONE) {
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
    mesh->twice_area = w->twice_area;
    mesh->area = wp_lattice_area(&mesh->lattice, w->twice_area);
    return WP_OK;
}

static wp_status order_components(wp_navmesh *mesh)
{
    double *areas = mesh->component_areas.items;
    size_t count = mesh->component_areas.count;
    uint32_t *places = wp_sort_descending(areas, count);
    if (!places) {
        return WP_NO_MEMORY;
    }
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        mesh->polygons.items[i].component = places[mesh->polygons.items[i].component];
    }
    wp_free(places);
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

/* How many have a lesser rank. */
static size_t dead_end_overrides_before(const wp_dead_end_overrides *dead_end_overrides,
                                        uint32_t rank)
{
    size_t count = dead_end_overrides ? dead_end_overrides->count : 0;
    size_t index = 0;
    WP_LOWER_BOUND(index, count, dead_end_overrides->ranks[index] < rank);
    return index;
}

wp_status wp_dead_end_overrides_add(const wp_dead_end_overrides **dead_end_overrides, uint32_t rank)
{
    const wp_dead_end_overrides *old = *dead_end_overrides;
    size_t count = old ? old->count : 0;
    size_t place = dead_end_overrides_before(old, rank);
    if (place < count && old->ranks[place] == rank) {
        return WP_OK;
    }
    wp_dead_end_overrides *more = wp_ref_create(sizeof *more + (count + 1) * sizeof rank, NULL);
    WP_TRY_ALLOC(more);
    more->count = count + 1;
    more->ranks[place] = rank;
    for (size_t i = 0; i < count; i++) {
        more->ranks[i + (i >= place)] = old->ranks[i];
    }
    wp_ref_release(old);
    *dead_end_overrides = more;
    return WP_OK;
}

bool wp_half_edge_leads_to_dead_end_override(const wp_half_edge *half_edge,
                                             const wp_dead_end_overrides *dead_end_overrides)
{
    if (!dead_end_overrides || half_edge->twin == WP_NONE) {
        return false;
    }
    size_t first = dead_end_overrides_before(dead_end_overrides, half_edge->first_rank);
    return wp_half_edge_leads_to(
        half_edge, dead_end_overrides->ranks[first < dead_end_overrides->count ? first : 0]);
}
