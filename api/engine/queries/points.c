#include "engine/queries/points.h"

#include "grid/grid.h"

static int32_t label_of(const wp_linked_components *components, wp_location found)
{
    if (found.ground != WP_GROUND_WALKABLE) {
        return -1;
    }
    return (int32_t)wp_linked_components_number(components, found.component);
}

wp_status wp_query_point(const wp_query *query, const wp_locate_request *request,
                         wp_locate_result *result)
{
    const wp_space *ground = wp_query_ground(query);
    const wp_surface_methods *surface = ground->methods->surface;
    wp_location found = wp_locate(ground, request->point.position, WP_ANY_COMPONENT);
    *result = (wp_locate_result){
        .component = -1, .index = -1, .clearance = surface ? 0 : NAN, .height = NAN};
    if (found.ground != WP_GROUND_WALKABLE) {
        return WP_OK;
    }
    result->is_walkable = true;
    result->index = found.index;
    if (surface) {
        result->terrain = query->filter.map->terrains->names.items[found.terrain];
        result->clearance = surface->clearance(ground, request->point.point, &found);
    }
    if (ground->is_level) {
        result->height = found.height + 0.0; /* not -0 */
    }
    wp_linked_components components;
    wp_status status = wp_join_components(&components, ground, &query->filter.movement);
    if (status == WP_OK) {
        result->component = label_of(&components, found);
    }
    wp_linked_components_free(&components);
    return status;
}

/* Lists the components that can be reached from a point, which is snapped as the start of a path
 * would be. If the point is unset, it lists just WP_ANY_COMPONENT. The caller frees the list, even
 * after a failure. */
static wp_status find_components(const wp_query *query, const wp_argument *from,
                                 wp_indices *components)
{
    const wp_movement *movement = &query->filter.movement;
    const wp_offmesh_links *links = NULL;
    uint32_t first = WP_ANY_COMPONENT;
    if (wp_is_set(from)) {
        const wp_space *ground = wp_query_ground(query);
        wp_location found = wp_query_locate_start(query, ground, from->position);
        if (found.ground != WP_GROUND_WALKABLE) {
            return WP_OK;
        }
        first = found.component;
        WP_TRY(wp_offmesh_links_on(&links, movement->offmesh_links, ground));
    }
    if (!links) {
        return WP_PUSH(components, first) ? WP_OK : WP_NO_MEMORY;
    }
    wp_status status = wp_offmesh_links_spread(links, &movement->prices, first, components);
    wp_ref_release(links);
    return status;
}

static wp_status find_in_components(const wp_query *query, const wp_nearest_request *request,
                                    wp_nearest *nearest)
{
    const wp_space *ground = wp_query_ground(query);
    wp_indices components = {0};
    wp_status status = find_components(query, &request->reachable_from, &components);
    for (size_t i = 0; status == WP_OK && i < components.count; i++) {
        wp_nearest found = {.distance = nearest->distance};
        wp_find_nearest(ground, request->locate.point.position, components.items[i], &found);
        if (found.count > 0 && (nearest->count == 0 || found.distance < nearest->distance)) {
            *nearest = found;
        }
    }
    WP_ARRAY_FREE(&components);
    return status;
}

/* Where edges lead one way, components do not say what can be reached, so a flood must. */
static wp_progress find_by_flood(wp_query *query, const wp_nearest_request *request,
                                 const wp_slice *slice, wp_nearest *nearest)
{
    wp_location from = wp_query_locate(query, query->space, request->reachable_from.position);
    if (from.ground != WP_GROUND_WALKABLE) {
        return WP_ANSWERED;
    }
    wp_flood_plan plan = {query->space, WP_FORWARD, INFINITY};
    if (!query->running.flood && !wp_query_begin_flood_at(query, &from, &plan)) {
        return WP_FAILED;
    }
    wp_progress progress = wp_query_run_flood(query, slice, UINT64_MAX);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    const wp_flood *flood = query->running.flood;
    wp_reaches reaches = {0};
    progress = wp_query_conclude(query, flood->methods->list(flood, &reaches));
    for (size_t i = 0; i < reaches.count; i++) {
        wp_location node = {.point = reaches.items[i].point, .index = reaches.items[i].index};
        wp_nearest_offer(nearest, &node, wp_distance(node.point, request->locate.point.point), 0);
    }
    WP_ARRAY_FREE(&reaches);
    return progress;
}

