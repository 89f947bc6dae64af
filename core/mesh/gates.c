#include "mesh/gates.h"

wp_status wp_gates_create(wp_gates *gates, const wp_mesh *mesh, const wp_passages *passages,
                          wp_arena *arena)
{
    *gates = (wp_gates){0};
    if (!passages || passages->count == 0) {
        return WP_OK;
    }
    *gates = (wp_gates){passages->ends, (uint32_t)passages->end_count,
                        wp_arena_allocate(arena, passages->end_count, sizeof(wp_holders))};
    WP_NEED(gates->holders);
    wp_keyed_list *list = &gates->by_polygon;
    for (uint32_t end = 0; end < gates->count; end++) {
        WP_TRY(wp_mesh_holders(mesh, wp_place_of(&gates->ends[end]), arena, &gates->holders[end]));
        list->capacity += gates->holders[end].count;
    }
    list->items = wp_arena_allocate(arena, list->capacity, sizeof(wp_keyed));
    WP_NEED(list->items);
    for (uint32_t end = 0; end < gates->count; end++) {
        for (size_t i = 0; i < gates->holders[end].count; i++) {
            list->items[list->count++] = (wp_keyed){gates->holders[end].polygons[i], end};
        }
    }
    wp_sort_keyed(list->items, list->count);
    return WP_OK;
}
