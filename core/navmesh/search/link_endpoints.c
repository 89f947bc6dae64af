#include "navmesh/search/link_endpoints.h"

wp_status wp_link_endpoints_create(wp_link_endpoints *endpoints, const wp_navmesh *mesh,
                                   const wp_offmesh_links *links, wp_arena *arena)
{
    *endpoints = (wp_link_endpoints){0};
    if (!links || links->count == 0) {
        return WP_OK;
    }
    *endpoints =
        (wp_link_endpoints){links->ends, (uint32_t)links->end_count,
                            wp_arena_allocate(arena, links->end_count, sizeof(wp_polygon_list))};
    WP_TRY_ALLOC(endpoints->incident);
    wp_keyed_list *list = &endpoints->by_polygon;
    for (uint32_t end = 0; end < endpoints->count; end++) {
        WP_TRY(wp_navmesh_incident(mesh, wp_poly_point_of(&endpoints->ends[end]), arena,
                                   &endpoints->incident[end]));
        list->capacity += endpoints->incident[end].count;
    }
    list->items = wp_arena_allocate(arena, list->capacity, sizeof(wp_keyed));
    WP_TRY_ALLOC(list->items);
    for (uint32_t end = 0; end < endpoints->count; end++) {
        for (size_t i = 0; i < endpoints->incident[end].count; i++) {
            list->items[list->count++] = (wp_keyed){endpoints->incident[end].polygons[i], end};
        }
    }
    wp_sort_keyed(list->items, list->count);
    return WP_OK;
}
