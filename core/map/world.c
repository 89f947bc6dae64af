#include "map/world.h"

static void destroy_world(void *object)
{
    wp_world *world = object;
    wp_features_destroy(&world->features);
    wp_outline_free(&world->outline);
}

static wp_status clip_features(const wp_clipping *clipping, const wp_feature_list *list,
                               wp_feature_kind kind, wp_shapes *shapes, uint8_t *flaws)
{
    shapes->count = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i]->kind == kind) {
            WP_TRY_ALLOC(WP_PUSH(shapes, list->items[i]->shape));
        }
    }
    wp_shape_role role = kind == WP_FEATURE_OBSTACLE ? WP_ROLE_OBSTACLE : WP_ROLE_REGION;
    return shapes->count > 0 ? wp_clip_shapes(clipping, shapes->items, shapes->count, role, flaws)
                             : WP_OK;
}

static wp_status merge(const wp_world *world, const wp_clipping *clipping,
                       const wp_feature_list *list, uint8_t *flaws)
{
    WP_TRY_ALLOC(WP_PUSH(&clipping->outline->paints, 0));
    WP_TRY(wp_clip_shapes(clipping, &world->boundary, 1, WP_ROLE_BOUNDARY, flaws));
    wp_shapes shapes = {0};
    wp_status status =
        clip_features(clipping, list, WP_FEATURE_OBSTACLE, &shapes, flaws ? flaws + 1 : NULL);
    if (status == WP_OK) {
        status = clip_features(clipping, list, WP_FEATURE_REGION, &shapes,
                               flaws ? flaws + 1 + shapes.count : NULL);
    }
    WP_ARRAY_FREE(&shapes);
    return status;
}

wp_status wp_world_clip(const wp_world *world, const wp_features *features,
                        const wp_clipping *clipping, uint8_t *flaws)
{
    wp_box box = clipping->window ? wp_lattice_unscale(&world->lattice, *clipping->window)
                                  : clipping->bounds;
    wp_feature_list list = {0};
    wp_status status = wp_features_within(features, clipping->window ? &box : NULL, &list);
    if (status == WP_OK) {
        status = merge(world, clipping, &list, flaws);
    }
    WP_ARRAY_FREE(&list);
    return status;
}

wp_status wp_world_create(const wp_world **created, const wp_shape *boundary, bool is_box,
                          wp_box bounds, const wp_features *features, const wp_build *build,
                          uint8_t *flaws)
{
    wp_world *world = wp_ref_create(sizeof *world + wp_shape_bytes(boundary), destroy_world);
    WP_TRY_ALLOC(world);
    *world = (wp_world){wp_shape_copy(boundary, world + 1), is_box, wp_lattice_for(bounds),
                        wp_features_share(features)};
    wp_clipping clipping = {&world->lattice, bounds, build, &world->outline};
    wp_status status = wp_world_clip(world, features, &clipping, flaws);
    if (status != WP_OK) {
        wp_ref_release(world);
        return status;
    }
    wp_ref_add_bytes(world, WP_ARRAY_BYTES(&world->outline.segments));
    *created = world;
    return WP_OK;
}
