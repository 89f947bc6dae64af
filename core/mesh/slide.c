#include "mesh/slide.h"

#include "mesh/locate.h"
#include "mesh/pinch.h"

typedef struct sliding {
    const wp_mesh *mesh;
    wp_place place;
    wp_spot goal;
    wp_point target; /* in steps; further than `goal` if it is very far */
    double steps_left;
} sliding;

/* Follows a wall that the place is on, if that gets nearer. */
static bool follow(sliding *move, uint32_t wall)
{
    const wp_side *side = wp_side_at(move->mesh, wall);
    wp_point a = wp_spot_point(side->at);
    wp_point b = wp_spot_point(wp_side_end(move->mesh, side));
    wp_point here = wp_spot_point(move->place.at);
    wp_point best = wp_segment_nearest(a, b, move->target);
    double steps = wp_distance(here, best);
    if (steps < 4 || move->steps_left < 4) {
        return false;
    }
    best = steps > move->steps_left ? wp_between(here, best, move->steps_left / steps) : best;
    move->steps_left -= steps;
    move->place = wp_mesh_settle(move->mesh, side->polygon, best);
    return true;
}

/* At a vertex, the wall that stopped the move may lead nowhere while the other one does. */
static bool follow_either(sliding *move, uint32_t wall)
{
    if (follow(move, wall)) {
        return true;
    }
    uint32_t side = wp_mesh_side_from(move->mesh, move->place);
    uint32_t first = side == WP_NONE ? WP_NONE : wp_fan_first(move->mesh, side);
    if (first == WP_NONE || wp_side_at(move->mesh, first)->twin != WP_NONE) {
        return false;
    }
    uint32_t last = first;
    for (side = first; side != WP_NONE; side = wp_fan_next(move->mesh, side, first)) {
        last = wp_side_at(move->mesh, side)->previous;
    }
    return follow(move, wall == first ? last : first);
}

wp_place wp_mesh_slide_towards(const wp_mesh *mesh, wp_place from, wp_place goal, wp_point to)
{
    enum {
        MOST_WALLS = 4096
    };
    sliding move = {mesh, from, goal.at, wp_lattice_scale(&mesh->lattice, to)};
    move.steps_left = wp_way_length(wp_way(move.place.at, move.goal));
    for (int walls = 0; walls < MOST_WALLS && move.steps_left >= 0; walls++) {
        wp_point here = wp_spot_point(move.place.at);
        double steps = wp_way_length(wp_way(move.place.at, move.goal));
        wp_ray ray = {.from = move.place};
        wp_ray_aim(&ray, goal);
        if (steps > move.steps_left) {
            wp_point end = wp_between(here, wp_spot_point(move.goal), move.steps_left / steps);
            wp_ray_aim(&ray, (wp_place){wp_spot_near(end), WP_NONE});
        }
        bool is_clear =
            walls == 0 ? wp_mesh_cast_from_any_area(mesh, &ray) : wp_mesh_cast(mesh, &ray);
        move.place = wp_ray_end(mesh, &ray);
        move.steps_left -= wp_distance(here, wp_spot_point(move.place.at));
        if (is_clear || !follow_either(&move, ray.wall)) {
            break;
        }
    }
    return wp_mesh_off_pinch(mesh, move.place);
}

wp_point wp_mesh_slide(const wp_space *space, const wp_movement *movement, const wp_location *from,
                       wp_point to)
{
    (void)movement;
    const wp_mesh *mesh = (const wp_mesh *)space;
    wp_location located = wp_mesh_locate(space, to, WP_ANY_COMPONENT);
    wp_spot goal = wp_ray_target_at(mesh, from->spot, &located, to);
    wp_spot end = wp_mesh_slide_towards(mesh, wp_place_of(from), (wp_place){goal, WP_NONE}, to).at;
    bool has_arrived = located.ground == WP_GROUND_WALKABLE && wp_spots_equal(end, goal);
    return has_arrived ? located.point : wp_lattice_point(&mesh->lattice, end);
}
