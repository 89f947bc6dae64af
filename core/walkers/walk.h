/* What all walkers share.
 *
 * A walker has no open list. It stands at one point, chooses a step by what it finds there, and
 * never takes a step back. Each point that it stands at counts as an expansion, and its path is the
 * walk so far. If components show that its goal is unreachable, and a partial path is asked for, it
 * still heads for that goal. */
#pragma once

#include "search/search.h"

/* The first member of a walker's state. */
typedef struct wp_walk {
    /* Takes a step and sets `at`, or else sets the outcome. */
    wp_status (*move)(wp_search *search);
    /* Examines the point that the walker has reached. At a goal, it sets the outcome. */
    wp_status (*look)(wp_search *search);
    wp_point at;
    int64_t work; /* `move` and `look` add any work beyond that of one expansion */
    bool has_begun;
    double cost;
} wp_walk;

/* The `step` of every walker's wp_search_ops. */
wp_status wp_walk_step(wp_search *search, wp_budget budget);

/* Pays for a step. If `max_cost` does not allow it, it sets the outcome and returns false. */
bool wp_walk_pay(wp_search *search, double cost);

/* The point that was asked for: `to` or, with goals, their first target's. */
wp_point wp_walk_aim(const wp_search *search);

/* Whether the search has no goals, or only the area within some range of that point. */
bool wp_walk_has_one_aim(const wp_search *search);
