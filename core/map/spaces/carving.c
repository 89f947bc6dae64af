#include "map/spaces/carving.h"

#include "geometry/polygon/clipping.h"
#include "navmesh/edit/carve.h"
#include "navmesh/query/floors.h"

/* Further than rounding moves anything, in steps. */
#define MARGIN 32.0

typedef struct covering {
    const wp_map *map;
    const wp_navmesh *ready;
    const bool *open;
    const wp_shapes *extra;
    const wp_build *build;
    wp_polygon_set origins;
    wp_feature_list features; /* in any order, and some more than once */
    wp_keyed_list order;
    wp_shapes shapes;
    wp_covering cover;
} covering;

static void free_covering(covering *c)
{
    WP_ARRAY_FREE(&c->origins);
    WP_ARRAY_FREE(&c->features);
    WP_ARRAY_FREE(&c->order);
    WP_ARRAY_FREE(&c->shapes);
    wp_outline_free(&c->cover.outline);
    WP_ARRAY_FREE(&c->cover.volumes);
}

static bool is_all_open(const covering *c)
{
    bool is_open = true;
    for (size_t i = 0; i < c->ready->terrains.count; i++) {
        is_open &= c->open[c->ready->terrains.items[i]];
    }
    return is_open;
}

/* A level's walls have the radius in them already, so what blocks is grown to match. */
static wp_status draw_on_level(covering *c, const wp_shape *shape)
{
    const wp_navmesh *ready = c->ready;
    wp_outline *outline = &c->cover.outline;
    double reach = shape->terrain == WP_NO_PAINT ? wp_baked_reach(ready) : 0;
    wp_clipping clipping = {&ready->lattice, wp_box_grown(ready->bounds, reach), c->build, outline};
    size_t first = outline->segments.count;
    WP_TRY(wp_clip_shapes(&clipping, shape, 1, WP_ROLE_REGION, NULL));
    if (outline->paints.count == 1 + c->cover.volumes.count) {
        return WP_OK; /* nothing was left of it */
    }
    WP_TRY_ALLOC(WP_PUSH(&c->cover.volumes, wp_shape_volume(shape, reach)));
    return reach > 0 ? wp_outline_grow(outline, first,
                                       ready->detail_mesh->agent.radius / ready->lattice.step)
                     : WP_OK;
}

/* Obstacles are not merged, so where one crosses a side does not depend on which
 * others are here. */
static wp_status draw_cover(covering *c)
{
    for (uint32_t i = 0; i < c->features.count; i++) {
        const wp_feature *feature = c->features.items[i];
        uint64_t key = (uint64_t)(feature->kind == WP_FEATURE_OBSTACLE) << 63 | feature->serial;
        WP_TRY_ALLOC(WP_PUSH(&c->order, (wp_keyed){key, i}));
    }
    wp_keyed_make_set(&c->order);
    for (size_t i = 0; i < c->order.count; i++) {
        const wp_feature *feature = c->features.items[c->order.items[i].item];
        WP_TRY_ALLOC(WP_PUSH(&c->shapes, feature->shape));
        if (feature->kind == WP_FEATURE_OBSTACLE || !c->open[feature->shape.terrain]) {
            WP_LAST(&c->shapes).terrain = WP_NO_PAINT;
        }
    }
    for (size_t i = 0; i < c->extra->count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&c->shapes, c->extra->items[i]));
    }
    c->cover.open = c->open;
    WP_TRY_ALLOC(WP_PUSH(&c->cover.outline.paints, WP_NO_PAINT));
    if (c->ready->detail_mesh) {
        for (size_t i = 0; i < c->shapes.count; i++) {
            WP_TRY(draw_on_level(c, &c->shapes.items[i]));
        }
        return WP_OK;
    }
    wp_clipping clipping = {&c->ready->lattice, c->map->bounds, c->build, &c->cover.outline};
    return wp_clip_shapes(&clipping, c->shapes.items, c->shapes.count, WP_ROLE_REGION, NULL);
}

/* Takes in the polygons that a change meets, and the features that may lie on those. */
static wp_status take_in(covering *c, wp_box change)
{
    size_t first = c->origins.count;
    change = wp_box_grown(change, MARGIN);
    WP_TRY(wp_navmesh_find_within(c->ready, &change, wp_navmesh_largest_cavity(c->ready),
                                  &c->origins));
    for (size_t i = first; i < c->origins.count; i++) {
        change = wp_box_union(change, wp_polygon_box(c->ready, wp_set_member(&c->origins, i)));
    }
    wp_box box = wp_lattice_unscale(&c->ready->lattice, wp_box_grown(change, MARGIN));
    box = wp_box_grown(box, wp_baked_reach(c->ready));
    return wp_features_within(&c->map->features, &box, &c->features);
}

static wp_status carve_again(covering *c, wp_navmesh **mesh, const wp_navmesh *old,
                             const wp_boxes *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        WP_TRY(take_in(c, changes->items[i]));
    }
    wp_keyed_make_set(&c->origins);
    WP_TRY(draw_cover(c));
    return wp_navmesh_carve_again(mesh, old, c->ready, &c->origins, &c->cover, c->build);
}

wp_status wp_carve_features_again(wp_navmesh **mesh, const wp_map *map, const wp_navmesh *ready,
                                  const bool *open, const wp_shapes *extra, const wp_build *build,
                                  const wp_navmesh *old, const wp_boxes *changes)
{
    covering c = {map, ready, open, extra, build};
    if (map->features.count + extra->count == 0 && is_all_open(&c)) {
        *mesh = wp_ref_retain(c.ready);
        return WP_OK;
    }
    wp_status status = carve_again(&c, mesh, old, changes);
    free_covering(&c);
    return status;
}

static wp_status carve(covering *c, wp_navmesh **mesh, wp_changes *changes)
{
    WP_TRY(wp_features_within(&c->map->features, NULL, &c->features));
    /* A few features are taken as edits, so that the rest is shared with the ready mesh. */
    if (is_all_open(c) && c->extra->count == 0) {
        wp_status status = wp_changes_add(changes, &c->features, c->ready);
        if (status == WP_OK) {
            status = wp_carve_features_again(mesh, c->map, c->ready, c->open, c->extra, c->build,
                                             c->ready, &changes->boxes);
        }
        if (!wp_repair_gave_up(status)) {
            return status;
        }
    }
    WP_TRY(draw_cover(c));
    return wp_navmesh_carve(mesh, c->ready, &c->cover, c->build);
}

wp_status wp_carve_features(wp_navmesh **mesh, const wp_map *map, const wp_navmesh *ready,
                            const bool *open, const wp_shapes *extra, const wp_build *build)
{
    covering c = {map, ready, open, extra, build};
    wp_changes changes = {WP_MOST_CHANGES};
    wp_status status = carve(&c, mesh, &changes);
    WP_ARRAY_FREE(&changes.boxes);
    free_covering(&c);
    return status;
}
