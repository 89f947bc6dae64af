#include "crowd/heading.h"

#include "base/random.h"

#define BRAKING_S 1.0         /* from full speed to rest */
#define WAYPOINT_RADII 1.5    /* this near to a waypoint, an agent may turn to the next */
#define CROWDED_RADII 12.0    /* the same in a crowd, which would otherwise queue for one point */
#define CORNER_CLEARANCES 3.0 /* this near to a corner, an agent begins to go round it */
#define SAME_FLOOR_SHARE 0.01 /* floors within this share of an agent's height count as one */

enum {
    MOST_LOOKS = 8 /* tests for a part of the path that is in sight */
};

/* Near the centre of a spiral stair, several floors may be within the agent's height of a waypoint.
 * The waypoint is on the nearest of them. */
static bool has_nearer_floor(wp_crowd *crowd, const wp_crowd_agent *agent, const wp_location *at,
                             double height)
{
    double slack = SAME_FLOOR_SHARE * agent->height;
    if (fabs(at->height - height) <= slack) {
        return false;
    }
    crowd->work++;
    wp_location nearest =
        wp_locate(crowd->options.ground, (wp_position){at->point, height}, WP_ANY_COMPONENT);
    return nearest.ground == WP_GROUND_WALKABLE &&
           fabs(nearest.height - height) + slack < fabs(at->height - height) &&
           !crowd->nav_surface->share_floor(crowd->options.ground, at, &nearest);
}

static bool sees(wp_crowd *crowd, const wp_crowd_agent *agent, wp_position position)
{
    wp_point point = position.point;
    wp_location at = agent->at;
    /* A waypoint is often on a wall, and rounding may put it inside. */
    return (crowd->nav_surface->walk(crowd->options.ground, &at, point, &crowd->work) ||
            wp_distance(at.point, point) <= 1e-6 * wp_distance(agent->at.point, point)) &&
           wp_crowd_agent_is_on_floor(agent, &at, position.height) &&
           !has_nearer_floor(crowd, agent, &at, position.height);
}

/* The nearest point of the leg that ends at a waypoint. Waypoint 0 is a leg by itself. */
static wp_position nearest_on_leg(const wp_crowd_agent *agent, size_t waypoint)
{
    wp_position a = agent->path[waypoint - (waypoint > 0)];
    wp_position b = agent->path[waypoint];
    return wp_position_between(a, b, wp_nearest_share(a.point, b.point, agent->at.point));
}

/* The waypoint that ends the nearest leg in sight. Of equally near legs it takes the first. */
static size_t join_path(wp_crowd *crowd, const wp_crowd_agent *agent)
{
    double hidden = -1; /* legs no further than this are out of sight */
    for (int looks = 0; looks < MOST_LOOKS; looks++) {
        size_t best = 0;
        double least = INFINITY;
        for (size_t i = 0; i < agent->path_count; i++) {
            wp_position near = nearest_on_leg(agent, i);
            double distance = crowd->options.ground->is_level
                                  ? wp_position_distance(wp_position_of(&agent->at), near)
                                  : wp_distance(agent->at.point, near.point);
            if (distance > hidden && distance < least * (1 - 1e-9)) {
                best = i;
                least = distance;
            }
        }
        crowd->work += (int64_t)agent->path_count / 8;
        if (isinf(least) || sees(crowd, agent, nearest_on_leg(agent, best))) {
            return best;
        }
        hidden = least;
    }
    return 0;
}

static wp_point way_into(const wp_crowd_agent *agent, size_t waypoint)
{
    return wp_unit(
        wp_minus(agent->path[waypoint].point, agent->path[waypoint - (waypoint > 0)].point));
}

static bool is_crowded(const wp_crowd *crowd, uint32_t self)
{
    const wp_neighbours *neighbours = &crowd->intents[self].neighbours;
    const wp_crowd_agent *agent = &crowd->agents[self];
    const wp_crowd_agent *nearest =
        neighbours->count > 0 ? &crowd->agents[neighbours->items[0]] : NULL;
    return nearest &&
           wp_distance(agent->at.point, nearest->at.point) < 2 * (agent->radius + nearest->radius);
}

