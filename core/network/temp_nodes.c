#include "network/temp_nodes.h"

#include "base/containers/arena_array.h"
#include "base/containers/sort.h"
#include "navmesh/query/locate.h"

wp_status wp_temp_nodes_create(wp_temp_nodes *temp_nodes, const wp_navmesh *mesh,
                               const wp_location *locations, size_t count, wp_arena *arena)
{
    *temp_nodes = (wp_temp_nodes){
        mesh, locations, {wp_arena_allocate(arena, count + 1, sizeof(wp_keyed)), 0, count + 1}};
    wp_keyed_list *list = &temp_nodes->by_polygon;
    WP_TRY_ALLOC(list->items);
    bool is_sorted = true;
    for (uint32_t node = 0; node < count; node++) {
        wp_polygon_list incident = {0};
        if (locations[node].ground == WP_GROUND_WALKABLE) {
            WP_TRY(wp_navmesh_incident(mesh, wp_poly_point_of(&locations[node]), arena, &incident));
        }
        for (size_t i = 0; i < incident.count; i++) {
            is_sorted &= list->count == 0 || WP_LAST(list).key <= incident.polygons[i];
            WP_TRY_ALLOC(WP_ARENA_PUSH(arena, list, (wp_keyed){incident.polygons[i], node}));
        }
    }
    if (!is_sorted) {
        wp_sort_keyed(list->items, list->count);
    }
    /* Polygons with near numbers tend to lie near each other. */
    size_t run = list->count / WP_COUNT(temp_nodes->boxes) + 1;
    for (size_t i = 0; i < list->count; i++) {
        wp_box *box = &temp_nodes->boxes[i / run];
        *box = wp_box_with(i % run == 0 ? WP_EMPTY_BOX : *box,
                           wp_fixed_to_point(locations[list->items[i].item].fixed_point));
        temp_nodes->box_count = i / run + 1;
    }
    return WP_OK;
}

/* Whether any of the box is on the ray's line or beside it: on its left if `sign` is 1, and on its
 * right if -1. */
static bool reaches(const wp_box *box, wp_fixed_point from, wp_fixed_point ray, int64_t sign)
{
    wp_fixed_point corner = {(int64_t)(sign * ray.y > 0 ? box->low.x : box->high.x),
                             (int64_t)(sign * ray.x > 0 ? box->high.y : box->low.y)};
    return sign * wp_cross(ray, wp_vector(from, corner)) >= 0;
}

static bool may_hold_any(const void *context, wp_fixed_point from, const wp_interval *interval)
{
    const wp_temp_nodes *temp_nodes = context;
    for (const wp_box *box = temp_nodes->boxes; box < temp_nodes->boxes + temp_nodes->box_count;
         box++) {
        if (reaches(box, from, interval->right, 1) && reaches(box, from, interval->left, -1)) {
            return true;
        }
    }
    return false;
}

static wp_status note_temp_nodes(const void *context, wp_poly_point from,
                                 const wp_interval *interval, wp_view *view)
{
    const wp_temp_nodes *temp_nodes = context;
    WP_KEYED_EACH (i, &temp_nodes->by_polygon, from.polygon) {
        uint32_t node = temp_nodes->by_polygon.items[i].item;
        if (!interval ||
            wp_interval_includes(interval,
                                 wp_vector(from.at, temp_nodes->locations[node].fixed_point))) {
            WP_TRY_ALLOC(WP_PUSH(&view->nodes, (wp_keyed){node, node}));
        }
    }
    return WP_OK;
}

wp_status wp_temp_nodes_look(const wp_temp_nodes *temp_nodes, wp_poly_point from, wp_view *view)
{
    return wp_look(temp_nodes->mesh, from,
                   &(wp_sight_ops){temp_nodes, note_temp_nodes, may_hold_any}, view);
}
