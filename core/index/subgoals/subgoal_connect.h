/* The jump points of any cell, found in time that grows with their number.
 *
 * A cell is joined to every subgoal of a ragged wall that it faces, but its canonical paths (see
 * moves.h) first turn at only a few: its jump points. They are found by sweeps and scans, as in
 * jps.c, except that a sweep skips the cells whose scans are known to find nothing. */
#pragma once

#include "index/subgoals/subgoals.h"

enum {
    WP_SWEEP_WAYS = 4
};

typedef struct wp_sweeps {
    const wp_subgoals *subgoals;
    /* For each way, the cells that a sweep skips. A line follows it, wrapping round the map. */
    wp_clear_lines skips[WP_SWEEP_WAYS];
} wp_sweeps;

/* The subgoals are borrowed. Destroy `sweeps` even after a failure. */
wp_status wp_sweeps_create(wp_sweeps *sweeps, const wp_subgoals *subgoals, wp_index_budget *budget);

void wp_sweeps_destroy(wp_sweeps *sweeps);

typedef struct wp_subgoal_connection {
    wp_joining jumps;
    /* No sweep goes on from where the way to `toward` would cost more than `bound` in all. */
    wp_cell toward;
    double bound;
    bool is_cut; /* set if that has stopped one */
    int32_t sweep_steps[WP_SWEEP_WAYS];
} wp_subgoal_connection;

/* These fill in an outlook whose `jumps` are empty: first by the straight scans and the sweep that
 * heads for `toward`, then by the rest. To any cell within the bound, the canonical path is then
 * clear all the way, or some cheapest path passes a jump. A subgoal is its own only jump. */
void wp_sweeps_look_ahead(const wp_sweeps *sweeps, wp_subgoal_connection *outlook);
void wp_sweeps_look_around(const wp_sweeps *sweeps, wp_subgoal_connection *outlook);

/* Whether the canonical path to an open cell is clear. It may say no if that passes a jump. */
bool wp_subgoal_connection_sees(const wp_subgoal_connection *outlook, const wp_subgoals *subgoals,
                                wp_cell cell);
