/* Where a path may end, or a field begins, when that is more than one point.
 *
 * A place is a goal if it is within `range` of some target or, when fleeing, at least that far
 * from all of them. On a grid a target is the cells that it covers, and distances are between
 * cells' centres. */
#pragma once

#include "geometry/box_tree.h"
#include "search/space.h"

typedef struct wp_target {
    wp_shape shape;  /* in the space's units */
    bool is_terrain; /* the target is all the ground of the shape's terrain instead */
    bool is_snapped;
} wp_target;

/* A reference-counted object. */
typedef struct wp_goals {
    double range;
    bool flees;
    bool has_terrains;
    bool are_points;  /* all targets are points, and only those points are goals */
    wp_box_tree tree; /* of the targets that are shapes */
    size_t count;
    wp_target targets[];
} wp_goals;

typedef struct wp_goals_plan {
    const wp_target *targets; /* at least one */
    size_t count;
    double range;
    bool flees;
    /* With no range, how far a target that is a point may be moved to walkable ground. */
    double snap;
    const wp_cancel *cancel; /* may be NULL */
} wp_goals_plan;

/* Copies the targets. */
wp_status wp_goals_create(const wp_goals **created, const wp_goals_plan *plan,
                          const wp_space *space);

/* Returns the straight distance in the plane to the nearest target that is a shape, or INFINITY
 * if there is none. Sets `target` to its index, the least of any that tie. */
double wp_goals_distance(const wp_goals *goals, wp_point point, size_t *target);

/* How far a place is from being a goal, given its `distance` from the nearest target; 0 if it is
 * a goal. It allows for rounding, so that a range that was computed from such a distance is met
 * by it. */
static inline double wp_goals_shortfall(const wp_goals *goals, double distance)
{
    double shortfall = goals->flees ? goals->range - distance : distance - goals->range;
    return shortfall > goals->range * 1e-10 ? shortfall : 0;
}
