#include "navmesh/build/borders.h"

#include "geometry/polygon/offset.h"

typedef struct tracing {
    const wp_navmesh *mesh;
    const wp_polygon_set *set;
    wp_keyed_list walls; /* by half-edge; an item is 1 once it has been followed */
    wp_fixed_points ring;
} tracing;

static bool is_wall(const wp_navmesh *mesh, const wp_polygon_set *set,
                    const wp_half_edge *half_edge)
{
    return half_edge->twin == WP_NONE ||
           (set->count < wp_navmesh_polygon_count(mesh) &&
            !wp_keyed_includes(set, wp_half_edge_beyond(mesh, half_edge)));
}

wp_status wp_navmesh_add_borders(wp_outline *borders, const wp_navmesh *mesh,
                                 const wp_polygon_set *set)
{
    for (size_t slot = 0; slot < set->count; slot++) {
        uint32_t polygon = wp_set_member(set, slot);
        WP_HALF_EDGES_EACH(i, mesh, polygon)
        {
            const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
            uint16_t other =
                is_wall(mesh, set, half_edge)
                    ? WP_NO_PAINT
                    : wp_polygon_at(mesh, wp_half_edge_beyond(mesh, half_edge))->terrain;
            WP_TRY(wp_outline_add_border(borders, half_edge->at, wp_half_edge_end(mesh, half_edge),
                                         wp_polygon_at(mesh, polygon)->terrain, other));
        }
    }
    return wp_outline_allow_paint(borders, 0);
}

/* Returns the wall that leaves the vertex where `wall` ends, around the same walkable area. */
static wp_keyed *next_wall(const tracing *t, const wp_keyed *wall)
{
    uint32_t half_edge = wp_half_edge_at(t->mesh, (uint32_t)wall->key)->next;
    while (!is_wall(t->mesh, t->set, wp_half_edge_at(t->mesh, half_edge))) {
        half_edge = wp_half_edge_at(t->mesh, wp_half_edge_at(t->mesh, half_edge)->twin)->next;
    }
    return &t->walls.items[wp_keyed_first(&t->walls, half_edge)];
}

static wp_status trace(tracing *t, wp_outline *rings)
{
    for (size_t slot = 0; slot < t->set->count; slot++) {
        WP_HALF_EDGES_EACH(i, t->mesh, wp_set_member(t->set, slot))
        {
            WP_TRY_ALLOC(!is_wall(t->mesh, t->set, wp_half_edge_at(t->mesh, i)) ||
                         WP_PUSH(&t->walls, (wp_keyed){i}));
        }
    }
    wp_sort_keyed(t->walls.items, t->walls.count);
    for (size_t first = 0; first < t->walls.count; first++) {
        t->ring.count = 0;
        for (wp_keyed *wall = &t->walls.items[first]; !wall->item; wall = next_wall(t, wall)) {
            wall->item = 1;
            WP_TRY_ALLOC(WP_PUSH(&t->ring, wp_half_edge_at(t->mesh, (uint32_t)wall->key)->at));
        }
        WP_TRY(wp_outline_add_ring(rings, t->ring.items, t->ring.count, 0));
    }
    return wp_outline_allow_paint(rings, 0);
}

/* Sets an empty outline to the rings of the set's walls, including walls of no thickness. */
static wp_status trace_walls(wp_outline *rings, const wp_navmesh *mesh, const wp_polygon_set *set)
{
    tracing t = {.mesh = mesh, .set = set};
    wp_status status = trace(&t, rings);
    WP_ARRAY_FREE(&t.walls);
    WP_ARRAY_FREE(&t.ring);
    return status;
}

wp_status wp_navmesh_trace_eroded(wp_outline *outline, const wp_navmesh *mesh,
                                  const wp_polygon_set *set, double radius, const wp_build *build)
{
    WP_TRY(trace_walls(outline, mesh, set));
    WP_TRY(wp_outline_erode(outline, radius / mesh->lattice.step, build));
    wp_outline borders = {0};
    wp_status status = wp_navmesh_add_borders(&borders, mesh, set);
    if (status == WP_OK) {
        status = wp_outline_add_layers(outline, &borders, 1, UINT32_MAX);
    }
    wp_outline_free(&borders);
    return status;
}
