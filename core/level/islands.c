/* No agent passes through a face, so an island lies wholly inside a solid or wholly outside it, and
 * one probe tells which. The probe goes straight up, and counts the faces of each shell that it
 * leaves through, less those that it enters through. */
#include "level/islands.h"

#include "navmesh/build/pack.h"
#include "navmesh/query/floors.h"

enum {
    PROBES_PER_WORK_UNIT = 8
};

typedef struct island {
    double perimeter;
    double largest_area; /* of its polygons; the probe starts over the largest */
    wp_fixed_point probe;
    double probe_height;
    wp_volume extent;
    bool is_dropped;
} island;

typedef struct probing {
    wp_box box; /* of the current face; first, for wp_measure_overlap */
    const wp_navmesh *mesh;
    const wp_soup *soup;
    wp_bake_plan *plan;
    island *islands;
    wp_box_tree tree; /* of their probes */
    const wp_shells *shells;
    wp_keyed_list crossings; /* an island and a shell; the item is 1 if the probe leaves it */
    bool lacks_memory;

    /* The current face. */
    wp_face face;
    uint32_t shell;
    wp_fixed_point corners[3];
    size_t probe_count;
} probing;

static void measure_polygon(probing *p, uint32_t polygon)
{
    const wp_navmesh *mesh = p->mesh;
    island *land = &p->islands[mesh->polygons.items[polygon].component];
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        const wp_half_edge *half_edge = &mesh->half_edges.items[i];
        if (half_edge->twin == WP_NONE) {
            land->perimeter +=
                wp_vector_length(wp_half_edge_vector(mesh, half_edge)) * mesh->lattice.step;
            land->extent = wp_volume_with(
                land->extent, wp_navmesh_position(mesh, (wp_poly_point){half_edge->at, polygon}));
        }
    }
    double area = (double)wp_polygon_twice_area(mesh, polygon);
    if (area > land->largest_area) {
        land->largest_area = area;
        land->probe = wp_fixed_round(wp_polygon_centre(mesh, polygon));
        land->probe_height = wp_navmesh_height(mesh, (wp_poly_point){land->probe, polygon}) +
                             (p->plan->climb + p->plan->headroom) / 2;
    }
}

static wp_box probe_box(const void *islands, size_t index)
{
    wp_point point = wp_fixed_to_point(((const island *)islands)[index].probe);
    return (wp_box){point, point};
}

/* As wp_orient, for a fixed point that has been nudged off every line. So it lies in just one of
 * two faces that share an edge. */
static int perturbed_orient(wp_fixed_point a, wp_fixed_point b, wp_fixed_point point)
{
    int orientation = wp_orient(a, b, point);
    if (orientation != 0) {
        return orientation;
    }
    return (a.y != b.y ? a.y > b.y : b.x > a.x) ? 1 : -1;
}

static double meet_probe(void *context, uint32_t index, double limit)
{
    probing *p = context;
    const island *land = &p->islands[index];
    const wp_shell *shell = &p->shells->items.items[p->shell];
    int orientation = wp_orient(p->corners[0], p->corners[1], p->corners[2]);
    p->probe_count++;
    for (size_t i = 0; i < 3; i++) {
        if (perturbed_orient(p->corners[i], p->corners[(i + 1) % 3], land->probe) != orientation) {
            return limit;
        }
    }
    /* An island that is lower than the rim, or wider than the shell, may lead out of it. */
    wp_box around = wp_box_grown(shell->extent.box, p->plan->skin);
    bool is_shut_in = shell->rim <= land->extent.band.low + p->plan->climb &&
                      wp_box_distance_squared(&around, land->extent.box.low) == 0 &&
                      wp_box_distance_squared(&around, land->extent.box.high) == 0;
    wp_point point = wp_lattice_point(&p->plan->lattice, land->probe);
    double height =
        p->face.normal.height == 0 ? p->face.volume.band.high : wp_face_height(&p->face, point);
    if (is_shut_in && height > land->probe_height) {
        wp_keyed crossing = {(uint64_t)index << 32 | p->shell, orientation > 0};
        p->lacks_memory |= !WP_PUSH(&p->crossings, crossing);
    }
    return limit;
}

static wp_status cross_face(probing *p, wp_face face, uint32_t shell)
{
    const wp_shell *around = &p->shells->items.items[shell];
    double inner_height = around->extent.band.high - wp_max(around->rim, around->extent.band.low);
    /* An open shell that is too low to hold an island decides nothing. A flat one that counts as
     * closed does: it is a lid or a bottom that a fork or a T-junction has parted from its solid.
     */
    if (!around->is_closed && inner_height < (p->plan->headroom - p->plan->climb) / 2) {
        return WP_OK;
    }
    p->face = face;
    p->shell = shell;
    for (size_t i = 0; i < 3; i++) {
        p->corners[i] = wp_bake_fixed_point(p->plan, face.corners[i].point);
    }
    p->box = wp_box_grown(wp_lattice_box(&p->plan->lattice, face.volume.box), 1);
    p->probe_count = 0;
    wp_box_tree_search(&p->tree, 0, wp_measure_overlap, meet_probe, p);
    WP_TRY_ALLOC(!p->lacks_memory);
    return wp_bake_spend(p->plan, p->probe_count / PROBES_PER_WORK_UNIT);
}

