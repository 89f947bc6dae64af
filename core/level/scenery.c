#include "level/scenery.h"

#include "base/ref.h"

void wp_model_free(wp_model *model)
{
    WP_ARRAY_FREE(&model->vertices);
    WP_ARRAY_FREE(&model->corners);
}

wp_volume wp_model_volume(const wp_model *model)
{
    wp_volume volume = WP_EMPTY_VOLUME;
    for (size_t i = 0; i < model->corners.count; i++) {
        volume = wp_volume_with(volume, model->vertices.items[model->corners.items[i]]);
    }
    return volume;
}

static void end_scenery(void *piece)
{
    wp_model_free(&((wp_scenery *)piece)->model);
}

wp_status wp_scenery_create(const wp_scenery **created, wp_model *model)
{
    wp_scenery *scenery = wp_ref_create(sizeof *scenery, end_scenery);
    WP_TRY_ALLOC(scenery);
    wp_ref_add_bytes(scenery, WP_ARRAY_BYTES(&model->vertices) + WP_ARRAY_BYTES(&model->corners));
    scenery->model = *model;
    *model = (wp_model){0};
    *created = scenery;
    return WP_OK;
}
