#include "network/sight.h"

#include "navmesh/query/locate.h"

typedef struct visibility_search {
    const wp_sight_ops *ops;
    wp_fixed_point from;
    wp_view *view;
    bool lacks_memory;
} visibility_search;

static void on_edge(void *context, const wp_half_edge *half_edge, wp_fixed_point right,
                    wp_fixed_point left)
{
    visibility_search *look = context;
    const wp_sight_ops *ops = look->ops;
    wp_interval interval = {right, left, half_edge->twin, 0};
    if (half_edge->twin != WP_NONE &&
        (!ops->wants || ops->wants(ops->context, look->from, &interval))) {
        look->lacks_memory |= !WP_PUSH(&look->view->intervals, interval);
    }
}

static void ignore_vertex(void *context, const wp_half_edge *half_edge)
{
    (void)context;
    (void)half_edge;
}

WP_INLINE wp_status look_around(const wp_navmesh *mesh, bool is_patched, wp_poly_point from,
                                const wp_sight_ops *ops, wp_view *view)
{
    visibility_search look = {ops, from.at, view, false};
    view->nodes.count = view->whole.count = view->intervals.count = view->interval_count = 0;
    wp_arena_reset(&view->arena);
    wp_polygon_list incident;
    WP_TRY(wp_navmesh_incident(mesh, from, &view->arena, &incident));
    for (size_t i = 0; i < incident.count; i++) {
        from.polygon = incident.polygons[i];
        WP_TRY(ops->note(ops->context, from, NULL, view));
        wp_interval_radiate(mesh, from, on_edge, ignore_vertex, &look);
    }
    for (; view->intervals.count > 0 && !look.lacks_memory; view->interval_count++) {
        wp_interval interval = view->intervals.items[--view->intervals.count];
        from.polygon = wp_half_edge_in(mesh, is_patched, interval.entry)->polygon;
        WP_TRY(ops->note(ops->context, from, &interval, view));
        wp_interval_spread(mesh, is_patched, &interval, from.at, on_edge, ignore_vertex, &look);
    }
    view->nodes.count = wp_sort_unique(view->nodes.items, view->nodes.count);
    return look.lacks_memory ? WP_NO_MEMORY : WP_OK;
}

wp_status wp_look(const wp_navmesh *mesh, wp_poly_point from, const wp_sight_ops *ops,
                  wp_view *view)
{
    return look_around(mesh, mesh->is_patched, from, ops, view);
}

static wp_status note_nodes(const void *context, wp_poly_point from, const wp_interval *interval,
                            wp_view *view)
{
    const wp_network *network = context;
    /* Intervals miss a line that grazes walls on both sides, but the anchor is always in view. */
    uint32_t anchor = interval ? WP_NONE : network->anchors[from.polygon];
    if (anchor != WP_NONE) {
        WP_TRY_ALLOC(WP_PUSH(&view->nodes, (wp_keyed){anchor, anchor}));
    }
    for (uint32_t i = network->first_members[from.polygon]; i != WP_NONE;
         i = network->members.items[i].next) {
        uint32_t node = network->members.items[i].node;
        if (!interval || wp_interval_includes(
                             interval, wp_vector(from.at, network->poly_points.items[node].at))) {
            WP_TRY_ALLOC(WP_PUSH(&view->nodes, (wp_keyed){node, node}));
        }
    }
    if (!view->wants_whole) {
        return WP_OK;
    }
    WP_HALF_EDGES_EACH(i, network->mesh, from.polygon)
    {
        if (interval && !wp_interval_includes(
                            interval, wp_vector(from.at, wp_half_edge_at(network->mesh, i)->at))) {
            return WP_OK;
        }
    }
    return WP_PUSH(&view->whole, from.polygon) ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_network_look(const wp_network *network, wp_poly_point from, wp_view *view)
{
    return look_around(network->mesh, false, from, &(wp_sight_ops){network, note_nodes}, view);
}

void wp_view_free(wp_view *view)
{
    WP_ARRAY_FREE(&view->nodes);
    WP_ARRAY_FREE(&view->whole);
    WP_ARRAY_FREE(&view->intervals);
    wp_arena_free(&view->arena);
}

wp_status wp_network_nearest_in_sight(const wp_space *space, const wp_location *from,
                                      wp_location *node)
{
    const wp_network *network = (const wp_network *)space;
    wp_view view = {0};
    wp_status status =
        wp_network_look(network, wp_network_point_on_mesh(network, wp_poly_point_of(from)), &view);
    const wp_prices by_length = {.least = 1, .uniform = true};
    node->ground = WP_GROUND_BLOCKED;
    double least = INFINITY;
    for (size_t i = 0; status == WP_OK && i < view.nodes.count; i++) {
        wp_poly_point place = wp_network_poly_point(network, view.nodes.items[i].item);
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
