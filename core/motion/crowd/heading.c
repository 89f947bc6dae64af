#include "motion/crowd/heading.h"

#include "base/random.h"

#define BRAKING_S 1.0         /* from full speed to rest */
#define WAYPOINT_RADII 1.5    /* so near to a waypoint, it may turn to the next */
#define CROWDED_RADII 12.0    /* the same in a crowd, which would else queue for that one point */
#define CORNER_CLEARANCES 3.0 /* so near to a corner, it begins to go round */
#define SAME_FLOOR_SHARE 0.01 /* of its height: floors that are no further apart count as one */

enum {
    MOST_LOOKS = 8 /* for a part of the path that is in sight */
};

static wp_position waypoint_at(const wp_mover *mover, size_t index)
{
    return wp_position_at(mover->path, mover->heights, index);
}

/* Near the centre of a spiral stair, several floors may be within the agent's height of a waypoint.
 * The waypoint is on the nearest of them. */
static bool has_nearer_floor(wp_crowd *crowd, const wp_mover *mover, const wp_location *at,
                             double height)
{
    double slack = SAME_FLOOR_SHARE * mover->stature;
    if (!mover->heights || fabs(at->height - height) <= slack) {
        return false;
    }
    crowd->work++;
    wp_location nearest =
        wp_locate(crowd->options.ground, (wp_position){at->point, height}, WP_ANY_COMPONENT);
    return nearest.ground == WP_GROUND_WALKABLE &&
           fabs(nearest.height - height) + slack < fabs(at->height - height) &&
           !crowd->footing->share_floor(crowd->options.ground, at, &nearest);
}

static bool sees(wp_crowd *crowd, const wp_mover *mover, wp_position position)
{
    wp_point point = position.point;
    wp_location at = mover->at;
    /* A waypoint is often on a wall, and rounding may put it inside. */
    return (crowd->footing->walk(crowd->options.ground, &at, point, &crowd->work) ||
            wp_distance(at.point, point) <= 1e-6 * wp_distance(mover->at.point, point)) &&
           wp_mover_is_on_floor(mover, &at, position.height) &&
           !has_nearer_floor(crowd, mover, &at, position.height);
}

/* The nearest point of the leg that ends at a waypoint. The first is a leg by itself. */
static wp_position nearest_on_leg(const wp_mover *mover, size_t waypoint)
{
    wp_position a = waypoint_at(mover, waypoint - (waypoint > 0));
    wp_position b = waypoint_at(mover, waypoint);
    return wp_position_between(a, b, wp_nearest_share(a.point, b.point, mover->at.point));
}

/* The end of the nearest leg that is in sight: the first of equals. */
static size_t join_path(wp_crowd *crowd, const wp_mover *mover)
{
    double hidden = -1; /* so are all that are no further */
    for (int looks = 0; looks < MOST_LOOKS; looks++) {
        size_t best = 0;
        double least = INFINITY;
        for (size_t i = 0; i < mover->path_count; i++) {
            wp_position near = nearest_on_leg(mover, i);
            double distance = mover->heights
                                  ? wp_position_distance(wp_position_of(&mover->at), near)
                                  : wp_distance(mover->at.point, near.point);
            if (distance > hidden && distance < least * (1 - 1e-9)) {
                best = i;
                least = distance;
            }
        }
        crowd->work += (int64_t)mover->path_count / 8;
        if (isinf(least) || sees(crowd, mover, nearest_on_leg(mover, best))) {
            return best;
        }
        hidden = least;
    }
    return 0;
}

static wp_point way_into(const wp_mover *mover, size_t waypoint)
{
    return wp_unit(wp_minus(mover->path[waypoint], mover->path[waypoint - (waypoint > 0)]));
}

static bool is_crowded(const wp_crowd *crowd, uint32_t own)
{
    const wp_neighbours *neighbours = &crowd->intents[own].neighbours;
    const wp_mover *mover = &crowd->movers[own];
    const wp_mover *nearest = neighbours->count > 0 ? &crowd->movers[neighbours->items[0]] : NULL;
    return nearest &&
           wp_distance(mover->at.point, nearest->at.point) < 2 * (mover->radius + nearest->radius);
}

/* Whether it is near its waypoint, or has been carried past. */
static bool is_at_waypoint(const wp_crowd *crowd, const wp_mover *mover, bool is_in_crowd)
{
    wp_point off = wp_minus(mover->at.point, mover->path[mover->waypoint]);
    double reach = wp_max(mover->radius, wp_mover_clearance(crowd, mover)) *
                   (is_in_crowd ? CROWDED_RADII : WAYPOINT_RADII);
    return wp_norm(off) <= reach || wp_inner(off, way_into(mover, mover->waypoint)) > 0;
}

