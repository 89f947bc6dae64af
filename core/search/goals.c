#include "search/goals.h"

static void destroy_goals(void *object)
{
    wp_box_tree_free(&((wp_goals *)object)->tree);
}

static size_t aligned(size_t bytes)
{
    return (bytes + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

/* A target that has no box gets an arbitrary one, and is skipped when it is visited. */
static wp_box box_of(const void *goals, size_t index)
{
    const wp_target *target = &((const wp_goals *)goals)->targets[index];
    wp_box box = target->is_terrain ? WP_EMPTY_BOX : wp_shape_box(&target->shape);
    return wp_box_is_empty(&box) ? (wp_box){0} : box;
}

/* Snaps a target. Even at a distance of 0, this moves it onto the ground if rounding took it
 * off, and on a level down to its floor. */
static wp_status snap_target(wp_target *target, const wp_space *space, double distance,
                             const wp_cancel *cancel)
{
    wp_position position = wp_shape_position(&target->shape);
    wp_location location = wp_locate(space, position, WP_ANY_COMPONENT);
    target->is_snapped = wp_snap(space, position, distance, &location);
    if (location.ground == WP_GROUND_WALKABLE) {
        target->shape = wp_point_shape(wp_position_of(&location));
    }
    return location.ground != WP_GROUND_WALKABLE || target->is_snapped ? wp_cancel_poll(cancel)
                                                                       : WP_OK;
}

wp_status wp_goals_create(const wp_goals **created, const wp_goals_plan *plan,
                          const wp_space *space)
{
    size_t bytes = sizeof(wp_goals) + plan->count * sizeof(wp_target);
    for (size_t i = 0; i < plan->count; i++) {
        bytes += aligned(wp_shape_bytes(&plan->targets[i].shape));
    }
    wp_goals *goals = wp_ref_create(bytes, destroy_goals);
    WP_TRY_ALLOC(goals);
    bool is_exact = plan->range == 0 && !plan->flees;
    *goals = (wp_goals){plan->range, plan->flees, .are_points = is_exact, .count = plan->count};
    char *room = (char *)(goals->targets + plan->count);
    wp_status status = WP_OK;
    for (size_t i = 0; status == WP_OK && i < plan->count; i++) {
        wp_target *target = &goals->targets[i];
        *target =
            (wp_target){wp_shape_copy(&plan->targets[i].shape, room), plan->targets[i].is_terrain};
        room += aligned(wp_shape_bytes(&target->shape));
        bool is_point = !target->is_terrain && target->shape.kind == WP_SHAPE_POINT;
        goals->has_terrains |= target->is_terrain;
        goals->are_points &= is_point;
        if (is_point && (is_exact || space->is_level)) {
            status = snap_target(target, space, is_exact ? plan->snap : 0, plan->cancel);
        }
    }
    if (status == WP_OK) {
        status = wp_box_tree_create(&goals->tree, goals->count, box_of, goals);
    }
    if (status != WP_OK) {
        wp_ref_release(goals);
        return status;
    }
    wp_ref_add_bytes(goals, wp_box_tree_held_bytes(&goals->tree));
    *created = goals;
    return WP_OK;
}

typedef struct target_query {
    wp_point point;
    const wp_goals *goals;
    double distance;
    size_t target;
} target_query;

/* A circle is measured directly, since going by its nearest point would round equal distances
 * differently. */
static double distance_to(const wp_shape *shape, wp_point point)
{
    return shape->kind == WP_SHAPE_CIRCLE ? wp_max(-wp_shape_depth(shape, point), 0)
                                          : wp_distance(point, wp_shape_nearest(shape, point));
}

static double visit(void *context, uint32_t index, double limit)
{
    target_query *query = context;
    const wp_target *target = &query->goals->targets[index];
    double distance = target->is_terrain ? NAN : distance_to(&target->shape, query->point);
    if (distance < query->distance || (distance == query->distance && index < query->target)) {
        query->distance = distance;
        query->target = index;
        return distance * distance * (1 + 1e-12);
    }
    return limit;
}

double wp_goals_distance(const wp_goals *goals, wp_point point, size_t *target)
{
    target_query query = {point, goals, INFINITY, 0};
    wp_box_tree_search(&goals->tree, INFINITY, wp_measure_from_point, visit, &query);
    *target = query.target;
    return query.distance;
}
