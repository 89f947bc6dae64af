/* What all the stages of one bake go by: the agent's measures, the tolerances that follow from
 * them, and the work that is left to spend. Lengths are in the map's units. */
#pragma once

#include "base/build.h"
#include "geometry/lattice.h"
#include "level/scenery.h"

typedef struct wp_bake_plan {
    const wp_build *build;
    wp_lattice lattice;
    wp_volume extent; /* of the model */

    double climb;     /* a face no higher than this above the ground is stepped over */
    double headroom;  /* and one at least this high is passed under */
    double max_slope; /* in radians */
    double crack;     /* the widest gap in the ground that is bridged */
    double ledge;     /* a tread that is narrower does not help the agent to climb */
    /* How far the ground stops short of a wall. That gives a wall of one quad a thickness, and
     * closes the hairline cracks that rounding leaves between two walls. */
    double skin;

    /* Counts down, on any thread. A unit is about what one face takes in one cell of a tile. */
    atomic_llong work_left;
} wp_bake_plan;

/* Pays for work before it is done. It also fails if the bake has been cancelled. */
static inline wp_status wp_bake_spend(wp_bake_plan *plan, size_t work)
{
    if (atomic_fetch_sub(&plan->work_left, (long long)work) < (long long)work) {
        return WP_BAKE_TOO_LONG;
    }
    return wp_cancel_poll(plan->build->cancel);
}

static inline wp_fixed_point wp_bake_fixed_point(const wp_bake_plan *plan, wp_point point)
{
    return wp_fixed_round(wp_lattice_scale(&plan->lattice, point));
}
