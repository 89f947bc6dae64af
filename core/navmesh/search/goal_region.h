/* A query's goals, as they lie on a mesh. All here is in steps.
 *
 * Each target comes down to capsules: a point, a circle, or the edges of a shape or a terrain. The
 * border of the goals lies at the range from those. A shortest path ends on it, either square on,
 * at a foot, or else at one of a few fixed places, the sites (see goal_candidates.h). */
#pragma once

#include "geometry/curve.h"
#include "navmesh/navmesh.h"
#include "search/goals.h"

/* All within `radius` of the segment. Only one that is a single point has a radius. */
typedef struct wp_capsule {
    wp_curve spine;
    uint32_t target;
    uint32_t volume; /* if the aim has floors */
} wp_capsule;

/* It never changes once made. A zeroed one may be destroyed. */
typedef struct wp_goal_region {
    const wp_navmesh *mesh; /* borrowed */
    const wp_goals *goals;
    double range;
    double slack; /* a place that rounding has left this near to the goals is one */
    WP_ARRAY(wp_capsule) capsules;
    wp_box_tree tree;
    wp_indices terrain_targets; /* by terrain, the first that names it, or WP_NONE */

    /* On a level, a target is there only for the polygons that are on its volume's floor. Those
     * of the targets come first, and then those of the terrains' borders. A flight heeds all. */
    bool has_floors;
    WP_ARRAY(wp_volume) volumes;
} wp_goal_region;

/* WP_TARGET_OFF_MESH if the goals, which may be NULL, are at a range from a blocked terrain. */
wp_status wp_goal_region_check(const wp_goals *goals, const wp_prices *prices);

/* It takes a reference to the goals. Destroy it even after a failure. */
wp_status wp_goal_region_create(wp_goal_region *aim, const wp_navmesh *mesh, const wp_goals *goals);

void wp_goal_region_destroy(wp_goal_region *aim);

size_t wp_goal_region_held_bytes(const wp_goal_region *aim);

/* How far short of the goals' border a point is, or if negative how far past it. It goes by the
 * capsules alone, which is quick, and cannot tell the inside of a shape from the outside. Unless
 * `heading` is NULL, it is set to the point at that distance in the best direction. */
double wp_goal_region_gap(const wp_goal_region *aim, wp_point point, wp_point *heading);

/* How far a polygon is above or below one of the volumes; 0 unless the aim has floors. */
double wp_goal_region_rise(const wp_goal_region *aim, uint32_t volume, uint32_t polygon);

/* Whether the goals may also begin at a side between polygons, where one is on their floor. */
static inline bool wp_goal_region_has_thresholds(const wp_goal_region *aim)
{
    return aim->has_floors && !aim->goals->are_points;
}

/* How far a point of a polygon is from being a goal; 0 if it is one. */
double wp_goal_region_shortfall(const wp_goal_region *aim, wp_point point, uint32_t polygon);

static inline bool wp_goal_region_is_met(const wp_goal_region *aim, wp_poly_point place)
{
    return wp_goal_region_shortfall(aim, wp_fixed_to_point(place.at), place.polygon) == 0;
}

/* The location of a goal, and the nearest target. A target that is a point is given as it came. */
wp_location wp_goal_region_location(const wp_goal_region *aim, wp_poly_point goal, size_t *target);

/* No way from `root` to the goals is shorter, that passes between `ends`. Those are from the root,
 * and come as near to it as `near`. */
double wp_goal_region_estimate(const wp_goal_region *aim, wp_point root, const wp_point ends[2],
                               double near);
