/* A query's goals as a region of a mesh. Lengths are in lattice steps.
 *
 * Each target is reduced to capsules: a point, a circle, or the edges of a shape or a terrain. The
 * border of the region lies at the query's range from the capsules. A shortest path ends on that
 * border, either perpendicularly (final_segment.h) or at one of a few fixed points
 * (goal_candidates.h). */
#pragma once

#include "geometry/curve.h"
#include "navmesh/navmesh.h"
#include "search/goals.h"

/* The points within `radius` of a segment. Only a segment that is a single point has a radius. */
typedef struct wp_capsule {
    wp_curve spine;
    uint32_t target;
    uint32_t volume; /* used if the region has floors */
} wp_capsule;

/* A region never changes once it is made. A zeroed one may be destroyed. */
typedef struct wp_goal_region {
    const wp_navmesh *mesh; /* borrowed */
    const wp_goals *goals;
    double range;
    double slack; /* a point this near to the region counts as a goal */
    WP_ARRAY(wp_capsule) capsules;
    wp_box_tree tree;
    wp_indices terrain_targets; /* by terrain: the first target that names it, or WP_NONE */

    /* On a level, a target applies only to the polygons on its volume's floor. The targets' volumes
     * come first, and then those of the terrains' borders. A query that flees heeds the targets on
     * all floors. */
    bool has_floors;
    WP_ARRAY(wp_volume) volumes;
} wp_goal_region;

/* Returns WP_TARGET_OFF_MESH if a target is a blocked terrain and the goals have a range. `goals`
 * may be NULL. */
wp_status wp_goal_region_check(const wp_goals *goals, const wp_prices *prices);

/* The region takes a reference to the goals. Destroy it even after a failure. */
wp_status wp_goal_region_create(wp_goal_region *region, const wp_navmesh *mesh,
                                const wp_goals *goals);

void wp_goal_region_destroy(wp_goal_region *region);

size_t wp_goal_region_held_bytes(const wp_goal_region *region);

/* How far a point is short of the region's border; it is negative past the border. This uses only
 * the capsules, which is quick but cannot tell the inside of a shape from the outside. Unless
 * `heading` is NULL, it is set to the point at that distance in the best direction. */
double wp_goal_region_gap(const wp_goal_region *region, wp_point point, wp_point *heading);

/* How far a polygon is above or below one of the volumes. It is 0 unless the region has floors. */
double wp_goal_region_rise(const wp_goal_region *region, uint32_t volume, uint32_t polygon);

/* Whether the region may also begin at an edge between two polygons, of which only one is on a
 * target's floor. */
static inline bool wp_goal_region_has_thresholds(const wp_goal_region *region)
{
    return region->has_floors && !region->goals->are_points;
}

/* How far a point of a polygon is from being a goal; 0 if it is one. */
double wp_goal_region_shortfall(const wp_goal_region *region, wp_point point, uint32_t polygon);

static inline bool wp_goal_region_is_met(const wp_goal_region *region, wp_poly_point point)
{
    return wp_goal_region_shortfall(region, wp_fixed_to_point(point.at), point.polygon) == 0;
}

/* Returns the location of a goal, and sets `target` to the nearest target. A target that is a point
 * keeps the coordinates that the user gave. */
wp_location wp_goal_region_location(const wp_goal_region *region, wp_poly_point goal,
                                    size_t *target);

/* A lower bound on the length of any path from `root` to the region that passes between `ends`. The
 * ends are relative to the root, and `near` is the root's distance from the segment between
 * them. */
double wp_goal_region_estimate(const wp_goal_region *region, wp_point root, const wp_point ends[2],
                               double near);
