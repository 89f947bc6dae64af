#include "search/ways_out.h"

#include "search/smoothing.h"

/* A line heads out if it leaves the shapes within this many times the length of the shortest way
 * out. From the middle of a square, every line does. */
#define MOST_DETOUR 1.5

void wp_ways_out_free(wp_ways_out *ways)
{
    for (size_t i = 0; i < WP_COUNT(ways->paths); i++) {
        wp_path_free(&ways->paths[i]);
    }
    *ways = (wp_ways_out){0};
}

/* Whether a straight line from the start towards `to` heads out. If so, it sets `exit` to a
 * location on that line, which may be past `to`. */
static bool heads_out(const wp_ways_out *ways, const wp_space *overlaid, wp_position to,
                      wp_location *exit)
{
    static const double detours[] = {1, 1.01, 1.1, 1.2, 1.3, 1.4, MOST_DETOUR};
    wp_position from = wp_position_of(&ways->start);
    double length = wp_distance(from.point, to.point);
    for (size_t i = 0; length > 0 && i < WP_COUNT(detours); i++) {
        double share = detours[i] * ways->paths[0].length / length;
        wp_position aim = wp_position_between(from, to, share);
        /* On a level, it is the ground that says how high the line gets. */
        aim.height = wp_raycast(ways->ground, NULL, from, aim).height;
        *exit = wp_locate(overlaid, aim, WP_ANY_COMPONENT);
        if (exit->ground == WP_GROUND_WALKABLE &&
            wp_raycast(ways->ground, NULL, from, wp_position_of(exit)).is_clear) {
            return true;
        }
    }
    return false;
}

static double distance_from_start(const wp_ways_out *ways, wp_point point)
{
    return wp_distance(ways->start.point, point);
}

wp_hit wp_raycast_out(const wp_ways_out *ways, const wp_space *overlaid, wp_position to)
{
    double length = distance_from_start(ways, to.point);
    wp_location exit = ways->start;
    if (length > 0 && !heads_out(ways, overlaid, to, &exit)) {
        return (wp_hit){.point = ways->start.point, .height = ways->start.height};
    }
    double inside = distance_from_start(ways, exit.point);
    if (inside >= length) {
        return wp_raycast(ways->ground, NULL, wp_position_of(&ways->start), to);
    }
    wp_hit hit = wp_raycast(overlaid, NULL, wp_position_of(&exit), to);
    if (!hit.is_clear) {
        hit.fraction = (inside + hit.fraction * (length - inside)) / length;
    }
    return hit;
}

/* Where a path has got to after so much of its length, or else its end. */
static wp_position walk_along(const wp_path *path, double length)
{
    for (size_t i = 1; i < path->points.count; i++) {
        double stretch = wp_distance(path->points.items[i - 1].point, path->points.items[i].point);
        if (length < stretch) {
            return wp_position_between(path->points.items[i - 1], path->points.items[i],
                                       length / stretch);
        }
        length -= stretch;
    }
    return wp_path_end(path);
}

wp_position wp_slide_out(const wp_ways_out *ways, const wp_space *overlaid, wp_position to)
{
    double length = distance_from_start(ways, to.point);
    wp_location exit;
    if (!heads_out(ways, overlaid, to, &exit)) {
        return walk_along(&ways->paths[0], length);
    }
    if (distance_from_start(ways, exit.point) >= length) {
        return wp_slide(ways->ground, NULL, &ways->start, to);
    }
    return wp_slide(overlaid, NULL, &exit, to);
}

/* The number of a path's points before the first that is outside the shapes, if the path gets
 * there nearly as directly as the shortest way out. Otherwise 0. */
static size_t count_inside(const wp_ways_out *ways, const wp_space *overlaid,
                           const wp_position *points, size_t count)
{
    double length = 0;
    for (size_t i = 1; i < count; i++) {
        length += wp_distance(points[i - 1].point, points[i].point);
        if (length > MOST_DETOUR * ways->paths[0].length) {
            return 0;
        }
        wp_location found = wp_locate(overlaid, points[i], WP_ANY_COMPONENT);
        if (found.ground == WP_GROUND_WALKABLE) {
            return i;
        }
    }
    return 0;
}

/* Smooths the points on the map's own mesh up to the one at `exit`, and the rest on the query's. */
static wp_status smooth_in_two(const wp_ways_out *ways, const wp_space *overlaid,
                               const wp_movement *movement, const wp_path *given, size_t exit,
                               wp_path *path, size_t *blocked_at, const wp_cancel *cancel)
{
    const wp_position *points = given->points.items;
    WP_TRY(wp_smooth_path(ways->ground, &(wp_movement){.prices = movement->prices}, points,
                          exit + 1, path, blocked_at, cancel));
    if (*blocked_at != SIZE_MAX) {
        return WP_OK;
    }
    WP_TRY(wp_smooth_path(overlaid, movement, points + exit, given->points.count - exit, path,
                          blocked_at, cancel));
    *blocked_at += *blocked_at == SIZE_MAX ? 0 : exit;
    return WP_OK;
}

/* The path's points, with `exit` after the first unless that is NULL. */
static wp_status copy_points(wp_path *copy, const wp_position *points, size_t count,
                             const wp_location *exit)
{
    for (size_t i = 0; i < count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&copy->points, points[i]));
        if (i == 0 && exit) {
            WP_TRY_ALLOC(WP_PUSH(&copy->points, wp_position_of(exit)));
        }
    }
    return WP_OK;
}

wp_status wp_smooth_out(const wp_ways_out *ways, const wp_space *overlaid,
                        const wp_movement *movement, const wp_position *points, size_t count,
                        wp_path *path, size_t *blocked_at, const wp_cancel *cancel)
{
    size_t inside = count_inside(ways, overlaid, points, count);
    bool adds_exit = inside == 0;
    wp_location exit;
    *blocked_at = 0;
    if (adds_exit && (count < 2 || !heads_out(ways, overlaid, points[1], &exit))) {
        return WP_OK;
    }
    wp_path given = {0};
    wp_status status = copy_points(&given, points, count, adds_exit ? &exit : NULL);
    if (status == WP_OK) {
        status = smooth_in_two(ways, overlaid, movement, &given, adds_exit ? 1 : inside, path,
                               blocked_at, cancel);
    }
    if (adds_exit && *blocked_at != SIZE_MAX && *blocked_at > 0) {
        --*blocked_at;
    }
    wp_path_free(&given);
    return status;
}
