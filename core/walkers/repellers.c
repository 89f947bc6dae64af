#include "walkers/repellers.h"

#include "map/features.h"

/* How many radii beyond its circle an obstacle repels. */
#define REACH 2

static void destroy(void *object)
{
    wp_repellers *repellers = object;
    WP_ARRAY_FREE(&repellers->circles);
    wp_box_tree_free(&repellers->tree);
}

static wp_status add_circle(wp_repellers *repellers, wp_circle circle)
{
    if (circle.radius > 0) {
        WP_TRY_ALLOC(WP_PUSH(&repellers->circles, circle));
    }
    return WP_OK;
}

static wp_circle circle_around(wp_ring ring)
{
    wp_box box = wp_box_of(ring.points, ring.count);
    wp_circle circle = {wp_between(box.low, box.high, 0.5), 0};
    for (size_t i = 0; i < ring.count; i++) {
        circle.radius = wp_max(circle.radius, wp_distance(circle.centre, ring.points[i]));
    }
    return circle;
}

static wp_status add_shape(wp_repellers *repellers, const wp_shape *shape, double agent_radius)
{
    wp_point room[WP_CIRCLE_SIDES];
    wp_circle circle = shape->kind == WP_SHAPE_CIRCLE
                           ? (wp_circle){wp_shape_anchor(shape), shape->numbers[2]}
                           : circle_around(wp_shape_ring(shape, 0, true, room));
    circle.radius += circle.radius > 0 ? agent_radius : 0;
    return add_circle(repellers, circle);
}

static wp_status add_shapes(wp_repellers *repellers, const wp_path_options *options)
{
    const wp_walk_options *walk = &options->walk;
    wp_feature_list list = {0};
    wp_status status = wp_features_within(walk->features, NULL, &list);
    for (size_t i = 0; status == WP_OK && i < list.count; i++) {
        const wp_feature *feature = list.items[i];
        if (feature->kind == WP_FEATURE_OBSTACLE ||
            isinf(options->movement.prices.of_terrain[feature->shape.terrain])) {
            status = add_shape(repellers, &feature->shape, walk->radius);
        }
    }
    WP_ARRAY_FREE(&list);
    for (size_t i = 0; status == WP_OK && i < walk->avoid_count; i++) {
        status = add_shape(repellers, &walk->avoid[i], walk->radius);
    }
    return status;
}

/* The wall that starts where this one ends. */
static uint32_t next_wall(const wp_navmesh *mesh, uint32_t wall)
{
    uint32_t half_edge = wp_half_edge_at(mesh, wall)->next;
    while (wp_half_edge_at(mesh, half_edge)->twin != WP_NONE) {
        half_edge = wp_half_edge_at(mesh, wp_half_edge_at(mesh, half_edge)->twin)->next;
    }
    return half_edge;
}

/* Follows a loop of walls, and adds a circle if it surrounds a hole. The ground lies on the left of
 * a wall, so a loop around a hole runs clockwise. */
static wp_status add_loop(wp_repellers *repellers, const wp_navmesh *mesh, uint32_t first,
                          bool *is_seen, wp_points *corners)
{
    wp_fixed_point origin = wp_half_edge_at(mesh, first)->at;
    wp_int128 twice_area = 0;
    corners->count = 0;
    for (uint32_t wall = first; !is_seen[wall]; wall = next_wall(mesh, wall)) {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, wall);
        is_seen[wall] = true;
        twice_area += wp_cross(wp_vector(origin, half_edge->at),
                               wp_vector(origin, wp_half_edge_end(mesh, half_edge)));
        WP_TRY_ALLOC(WP_PUSH(corners, wp_lattice_point(&mesh->lattice, half_edge->at)));
    }
    return twice_area <= 0
               ? add_circle(repellers, circle_around((wp_ring){corners->items, corners->count}))
               : WP_OK;
}

static wp_status add_holes(wp_repellers *repellers, const wp_navmesh *mesh)
{
    bool *is_seen = wp_allocate_zeroed(wp_navmesh_half_edge_span(mesh), sizeof *is_seen);
    WP_TRY_ALLOC(is_seen);
    wp_points corners = {0};
    wp_status status = WP_OK;
    for (uint32_t polygon = 0; polygon < wp_navmesh_polygon_span(mesh); polygon++) {
        WP_HALF_EDGES_EACH(half_edge, mesh, polygon)
        {
            if (status == WP_OK && wp_half_edge_at(mesh, half_edge)->twin == WP_NONE &&
                !is_seen[half_edge]) {
                status = add_loop(repellers, mesh, half_edge, is_seen, &corners);
            }
        }
    }
    WP_ARRAY_FREE(&corners);
    wp_free(is_seen);
    return status;
}

static wp_box box_of_reach(const void *repellers, size_t index)
{
    const wp_circle *circle = &((const wp_repellers *)repellers)->circles.items[index];
    double reach = (1 + REACH) * circle->radius;
    return (wp_box){{circle->centre.x - reach, circle->centre.y - reach},
                    {circle->centre.x + reach, circle->centre.y + reach}};
}

wp_status wp_repellers_create(wp_repellers **created, const wp_navmesh *mesh,
                              const wp_path_options *options)
{
    wp_repellers *repellers = wp_ref_create(sizeof *repellers, destroy);
    WP_TRY_ALLOC(repellers);
    *repellers = (wp_repellers){0};
    wp_status status =
        options->walk.features ? add_shapes(repellers, options) : add_holes(repellers, mesh);
    if (status == WP_OK && repellers->circles.count > 0) {
        status =
            wp_box_tree_create(&repellers->tree, repellers->circles.count, box_of_reach, repellers);
    }
    if (status != WP_OK) {
        wp_ref_release(repellers);
        return status;
    }
    wp_ref_add_bytes(repellers, WP_ARRAY_BYTES(&repellers->circles) +
                                    wp_box_tree_held_bytes(&repellers->tree));
    *created = repellers;
    return WP_OK;
}

typedef struct repulsion_sum {
    wp_point point;
    const wp_circle *circles;
    const wp_walk_options *options;
    wp_point sum;
    double count;
    int64_t work;
} repulsion_sum;

static double add_repulsion(void *context, uint32_t index, double limit)
{
    repulsion_sum *total = context;
    const wp_circle *circle = &total->circles[index];
    double distance = wp_distance(circle->centre, total->point);
    double share = wp_max(distance - circle->radius, 0) / (REACH * circle->radius);
    total->work++;
    if (share < 1 && distance > 0) {
        double strength = total->options->rejection * (1 - pow(share, total->options->tilt));
        total->sum.x += (total->point.x - circle->centre.x) / distance * strength;
        total->sum.y += (total->point.y - circle->centre.y) / distance * strength;
        total->count++;
    }
    return limit;
}

wp_point wp_repulsion_at(const wp_repellers *repellers, const wp_walk_options *options,
                         wp_point point, int64_t *work)
{
    repulsion_sum total = {point, repellers->circles.items, options};
    wp_box_tree_search(&repellers->tree, 0, wp_measure_from_point, add_repulsion, &total);
    *work += total.work;
    return total.count > 0 ? (wp_point){total.sum.x / total.count, total.sum.y / total.count}
                           : total.sum;
}
