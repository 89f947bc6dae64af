#include "network/sight.h"

#include "navmesh/query/locate.h"

typedef struct looking {
    const wp_lookout *lookout;
    wp_fixed_point from;
    wp_view *view;
    bool lacks_memory;
} looking;

static void fall(void *context, const wp_half_edge *half_edge, wp_fixed_point right,
                 wp_fixed_point left)
{
    looking *look = context;
    const wp_lookout *lookout = look->lookout;
    wp_interval cone = {right, left, half_edge->twin, 0};
    if (half_edge->twin != WP_NONE &&
        (!lookout->wants || lookout->wants(lookout->context, look->from, &cone))) {
        look->lacks_memory |= !WP_PUSH(&look->view->cones, cone);
    }
}

static void ignore_vertex(void *context, const wp_half_edge *half_edge)
{
    (void)context;
    (void)half_edge;
}

WP_INLINE wp_status look_around(const wp_navmesh *mesh, bool has_stale_components,
                                wp_poly_point from, const wp_lookout *lookout, wp_view *view)
{
    looking look = {lookout, from.at, view, false};
    view->nodes.count = view->whole.count = view->cones.count = view->cone_count = 0;
    wp_arena_reset(&view->arena);
    wp_holders holders;
    WP_TRY(wp_navmesh_holders(mesh, from, &view->arena, &holders));
    for (size_t i = 0; i < holders.count; i++) {
        from.polygon = holders.polygons[i];
        WP_TRY(lookout->note(lookout->context, from, NULL, view));
        wp_interval_radiate(mesh, from, fall, ignore_vertex, &look);
    }
    for (; view->cones.count > 0 && !look.lacks_memory; view->cone_count++) {
        wp_interval cone = view->cones.items[--view->cones.count];
        from.polygon = wp_half_edge_in(mesh, has_stale_components, cone.entry)->polygon;
        WP_TRY(lookout->note(lookout->context, from, &cone, view));
        wp_interval_spread(mesh, has_stale_components, &cone, from.at, fall, ignore_vertex, &look);
    }
    view->nodes.count = wp_sort_unique(view->nodes.items, view->nodes.count);
    return look.lacks_memory ? WP_NO_MEMORY : WP_OK;
}

wp_status wp_look(const wp_navmesh *mesh, wp_poly_point from, const wp_lookout *lookout,
                  wp_view *view)
{
    return look_around(mesh, mesh->space.has_stale_components, from, lookout, view);
}

static wp_status note_nodes(const void *context, wp_poly_point from, const wp_interval *cone,
                            wp_view *view)
{
    const wp_network *network = context;
    /* Cones miss a line that grazes walls on both sides; the anchor is always in view. */
    uint32_t anchor = cone ? WP_NONE : network->anchors[from.polygon];
    WP_TRY_ALLOC(anchor == WP_NONE || WP_PUSH(&view->nodes, (wp_keyed){anchor, anchor}));
    for (uint32_t i = network->first_members[from.polygon]; i != WP_NONE;
         i = network->members.items[i].next) {
        uint32_t node = network->members.items[i].node;
        if (!cone || wp_interval_includes(cone, wp_way(from.at, network->places.items[node].at))) {
            WP_TRY_ALLOC(WP_PUSH(&view->nodes, (wp_keyed){node, node}));
        }
    }
    if (!view->wants_whole) {
        return WP_OK;
    }
    WP_HALF_EDGES_EACH(i, network->mesh, from.polygon)
    {
        if (cone &&
            !wp_interval_includes(cone, wp_way(from.at, wp_half_edge_at(network->mesh, i)->at))) {
            return WP_OK;
        }
    }
    return WP_PUSH(&view->whole, from.polygon) ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_network_look(const wp_network *network, wp_poly_point from, wp_view *view)
{
    return look_around(network->mesh, false, from, &(wp_lookout){network, note_nodes}, view);
}

void wp_view_free(wp_view *view)
{
    WP_ARRAY_FREE(&view->nodes);
    WP_ARRAY_FREE(&view->whole);
    WP_ARRAY_FREE(&view->cones);
    wp_arena_free(&view->arena);
}

wp_status wp_network_nearest_in_sight(const wp_space *space, const wp_location *from,
                                      wp_location *node)
{
    const wp_network *network = (const wp_network *)space;
    wp_view view = {0};
    wp_status status =
        wp_network_look(network, wp_network_own_place(network, wp_poly_point_of(from)), &view);
    const wp_prices by_length = {.least = 1, .uniform = true};
    node->ground = WP_GROUND_BLOCKED;
    double least = INFINITY;
    for (size_t i = 0; status == WP_OK && i < view.nodes.count; i++) {
        wp_poly_point place = wp_network_place(network, view.nodes.items[i].item);
        double distance = wp_network_line_cost(network, &by_length, wp_poly_point_of(from), place);
        if (distance < least) {
            least = distance;
            *node = wp_navmesh_location(wp_network_ground(network), place);
            node->index = view.nodes.items[i].item;
        }
    }
    wp_view_free(&view);
    return status;
}
