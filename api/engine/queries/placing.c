/* Placing a query: laying its `avoid` and `zones` over its space, and locating its points there. */
#include "engine/queries/query.h"
#include "map/spaces/query_overlay.h"
#include "map/spaces/raster_overlay.h"
#include "navmesh/query/escape.h"

/* The budget of cells that an overlay may cover: on the loop, and on a worker. */
enum {
    INLINE_CELLS = 1 << 12,
    MOST_GRID_MULTIPLE = 8, /* times the largest grid */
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

/* Whether the agent, at `from`, may touch one of the shapes that it avoids. */
static bool is_near_shapes(const wp_query *query, wp_point from)
{
    const wp_query_filter *filter = &query->filter;
    const wp_space_key *key = &filter->space_key;
    const wp_query_overlay *overlay = &query->view.overlay;
    wp_point cell = {key->raster_size, 0};
    if (filter->map->kind == WP_MAP_GRID) {
        cell = wp_map_frame(filter->map, key->is_in_world).cell_size;
    }
    double reach = 2 * key->radius + (key->size + 2) * (cell.x + cell.y);
    for (size_t i = 0; i < overlay->avoid_count; i++) {
        wp_box box = wp_shape_box(&overlay->avoid[i]);
        /* A circle of hexes counts steps, and may reach twice as far. */
        double margin =
            filter->space_mask == WP_ON_HEXES ? INFINITY : reach + (box.high.x - box.low.x) / 100;
        if (wp_box_distance_squared(&box, from) <= margin * margin) {
            return true;
        }
    }
    return false;
}

/* Makes the view's space. `spared` is a point whose cell or node stays open, or NULL. */
static wp_status apply_overlay(wp_query *query, const wp_point *spared, bool is_on_loop)
{
    wp_query_view *view = &query->view;
    wp_linked_space_release(&view->linked_space);
    wp_build build = wp_build_within(query->limits, &query->cancel);
    view->overlay.from = spared;
    view->overlay.diagonal = query->filter.movement.diagonal;
    view->overlay.budget =
        is_on_loop ? INLINE_CELLS : MOST_GRID_MULTIPLE * build.max_grid_cells + SPARE_CELLS;
    wp_status status = wp_apply_overlay(&view->linked_space.space, &query->filter.space_key,
                                        query->filter.map, view->source, &view->overlay, &build);
    view->overlay.from = NULL;
    if (status == WP_OK) {
        status = wp_offmesh_links_on(&view->linked_space.offmesh_links,
                                     query->linked_space.offmesh_links, view->linked_space.space);
    }
    if (status != WP_OK) {
        wp_linked_space_release(&view->linked_space);
    }
    return status;
}

/* Makes the view's space suit an agent at `from`, unless it does already. */
static wp_progress lay_view(wp_query *query, const wp_slice *slice, const wp_position *from)
{
    wp_query_view *view = &query->view;
    bool is_on_loop = wp_slice_is_on_loop(slice);
    bool is_on_polygons = query->filter.space_mask & WP_ON_POLYGONS;
    bool is_on_raster = query->filter.space_mask == WP_ON_RASTER;
    /* A mesh is the same wherever the agent stands. Other spaces spare the cell or node that the
     * point snaps to. */
    bool spares_start = from && !is_on_polygons;
    wp_point start = {0};
    if (spares_start) {
        start = is_on_raster ? from->point : wp_query_locate(query, view->source, *from).point;
    }
    bool is_shared = query->may_reuse_view && !(spares_start && is_near_shapes(query, start));
    if (view->linked_space.space && view->is_shared && is_shared) {
        return WP_ANSWERED;
    }
    bool repairs_mesh = is_on_polygons || (is_on_raster && wp_avoids_areas(&view->overlay));
    if (is_on_loop && repairs_mesh) {
        return WP_PAUSED;
    }
    view->is_shared = is_shared;
    wp_status status = apply_overlay(query, spares_start ? &start : NULL, is_on_loop);
    return status == WP_OVER_BUDGET && is_on_loop ? WP_PAUSED : wp_query_conclude(query, status);
}

static bool is_walkable(const wp_space *space, wp_position position)
{
    return wp_locate(space, position, WP_ANY_COMPONENT).ground == WP_GROUND_WALKABLE;
}

/* Sets the query's ways out, if its agent stands in what it avoids on a mesh. */
static wp_progress find_ways_out(wp_query *query, const wp_slice *slice, wp_position from)
{
    wp_query_view *view = &query->view;
    const wp_space *overlaid = view->linked_space.space->ground;
    const wp_space *ground = view->source->ground;
    if (is_walkable(overlaid, from)) {
        return WP_ANSWERED;
    }
    wp_location start = wp_locate(ground, from, WP_ANY_COMPONENT);
    bool is_snapped = wp_snap(ground, from, query->snap, &start);
    if (start.ground != WP_GROUND_WALKABLE || is_walkable(overlaid, wp_position_of(&start))) {
        return WP_ANSWERED;
    }
    if (wp_slice_is_on_loop(slice)) {
        return WP_PAUSED;
    }
    view->ways_out = view->ways_out ? view->ways_out : wp_allocate_zeroed(1, sizeof(wp_ways_out));
    if (!view->ways_out) {
        return wp_query_conclude(query, WP_NO_MEMORY);
    }
    view->ways_out->ground = ground;
    view->ways_out->start = start;
    view->ways_out->is_snapped = is_snapped;
    query->ways_out = view->ways_out;
    return wp_query_conclude(query, wp_navmesh_find_ways_out(view->ways_out, overlaid,
                                                             &query->filter.movement.prices,
                                                             &query->cancel));
}

wp_progress wp_query_place(wp_query *query, const wp_slice *slice, const wp_position *from)
{
    const wp_linked_space *linked_space = &query->linked_space;
    WP_ASSERT(linked_space->space);
    query->ways_out = NULL;
    if (query->has_overlay) {
        WP_ASSERT(query->view.source == linked_space->space);
        wp_progress progress = lay_view(query, slice, from);
        if (progress == WP_ANSWERED && from && (query->filter.space_mask & WP_ON_POLYGONS)) {
            progress = find_ways_out(query, slice, *from);
        }
        if (progress != WP_ANSWERED) {
            return progress;
        }
        linked_space = &query->view.linked_space;
    }
    const wp_space *ground = linked_space->space->ground;
    if (query->needs_components && wp_space_best_known(ground)->has_stale_components) {
        const wp_space *exact = NULL;
        if (wp_slice_is_on_loop(slice)) {
            return WP_PAUSED;
        }
        if (!wp_query_check(query, wp_space_exact(ground, &exact))) {
            return WP_FAILED;
        }
    }
    query->space = linked_space->space;
    query->filter.movement.offmesh_links = linked_space->offmesh_links;
    return WP_ANSWERED;
}

wp_location wp_query_locate(const wp_query *query, const wp_space *space, wp_position position)
{
    wp_location location = wp_locate(space, position, WP_ANY_COMPONENT);
    wp_snap(space, position, query->snap, &location);
    if (location.ground != WP_GROUND_WALKABLE) {
        location.point = position.point;
        location.height = position.height;
    }
    return location;
}

wp_location wp_query_locate_start(const wp_query *query, const wp_space *space,
                                  wp_position position)
{
    if (wp_query_must_get_out(query)) {
        position = wp_path_end(&query->ways_out->paths[0]);
    }
    return wp_query_locate(query, space, position);
}

wp_position wp_query_snapped(const wp_query *query, const wp_space *space, wp_position position)
{
    if (query->snap == 0) {
        return position;
    }
    wp_location location = wp_query_locate(query, space, position);
    return wp_position_of(&location);
}
