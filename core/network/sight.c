#include "network/sight.h"

#include "mesh/locate.h"

typedef struct looking {
    const wp_network *network;
    wp_spot from;
    wp_view *view;
    bool lacks_memory;
} looking;

static void fall(void *context, const wp_side *side, wp_spot right, wp_spot left)
{
    looking *look = context;
    if (side->twin != WP_NONE) {
        look->lacks_memory |= !WP_PUSH(&look->view->cones, (wp_cone){right, left, side->twin, 0});
    }
}

static void ignore_vertex(void *context, const wp_side *side)
{
    (void)context;
    (void)side;
}

static void note_node(looking *look, uint32_t node)
{
    look->lacks_memory |= !WP_PUSH(&look->view->nodes, (wp_keyed){node, node});
}

/* With no cone, all of the polygon is in view. */
static void note_polygon(looking *look, uint32_t polygon, const wp_cone *cone)
{
    const wp_network *network = look->network;
    for (uint32_t i = network->first_members[polygon]; i != WP_NONE;
         i = network->members.items[i].next) {
        uint32_t node = network->members.items[i].node;
        if (!cone || wp_cone_includes(cone, wp_way(look->from, network->places.items[node].at))) {
            note_node(look, node);
        }
    }
    WP_SIDES_EACH (i, network->mesh, polygon) {
        if (cone && !wp_cone_includes(cone, wp_way(look->from, wp_side_at(network->mesh, i)->at))) {
            return;
        }
    }
    look->lacks_memory |= !WP_PUSH(&look->view->whole, polygon);
}

wp_status wp_network_look(const wp_network *network, wp_place from, wp_view *view)
{
    const wp_mesh *mesh = network->mesh;
    looking look = {network, from.at, view, false};
    view->nodes.count = view->whole.count = view->cones.count = 0;
    wp_arena_reset(&view->arena);
    wp_holders holders;
    WP_TRY(wp_mesh_holders(mesh, from, &view->arena, &holders));
    for (size_t i = 0; i < holders.count; i++) {
        uint32_t polygon = holders.polygons[i];
        note_polygon(&look, polygon, NULL);
        /* Cones miss a line that grazes walls on both sides; the anchor is always in view. */
        if (network->anchors[polygon] != WP_NONE) {
            note_node(&look, network->anchors[polygon]);
        }
        wp_cone_radiate(mesh, (wp_place){from.at, polygon}, fall, ignore_vertex, &look);
    }
    while (view->cones.count > 0 && !look.lacks_memory) {
        wp_cone cone = view->cones.items[--view->cones.count];
        note_polygon(&look, wp_side_at(mesh, cone.entry)->polygon, &cone);
        wp_cone_spread(mesh, false, &cone, from.at, fall, ignore_vertex, &look);
    }
    view->nodes.count = wp_sort_unique(view->nodes.items, view->nodes.count);
    return look.lacks_memory ? WP_NO_MEMORY : WP_OK;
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
        wp_network_look(network, wp_network_own_place(network, wp_place_of(from)), &view);
    const wp_prices by_length = {.least = 1, .uniform = true};
    node->ground = WP_GROUND_BLOCKED;
    double least = INFINITY;
    for (size_t i = 0; status == WP_OK && i < view.nodes.count; i++) {
        wp_place place = wp_network_place(network, view.nodes.items[i].item);
        double distance = wp_network_line_cost(network, &by_length, wp_place_of(from), place);
        if (distance < least) {
            least = distance;
            *node = wp_mesh_location(wp_network_ground(network), place);
            node->index = view.nodes.items[i].item;
        }
    }
    wp_view_free(&view);
    return status;
}