/* Whether the agent is near its waypoint, or has been carried past it. */
static bool is_at_waypoint(const wp_crowd *crowd, const wp_crowd_agent *agent, bool is_in_crowd)
{
    wp_point off = wp_minus(agent->at.point, agent->path[agent->waypoint].point);
    double reach = wp_max(agent->radius, wp_crowd_agent_clearance(crowd, agent)) *
                   (is_in_crowd ? CROWDED_RADII : WAYPOINT_RADII);
    return wp_norm(off) <= reach || wp_inner(off, way_into(agent, agent->waypoint)) > 0;
}

/* Sends an agent that has been pushed out of sight of its waypoint back to an earlier one. */
static void regain_sight(wp_crowd *crowd, wp_crowd_agent *agent)
{
    for (size_t back = 0; back < MOST_LOOKS && back <= agent->waypoint; back++) {
        if (sees(crowd, agent, agent->path[agent->waypoint - back])) {
            agent->waypoint -= back;
            return;
        }
    }
}

/* At the centre of a spiral stair a path may turn by any angle, so its legs do not tell which way
 * to go round. Returns the way as the nav surface's `way_around` does. */
static int way_around_waypoint(wp_crowd *crowd, const wp_crowd_agent *agent)
{
    wp_point pivot = agent->path[agent->waypoint].point;
    size_t next = agent->waypoint + 1;
    while (next < agent->path_count && wp_points_equal(agent->path[next].point, pivot)) {
        next++;
    }
    if (!crowd->nav_surface->way_around || next == agent->path_count) {
        return 0;
    }
    return crowd->nav_surface->way_around(crowd->options.ground, &agent->at, pivot,
                                          wp_crowd_agent_clearance(crowd, agent), agent->path[next],
                                          &crowd->work);
}

/* A point beside the waypoint that is a sixth of a turn further around it than the agent. */
static wp_point circle_waypoint(const wp_crowd *crowd, const wp_crowd_agent *agent, int hand)
{
    wp_point pivot = agent->path[agent->waypoint].point;
    wp_point out = wp_unit(wp_minus(agent->at.point, pivot));
    wp_point turned = wp_plus(wp_times(out, 0.5), wp_left_of(out), hand * sqrt(0.75));
    return wp_plus(pivot, turned, wp_crowd_agent_clearance(crowd, agent));
}

/* Updates the agent's waypoint, and returns the point to head for. */
static wp_point follow(wp_crowd *crowd, uint32_t self, const wp_walls *walls)
{
    wp_crowd_agent *agent = &crowd->agents[self];
    if (agent->waypoint == WP_ANY_WAYPOINT) {
        agent->waypoint = join_path(crowd, agent);
    } else if (agent->waypoint > 0 && walls->count > 0) {
        regain_sight(crowd, agent);
    }
    bool is_in_crowd = is_crowded(crowd, self);
    while (agent->waypoint + 1 < agent->path_count && is_at_waypoint(crowd, agent, is_in_crowd) &&
           sees(crowd, agent, agent->path[agent->waypoint + 1])) {
        agent->waypoint++;
    }
    size_t next = agent->waypoint;
    int hand = way_around_waypoint(crowd, agent);
    if (hand != 0) {
        return circle_waypoint(crowd, agent, hand);
    }
    if (next + 1 == agent->path_count || walls->count == 0) {
        return agent->path[next].point;
    }
    /* A path may touch the corner that it turns at, so the agent keeps to the outside. */
    wp_point outward = wp_unit(wp_minus(way_into(agent, next), way_into(agent, next + 1)));
    return wp_plus(agent->path[next].point, outward, wp_crowd_agent_clearance(crowd, agent));
}

/* Returns the direction of `offset`, unless the line is clear but the agent's disc would catch on a
 * corner. Then it returns the tangent that passes the nearest such corner. */
