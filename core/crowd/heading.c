#include "crowd/heading.h"

#include "base/random.h"

#define BRAKING_S 1.0         /* from full speed to rest */
#define WAYPOINT_RADII 1.5    /* so near to a waypoint, it may turn to the next */
#define CROWDED_RADII 12.0    /* the same in a crowd, which would else queue for that one point */
#define CORNER_CLEARANCES 3.0 /* so near to a corner, it begins to go round */
#define SAME_FLOOR_SHARE 0.01 /* of its height: floors that are no further apart count as one */

enum {
    MOST_LOOKS = 8 /* for a part of the path that is in sight */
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

/* The nearest point of the leg that ends at a waypoint. The first is a leg by itself. */
static wp_position nearest_on_leg(const wp_crowd_agent *agent, size_t waypoint)
{
    wp_position a = agent->path[waypoint - (waypoint > 0)];
    wp_position b = agent->path[waypoint];
    return wp_position_between(a, b, wp_nearest_share(a.point, b.point, agent->at.point));
}

/* The end of the nearest leg that is in sight: the first of equals. */
static size_t join_path(wp_crowd *crowd, const wp_crowd_agent *agent)
{
    double hidden = -1; /* so are all that are no further */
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

static bool is_crowded(const wp_crowd *crowd, uint32_t own)
{
    const wp_neighbours *neighbours = &crowd->intents[own].neighbours;
    const wp_crowd_agent *agent = &crowd->agents[own];
    const wp_crowd_agent *nearest =
        neighbours->count > 0 ? &crowd->agents[neighbours->items[0]] : NULL;
    return nearest &&
           wp_distance(agent->at.point, nearest->at.point) < 2 * (agent->radius + nearest->radius);
}

/* Whether it is near its waypoint, or has been carried past. */
static bool is_at_waypoint(const wp_crowd *crowd, const wp_crowd_agent *agent, bool is_in_crowd)
{
    wp_point off = wp_minus(agent->at.point, agent->path[agent->waypoint].point);
    double reach = wp_max(agent->radius, wp_crowd_agent_clearance(crowd, agent)) *
                   (is_in_crowd ? CROWDED_RADII : WAYPOINT_RADII);
    return wp_norm(off) <= reach || wp_inner(off, way_into(agent, agent->waypoint)) > 0;
}

/* One that has been pushed out of sight of its waypoint goes back to an earlier one. */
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
 * to go around. Returns that as the footing's `way_around` does. */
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

/* Updates the waypoint, and returns the point to make for. */
static wp_point follow(wp_crowd *crowd, uint32_t own, const wp_walls *walls)
{
    wp_crowd_agent *agent = &crowd->agents[own];
    if (agent->waypoint == WP_ANY_WAYPOINT) {
        agent->waypoint = join_path(crowd, agent);
    } else if (agent->waypoint > 0 && walls->count > 0) {
        regain_sight(crowd, agent);
    }
    bool is_in_crowd = is_crowded(crowd, own);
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

/* The direction of `way`, unless the line is clear but the disc would catch on a corner. Then it is
 * the tangent that passes the nearest of those. */
static wp_point skirt_corners(const wp_walls *walls, wp_point way, double clearance)
{
    wp_point ahead = wp_unit(way);
    wp_point left = wp_left_of(ahead);
    wp_point nearest = way;
    for (const wp_wall *wall = walls->items; wall < walls->items + walls->count; wall++) {
        const wp_point ends[] = {wp_minus(wall->a, walls->point), wp_minus(wall->b, walls->point)};
        if (wp_inner(ends[0], left) < 0 && wp_inner(ends[1], left) > 0 &&
            wp_twice_area(ends[0], ends[1], way) < 0) {
            return ahead;
        }
        for (size_t i = 0; i < 2; i++) {
            if (wp_inner(ends[i], ahead) > 0 && fabs(wp_inner(ends[i], left)) < clearance &&
                wp_inner(ends[i], ends[i]) < wp_inner(nearest, nearest)) {
                nearest = ends[i];
            }
        }
    }
    if (wp_points_equal(nearest, way)) {
        return ahead;
    }
    double sine = wp_min(clearance / wp_norm(nearest), 1);
    wp_point toward = wp_unit(nearest);
    return wp_plus(wp_times(toward, sqrt(1 - sine * sine)), wp_left_of(toward),
                   wp_inner(nearest, left) > 0 ? -sine : sine);
}

static wp_point behave(wp_crowd *crowd, uint32_t own)
{
    const wp_crowd_agent *agent = &crowd->agents[own];
    if (agent->behavior == WP_STAND) {
        return (wp_point){0, 0};
    }
    double speed = agent->max_speed;
    wp_point way = wp_minus(agent->path[0].point, agent->at.point);
    if (agent->behavior == WP_FLEE) {
        return wp_norm(way) > 0 ? wp_times(wp_unit(way), -speed) : (wp_point){speed, 0};
    }
    double clearance = wp_crowd_agent_clearance(crowd, agent);
    wp_walls walls;
    wp_crowd_agent_find_walls(crowd, agent, CORNER_CLEARANCES * clearance, &walls);
    crowd->intents[own].wall_distance = walls.count > 0 ? walls.items[0].distance : walls.reach;
    bool follows = agent->behavior == WP_FOLLOW;
    way = follows ? wp_minus(follow(crowd, own, &walls), agent->at.point) : way;
    double distance = wp_norm(way);
    if (follows ? agent->waypoint + 1 == agent->path_count : agent->behavior == WP_ARRIVE) {
        speed = wp_min(speed, sqrt(2 * distance * speed / BRAKING_S));
    }
    return wp_times(wp_crowd_agent_has_arrived(agent) ? wp_unit(way)
                                                      : skirt_corners(&walls, way, clearance),
                    wp_min(speed, distance / crowd->substep_s));
}

/* Two at one point part along a line that they both know. */
static wp_point way_apart(uint32_t own, uint32_t other)
{
    wp_random random = {(uint64_t)own * other + own + other};
    double x = wp_random_fraction(&random) - 0.5;
    double y = wp_random_fraction(&random) - 0.5;
    return wp_times((wp_point){x, y}, own < other ? 1 : -1);
}

/* The move that would undo its half of each deep overlap. */
static wp_point way_out(const wp_crowd *crowd, uint32_t own)
{
    const wp_crowd_agent *agent = &crowd->agents[own];
    const wp_neighbours *neighbours = &crowd->intents[own].neighbours;
    wp_point sum = {0, 0};
    for (size_t i = 0; i < neighbours->count; i++) {
        const wp_crowd_agent *other = &crowd->agents[neighbours->items[i]];
        wp_point way = wp_minus(agent->at.point, other->at.point);
        double depth = agent->radius + other->radius - wp_norm(way);
        if (depth < 0) {
            break; /* the rest are further */
        }
        if (wp_is_deep_overlap(agent, other, depth)) {
            way = wp_norm(way) > 0 ? way : way_apart(own, neighbours->items[i]);
            sum = wp_plus(sum, wp_unit(way), depth / 2);
        }
    }
    return sum;
}

wp_point wp_choose_heading(wp_crowd *crowd, uint32_t own)
{
    wp_point wanted = behave(crowd, own);
    wp_point out = way_out(crowd, own);
    crowd->intents[own].is_overlapping = wp_norm(out) > 0;
    return crowd->intents[own].is_overlapping
               ? wp_capped(wp_times(out, 1 / crowd->substep_s), crowd->agents[own].max_speed)
               : wanted;
}
