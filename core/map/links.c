#include "map/links.h"

#include <string.h>

#include "map/link_snapping.h"

/* On a grid map, an end is a cell. */
static wp_cell cell_of(const wp_map *map, const wp_shape *link, size_t end)
{
    wp_frame frame = wp_map_frame(map, link->is_in_world);
    return wp_frame_cell(&frame, link->rings[0].points[end]);
}

wp_box wp_link_box(const wp_map *map, const wp_shape *link)
{
    if (map->kind != WP_MAP_GRID) {
        return wp_shape_box(link);
    }
    wp_box box = WP_EMPTY_BOX;
    for (size_t end = 0; end < 2; end++) {
        wp_cell cell = cell_of(map, link, end);
        box = wp_box_union(box, (wp_box){{cell.x, cell.y}, {cell.x + 1, cell.y + 1}});
    }
    return box;
}

wp_status wp_map_add_link(wp_map *map, const wp_shape *link)
{
    return wp_features_add(&map->links, WP_FEATURE_LINK, link, wp_link_box(map, link));
}

static wp_link_plan plan_link(const wp_map *map, const wp_shape *link, const wp_frame *frame)
{
    wp_link_plan plan = {NULL,
                         {{link->rings[0].points[0], link->heights[0]},
                          {link->rings[0].points[1], link->heights[1]}},
                         link->cost,
                         link->terrain,
                         link->is_directed};
    if (map->kind == WP_MAP_GRID) {
        wp_frame link_frame = wp_map_frame(map, link->is_in_world);
        if (!wp_frames_equal(&link_frame, frame)) {
            plan.cost = plan.cost / wp_hex_step_length(&link_frame) * wp_hex_step_length(frame);
        }
        for (size_t end = 0; end < 2; end++) {
            plan.ends[end] = (wp_position){wp_cell_centre(frame, cell_of(map, link, end))};
        }
    }
    return plan;
}

/* Returns one reference-counted object that holds the plans and then their ids, or NULL when
 * memory runs out. */
static wp_link_plan *plan_links(const wp_map *map, const wp_feature_list *links,
                                const wp_frame *frame)
{
    size_t bytes = links->count * sizeof(wp_link_plan);
    for (size_t i = 0; i < links->count; i++) {
        bytes += links->items[i]->shape.id ? strlen(links->items[i]->shape.id) + 1 : 0;
    }
    wp_link_plan *plans = wp_ref_create(bytes, NULL);
    char *room = plans ? (char *)(plans + links->count) : NULL;
    for (size_t i = 0; plans && i < links->count; i++) {
        const wp_shape *link = &links->items[i]->shape;
        plans[i] = plan_link(map, link, frame);
        if (link->id) {
            plans[i].id = room;
            room = stpcpy(room, link->id) + 1;
        }
    }
    return plans;
}

static wp_status snap_ends(wp_link_plan *plans, size_t count, const wp_map *map,
                           const wp_space *space, const uint64_t *blocked, double snap)
{
    for (size_t i = 0; i < 2 * count; i++) {
        WP_TRY(wp_snap_link_end(&plans[i / 2].ends[i % 2], map, space, blocked, snap));
    }
    return WP_OK;
}

wp_status wp_map_offmesh_links(const wp_offmesh_links **offmesh_links, const wp_map *map,
                               const wp_space *space, const wp_frame *frame,
                               const uint64_t *blocked, double snap)
{
    *offmesh_links = NULL;
    if (map->links.count == 0) {
        return WP_OK;
    }
    wp_feature_list links = {0};
    wp_link_plan *plans = wp_features_within(&map->links, NULL, &links) == WP_OK
                              ? plan_links(map, &links, frame)
                              : NULL;
    wp_status status = plans ? WP_OK : WP_NO_MEMORY;
    if (status == WP_OK && map->kind == WP_MAP_MESH && snap > 0) {
        status = snap_ends(plans, links.count, map, space, blocked, snap);
        snap = 0;
    }
    if (status == WP_OK) {
        status = wp_offmesh_links_create(offmesh_links, space, plans, links.count, snap);
    }
    wp_ref_release(plans);
    WP_ARRAY_FREE(&links);
    return status;
}
