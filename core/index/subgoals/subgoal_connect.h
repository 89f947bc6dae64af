/* Connects a start or a goal to the subgoal graph, in time that grows with the number of its jump
 * points.
 *
 * A cell is joined to every subgoal of a ragged wall that it faces, but its canonical paths (see
 * grid/moves.h) first turn at only a few of them: its jump points. They are found by sweeps and
 * scans, as in jps.c, except that a sweep skips the cells whose scans are known to find nothing. */
#pragma once

#include "index/subgoals/subgoals.h"

enum {
    WP_SWEEP_WAYS = 4
};

typedef struct wp_sweeps {
    const wp_subgoals *subgoals;
    /* For each direction, the cells that a sweep skips. Each line runs in that direction, and wraps
     * round the map. */
    wp_clear_lines skips[WP_SWEEP_WAYS];
} wp_sweeps;

/* The subgoals are borrowed. Destroy `sweeps` even after a failure. */
wp_status wp_sweeps_create(wp_sweeps *sweeps, const wp_subgoals *subgoals, wp_index_budget *budget);

void wp_sweeps_destroy(wp_sweeps *sweeps);

typedef struct wp_subgoal_connection {
    wp_joining jumps;
    /* A sweep stops where a path through it to `toward` would cost more than `bound` in all. */
    wp_cell toward;
    double bound;
    bool is_cut; /* set if the bound has stopped a sweep */
    int32_t sweep_steps[WP_SWEEP_WAYS];
} wp_subgoal_connection;

/* These fill in a connection whose `jumps` start empty. The first makes the straight scans and the
 * sweep that heads for `toward`, and the second makes the other sweeps. After both, for any cell
 * within the bound, either the canonical path is clear or some cheapest path passes through one of
 * the jump points. The only jump point of a subgoal is itself. */
void wp_sweeps_look_ahead(const wp_sweeps *sweeps, wp_subgoal_connection *connection);
void wp_sweeps_look_around(const wp_sweeps *sweeps, wp_subgoal_connection *connection);

/* Whether the canonical path to an open cell is clear. It may return false for a clear path that
 * passes through a jump point. */
bool wp_subgoal_connection_sees(const wp_subgoal_connection *connection,
                                const wp_subgoals *subgoals, wp_cell cell);
