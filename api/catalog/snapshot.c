#include "catalog/snapshot.h"

#include "catalog/spaces.h"

wp_snapshot *wp_snapshot_create(wp_map *map)
{
    wp_snapshot *snapshot = WP_NEW(wp_snapshot);
    if (!snapshot) {
        wp_map_release(map);
        return NULL;
    }
    atomic_init(&snapshot->references, 1);
    snapshot->map = map;
    snapshot->prices = wp_map_prices(map, map->terrains->prices.items);
    wp_list_init(&snapshot->spaces);
    return snapshot;
}

wp_snapshot *wp_snapshot_retain(wp_snapshot *snapshot)
{
    wp_references_add(&snapshot->references);
    return snapshot;
}

void wp_snapshot_release(wp_snapshot *snapshot)
{
    if (snapshot && wp_references_drop(&snapshot->references)) {
        wp_spaces_free(snapshot);
        wp_map_release(snapshot->map);
        wp_arena_free(&snapshot->arena);
        wp_writer_free(&snapshot->facts);
        wp_free(snapshot);
    }
}

size_t wp_snapshot_held_bytes(const wp_snapshot *snapshot)
{
    return sizeof *snapshot + wp_map_footprint(snapshot->map).whole_bytes +
           snapshot->arena.total_bytes + snapshot->facts.bytes.capacity +
           wp_spaces_held_bytes(snapshot);
}
