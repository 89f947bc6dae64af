/* Steers a crowd of disc-shaped agents, one time step after another.
 *
 * In each step every agent finds its neighbours and its preferred velocity (heading.h). Agents in a
 * jam then settle which gives way (right_of_way.h). Last, each agent in turn takes the nearest
 * velocity that avoids walls and other agents (orca.h).
 *
 * A step depends only on state that the caller can see, so the result is the same whether steps are
 * asked for one at a time or all at once. */
#pragma once

#include "base/containers/sort.h"
#include "crowd/disc_tree.h"
#include "crowd/nav_surface.h"

#define WP_ANY_WAYPOINT SIZE_MAX

typedef enum wp_behavior {
    WP_SEEK,
    WP_FLEE,
    WP_ARRIVE,
    WP_FOLLOW,
    WP_STAND, /* it only makes way for others */
} wp_behavior;

typedef struct wp_crowd_agent {
    wp_location at; /* walkable: see nav_surface.h */
    wp_point velocity;
    double radius;
    double max_speed;
    wp_behavior behavior;
    /* Borrowed: the path to follow, or else just the target. Unused if it stands. */
    const wp_position *path;
    size_t path_count;
    size_t waypoint; /* the index of the path's point that it heads for, or WP_ANY_WAYPOINT */
    double height;   /* on a level: how far over or under it a point may be. The crowd sets it */
    /* Set while the agent stands in an avoided shape, and goes straight to `exit`. Until it gets
     * there, every member of `at` except the point describes the exit. */
    bool is_leaving;
    wp_point exit;
} wp_crowd_agent;

/* Whether a point of its path, at this height, is on the floor of a location. */
static inline bool wp_crowd_agent_is_on_floor(const wp_crowd_agent *agent, const wp_location *at,
                                              double height)
{
    return fabs(at->height - height) <= agent->height;
}

typedef struct wp_crowd_options {
    const wp_space *ground; /* borrowed: a grid of squares, or a mesh */
    double inset;           /* how far the ground's walls have been moved in from the map's */
    double step_s;
    double horizon_s; /* how far ahead agents look for each other */
} wp_crowd_options;

/* What a step has worked out for one agent. */
typedef struct wp_intent {
    wp_point start; /* its position and velocity when the substep began */
    wp_point velocity;
    wp_point wanted;
    wp_neighbours neighbours;
    double wall_distance; /* no wall is nearer */
    bool is_overlapping;  /* it overlaps another deeply, and only wants to get clear */
    bool has_turn;        /* it has its place in the order of moves */
    bool is_jammed;
} wp_intent;

typedef struct wp_crowd {
    wp_crowd_options options;
    wp_crowd_agent *agents;
    size_t count;
    uint64_t step_count; /* of those that are complete */

    /* The members below are private to this folder. A step is divided into substeps, so that no
     * agent moves far in one. */
    const wp_nav_surface *nav_surface;
    double substep_s;
    size_t substeps_a_step;
    size_t substep;
    double top_speed;
    wp_intent *intents;
    wp_keyed *ranking;
    uint32_t *order; /* the order in which the agents move */
    wp_disc_tree tree;
    size_t turn; /* in a substep each agent has one turn to look, and then one to move */
    int64_t work;
} wp_crowd;

/* The crowd borrows the agents and changes them. The rest of its memory is in `arena`. */
wp_status wp_crowd_start(wp_crowd *crowd, const wp_crowd_options *options, wp_crowd_agent *agents,
                         size_t count, wp_arena *arena);

/* Runs until a step is complete, or about `work` has been done, in the units of a search's work.
 * The agents may be read only between steps. */
void wp_crowd_advance(wp_crowd *crowd, int64_t work);

/* Whether the agent is within its radius of its target, or of the end of its path. */
bool wp_crowd_agent_has_arrived(const wp_crowd_agent *agent);

/* How far an agent's centre must stay from the ground's walls. It is never quite 0, so that the
 * agent is clearly on one side of each wall, and never quite the radius, so that the agent fits a
 * corridor of its own width. */
static inline double wp_crowd_agent_clearance(const wp_crowd *crowd, const wp_crowd_agent *agent)
{
    double least = 1e-3 * wp_max(agent->radius, agent->max_speed * crowd->substep_s);
    return wp_max(agent->radius * (1 - 1e-7) - crowd->options.inset, least);
}

/* Whether two agents overlap so deeply that they must have been placed that way. Such agents may
 * get nearer to each other, or none could leave a heap. */
static inline bool wp_is_deep_overlap(const wp_crowd_agent *a, const wp_crowd_agent *b,
                                      double depth)
{
    return depth >= a->radius + b->radius || depth > 0.03 * wp_min(a->radius, b->radius);
}

static inline void wp_crowd_agent_find_walls(wp_crowd *crowd, const wp_crowd_agent *agent,
                                             double reach, wp_walls *walls)
{
    walls->point = agent->at.point;
    walls->reach = reach;
    walls->count = 0;
    crowd->nav_surface->find_walls(crowd->options.ground, &agent->at, walls, &crowd->work);
}
