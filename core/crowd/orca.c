#include "crowd/orca.h"

#include "base/assert.h"
#include "base/containers/sort.h"
#include "base/random.h"
#include "crowd/half_planes.h"

enum {
    MOST_PLANES = WP_MOST_WALLS + 2 * WP_MOST_NEIGHBOURS
};

typedef struct velocity_problem {
    wp_crowd *crowd;
    const wp_crowd_agent *agent;
    const wp_intent *intent;
    double max_speed;
    wp_half_plane planes[2 * MOST_PLANES]; /* the hard planes; `solve` appends the soft ones */
    size_t count;
    wp_half_plane soft[MOST_PLANES];
    size_t soft_count;
    bool is_hindered; /* another agent is in the way of its preferred velocity */
} velocity_problem;

/* A random generator that depends only on an agent and its position. */
static wp_random noise_of(const wp_crowd *crowd, uint32_t agent)
{
    wp_point at = crowd->intents[agent].start;
    return (wp_random){(wp_key_of(fabs(at.x)) * 31 + wp_key_of(fabs(at.y))) * 31 + agent};
}

/* Adds a hard plane that keeps the agent from moving more than `gap` along `normal`. If the gap is
 * negative, it also adds a soft plane that backs the agent out. */
static void keep_gap(velocity_problem *problem, wp_point normal, double gap)
{
    double bound = gap / problem->crowd->substep_s;
    if (bound < problem->max_speed) {
        problem->planes[problem->count++] = (wp_half_plane){normal, wp_max(bound, 0)};
    }
    if (bound < -1e-6 * problem->max_speed) {
        problem->soft[problem->soft_count++] =
            (wp_half_plane){normal, wp_max(bound, -problem->max_speed / 2)};
    }
}

/* A line that has all of a wall behind it, as seen from the agent. */
static wp_half_plane supporting_line(const wp_wall *wall, wp_point at, wp_point normal)
{
    return (wp_half_plane){normal, wp_min(wp_inner(wp_minus(wall->a, at), normal),
                                          wp_inner(wp_minus(wall->b, at), normal))};
}

/* Chooses a line that separates the agent from a wall. The line perpendicular to the wall's nearest
 * point would slow an agent that only means to pass the wall's end. So if the agent's preferred
 * stride is clear, it is a line beside that stride. */
static wp_half_plane wall_plane(const wp_wall *wall, wp_point at, wp_point stride, double clearance)
{
    wp_point end = wp_plus(at, stride, 1);
    wp_point nearest = wp_segment_nearest(wall->a, wall->b, at);
    if (wall->distance > clearance * 1e-3) {
        const wp_point ways[] = {wp_minus(nearest, wp_segment_nearest(at, end, nearest)),
                                 wp_minus(wp_segment_nearest(wall->a, wall->b, end), end)};
        for (size_t i = 0; i < WP_COUNT(ways); i++) {
            wp_half_plane line = supporting_line(wall, at, wp_unit(ways[i]));
            if (line.bound - wp_max(wp_inner(stride, line.normal), 0) >= clearance) {
                return line;
            }
        }
        return (wp_half_plane){wp_unit(wp_minus(nearest, at)), wall->distance};
    }
    return (wp_half_plane){wp_left_of(wp_unit(wp_minus(wall->a, wall->b))), wall->distance};
}

static void avoid_walls(velocity_problem *problem)
{
    wp_crowd *crowd = problem->crowd;
    double clearance = wp_crowd_agent_clearance(crowd, problem->agent);
    double reach = clearance + problem->max_speed * crowd->substep_s;
    if (reach < problem->intent->wall_distance) {
        return;
    }
    wp_walls walls;
    wp_crowd_agent_find_walls(crowd, problem->agent, reach, &walls);
    wp_point stride = wp_times(problem->intent->wanted, crowd->substep_s);
    wp_half_plane fences[WP_MOST_WALLS];
    size_t count = 0;
    for (const wp_wall *wall = walls.items; wall < walls.items + walls.count; wall++) {
        /* Skip a wall that lies behind an earlier plane, such as the next piece of a straight
         * one. */
        bool is_fenced = false;
        for (size_t i = 0; i < count; i++) {
            is_fenced |= supporting_line(wall, walls.point, fences[i].normal).bound >=
                         fences[i].bound - 1e-8 * walls.reach;
        }
        if (!is_fenced) {
            wp_half_plane fence = fences[count++] =
                wall_plane(wall, walls.point, stride, clearance);
            keep_gap(problem, fence.normal, fence.bound - clearance);
        }
    }
}

/* The velocity obstacle, which is the relative velocities that collide within the horizon, is a
 * cone with a rounded tip. The plane touches it at the point nearest to the present relative
 * velocity. The two discs must be apart. */
static wp_half_plane orca_plane(const velocity_problem *problem, uint32_t other)
{
    const wp_crowd_agent *agent = &problem->crowd->agents[other];
    const wp_intent *theirs = &problem->crowd->intents[other];
    double rate = 1 / problem->crowd->options.horizon_s;
    double radius = problem->agent->radius + agent->radius;
    wp_point offset = wp_minus(theirs->start, problem->intent->start);
    wp_point closing = wp_minus(problem->intent->velocity, theirs->velocity);
    wp_point from_tip = wp_plus(closing, offset, -rate);
    double tip_distance = wp_norm(from_tip);
    wp_point inward;
    double depth = 0;
    if (-wp_inner(from_tip, offset) > radius * tip_distance) {
        inward = wp_times(from_tip, -1 / tip_distance);
        depth = radius * rate - tip_distance;
    } else {
        double side = wp_inner(wp_left_of(offset), closing) > 0 ? 1 : -1;
        double square = wp_inner(offset, offset);
        inward = wp_plus(wp_times(offset, radius / square), wp_left_of(offset),
                         -side * sqrt(square - radius * radius) / square);
        depth = wp_inner(closing, inward);
    }
    double share = agent->max_speed > 0 ? 0.5 : 1;
    return (wp_half_plane){inward, wp_inner(problem->intent->velocity, inward) - share * depth};
}

