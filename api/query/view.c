/* Laying a query's `avoid` and `zones` over its space. */
#include "map/spaces/query_overlay.h"
#include "map/spaces/raster_overlay.h"
#include "navmesh/query/escape.h"
#include "query/query.h"

enum {
    INLINE_CELLS = 1 << 12,
    MOST_COATS = 8,
    SPARE_CELLS = 1 << 20
};

void wp_query_view_free(wp_query_view *view)
{
    wp_linked_space_release(&view->linked_space);
    wp_space_release(view->source);
    wp_arena_free(&view->arena);
    if (view->ways_out) {
        wp_ways_out_free(view->ways_out);
        wp_free(view->ways_out);
    }
    *view = (wp_query_view){0};
}

/* Whether the agent, at `from`, may touch one of the shapes. */
static bool is_near_shapes(const wp_query *query, const wp_position *from)
{
    const wp_space_key *space_key = &query->agent.space_key;
    const wp_map *map = query->job->snapshot->map;
    const wp_query_overlay *overlay = &query->view.overlay;
    wp_point cell = map->kind == WP_MAP_GRID ? wp_map_frame(map, space_key->is_in_world).cell_size
                                             : (wp_point){space_key->raster_size, 0};
    double reach = 2 * space_key->radius + (space_key->size + 2) * (cell.x + cell.y);
    for (size_t i = 0; from && i < overlay->avoid_count; i++) {
        wp_box box = wp_shape_box(&overlay->avoid[i]);
        /* A circle of hexes counts steps, and may reach twice as far. */
        double margin =
            query->agent.setting == WP_ON_HEXES ? INFINITY : reach + (box.high.x - box.low.x) / 100;
        if (wp_box_distance_squared(&box, from->point) <= margin * margin) {
            return true;
        }
    }
    return false;
}

static bool read_shapes(wp_query *query, json_t *avoid, json_t *zones)
{
    wp_query_view *view = &query->view;
    if (view->source == query->linked_space.space && view->avoid == avoid && view->zones == zones) {
        return true;
    }
    wp_linked_space_release(&view->linked_space);
    wp_space_release(view->source);
    view->source = NULL;
    wp_arena_reset(&view->arena);
    wp_point_reader reader = wp_query_reader(query);
    reader.arena = &view->arena;
    if (!wp_read_query_overlay(&reader, &query->arguments->common.movement, &view->overlay)) {
        return false;
    }
    view->source = wp_space_retain(query->linked_space.space);
    view->avoid = avoid;
    view->zones = zones;
    view->overlay.zone_count = zones ? view->overlay.zone_count : 0;
    return true;
}

static wp_progress narrow(wp_query *query, const wp_slice *slice, const wp_position *from)
{
    wp_query_view *view = &query->view;
    wp_job *job = query->job;
    bool is_on_loop = wp_slice_is_on_loop(slice);
    /* A mesh is the same wherever the agent stands. Other spaces spare the cell or node that the
     * point snaps to. */
    bool spares_start = from && !(query->agent.setting & WP_ON_POLYGONS);
    bool is_on_raster = query->agent.setting == WP_ON_RASTER;
    wp_position start = {0};
    if (spares_start) {
        start.point =
            is_on_raster ? from->point : wp_query_locate(query, view->source, *from).point;
    }
    from = spares_start ? &start : NULL;
    bool is_shared =
        query->is_batched || query->places_itself ? !is_near_shapes(query, from) : false;
    if (view->linked_space.space && view->is_shared && is_shared) {
        return WP_ANSWERED;
    }
    bool repairs_mesh = (query->agent.setting & WP_ON_POLYGONS) ||
                        (is_on_raster && wp_avoids_areas(&view->overlay));
    if (is_on_loop && repairs_mesh) {
        return WP_PAUSED;
    }
    wp_linked_space_release(&view->linked_space);
    wp_build build = wp_build_within(&job->api->limits, &query->cancel);
    view->is_shared = is_shared;
    view->overlay.from = from ? &start.point : NULL;
    view->overlay.diagonal = query->agent.movement.diagonal;
    view->overlay.budget =
        is_on_loop ? INLINE_CELLS : MOST_COATS * build.max_grid_cells + SPARE_CELLS;
    wp_status status = wp_apply_overlay(&view->linked_space.space, &query->agent.space_key,
                                        job->snapshot->map, view->source, &view->overlay, &build);
    view->overlay.from = NULL;
    if (status == WP_OK) {
        status = wp_offmesh_links_on(&view->linked_space.offmesh_links,
                                     query->linked_space.offmesh_links, view->linked_space.space);
    }
    if (status == WP_OK) {
        return WP_ANSWERED;
    }
    wp_linked_space_release(&view->linked_space);
    if (status == WP_OVER_BUDGET && is_on_loop) {
        return WP_PAUSED;
    }
    wp_check(query->problem, status);
    return WP_FAILED;
}

