#include "engine/catalog/snapshot.h"

enum {
    BRIEF_BYTES = 64 << 10,
    BRIEF_CELLS = 64 << 10
};

static void destroy_snapshot(void *object)
{
    wp_snapshot *snapshot = object;
    wp_artifacts_free(snapshot);
    wp_map_release(snapshot->map);
    wp_ref_release(snapshot->profiles);
    wp_ref_release(snapshot->notes);
    wp_writer_free(&snapshot->facts);
    wp_snapshot_release(snapshot->origin);
}

wp_snapshot *wp_snapshot_create(void)
{
    wp_snapshot *snapshot = wp_ref_create(sizeof *snapshot, destroy_snapshot);
    for (size_t kind = 0; snapshot && kind < WP_ARTIFACT_KIND_COUNT; kind++) {
        wp_list_init(&snapshot->artifacts[kind]);
    }
    return snapshot;
}

wp_snapshot *wp_snapshot_branch(wp_snapshot *parent)
{
    wp_snapshot *snapshot = wp_snapshot_create();
    if (!snapshot || wp_artifacts_inherit(snapshot, parent) != WP_OK) {
        wp_snapshot_release(snapshot);
        return NULL;
    }
    wp_ref_mark_edited(snapshot);
    snapshot->profiles = wp_ref_retain(parent->profiles);
    snapshot->notes = wp_ref_retain(parent->notes);
    snapshot->origin = wp_snapshot_retain(wp_snapshot_root(parent));
    snapshot->shape_count = parent->shape_count;
    return snapshot;
}

void wp_snapshot_set_map(wp_snapshot *snapshot, const wp_map *map)
{
    snapshot->map = map;
    snapshot->prices = wp_map_prices(map, map->terrains->prices.items);
}

void wp_snapshot_make_root(wp_snapshot *snapshot)
{
    wp_snapshot_release(snapshot->origin);
    snapshot->origin = NULL;
    snapshot->shape_count = 0;
}

wp_footprint wp_snapshot_footprint(const wp_snapshot *snapshot)
{
    wp_footprint sum = wp_map_footprint(snapshot->map);
    wp_footprint_add(&sum, wp_ref_footprint(snapshot));
    wp_footprint_add(&sum, wp_artifacts_footprint(snapshot, WP_ARTIFACT_SPACE));
    if (!snapshot->origin) {
        sum.edited_bytes = 0;
    }
    wp_footprint_add(&sum, wp_artifacts_footprint(snapshot, WP_ARTIFACT_INDEX));
    return sum;
}

bool wp_snapshot_is_large(const wp_snapshot *snapshot)
{
    return wp_map_footprint(snapshot->map).whole_bytes > BRIEF_BYTES ||
           wp_layout_span(&snapshot->map->cells.layout) > BRIEF_CELLS;
}
