#include "network/temp_nodes.h"

#include <string.h>

#include "base/containers/sort.h"
#include "navmesh/query/locate.h"

static wp_status add_holder(wp_keyed_list *list, wp_keyed holder, wp_arena *arena)
{
    if (list->count == list->capacity) {
        wp_keyed *items = wp_arena_allocate(arena, 2 * list->capacity, sizeof *items);
        WP_TRY_ALLOC(items);
        list->items = memcpy(items, list->items, list->count * sizeof *items);
        list->capacity *= 2;
    }
    list->items[list->count++] = holder;
    return WP_OK;
}

wp_status wp_temp_nodes_create(wp_temp_nodes *pins, const wp_navmesh *mesh,
                               const wp_location *locations, size_t count, wp_arena *arena)
{
    *pins = (wp_temp_nodes){
        mesh, locations, {wp_arena_allocate(arena, count + 1, sizeof(wp_keyed)), 0, count + 1}};
    wp_keyed_list *list = &pins->holders;
    WP_TRY_ALLOC(list->items);
    bool is_sorted = true;
    for (uint32_t pin = 0; pin < count; pin++) {
        wp_holders holders = {0};
        WP_TRY(locations[pin].ground == WP_GROUND_WALKABLE
                   ? wp_navmesh_holders(mesh, wp_poly_point_of(&locations[pin]), arena, &holders)
                   : WP_OK);
        for (size_t i = 0; i < holders.count; i++) {
            is_sorted &= list->count == 0 || WP_LAST(list).key <= holders.polygons[i];
            WP_TRY(add_holder(list, (wp_keyed){holders.polygons[i], pin}, arena));
        }
    }
    wp_sort_keyed(list->items, is_sorted ? 0 : list->count);
    /* Polygons with near numbers tend to lie near each other. */
    size_t run = list->count / WP_COUNT(pins->boxes) + 1;
    for (size_t i = 0; i < list->count; i++) {
        wp_box *box = &pins->boxes[i / run];
        *box = wp_box_with(i % run == 0 ? WP_EMPTY_BOX : *box,
                           wp_fixed_to_point(locations[list->items[i].item].fixed_point));
        pins->box_count = i / run + 1;
    }
    return WP_OK;
}

/* Whether some of the box is on the ray's line, or on its left if `sign` is 1 and its
 * right if -1. */
static bool reaches(const wp_box *box, wp_fixed_point from, wp_fixed_point ray, int64_t sign)
{
    wp_fixed_point corner = {(int64_t)(sign * ray.y > 0 ? box->low.x : box->high.x),
                             (int64_t)(sign * ray.x > 0 ? box->high.y : box->low.y)};
    return sign * wp_cross(ray, wp_way(from, corner)) >= 0;
}

static bool may_hold_any(const void *context, wp_fixed_point from, const wp_interval *cone)
{
    const wp_temp_nodes *pins = context;
    for (const wp_box *box = pins->boxes; box < pins->boxes + pins->box_count; box++) {
        if (reaches(box, from, cone->right, 1) && reaches(box, from, cone->left, -1)) {
            return true;
        }
    }
    return false;
}

static wp_status note_pins(const void *context, wp_poly_point from, const wp_interval *cone,
                           wp_view *view)
{
    const wp_temp_nodes *pins = context;
    WP_KEYED_EACH (i, &pins->holders, from.polygon) {
        uint32_t pin = pins->holders.items[i].item;
        if (!cone ||
            wp_interval_includes(cone, wp_way(from.at, pins->locations[pin].fixed_point))) {
            WP_TRY_ALLOC(WP_PUSH(&view->nodes, (wp_keyed){pin, pin}));
        }
    }
    return WP_OK;
}

wp_status wp_temp_nodes_look(const wp_temp_nodes *pins, wp_poly_point from, wp_view *view)
{
    return wp_look(pins->mesh, from, &(wp_lookout){pins, note_pins, may_hold_any}, view);
}