/* One that has been pushed out of sight of its waypoint goes back to an earlier one. */
static void regain_sight(wp_crowd *crowd, wp_mover *mover)
{
    for (size_t back = 0; back < MOST_LOOKS && back <= mover->waypoint; back++) {
        if (sees(crowd, mover, waypoint_at(mover, mover->waypoint - back))) {
            mover->waypoint -= back;
            return;
        }
    }
}

/* At the centre of a spiral stair a path may turn by any angle, so its legs do not tell which way
 * to go around. Returns that as the footing's `way_around` does. */
static int way_around_waypoint(wp_crowd *crowd, const wp_mover *mover)
{
    wp_point pivot = mover->path[mover->waypoint];
    size_t next = mover->waypoint + 1;
    while (next < mover->path_count && wp_points_equal(mover->path[next], pivot)) {
        next++;
    }
    if (!crowd->footing->way_around || next == mover->path_count) {
        return 0;
    }
    return crowd->footing->way_around(crowd->options.ground, &mover->at, pivot,
                                      wp_mover_clearance(crowd, mover), waypoint_at(mover, next),
                                      &crowd->work);
}

/* A point beside the waypoint that is a sixth of a turn further around it than the agent. */
static wp_point circle_waypoint(const wp_crowd *crowd, const wp_mover *mover, int hand)
{
    wp_point pivot = mover->path[mover->waypoint];
    wp_point out = wp_unit(wp_minus(mover->at.point, pivot));
    wp_point turned = wp_plus(wp_times(out, 0.5), wp_left_of(out), hand * sqrt(0.75));
    return wp_plus(pivot, turned, wp_mover_clearance(crowd, mover));
}

/* Updates the waypoint, and returns the point to make for. */
static wp_point follow(wp_crowd *crowd, uint32_t own, const wp_walls *walls)
{
    wp_mover *mover = &crowd->movers[own];
    if (mover->waypoint == WP_ANY_WAYPOINT) {
        mover->waypoint = join_path(crowd, mover);
    } else if (mover->waypoint > 0 && walls->count > 0) {
        regain_sight(crowd, mover);
    }
    bool is_in_crowd = is_crowded(crowd, own);
    while (mover->waypoint + 1 < mover->path_count && is_at_waypoint(crowd, mover, is_in_crowd) &&
           sees(crowd, mover, waypoint_at(mover, mover->waypoint + 1))) {
        mover->waypoint++;
    }
    size_t next = mover->waypoint;
    int hand = way_around_waypoint(crowd, mover);
    if (hand != 0) {
        return circle_waypoint(crowd, mover, hand);
    }
    if (next + 1 == mover->path_count || walls->count == 0) {
        return mover->path[next];
    }
    /* A path may touch the corner that it turns at, so the agent keeps to the outside. */
    wp_point outward = wp_unit(wp_minus(way_into(mover, next), way_into(mover, next + 1)));
    return wp_plus(mover->path[next], outward, wp_mover_clearance(crowd, mover));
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
    const wp_mover *mover = &crowd->movers[own];
    if (mover->behavior == WP_STAND) {
        return (wp_point){0, 0};
    }
    double speed = mover->max_speed;
    wp_point way = wp_minus(mover->path[0], mover->at.point);
    if (mover->behavior == WP_FLEE) {
        return wp_norm(way) > 0 ? wp_times(wp_unit(way), -speed) : (wp_point){speed, 0};
    }
    double clearance = wp_mover_clearance(crowd, mover);
    wp_walls walls;
    wp_mover_find_walls(crowd, mover, CORNER_CLEARANCES * clearance, &walls);
    crowd->intents[own].wall_distance = walls.count > 0 ? walls.items[0].distance : walls.reach;
    bool follows = mover->behavior == WP_FOLLOW;
    way = follows ? wp_minus(follow(crowd, own, &walls), mover->at.point) : way;
    double distance = wp_norm(way);
    if (follows ? mover->waypoint + 1 == mover->path_count : mover->behavior == WP_ARRIVE) {
        speed = wp_min(speed, sqrt(2 * distance * speed / BRAKING_S));
    }
    return wp_times(wp_mover_has_arrived(mover) ? wp_unit(way)
                                                : skirt_corners(&walls, way, clearance),
                    wp_min(speed, distance / crowd->beat_s));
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
    const wp_mover *mover = &crowd->movers[own];
    const wp_neighbours *neighbours = &crowd->intents[own].neighbours;
    wp_point sum = {0, 0};
    for (size_t i = 0; i < neighbours->count; i++) {
        const wp_mover *other = &crowd->movers[neighbours->items[i]];
        wp_point way = wp_minus(mover->at.point, other->at.point);
        double depth = mover->radius + other->radius - wp_norm(way);
        if (depth < 0) {
            break; /* the rest are further */
        }
        if (wp_is_deep_overlap(mover, other, depth)) {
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
               ? wp_capped(wp_times(out, 1 / crowd->beat_s), crowd->movers[own].max_speed)
               : wanted;
}
