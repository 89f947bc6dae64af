#include "map/spaces/carving.h"

#include "geometry/polygon/clipping.h"
#include "navmesh/edit/carve.h"
#include "navmesh/query/floors.h"

/* Further than rounding moves anything, in steps. */
#define MARGIN 32.0

typedef struct carving {
    const wp_map *map;
    const wp_navmesh *source;
    const bool *open;
    const wp_shapes *extra;
    const wp_build *build;
    wp_polygon_set origins;
    wp_feature_list features; /* in any order, and some more than once */
    wp_keyed_list order;
    wp_shapes shapes;
    wp_covering cover;
} carving;

static void free_carving(carving *work)
{
    WP_ARRAY_FREE(&work->origins);
    WP_ARRAY_FREE(&work->features);
    WP_ARRAY_FREE(&work->order);
    WP_ARRAY_FREE(&work->shapes);
    wp_outline_free(&work->cover.outline);
    WP_ARRAY_FREE(&work->cover.volumes);
}

static bool is_all_open(const carving *work)
{
    bool is_open = true;
    for (size_t i = 0; i < work->source->terrains.count; i++) {
        is_open &= work->open[work->source->terrains.items[i]];
    }
    return is_open;
}

/* A level's walls have the radius in them already, so what blocks is grown to match. */
static wp_status draw_on_level(carving *work, const wp_shape *shape)
{
    const wp_navmesh *source = work->source;
    wp_outline *outline = &work->cover.outline;
    double reach = shape->terrain == WP_NO_PAINT ? wp_baked_reach(source) : 0;
    wp_clipping clipping = {&source->lattice, wp_box_grown(source->bounds, reach), work->build,
                            outline};
    size_t first = outline->segments.count;
    WP_TRY(wp_clip_shapes(&clipping, shape, 1, WP_ROLE_REGION, NULL));
    if (outline->paints.count == 1 + work->cover.volumes.count) {
        return WP_OK; /* nothing was left of it */
    }
    WP_TRY_ALLOC(WP_PUSH(&work->cover.volumes, wp_shape_volume(shape, reach)));
    return reach > 0 ? wp_outline_grow(outline, first,
                                       source->detail_mesh->agent.radius / source->lattice.step)
                     : WP_OK;
}

/* Obstacles are not merged, so the point where one crosses an edge does not depend on which
 * other obstacles are carved with it. */
static wp_status draw_cover(carving *work)
{
    for (uint32_t i = 0; i < work->features.count; i++) {
        const wp_feature *feature = work->features.items[i];
        uint64_t key = (uint64_t)(feature->kind == WP_FEATURE_OBSTACLE) << 63 | feature->serial;
        WP_TRY_ALLOC(WP_PUSH(&work->order, (wp_keyed){key, i}));
    }
    wp_keyed_make_set(&work->order);
    for (size_t i = 0; i < work->order.count; i++) {
        const wp_feature *feature = work->features.items[work->order.items[i].item];
        WP_TRY_ALLOC(WP_PUSH(&work->shapes, feature->shape));
        if (feature->kind == WP_FEATURE_OBSTACLE || !work->open[feature->shape.terrain]) {
            WP_LAST(&work->shapes).terrain = WP_NO_PAINT;
        }
    }
    for (size_t i = 0; i < work->extra->count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&work->shapes, work->extra->items[i]));
    }
    work->cover.open = work->open;
    WP_TRY_ALLOC(WP_PUSH(&work->cover.outline.paints, WP_NO_PAINT));
    if (work->source->detail_mesh) {
        for (size_t i = 0; i < work->shapes.count; i++) {
            WP_TRY(draw_on_level(work, &work->shapes.items[i]));
        }
        return WP_OK;
    }
    wp_clipping clipping = {&work->source->lattice, work->map->bounds, work->build,
                            &work->cover.outline};
    return wp_clip_shapes(&clipping, work->shapes.items, work->shapes.count, WP_ROLE_REGION, NULL);
}

/* Gathers the polygons that a change meets, and the features that may lie on them. */
static wp_status gather_around(carving *work, wp_box change)
{
    size_t first = work->origins.count;
    change = wp_box_grown(change, MARGIN);
    WP_TRY(wp_navmesh_find_within(work->source, &change, wp_navmesh_largest_cavity(work->source),
                                  &work->origins));
    for (size_t i = first; i < work->origins.count; i++) {
        change =
            wp_box_union(change, wp_polygon_box(work->source, wp_set_member(&work->origins, i)));
    }
    wp_box box = wp_lattice_unscale(&work->source->lattice, wp_box_grown(change, MARGIN));
    box = wp_box_grown(box, wp_baked_reach(work->source));
    return wp_features_within(&work->map->features, &box, &work->features);
}

static wp_status carve_again(carving *work, wp_navmesh **mesh, const wp_navmesh *old,
                             const wp_boxes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        WP_TRY(gather_around(work, changes->items[i]));
    }
    wp_keyed_make_set(&work->origins);
    WP_TRY(draw_cover(work));
    return wp_navmesh_carve_again(mesh, old, work->source, &work->origins, &work->cover,
                                  work->build);
}

wp_status wp_carve_features_again(wp_navmesh **mesh, const wp_map *map, const wp_navmesh *source,
                                  const bool *open, const wp_shapes *extra, const wp_build *build,
                                  const wp_navmesh *old, const wp_boxes *changes)
{
    carving work = {map, source, open, extra, build};
    if (map->features.count + extra->count == 0 && is_all_open(&work)) {
        *mesh = wp_ref_retain(work.source);
        return WP_OK;
    }
    wp_status status = carve_again(&work, mesh, old, changes);
    free_carving(&work);
    return status;
}

static wp_status carve(carving *work, wp_navmesh **mesh, wp_changes *changes)
{
    WP_TRY(wp_features_within(&work->map->features, NULL, &work->features));
    /* A few features are treated as edits, so that the rest of the mesh is shared with the
     * source. */
    if (is_all_open(work) && work->extra->count == 0) {
        wp_status status = wp_changes_add(changes, &work->features, work->source);
        if (status == WP_OK) {
            status = wp_carve_features_again(mesh, work->map, work->source, work->open, work->extra,
                                             work->build, work->source, &changes->boxes);
        }
        if (!wp_repair_gave_up(status)) {
            return status;
        }
    }
    WP_TRY(draw_cover(work));
    return wp_navmesh_carve(mesh, work->source, &work->cover, work->build);
}

wp_status wp_carve_features(wp_navmesh **mesh, const wp_map *map, const wp_navmesh *source,
                            const bool *open, const wp_shapes *extra, const wp_build *build)
{
    carving work = {map, source, open, extra, build};
    wp_changes changes = {WP_MOST_CHANGES};
    wp_status status = carve(&work, mesh, &changes);
    WP_ARRAY_FREE(&changes.boxes);
    free_carving(&work);
    return status;
}
