#include "crowd/orca.h"

#include "base/containers/sort.h"
#include "base/random.h"
#include "crowd/half_planes.h"

enum {
    MOST_PLANES = WP_MOST_WALLS + 2 * WP_MOST_NEIGHBOURS
};

typedef struct choice {
    wp_crowd *crowd;
    uint32_t own;
    const wp_crowd_agent *agent;
    const wp_intent *intent;
    double max_speed;
    wp_half_plane planes[2 * MOST_PLANES]; /* the firm ones, and in the end the others too */
    size_t count;
    wp_half_plane advice[MOST_PLANES];
    size_t advice_count;
    bool is_hindered; /* by an agent */
} choice;

/* Noise that depends on nothing but an agent and where it is. */
static wp_random noise_of(const wp_crowd *crowd, uint32_t agent)
{
    wp_point at = crowd->intents[agent].start;
    return (wp_random){(wp_key_of(fabs(at.x)) * 31 + wp_key_of(fabs(at.y))) * 31 + agent};
}

/* Keeps it from closing more than `gap` along `normal`. If that is negative, advises it to back
 * out. */
static void keep_gap(choice *pick, wp_point normal, double gap)
{
    double bound = gap / pick->crowd->substep_s;
    if (bound < pick->max_speed) {
        pick->planes[pick->count++] = (wp_half_plane){normal, wp_max(bound, 0)};
    }
    if (bound < -1e-6 * pick->max_speed) {
        pick->advice[pick->advice_count++] =
            (wp_half_plane){normal, wp_max(bound, -pick->max_speed / 2)};
    }
}

/* A line that has all of a wall behind it, as seen from the agent. */
static wp_half_plane line_before(const wp_wall *wall, wp_point at, wp_point normal)
{
    return (wp_half_plane){normal, wp_min(wp_inner(wp_minus(wall->a, at), normal),
                                          wp_inner(wp_minus(wall->b, at), normal))};
}

/* The line square to the way to the wall would slow an agent that only means to pass its end. So if
 * its stride is clear, it is the line beside that. */
static wp_half_plane fence_off(const wp_wall *wall, wp_point at, wp_point stride, double clearance)
{
    wp_point end = wp_plus(at, stride, 1);
    wp_point nearest = wp_segment_nearest(wall->a, wall->b, at);
    if (wall->distance > clearance * 1e-3) {
        const wp_point ways[] = {wp_minus(nearest, wp_segment_nearest(at, end, nearest)),
                                 wp_minus(wp_segment_nearest(wall->a, wall->b, end), end)};
        for (size_t i = 0; i < WP_COUNT(ways); i++) {
            wp_half_plane line = line_before(wall, at, wp_unit(ways[i]));
            if (line.bound - wp_max(wp_inner(stride, line.normal), 0) >= clearance) {
                return line;
            }
        }
        return (wp_half_plane){wp_unit(wp_minus(nearest, at)), wall->distance};
    }
    return (wp_half_plane){wp_left_of(wp_unit(wp_minus(wall->a, wall->b))), wall->distance};
}

static void avoid_walls(choice *pick)
{
    wp_crowd *crowd = pick->crowd;
    double clearance = wp_crowd_agent_clearance(crowd, pick->agent);
    double reach = clearance + pick->max_speed * crowd->substep_s;
    if (reach < pick->intent->wall_distance) {
        return;
    }
    wp_walls walls;
    wp_crowd_agent_find_walls(crowd, pick->agent, reach, &walls);
    wp_point stride = wp_times(pick->intent->wanted, crowd->substep_s);
    wp_half_plane fences[WP_MOST_WALLS];
    size_t count = 0;
    for (const wp_wall *wall = walls.items; wall < walls.items + walls.count; wall++) {
        /* The next piece of a straight wall is no new obstacle. */
        bool is_fenced = false;
        for (size_t i = 0; i < count; i++) {
            is_fenced |= line_before(wall, walls.point, fences[i].normal).bound >=
                         fences[i].bound - 1e-8 * walls.reach;
        }
        if (!is_fenced) {
            wp_half_plane fence = fences[count++] = fence_off(wall, walls.point, stride, clearance);
            keep_gap(pick, fence.normal, fence.bound - clearance);
        }
    }
}

/* The relative velocities that collide within the horizon are a cone with its tip rounded off. The
 * plane touches it where it is nearest to the present one. The two discs must be apart. */