wp_progress wp_query_nearest(wp_query *query, const wp_nearest_request *request,
                             const wp_slice *slice, wp_nearest_result *result)
{
    const wp_space *space = query->space;
    double allowed = wp_number_or(&request->max_distance, INFINITY);
    wp_nearest found = {.distance = allowed};
    bool needs_flood = wp_is_set(&request->reachable_from) && wp_map_is_directed(query->filter.map);
    wp_progress progress =
        needs_flood ? find_by_flood(query, request, slice, &found)
                    : wp_query_conclude(query, find_in_components(query, request, &found));
    *result = (wp_nearest_result){0};
    if (progress != WP_ANSWERED || found.count == 0) {
        return progress;
    }
    wp_location *best = &found.ties[0];
    /* A level looks as far as it would snap, which is further up and down. */
    bool is_found = !(space->is_level && found.distance > wp_cost_ceiling(allowed));
    if (space->methods->nearest_node) {
        wp_location on_ground = wp_locate(space, (wp_position){best->point}, WP_ANY_COMPONENT);
        best->ground = WP_GROUND_BLOCKED;
        if (!wp_query_check(query, space->methods->nearest_node(space, &on_ground, best))) {
            return WP_FAILED;
        }
        found.distance = wp_distance(request->locate.point.point, best->point);
        is_found = best->ground == WP_GROUND_WALKABLE && found.distance <= allowed;
    }
    *result = (wp_nearest_result){is_found, wp_position_of(best), found.distance, best->index};
    if (is_found && query->filter.space_mask == WP_ON_MESH) {
        result->position = wp_query_secure(query, result->position);
    }
    return WP_ANSWERED;
}

wp_status wp_query_random(const wp_query *query, const wp_random_request *request,
                          wp_positions *points)
{
    const wp_space *ground = wp_query_ground(query);
    const wp_argument *seed = &request->common.movement.seed;
    wp_indices components = {0};
    wp_status status = find_components(query, &request->reachable_from, &components);
    if (status == WP_OK && components.count > 0) {
        wp_sampling sampling = {.count = (size_t)request->count.number,
                                .seed = wp_is_set(seed) ? (uint64_t)seed->number
                                                        : query->host->now_ns(),
                                .component = components.items[0],
                                .around = request->around.position,
                                .within = wp_number_or(&request->within, INFINITY),
                                .linked = components.items + 1,
                                .linked_count = components.count - 1};
        status = ground->methods->surface->sample(ground, &sampling, points);
    }
    for (size_t i = 0; (query->filter.space_mask & WP_ON_GRID) && i < points->count; i++) {
        points->items[i] = wp_query_secure(query, points->items[i]);
    }
    WP_ARRAY_FREE(&components);
    return status;
}

wp_status wp_query_components(wp_query *query, const wp_components_request *request,
                              wp_components_result *result)
{
    const wp_space *ground = wp_query_ground(query);
    wp_point_list points = request->points.list;
    *result =
        (wp_components_result){.labels = wp_query_allocate(query, points.count, sizeof(int32_t))};
    WP_TRY_ALLOC(result->labels);
    WP_TRY(wp_join_components(&result->components, ground, &query->filter.movement));
    for (size_t i = 0; i < points.count; i++) {
        result->labels[i] =
            label_of(&result->components, wp_locate(ground, points.points[i], WP_ANY_COMPONENT));
    }
    return WP_OK;
}

void wp_query_label_row(const wp_query *query, const wp_components_result *result, int32_t y,
                        int32_t *labels)
{
    WP_ASSERT(query->filter.space_mask & WP_ON_GRID);
    const wp_grid *grid = (const wp_grid *)wp_query_ground(query);
    for (wp_cell cell = {0, y}; cell.x < grid->cells.layout.width; cell.x++) {
        bool is_open = wp_bit_rows_is_open(&grid->rows, cell);
        labels[cell.x] = is_open ? label_of(&result->components, wp_grid_location(grid, cell)) : -1;
    }
}
