#include "search/links/link_heuristic.h"

wp_shortcuts wp_shortcuts_find(const wp_movement *movement, wp_direction direction, double rate,
                               wp_end_estimate *estimate, const void *context)
{
    const wp_offmesh_links *offmesh_links = movement->offmesh_links;
    wp_shortcuts found = {.least = INFINITY, .rate = rate};
    for (uint32_t end = 0; offmesh_links && end < offmesh_links->end_count; end++) {
        wp_point entry = offmesh_links->ends[end].point;
        bool is_entry = false;
        WP_OFFMESH_LINKS_EACH(offmesh_link, offmesh_links, end, direction)
        {
            uint32_t exit = wp_offmesh_link_exit(offmesh_link, direction);
            double cost = wp_offmesh_link_cost(offmesh_link, &movement->prices);
            double through = cost + estimate(context, exit);
            if (cost < rate * wp_distance(entry, offmesh_links->ends[exit].point) ||
                through < estimate(context, end)) {
                found.least = wp_min(found.least, through);
                is_entry = true;
            }
        }
        if (is_entry && found.count < WP_COUNT(found.entries)) {
            found.entries[found.count++] = (wp_box){entry, entry};
        } else if (is_entry) {
            found.entries[found.count - 1] = wp_box_with(found.entries[found.count - 1], entry);
        }
    }
    return found;
}

double wp_shortcuts_bound(const wp_shortcuts *shortcuts, wp_box box)
{
    double square = INFINITY;
    for (const wp_box *entry = shortcuts->entries; entry < shortcuts->entries + shortcuts->count;
         entry++) {
        square = wp_min(square, wp_boxes_distance_squared(entry, &box));
    }
    return shortcuts->count > 0 ? shortcuts->least + shortcuts->rate * sqrt(square) : INFINITY;
}