/* Sets the query's ways out, if its agent stands in what it avoids on a mesh. */
static wp_progress find_ways_out(wp_query *query, const wp_slice *slice, wp_position from)
{
    wp_query_view *view = &query->view;
    const wp_space *overlaid = view->linked_space.space->ground;
    const wp_space *ground = view->source->ground;
    if (wp_locate(overlaid, from, WP_ANY_COMPONENT).ground == WP_GROUND_WALKABLE) {
        return WP_ANSWERED;
    }
    wp_location start = wp_locate(ground, from, WP_ANY_COMPONENT);
    bool is_snapped = wp_snap(ground, from, wp_query_snap(query), &start);
    if (start.ground != WP_GROUND_WALKABLE ||
        wp_locate(overlaid, wp_position_of(&start), WP_ANY_COMPONENT).ground ==
            WP_GROUND_WALKABLE) {
        return WP_ANSWERED;
    }
    if (wp_slice_is_on_loop(slice)) {
        return WP_PAUSED;
    }
    view->ways_out = view->ways_out ? view->ways_out : wp_allocate_zeroed(1, sizeof(wp_ways_out));
    if (!wp_check_memory(query->problem, view->ways_out)) {
        return WP_FAILED;
    }
    view->ways_out->ground = ground;
    view->ways_out->start = start;
    view->ways_out->is_snapped = is_snapped;
    query->ways_out = view->ways_out;
    wp_status status = wp_navmesh_find_ways_out(view->ways_out, overlaid,
                                                &query->agent.movement.prices, &query->cancel);
    return wp_check(query->problem, status) ? WP_ANSWERED : WP_FAILED;
}

wp_progress wp_query_place(wp_query *query, const wp_slice *slice, const wp_position *from)
{
    const wp_arguments *arguments = query->arguments;
    bool has_zones = query->operation->needs.takes_zones && (query->agent.setting & WP_ON_GRID);
    json_t *zones =
        has_zones && json_array_size(arguments->zones.json) > 0 ? arguments->zones.json : NULL;
    const wp_linked_space *linked_space = &query->linked_space;
    query->ways_out = NULL;
    if (zones || json_array_size(arguments->avoid.json) > 0) {
        wp_progress progress = read_shapes(query, arguments->avoid.json, zones)
                                   ? narrow(query, slice, from)
                                   : WP_FAILED;
        if (progress == WP_ANSWERED && from && (query->agent.setting & WP_ON_POLYGONS)) {
            progress = find_ways_out(query, slice, *from);
        }
        if (progress != WP_ANSWERED) {
            return progress;
        }
        linked_space = &query->view.linked_space;
    }
    if (query->needs_components &&
        wp_space_best_known(linked_space->space->ground)->has_stale_components) {
        const wp_space *exact = NULL;
        if (wp_slice_is_on_loop(slice)) {
            return WP_PAUSED;
        }
        if (!wp_check(query->problem, wp_space_exact(linked_space->space->ground, &exact))) {
            return WP_FAILED;
        }
    }
    query->space = linked_space->space;
    query->agent.movement.offmesh_links = linked_space->offmesh_links;
    return WP_ANSWERED;
}