static wp_half_plane orca_plane(const choice *pick, uint32_t other)
{
    const wp_crowd_agent *agent = &pick->crowd->agents[other];
    const wp_intent *theirs = &pick->crowd->intents[other];
    double rate = 1 / pick->crowd->options.horizon_s;
    double radius = pick->agent->radius + agent->radius;
    wp_point way = wp_minus(theirs->start, pick->intent->start);
    wp_point closing = wp_minus(pick->intent->velocity, theirs->velocity);
    wp_point from_tip = wp_plus(closing, way, -rate);
    double tip_distance = wp_norm(from_tip);
    wp_point inward;
    double depth = 0;
    if (-wp_inner(from_tip, way) > radius * tip_distance) {
        inward = wp_times(from_tip, -1 / tip_distance);
        depth = radius * rate - tip_distance;
    } else {
        double side = wp_inner(wp_left_of(way), closing) > 0 ? 1 : -1;
        double square = wp_inner(way, way);
        inward = wp_plus(wp_times(way, radius / square), wp_left_of(way),
                         -side * sqrt(square - radius * radius) / square);
        depth = wp_inner(closing, inward);
    }
    double share = agent->max_speed > 0 ? 0.5 : 1;
    return (wp_half_plane){inward, wp_inner(pick->intent->velocity, inward) - share * depth};
}

static void avoid_agent(choice *pick, uint32_t other)
{
    const wp_crowd *crowd = pick->crowd;
    const wp_crowd_agent *agent = &crowd->agents[other];
    const wp_intent *theirs = &crowd->intents[other];
    double radius = pick->agent->radius + agent->radius;
    wp_point first_way = wp_minus(theirs->start, pick->intent->start);
    double first_square = wp_inner(first_way, first_way);
    wp_point way = wp_minus(agent->at.point, pick->agent->at.point);
    double reach = radius + 2 * pick->max_speed * crowd->substep_s;
    if (wp_inner(way, way) < reach * reach) {
        double gap = wp_norm(way) - radius;
        if (wp_is_deep_overlap(pick->agent, agent, -gap)) {
            return;
        }
        wp_point normal = wp_unit(way);
        /* One that has not noticed this agent counts on half of the gap. */
        bool is_noticed = sqrt(first_square) - pick->agent->radius < theirs->neighbours.reach;
        keep_gap(pick, normal, gap * (is_noticed ? 1 : 0.5));
        pick->is_hindered |= wp_inner(pick->intent->wanted, normal) * crowd->substep_s > gap;
    }
    if (!pick->intent->is_jammed && first_square > radius * radius) {
        wp_half_plane plane = pick->advice[pick->advice_count++] = orca_plane(pick, other);
        pick->is_hindered |= wp_inner(pick->intent->wanted, plane.normal) > plane.bound;
    }
}

/* It may close half of the gap to those that it has not noticed. If they all but touch it, it
 * creeps, so that they become the nearest before they overlap by much. */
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

/* Where the advice cannot all be taken, it stops short of asking for any motion, and that motion
 * becomes part of what is wanted. */
static wp_point solve(choice *pick, wp_point wanted)
{
    wp_point velocity = {0, 0};
    size_t count = pick->count + pick->advice_count;
    wp_half_plane *advice = pick->planes + pick->count;
    for (size_t i = 0; i < pick->advice_count; i++) {
        advice[i] = pick->advice[i];
    }
    if (wp_nearest_allowed(pick->planes, count, pick->max_speed, wanted, &velocity)) {
        return velocity;
    }
    for (size_t i = 0; i < pick->advice_count; i++) {
        wanted = wp_plus(wanted, advice[i].normal, wp_min(advice[i].bound, 0));
        advice[i].bound = wp_max(advice[i].bound, 0);
    }
    wp_nearest_allowed(pick->planes, count, pick->max_speed, wanted, &velocity);
    return velocity;
}

wp_point wp_avoid_all(wp_crowd *crowd, uint32_t own)
{
    const wp_crowd_agent *agent = &crowd->agents[own];
    const wp_intent *intent = &crowd->intents[own];
    if (agent->max_speed == 0) {
        return (wp_point){0, 0};
    }
    choice pick;
    pick.crowd = crowd;
    pick.own = own;
    pick.agent = agent;
    pick.intent = intent;
    pick.max_speed = safe_speed(crowd, agent, &intent->neighbours);
    pick.count = pick.advice_count = 0;
    pick.is_hindered = false;
    avoid_walls(&pick);
    for (size_t i = 0; i < intent->neighbours.count; i++) {
        avoid_agent(&pick, intent->neighbours.items[i]);
    }
    wp_point wanted = intent->wanted;
    wp_point velocity = solve(&pick, wanted);
    double square = wp_inner(wanted, wanted);
    if (!pick.is_hindered || square == 0) {
        return velocity;
    }
    /* All who are slowed bear to one side, each by a little more or less. That parts those who meet
     * head on, and turns a crossing into a roundabout. */
    wp_random random = noise_of(crowd, own);
    double loss = wp_clamp(1 - wp_inner(velocity, wanted) / square, 0, 1);
    double bearing = loss * (1.5 * wp_random_fraction(&random) - 0.25);
    return solve(&pick, wp_capped(wp_plus(wanted, wp_left_of(wanted), -bearing), sqrt(square)));
}
