/* Finding the subgoals that a cell is joined to. */
#pragma once

#include "index/subgoals.h"

typedef struct wp_joining {
    wp_cell from; /* an open cell */
    wp_edge *joins; /* room for `most_joins` */
    uint64_t work;  /* it is added to, in the units of a build's budget */
} wp_joining;

/* Returns how many it wrote. A subgoal is not among its own. */
size_t wp_subgoals_join(const wp_subgoals *subgoals, wp_joining *joining);
