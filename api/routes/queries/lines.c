/* The routes that ask about straight lines: raycast, slide and smooth. */
#include "navmesh/query/thin_walls.h"
#include "query/query.h"
#include "search/smoothing.h"

static const wp_field move_fields[] = {
    {WP_ARGUMENT(from, WP_POINT, "The point where the move starts."), .takes_height = true,
     .required = true},
    {WP_ARGUMENT(to, WP_POINT, "The point that it heads for."), .takes_height = true,
     .required = true},
    {0},
};

static const wp_field smooth_fields[] = {
    {WP_ARGUMENT(path, WP_POINTS, "The path to check and shorten."), .takes_height = true,
     .required = true, .quota = WP_QUOTA_SHAPES},
    {0},
};

enum {
    INLINE_WAYPOINTS = 8
};

static bool check_raycast(wp_query *query)
{
    return wp_query_check_setting(query, WP_ON_GRID | WP_ON_POLYGONS, "space", "this route");
}

static bool check_surface(wp_query *query)
{
    return wp_query_check_setting(query, WP_ON_SQUARES | WP_ON_POLYGONS, "space", "this route");
}

static bool must_get_out(const wp_query *query)
{
    return query->ways_out && query->ways_out->count > 0;
}

static wp_progress raycast(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const wp_space *ground = query->space->ground;
    wp_up up = query->agent.up;
    wp_position from = wp_query_position(query, &query->arguments->from);
    wp_position to = wp_query_position(query, &query->arguments->to);
    wp_hit hit = must_get_out(query) && !query->ways_out->is_snapped
                     ? wp_raycast_out(query->ways_out, ground, to)
                     : wp_raycast(ground, &query->agent.movement, from, to);
    wp_write_flag(wp_write_key(out, "clear"), hit.is_clear);
    if (!hit.is_clear) {
        wp_write_position(wp_write_key(out, "hit"),
                          wp_query_secure(query, (wp_position){hit.point, hit.height}), up);
        wp_write_position(wp_write_key(out, "normal"), (wp_position){hit.normal, hit.normal_height},
                          up);
        wp_write_real(wp_write_key(out, "fraction"), hit.fraction);
    }
    if (up != WP_FLAT && !hit.is_clear &&
        wp_locate(ground, from, WP_ANY_COMPONENT).ground != WP_GROUND_WALKABLE) {
        wp_query_write_miss(query, out);
    }
    return WP_ANSWERED;
}

static const wp_operation raycast_operation = {.check = check_raycast, .advance = raycast};

const wp_route wp_raycast_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/raycast",
    .name = "raycast",
    .help = "Follow a straight line to the first wall.",
    .fields = {{move_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Raycast",
    .handle = wp_handle_query,
    .operation = &raycast_operation,
};

static wp_progress slide(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const wp_space *ground = query->space->ground;
    wp_position from = wp_query_position(query, &query->arguments->from);
    wp_position to = wp_query_position(query, &query->arguments->to);
    wp_location start =
        query->ways_out ? query->ways_out->start : wp_query_locate(query, ground, from);
    /* In world units a move starts where it says, not at the centre of that cell. */
    start.point = (query->agent.setting & WP_ON_GRID) && !query->agent.has_whole_points
                      ? from.point
                      : start.point;
    bool can_move = start.ground == WP_GROUND_WALKABLE;
    wp_position end = wp_position_of(&start);
    if (must_get_out(query)) {
        end = wp_slide_out(query->ways_out, ground, to);
    } else if (can_move && !query->ways_out) {
        end = wp_slide(ground, &query->agent.movement, &start, to);
    }
    end = wp_query_secure(query, end);
    wp_write_position_or_null(wp_write_key(out, "point"), can_move ? &end : NULL, query->agent.up);
    if (!can_move) {
        wp_query_write_miss(query, out);
    }
    return WP_ANSWERED;
}

static const wp_operation slide_operation = {.check = check_surface, .advance = slide};

const wp_route wp_slide_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/slide",
    .name = "slide",
    .help = "Make a move that slides along walls.",
    .fields = {{move_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Slide",
    .handle = wp_handle_query,
    .operation = &slide_operation,
};

static bool check_smooth(wp_query *query)
{
    json_t *path = query->arguments->path.json;
    if (json_array_size(path) == 0) {
        wp_fail_expected(query->problem, "at least one point", path);
        return wp_fail_within(query->problem, "path");
    }
    /* Each line may cross the whole map. */
    query->effort = json_array_size(path) > INLINE_WAYPOINTS || query->agent.space_key.size > 1
                        ? WP_EFFORT_SLICED
                        : WP_EFFORT_SMALL;
    return check_surface(query);
}

static wp_status smooth_places(wp_query *query, const wp_point_list *given, wp_path *path,
                               size_t *blocked_at)
{
    const wp_space *ground = query->space->ground;
    const wp_movement *movement = &query->agent.movement;
    if (must_get_out(query)) {
        return wp_smooth_out(query->ways_out, ground, movement, given->points, given->count, path,
                             blocked_at, &query->cancel);
    }
    return wp_smooth_path(ground, movement, given->points, given->count, path, blocked_at,
                          &query->cancel);
}

static wp_progress smooth(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    wp_point_reader reader = wp_query_reader(query);
    wp_point_list given;
    wp_path path = {0};
    size_t blocked_at = 0;
    bool ok = wp_read_point_list(&reader, "path", query->arguments->path.json, &given) &&
              wp_check(query->problem, smooth_places(query, &given, &path, &blocked_at));
    if (ok && blocked_at == SIZE_MAX && (query->agent.setting & WP_ON_POLYGONS)) {
        wp_navmesh_secure_path(query->space->ground, &path, path.points.items[0].point,
                               WP_LAST(&path.points).point);
    }
    wp_write_flag(wp_write_key(out, "valid"), blocked_at == SIZE_MAX);
    if (blocked_at == SIZE_MAX) {
        wp_write_positions(wp_write_key(out, "path"), &path.points, query->agent.up);
        wp_write_real(wp_write_key(out, "length"), path.length);
        wp_write_real(wp_write_key(out, "cost"), path.cost);
    } else {
        wp_write_integer(wp_write_key(out, "blocked_at"), (int64_t)blocked_at);
    }
    wp_path_free(&path);
    return ok ? WP_ANSWERED : WP_FAILED;
}

static const wp_operation smooth_operation = {
    .needs = {.takes_zones = true}, .check = check_smooth, .advance = smooth};

const wp_route wp_smooth_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/smooth",
    .name = "smooth",
    .help = "Check a path, and shorten it.",
    .fields = {{smooth_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Smooth",
    .handle = wp_handle_query,
    .operation = &smooth_operation,
};
