#include "map/world.h"

#include "geometry/clipping.h"

static void end_world(void *piece)
{
    wp_world *world = piece;
    wp_features_destroy(&world->features);
    wp_outline_free(&world->outline);
}

static wp_status merge(wp_world *world, const wp_clipping *clipping, wp_feature_list *list,
                       wp_shapes *shapes, uint8_t *flaws)
{
    WP_TRY(wp_features_within(&world->features, NULL, list));
    WP_NEED(WP_RESERVE(shapes, list->count) && WP_PUSH(&world->outline.paints, 0));
    size_t obstacle_count = 0;
    for (size_t i = 0; i < list->count; i++) {
        shapes->items[i] = list->items[i]->shape;
        obstacle_count += list->items[i]->kind == WP_FEATURE_OBSTACLE;
    }
    WP_TRY(wp_clip_shapes(clipping, &world->boundary, 1, WP_ROLE_BOUNDARY, flaws));
    WP_TRY(wp_clip_shapes(clipping, shapes->items, obstacle_count, WP_ROLE_OBSTACLE, flaws + 1));
    return wp_clip_shapes(clipping, shapes->items + obstacle_count, list->count - obstacle_count,
                          WP_ROLE_REGION, flaws + 1 + obstacle_count);
}

wp_status wp_world_create(const wp_world **created, const wp_shape *boundary, bool is_box,
                          wp_box bounds, const wp_features *features, const wp_build *build,
                          uint8_t *flaws)
{
    wp_world *world = wp_shared_create(sizeof *world + wp_shape_bytes(boundary), end_world);
    WP_NEED(world);
    *world = (wp_world){wp_shape_copy(boundary, world + 1), is_box, wp_lattice_for(bounds),
                        wp_features_share(features)};
    wp_clipping clipping = {&world->lattice, bounds, build->cancel, &world->outline};
    wp_feature_list list = {0};
    wp_shapes shapes = {0};
    wp_status status = merge(world, &clipping, &list, &shapes, flaws);
    WP_ARRAY_FREE(&list);
    WP_ARRAY_FREE(&shapes);
    if (status != WP_OK) {
        wp_shared_release(world);
        return status;
    }
    wp_shared_add_bytes(world, WP_ARRAY_BYTES(&world->outline.segments));
    *created = world;
    return WP_OK;
}
