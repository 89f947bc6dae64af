#include "navmesh/query/slide.h"

#include "navmesh/query/locate.h"
#include "navmesh/query/pinch.h"

typedef struct sliding {
    const wp_navmesh *mesh;
    wp_poly_point poly_point;
    wp_fixed_point goal;
    wp_point target; /* in steps; further than `goal` if it is very far */
    double steps_left;
} sliding;

/* Follows a wall that the move is on, if that brings it nearer to the target. */
static bool follow(sliding *move, uint32_t wall)
{
    const wp_half_edge *half_edge = wp_half_edge_at(move->mesh, wall);
    wp_point a = wp_fixed_to_point(half_edge->at);
    wp_point b = wp_fixed_to_point(wp_half_edge_end(move->mesh, half_edge));
    wp_point here = wp_fixed_to_point(move->poly_point.at);
    wp_point best = wp_segment_nearest(a, b, move->target);
    double steps = wp_distance(here, best);
    if (steps < 4 || move->steps_left < 4) {
        return false;
    }
    best = steps > move->steps_left ? wp_between(here, best, move->steps_left / steps) : best;
    move->steps_left -= steps;
    move->poly_point = wp_navmesh_settle(move->mesh, half_edge->polygon, best);
    return true;
}

/* At a vertex, the wall that stopped the move may lead nowhere while the other wall leads on. */
static bool follow_either(sliding *move, uint32_t wall)
{
    if (follow(move, wall)) {
        return true;
    }
    uint32_t half_edge = wp_navmesh_half_edge_from(move->mesh, move->poly_point);
    uint32_t first = half_edge == WP_NONE ? WP_NONE : wp_fan_first(move->mesh, half_edge);
    if (first == WP_NONE || wp_half_edge_at(move->mesh, first)->twin != WP_NONE) {
        return false;
    }
    return follow(move, wall == first ? wp_fan_last_wall(move->mesh, first) : first);
}

wp_poly_point wp_navmesh_slide_towards(const wp_navmesh *mesh, wp_poly_point from,
                                       wp_poly_point goal, wp_point to)
{
    enum {
        MOST_WALLS = 4096
    };
    sliding move = {mesh, from, goal.at, wp_lattice_scale(&mesh->lattice, to)};
    move.steps_left = wp_vector_length(wp_vector(move.poly_point.at, move.goal));
    for (int walls = 0; walls < MOST_WALLS && move.steps_left >= 0; walls++) {
        wp_point here = wp_fixed_to_point(move.poly_point.at);
        double steps = wp_vector_length(wp_vector(move.poly_point.at, move.goal));
        wp_ray ray = {.from = move.poly_point};
        wp_ray_aim(&ray, goal);
        if (steps > move.steps_left) {
            wp_point end = wp_between(here, wp_fixed_to_point(move.goal), move.steps_left / steps);
            wp_ray_aim(&ray, (wp_poly_point){wp_fixed_round(end), WP_NONE});
        }
        bool is_clear =
            walls == 0 ? wp_navmesh_cast_from_any_area(mesh, &ray) : wp_navmesh_cast(mesh, &ray);
        move.poly_point = wp_ray_end(mesh, &ray);
        move.steps_left -= wp_distance(here, wp_fixed_to_point(move.poly_point.at));
        if (is_clear || !follow_either(&move, ray.wall)) {
            break;
        }
    }
    return wp_navmesh_off_pinch(mesh, move.poly_point);
}

wp_point wp_navmesh_slide(const wp_space *space, const wp_location *from, wp_point to)
{
    const wp_navmesh *mesh = (const wp_navmesh *)space;
    wp_location located = wp_navmesh_locate(space, to, WP_ANY_COMPONENT);
    wp_fixed_point goal = wp_ray_target_at(mesh, from->fixed_point, &located, to);
    wp_fixed_point end =
        wp_navmesh_slide_towards(mesh, wp_poly_point_of(from), (wp_poly_point){goal, WP_NONE}, to)
            .at;
    bool has_arrived = located.ground == WP_GROUND_WALKABLE && wp_fixed_equal(end, goal);
    return has_arrived ? located.point : wp_lattice_point(&mesh->lattice, end);
}
