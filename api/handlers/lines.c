/* The routes that ask about straight lines: raycast, slide and smooth. */
#include "handlers/handlers.h"
#include "handlers/query.h"

enum {
    INLINE_POINTS = 32,
    BRIEF_POINTS = 10000
};

static bool check_surface(wp_query *query)
{
    return wp_query_check_setting(query, WP_ON_POLYGONS, "space", "this route");
}

static wp_progress raycast(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const wp_space *ground = query->space->ground;
    wp_hit hit = ground->methods->surface->raycast(
        ground, &query->agent.movement, query->arguments->from.point, query->arguments->to.point);
    wp_write_flag(wp_write_key(out, "clear"), hit.is_clear);
    if (!hit.is_clear) {
        wp_write_point(wp_write_key(out, "hit"), hit.point);
        wp_write_point(wp_write_key(out, "normal"), hit.normal);
        wp_write_real(wp_write_key(out, "fraction"), hit.fraction);
    }
    return WP_ANSWERED;
}

const wp_operation wp_raycast_operation = {.check = check_surface, .advance = raycast};

static wp_progress slide(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const wp_space *ground = query->space->ground;
    wp_point from = query->arguments->from.point;
    wp_location start = ground->methods->locate(ground, from, WP_ANY_COMPONENT);
    wp_snap(ground, from, wp_query_default_snap(query), &start);
    bool can_move = start.ground == WP_GROUND_WALKABLE;
    wp_point end = can_move ? ground->methods->surface->slide(ground, &query->agent.movement,
                                                              &start, query->arguments->to.point)
                            : from;
    wp_write_point_or_null(wp_write_key(out, "point"), can_move ? &end : NULL);
    return WP_ANSWERED;
}

const wp_operation wp_slide_operation = {.check = check_surface, .advance = slide};

static bool check_smooth(wp_query *query)
{
    json_t *path = query->arguments->path.json;
    size_t count = json_array_size(path);
    query->effort = count <= INLINE_POINTS  ? WP_EFFORT_SMALL
                    : count <= BRIEF_POINTS ? WP_EFFORT_SLICED
                                            : WP_EFFORT_LONG;
    if (count == 0) {
        wp_fail_expected(query->problem, "at least one point", path);
        return wp_fail_within(query->problem, "path");
    }
    return check_surface(query);
}

static wp_progress smooth(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const wp_space *ground = query->space->ground;
    wp_path path = {0};
    size_t blocked_at = 0;
    bool ok = wp_read_points(query->arguments->path.json, &path.points, query->problem) &&
              wp_check(query->problem, ground->methods->surface->smooth(
                                           ground, &query->agent.movement, &path, &blocked_at));
    wp_write_flag(wp_write_key(out, "valid"), blocked_at == SIZE_MAX);
    if (blocked_at == SIZE_MAX) {
        wp_write_points(wp_write_key(out, "path"), &path.points);
        wp_write_real(wp_write_key(out, "length"), path.length);
        wp_write_real(wp_write_key(out, "cost"), path.cost);
    } else {
        wp_write_integer(wp_write_key(out, "blocked_at"), (int64_t)blocked_at);
    }
    WP_ARRAY_FREE(&path.points);
    return ok ? WP_ANSWERED : WP_FAILED;
}

const wp_operation wp_smooth_operation = {.check = check_smooth, .advance = smooth};
