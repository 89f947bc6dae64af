#include "navmesh/edit/carve.h"

#include "geometry/polygon/cropping.h"
#include "navmesh/build/pack.h"
#include "navmesh/build/remesh.h"
#include "navmesh/edit/stitch.h"
#include "navmesh/query/floors.h"

/* In steps. Rounding never moves a point this far. */
#define MARGIN 16.0

/* One ring of the cover. */
typedef struct ring {
    size_t first_segment;
    size_t end_segment;
    wp_box box;
} ring;

typedef struct carving {
    const wp_navmesh *imported;
    const wp_covering *cover;
    WP_ARRAY(ring) rings;
    wp_box_tree ring_tree;
} carving;

/* The state of collecting the rings that lie on one origin. */
typedef struct drawing {
    wp_box window; /* first, for wp_measure_overlap */
    const carving *carving;
    uint32_t origin;
    wp_keyed_list nearby; /* the keys are rings */
    bool lacks_memory;
    wp_points points;
    wp_fixed_points fixed_points;
} drawing;

static wp_box ring_box(const void *rings, size_t index)
{
    return ((const ring *)rings)[index].box;
}

static wp_status index_rings(carving *c)
{
    ring shape_ring = {.box = WP_EMPTY_BOX};
    while (shape_ring.end_segment < c->cover->outline.segments.count) {
        const wp_segment *segment = &c->cover->outline.segments.items[shape_ring.end_segment++];
        shape_ring.box = wp_box_with(shape_ring.box, wp_fixed_to_point(segment->from));
        if (segment->ends_ring) {
            WP_TRY_ALLOC(WP_PUSH(&c->rings, shape_ring));
            shape_ring = (ring){shape_ring.end_segment, shape_ring.end_segment, WP_EMPTY_BOX};
        }
    }
    return wp_box_tree_create(&c->ring_tree, c->rings.count, ring_box, c->rings.items);
}

static uint32_t layer_of(const carving *c, const ring *shape_ring)
{
    return c->cover->outline.segments.items[shape_ring->first_segment].layer;
}

static double note_ring(void *context, uint32_t item, double limit)
{
    drawing *d = context;
    const carving *c = d->carving;
    uint32_t layer = layer_of(c, &c->rings.items[item]);
    if (!c->imported->detail_mesh ||
        wp_floor_gap(c->imported, d->origin, c->cover->volumes.items[layer - 1]) == 0) {
        d->lacks_memory |= !WP_PUSH(&d->nearby, (wp_keyed){item});
    }
    return limit;
}

/* Adds a ring, cropped to the window, to the outline's last layer. */
static wp_status add_ring(drawing *d, const ring *shape_ring, wp_outline *outline)
{
    const wp_segment *segments = d->carving->cover->outline.segments.items;
    size_t count = shape_ring->end_segment - shape_ring->first_segment;
    d->points.count = d->fixed_points.count = 0;
    WP_TRY_ALLOC(WP_RESERVE(&d->points, count) && WP_RESERVE(&d->fixed_points, count));
    for (size_t i = shape_ring->first_segment; i < shape_ring->end_segment; i++) {
        wp_ring_extend(&d->points, wp_fixed_to_point(segments[i].from), &d->window);
    }
    for (size_t i = 0; i < d->points.count; i++) {
        d->fixed_points.items[i] = wp_fixed_round(d->points.items[i]);
    }
    return wp_outline_add_ring(outline, d->fixed_points.items, d->points.count,
                               (uint32_t)outline->paints.count - 1);
}

static wp_status add_nearby_rings(drawing *d, wp_outline *outline)
{
    const carving *c = d->carving;
    wp_box_tree_search(&c->ring_tree, 0, wp_measure_overlap, note_ring, d);
    WP_TRY_ALLOC(!d->lacks_memory);
    wp_sort_keyed(d->nearby.items, d->nearby.count);
    for (size_t i = 0, last_layer = 0; i < d->nearby.count; i++) {
        const ring *shape_ring = &c->rings.items[d->nearby.items[i].key];
        uint32_t layer = layer_of(c, shape_ring);
        WP_TRY_ALLOC(layer == last_layer ||
                     WP_PUSH(&outline->paints, c->cover->outline.paints.items[layer]));
        last_layer = layer;
        WP_TRY(add_ring(d, shape_ring, outline));
    }
    return WP_OK;
}