static wp_point skirt_corners(const wp_walls *walls, wp_point offset, double clearance)
{
    wp_point ahead = wp_unit(offset);
    wp_point left = wp_left_of(ahead);
    wp_point nearest = offset;
    for (const wp_wall *wall = walls->items; wall < walls->items + walls->count; wall++) {
        const wp_point ends[] = {wp_minus(wall->a, walls->point), wp_minus(wall->b, walls->point)};
        if (wp_inner(ends[0], left) < 0 && wp_inner(ends[1], left) > 0 &&
            wp_twice_area(ends[0], ends[1], offset) < 0) {
            return ahead;
        }
        for (size_t i = 0; i < 2; i++) {
            if (wp_inner(ends[i], ahead) > 0 && fabs(wp_inner(ends[i], left)) < clearance &&
                wp_inner(ends[i], ends[i]) < wp_inner(nearest, nearest)) {
                nearest = ends[i];
            }
        }
    }
    if (wp_points_equal(nearest, offset)) {
        return ahead;
    }
    double sine = wp_min(clearance / wp_norm(nearest), 1);
    wp_point toward = wp_unit(nearest);
    return wp_plus(wp_times(toward, sqrt(1 - sine * sine)), wp_left_of(toward),
                   wp_inner(nearest, left) > 0 ? -sine : sine);
}

static wp_point steer(wp_crowd *crowd, uint32_t self)
{
    const wp_crowd_agent *agent = &crowd->agents[self];
    if (agent->behavior == WP_STAND) {
        return (wp_point){0, 0};
    }
    double speed = agent->max_speed;
    wp_point offset = wp_minus(agent->path[0].point, agent->at.point);
    if (agent->behavior == WP_FLEE) {
        return wp_norm(offset) > 0 ? wp_times(wp_unit(offset), -speed) : (wp_point){speed, 0};
    }
    double clearance = wp_crowd_agent_clearance(crowd, agent);
    wp_walls walls;
    wp_crowd_agent_find_walls(crowd, agent, CORNER_CLEARANCES * clearance, &walls);
    crowd->intents[self].wall_distance = walls.count > 0 ? walls.items[0].distance : walls.reach;
    bool follows = agent->behavior == WP_FOLLOW;
    offset = follows ? wp_minus(follow(crowd, self, &walls), agent->at.point) : offset;
    double distance = wp_norm(offset);
    if (follows ? agent->waypoint + 1 == agent->path_count : agent->behavior == WP_ARRIVE) {
        speed = wp_min(speed, sqrt(2 * distance * speed / BRAKING_S));
    }
    return wp_times(wp_crowd_agent_has_arrived(agent) ? wp_unit(offset)
                                                      : skirt_corners(&walls, offset, clearance),
                    wp_min(speed, distance / crowd->substep_s));
}

/* Two agents at the same point separate along a pseudo-random line, which both compute alike. */
static wp_point separation_direction(uint32_t self, uint32_t other)
{
    wp_random random = {(uint64_t)self * other + self + other};
    double x = wp_random_fraction(&random) - 0.5;
    double y = wp_random_fraction(&random) - 0.5;
    return wp_times((wp_point){x, y}, self < other ? 1 : -1);
}

/* The move that would undo the agent's half of each deep overlap. */
static wp_point separation(const wp_crowd *crowd, uint32_t self)
{
    const wp_crowd_agent *agent = &crowd->agents[self];
    const wp_neighbours *neighbours = &crowd->intents[self].neighbours;
    wp_point sum = {0, 0};
    for (size_t i = 0; i < neighbours->count; i++) {
        const wp_crowd_agent *other = &crowd->agents[neighbours->items[i]];
        wp_point offset = wp_minus(agent->at.point, other->at.point);
        double depth = agent->radius + other->radius - wp_norm(offset);
        if (depth < 0) {
            break; /* the rest are further */
        }
        if (wp_is_deep_overlap(agent, other, depth)) {
            offset =
                wp_norm(offset) > 0 ? offset : separation_direction(self, neighbours->items[i]);
            sum = wp_plus(sum, wp_unit(offset), depth / 2);
        }
    }
    return sum;
}

wp_point wp_choose_heading(wp_crowd *crowd, uint32_t self)
{
    wp_point wanted = steer(crowd, self);
    wp_point out = separation(crowd, self);
    crowd->intents[self].is_overlapping = wp_norm(out) > 0;
    return crowd->intents[self].is_overlapping
               ? wp_capped(wp_times(out, 1 / crowd->substep_s), crowd->agents[self].max_speed)
               : wanted;
}