static void avoid_agent(velocity_problem *problem, uint32_t other)
{
    const wp_crowd *crowd = problem->crowd;
    const wp_crowd_agent *agent = &crowd->agents[other];
    const wp_intent *theirs = &crowd->intents[other];
    double radius = problem->agent->radius + agent->radius;
    wp_point first_way = wp_minus(theirs->start, problem->intent->start);
    double first_square = wp_inner(first_way, first_way);
    wp_point offset = wp_minus(agent->at.point, problem->agent->at.point);
    double reach = radius + 2 * problem->max_speed * crowd->substep_s;
    if (wp_inner(offset, offset) < reach * reach) {
        double gap = wp_norm(offset) - radius;
        if (wp_is_deep_overlap(problem->agent, agent, -gap)) {
            return;
        }
        wp_point normal = wp_unit(offset);
        /* An agent that does not have this one among its neighbours may use half of the gap. */
        bool is_noticed = sqrt(first_square) - problem->agent->radius < theirs->neighbours.reach;
        keep_gap(problem, normal, gap * (is_noticed ? 1 : 0.5));
        problem->is_hindered |= wp_inner(problem->intent->wanted, normal) * crowd->substep_s > gap;
    }
    if (!problem->intent->is_jammed && first_square > radius * radius) {
        wp_half_plane plane = problem->soft[problem->soft_count++] = orca_plane(problem, other);
        problem->is_hindered |= wp_inner(problem->intent->wanted, plane.normal) > plane.bound;
    }
}

/* An agent may close half of the gap to agents that are not among its neighbours. If those almost
 * touch it, it creeps, so that they become its neighbours before they overlap it by much. */
static double safe_speed(const wp_crowd *crowd, const wp_crowd_agent *agent,
                         const wp_neighbours *noticed)
{
    if (noticed->count < WP_MOST_NEIGHBOURS || noticed->reach < agent->radius * 0.9) {
        return agent->max_speed;
    }
    double least_radius = wp_min(agent->radius, crowd->agents[noticed->items[0]].radius);
    double stride = wp_max((noticed->reach - agent->radius) / 2, 0.01 * least_radius);
    return agent->radius > 0 ? wp_min(agent->max_speed, stride / crowd->substep_s)
                             : agent->max_speed;
}

/* Solves for all the planes. If that is infeasible, each soft plane is relaxed until it allows
 * standing still, and the motion that it demanded is added to the preferred velocity. */
static wp_point solve(velocity_problem *problem, wp_point wanted)
{
    wp_point velocity = {0, 0};
    size_t count = problem->count + problem->soft_count;
    WP_ASSERT(problem->count <= MOST_PLANES && problem->soft_count <= MOST_PLANES);
    wp_half_plane *soft = problem->planes + problem->count;
    for (size_t i = 0; i < problem->soft_count; i++) {
        soft[i] = problem->soft[i];
    }
    if (wp_nearest_allowed(problem->planes, count, problem->max_speed, wanted, &velocity)) {
        return velocity;
    }
    for (size_t i = 0; i < problem->soft_count; i++) {
        wanted = wp_plus(wanted, soft[i].normal, wp_min(soft[i].bound, 0));
        soft[i].bound = wp_max(soft[i].bound, 0);
    }
    wp_nearest_allowed(problem->planes, count, problem->max_speed, wanted, &velocity);
    return velocity;
}

wp_point wp_avoid_all(wp_crowd *crowd, uint32_t self)
{
    const wp_crowd_agent *agent = &crowd->agents[self];
    const wp_intent *intent = &crowd->intents[self];
    if (agent->max_speed == 0) {
        return (wp_point){0, 0};
    }
    velocity_problem problem;
    problem.crowd = crowd;

    problem.agent = agent;
    problem.intent = intent;
    problem.max_speed = safe_speed(crowd, agent, &intent->neighbours);
    problem.count = problem.soft_count = 0;
    problem.is_hindered = false;
    avoid_walls(&problem);
    for (size_t i = 0; i < intent->neighbours.count; i++) {
        avoid_agent(&problem, intent->neighbours.items[i]);
    }
    wp_point wanted = intent->wanted;
    wp_point velocity = solve(&problem, wanted);
    double square = wp_inner(wanted, wanted);
    if (!problem.is_hindered || square == 0) {
        return velocity;
    }
    /* Every agent that is slowed veers to the same side, by a slightly random amount. That
     * separates agents that meet head on, and turns a crossing into a roundabout. */
    wp_random random = noise_of(crowd, self);
    double loss = wp_clamp(1 - wp_inner(velocity, wanted) / square, 0, 1);
    double bearing = loss * (1.5 * wp_random_fraction(&random) - 0.25);
    return solve(&problem, wp_capped(wp_plus(wanted, wp_left_of(wanted), -bearing), sqrt(square)));
}