/* A wp_sheet_cover. */
static wp_status draw(const void *context, uint32_t origin, wp_outline *outline)
{
    const carving *c = context;
    if (!c->cover->open[outline->paints.items[0]]) {
        outline->paints.items[0] = WP_NO_PAINT;
    }
    drawing d = {wp_box_grown(wp_polygon_box(c->imported, origin), MARGIN), c, origin};
    wp_status status = add_nearby_rings(&d, outline);
    WP_ARRAY_FREE(&d.nearby);
    WP_ARRAY_FREE(&d.points);
    WP_ARRAY_FREE(&d.fixed_points);
    return status;
}

static wp_status make_patch(wp_navmesh **patch, const wp_navmesh *imported,
                            const wp_polygon_set *origins, const wp_covering *cover,
                            const wp_build *build)
{
    wp_navmesh *mesh = wp_navmesh_create_like(imported);
    WP_TRY_ALLOC(mesh);
    carving c = {imported, cover};
    wp_remeshing job = {
        imported->half_edges.items, imported->polygons.items, origins, origins->count, draw, &c};
    wp_status status = index_rings(&c);
    if (status == WP_OK) {
        status = wp_remesh(mesh, &job, build);
    }
    WP_ARRAY_FREE(&c.rings);
    wp_box_tree_free(&c.ring_tree);
    return wp_navmesh_deliver(patch, mesh, status);
}

wp_status wp_navmesh_carve(wp_navmesh **carved, const wp_navmesh *imported,
                           const wp_covering *cover, const wp_build *build)
{
    wp_polygon_set all = {0};
    wp_navmesh *patch = NULL;
    wp_status status = wp_navmesh_find_all(imported, &all);
    if (status == WP_OK) {
        status = make_patch(&patch, imported, &all, cover, build);
    }
    if (status == WP_OK) {
        status = wp_navmesh_pack(carved, patch);
    }
    wp_navmesh_release(patch);
    WP_ARRAY_FREE(&all);
    return status;
}

static wp_status find_pieces(const wp_navmesh *mesh, const wp_navmesh *imported,
                             const wp_polygon_set *origins, wp_polygon_set *pieces)
{
    for (size_t i = 0; i < origins->count; i++) {
        wp_box box = wp_polygon_box(imported, wp_set_member(origins, i));
        size_t kept = pieces->count;
        WP_TRY(wp_navmesh_find_within(mesh, &box, SIZE_MAX, pieces));
        for (size_t j = kept; j < pieces->count; j++) {
            if (wp_polygon_at(mesh, wp_set_member(pieces, j))->origin ==
                wp_set_member(origins, i)) {
                pieces->items[kept++] = pieces->items[j];
            }
        }
        pieces->count = kept;
    }
    wp_keyed_make_set(pieces);
    return WP_OK;
}

wp_status wp_navmesh_carve_again(wp_navmesh **carved, const wp_navmesh *old,
                                 const wp_navmesh *imported, const wp_polygon_set *origins,
                                 const wp_covering *cover, const wp_build *build)
{
    wp_navmesh *mesh = NULL;
    wp_navmesh *patch = NULL;
    wp_polygon_set cavity = {0};
    WP_TRY(wp_navmesh_begin_edit(&mesh, old));
    wp_status status = find_pieces(mesh, imported, origins, &cavity);
    if (status == WP_OK) {
        status = make_patch(&patch, imported, origins, cover, build);
    }
    if (status == WP_OK) {
        status = wp_navmesh_stitch(mesh, &cavity, patch);
    }
    if (status == WP_OK && wp_navmesh_vertex_estimate(mesh) > 2 * build->max_mesh_vertices) {
        status = WP_TOO_MANY_VERTICES;
    }
    wp_navmesh_count_memory(mesh);
    wp_navmesh_release(patch);
    WP_ARRAY_FREE(&cavity);
    return wp_navmesh_deliver(carved, mesh, status);
}
