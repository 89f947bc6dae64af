#include "engine/queries/lines.h"

#include "navmesh/query/thin_walls.h"
#include "search/smoothing.h"

wp_raycast_result wp_query_raycast(const wp_query *query, const wp_move_request *request)
{
    const wp_space *ground = query->space->ground;
    wp_position from = request->from.position;
    wp_hit hit = wp_query_must_get_out(query) && !query->ways_out->is_snapped
                     ? wp_raycast_out(query->ways_out, ground, request->to.position)
                     : wp_raycast(ground, &query->filter.movement, from, request->to.position);
    if (hit.is_clear) {
        return (wp_raycast_result){.is_clear = true};
    }
    return (wp_raycast_result){
        .hit = wp_query_secure(query, (wp_position){hit.point, hit.height}),
        .normal = {hit.normal, hit.normal_height},
        .fraction = hit.fraction,
        .starts_off_level = ground->is_level &&
                            wp_locate(ground, from, WP_ANY_COMPONENT).ground != WP_GROUND_WALKABLE};
}

wp_slide_result wp_query_slide(const wp_query *query, const wp_move_request *request)
{
    const wp_space *ground = query->space->ground;
    wp_location start = query->ways_out ? query->ways_out->start
                                        : wp_query_locate(query, ground, request->from.position);
    /* In world units a move starts where it says, not at the centre of that cell. */
    if ((query->filter.space_mask & WP_ON_GRID) && !query->filter.has_whole_points) {
        start.point = request->from.point;
    }
    bool can_move = start.ground == WP_GROUND_WALKABLE;
    wp_position end = wp_position_of(&start);
    if (wp_query_must_get_out(query)) {
        end = wp_slide_out(query->ways_out, ground, request->to.position);
    } else if (can_move && !query->ways_out) {
        end = wp_slide(ground, &query->filter.movement, &start, request->to.position);
    }
    return (wp_slide_result){can_move, wp_query_secure(query, end)};
}

wp_status wp_query_smooth(const wp_query *query, const wp_smooth_request *request,
                          wp_smooth_result *result)
{
    const wp_space *ground = query->space->ground;
    const wp_movement *movement = &query->filter.movement;
    wp_point_list given = request->path.list;
    *result = (wp_smooth_result){0};
    wp_path *path = &result->path;
    if (wp_query_must_get_out(query)) {
        WP_TRY(wp_smooth_out(query->ways_out, ground, movement, given.points, given.count, path,
                             &result->blocked_at, &query->cancel));
    } else {
        WP_TRY(wp_smooth_path(ground, movement, given.points, given.count, path,
                              &result->blocked_at, &query->cancel));
    }
    if (result->blocked_at == SIZE_MAX && (query->filter.space_mask & WP_ON_POLYGONS)) {
        wp_navmesh_secure_path(ground, path, path->points.items[0].point,
                               WP_LAST(&path->points).point);
    }
    return WP_OK;
}
