#include "engine/queries/floods.h"

#include "grid/grid.h"
#include "grid/search/distance_field.h"
#include "navmesh/query/thin_walls.h"

enum {
    INLINE_EXPANSIONS = 512, /* the places of a larger flood are listed on a worker */
    MOST_TURNS_AT_ONCE = 16,
    FARTHEST_CELL = 1 << 20
};

typedef struct reachable_state {
    wp_fill fill;
    bool is_listed;
} reachable_state;

static void discard_reachable(void *state)
{
    wp_fill_free(&((reachable_state *)state)->fill);
}

/* Begins the flood, unless nothing can be reached. */
static bool begin_reachable(wp_query *query, const wp_reachable_request *request)
{
    if (!wp_query_create_state(query, sizeof(reachable_state), discard_reachable)) {
        return false;
    }
    wp_flood_plan plan = {query->needs_components ? wp_query_ground(query) : query->space,
                          WP_FORWARD, wp_number_or(&request->max_cost, INFINITY)};
    wp_location from = wp_query_locate_start(query, plan.space, request->from.position);
    bool can_start = from.ground == WP_GROUND_WALKABLE && wp_query_cost_out(query) <= plan.max_cost;
    return !can_start || wp_query_begin_flood_at(query, &from, &plan);
}

wp_progress wp_query_reachable(wp_query *query, const wp_reachable_request *request,
                               size_t most_cells, const wp_slice *slice,
                               wp_reachable_result *result)
{
    if (!query->state && !begin_reachable(query, request)) {
        return WP_FAILED;
    }
    reachable_state *state = query->state;
    const wp_flood *flood = query->running.flood;
    *result = (wp_reachable_result){&state->fill, wp_query_cost_out(query), true};
    if (!flood) {
        return WP_ANSWERED;
    }
    wp_progress progress = wp_query_run_flood(query, slice, UINT64_MAX);
    result->is_optimal = flood->is_exact;
    if (progress != WP_ANSWERED || state->is_listed) {
        return progress;
    }
    if (flood->expanded > INLINE_EXPANSIONS && wp_slice_is_on_loop(slice)) {
        return WP_PAUSED;
    }
    /* Listing and sorting take more memory than the reply would, and cannot pause. */
    if ((query->filter.space_mask & WP_ON_GRID) && wp_flooded_count(flood) > most_cells) {
        result->is_too_many = true;
        return WP_ANSWERED;
    }
    state->is_listed = true;
    return wp_query_conclude(query, wp_fill_list(&state->fill, flood));
}

bool wp_query_begin_field(wp_query *query, const wp_distances_request *request)
{
    wp_target_list targets = request->targets.targets;
    wp_flood_plan plan = {query->space, WP_BACKWARD, wp_number_or(&request->max_cost, INFINITY)};
    return wp_query_set_goals(
               query, &(wp_goals_plan){targets.items, targets.count, .snap = query->snap}) &&
           wp_query_begin_flood(query, &plan);
}

/* Reads a flood on polygons, and keeps the next turn clear of thin walls. */
static wp_status read_turn(const wp_flood *flood, wp_position place, wp_reading *reading)
{
    WP_TRY(wp_read_flood(flood, place, reading));
    if (reading->ground == WP_GROUND_WALKABLE && isfinite(reading->cost)) {
        wp_position ends[] = {place, reading->next};
        wp_path step = {.points = {.items = ends, .count = 2}};
        wp_navmesh_secure_path(flood->space->ground, &step, place.point, place.point);
        reading->next = ends[1];
    }
    return WP_OK;
}

wp_status wp_query_read_field(const wp_query *query, const wp_flood *field, wp_position position,
                              wp_reading *reading)
{
    position = wp_query_snapped(query, field->space, position);
    if (!(query->filter.space_mask & WP_ON_POLYGONS)) {
        return wp_read_flood(field, position, reading);
    }
    WP_TRY(read_turn(field, position, reading));
    if (reading->ground != WP_GROUND_WALKABLE) {
        return WP_OK;
    }
    /* A unit that has come to a turn is there only to within rounding. It is sent on to the next.
     */
    double allowance = wp_allowance(field->space, position.point);
    wp_reading onward = *reading;
    for (int turns = 0; turns < MOST_TURNS_AT_ONCE && onward.cost > 0 && isfinite(onward.cost) &&
                        wp_distance(position.point, onward.next.point) <= allowance;
         turns++) {
        /* The top of a ladder is somewhere else than its foot. */
        wp_location location = wp_locate(field->space, position, WP_ANY_COMPONENT);
        if (!wp_is_rounded_from(&location, onward.next, allowance)) {
            break;
        }
        WP_TRY(read_turn(field, onward.next, &onward));
        reading->next = onward.next;
    }
    return WP_OK;
}

/* The first column and row whose centres are at or past a point, on the map or off it. */
static wp_cell first_centre_from(const wp_frame *frame, double x, double y)
{
    x = (x - frame->origin.x) / frame->cell_size.x - 0.5 - 1e-9;
    y = (y - frame->origin.y) / frame->cell_size.y - 0.5 - 1e-9;
    return (wp_cell){(int32_t)ceil(wp_clamp(x, -FARTHEST_CELL, FARTHEST_CELL)),
                     (int32_t)ceil(wp_clamp(y, -FARTHEST_CELL, FARTHEST_CELL))};
}

wp_window wp_field_window(const wp_space *grid, const double rect[4])
{
    const wp_frame *frame = &((const wp_grid *)grid)->frame;
    return (wp_window){first_centre_from(frame, rect[0], rect[1]),
                       first_centre_from(frame, rect[0] + rect[2], rect[1] + rect[3])};
}

void wp_read_field_row(const wp_flood *field, wp_window window, int32_t y, double *costs,
                       wp_cell *steps)
{
    const wp_layout *layout = &((const wp_grid *)field->space)->cells.layout;
    int32_t left = window.first.x;
    for (int32_t i = 0; i < window.end.x - left; i++) {
        costs[i] = -1;
    }
    if (steps) {
        memset(steps, 0, (size_t)(window.end.x - left) * sizeof *steps);
    }
    int32_t first = left > 0 ? left : 0;
    int32_t end = window.end.x < layout->width ? window.end.x : layout->width;
    if (y >= 0 && y < layout->height && first < end) {
        field->methods->read_row(field, y, first, end, costs + (first - left),
                                 steps ? steps + (first - left) : NULL);
    }
}
