/* What all walkers share.
 *
 * A walker has no open list. It stands in one place, chooses a step by what it finds there, and
 * never takes one back. Each place that it stands in counts as an expansion, and its path is the
 * walk so far. Where labels show that its goal is out of reach, and a partial path is asked for, it
 * heads there all the same. */
#pragma once

#include "search/search.h"

/* The first member of a walker's state. */
typedef struct wp_walk {
    /* Takes a step and sets `at`, or else sets the outcome. */
    wp_status (*move)(wp_search *search);
    /* Takes in the place where it has come to stand. At a goal, it sets the outcome. */
    wp_status (*look)(wp_search *search);
    wp_point at;
    int64_t work; /* those two add what they do beyond one expansion's worth */
    bool has_begun;
    double cost;
} wp_walk;

/* The `step` of every walker's wp_search_ops. */
wp_status wp_walk_step(wp_search *search, wp_budget budget);

/* Pays for a step. If `max_cost` does not allow it, it sets the outcome and returns false. */
bool wp_walk_pay(wp_search *search, double cost);

/* The point that was asked for: `to` or, with goals, their first target's. */
wp_point wp_walk_aim(const wp_search *search);

/* Whether the search's goals, if it has any, are just what lies within a range of that point. */
bool wp_walk_has_one_aim(const wp_search *search);