static wp_status find_crossings(probing *p)
{
    const wp_shells *shells = p->shells;
    p->crossings.count = 0;
    for (size_t i = 0; i < shells->face_count; i++) {
        WP_TRY(cross_face(p, wp_soup_face(p->soup, i), shells->of_face[i]));
    }
    for (size_t i = 0; i < shells->caps.count; i++) {
        const wp_shell_cap *cap = &shells->caps.items[i];
        WP_TRY(cross_face(p, wp_soup_triangle(p->soup, cap->vertices), cap->shell));
    }
    wp_sort_keyed(p->crossings.items, p->crossings.count);
    return WP_OK;
}

static double size_of(const wp_shell *shell)
{
    const wp_volume *extent = &shell->extent;
    return (extent->box.high.x - extent->box.low.x) * (extent->box.high.y - extent->box.low.y) *
           (extent->band.high - extent->band.low);
}

/* The smallest shell around an island decides, so a room inside a solid keeps its floor. */
static wp_status drop_those_in_solids(probing *p, const wp_shells *shells)
{
    p->shells = shells;
    WP_TRY(find_crossings(p));
    const wp_keyed *crossings = p->crossings.items;
    for (size_t i = 0; i < p->crossings.count;) {
        uint64_t index = crossings[i].key >> 32;
        double least_size = INFINITY;
        bool is_in_solid = false;
        while (i < p->crossings.count && crossings[i].key >> 32 == index) {
            uint64_t key = crossings[i].key;
            int winding = 0;
            for (; wp_keyed_is_at(&p->crossings, i, key); i++) {
                winding += crossings[i].item ? 1 : -1;
            }
            double size = size_of(&shells->items.items[(uint32_t)key]);
            if (winding != 0 && size < least_size) {
                least_size = size;
                is_in_solid = winding > 0;
            }
        }
        p->islands[index].is_dropped |= is_in_solid;
    }
    return WP_OK;
}

static wp_status mark_dropped(probing *p, const wp_shells *shells, wp_shells *parted)
{
    size_t count = p->mesh->space.component_count;
    for (size_t i = 0; i < count; i++) {
        p->islands[i] = (island){.extent = WP_EMPTY_VOLUME};
    }
    for (uint32_t i = 0; i < p->mesh->polygons.count; i++) {
        measure_polygon(p, i);
    }
    for (size_t i = 0; i < count; i++) {
        double mean_width = 2 * p->mesh->component_areas.items[i] / p->islands[i].perimeter;
        p->islands[i].is_dropped = mean_width < p->plan->crack;
    }
    WP_TRY(wp_box_tree_create(&p->tree, count, probe_box, p->islands));
    WP_TRY(drop_those_in_solids(p, shells));
    if (!shells->has_forks) {
        return WP_OK;
    }
    WP_TRY(wp_shells_find(parted, p->soup, WP_FORKS_PART));
    return drop_those_in_solids(p, parted);
}

/* Packing leaves out a polygon with no half-edges. */
static wp_status repack(wp_navmesh **mesh, const island *islands)
{
    wp_navmesh *old = *mesh;
    for (size_t i = 0; i < old->polygons.count; i++) {
        wp_polygon *polygon = &old->polygons.items[i];
        if (islands[polygon->component].is_dropped) {
            polygon->half_edge_count = 0;
        }
    }
    WP_TRY(wp_navmesh_pack(mesh, old));
    /* The mesh will serve as an imported one, in which each polygon is its own origin. */
    wp_poly_detail *covers = ((wp_detail_mesh *)old->detail_mesh)->covers.items;
    for (uint32_t i = 0; i < (*mesh)->polygons.count; i++) {
        wp_polygon *polygon = &(*mesh)->polygons.items[i];
        covers[i] = covers[polygon->origin];
        polygon->origin = i;
    }
    wp_navmesh_release((*mesh)->uncarved);
    (*mesh)->uncarved = NULL;
    wp_navmesh_count_memory(*mesh);
    wp_navmesh_release(old);
    return WP_OK;
}

wp_status wp_level_drop_islands(wp_navmesh **mesh, const wp_soup *soup, const wp_shells *shells,
                                wp_bake_plan *plan)
{
    size_t count = (*mesh)->space.component_count;
    probing p = {WP_EMPTY_BOX, *mesh, soup, plan, wp_allocate(count, sizeof(island))};
    WP_TRY_ALLOC(p.islands);
    wp_shells parted = {0};
    wp_status status = mark_dropped(&p, shells, &parted);
    if (status == WP_OK) {
        status = repack(mesh, p.islands);
    }
    wp_shells_free(&parted);
    wp_free(p.islands);
    wp_box_tree_free(&p.tree);
    WP_ARRAY_FREE(&p.crossings);
    return status;
}
