#include "grid/query/locate.h"

#include <stdlib.h>

#include "geometry/rounding.h"
#include "grid/query/raster.h"

wp_location wp_grid_location(const wp_grid *grid, wp_cell cell)
{
    uint32_t index = wp_cell_index(&grid->cells.layout, cell);
    return (wp_location){.ground = WP_GROUND_WALKABLE,
                         .point = wp_cell_centre(&grid->frame, cell),
                         .component = wp_components_at(&grid->components, index),
                         .index = index,
                         .terrain = wp_cells_terrain(&grid->cells, index)};
}

double wp_grid_price(const wp_grid *grid, const wp_prices *prices, wp_cell cell)
{
    double highest = prices->least;
    for (int32_t y = cell.y; y < cell.y + grid->size && highest < prices->most; y++) {
        for (int32_t x = cell.x; x < cell.x + grid->size; x++) {
            highest =
                wp_max(highest, prices->of_terrain[*wp_cells_from(&grid->cells, (wp_cell){x, y})]);
        }
    }
    return highest;
}

/* The cell that holds a point given in cells, or else the nearest at the edge. */
static wp_cell cell_near(const wp_layout *layout, wp_point at)
{
    return (wp_cell){(int32_t)wp_clamp(at.x, 0, layout->width - 1),
                     (int32_t)wp_clamp(at.y, 0, layout->height - 1)};
}

WP_INLINE bool find_cell(const wp_grid *grid, wp_point point, wp_cell *cell)
{
    const wp_layout *layout = &grid->cells.layout;
    wp_point at = wp_point_in_cells(&grid->frame, point);
    bool is_within = grid->frame.has_far_edges ? at.x <= layout->width && at.y <= layout->height
                                               : at.x < layout->width && at.y < layout->height;
    if (grid->frame.topology == WP_SQUARES && at.x >= 0 && at.y >= 0 && is_within) {
        *cell = cell_near(layout, at);
        return true;
    }
    *cell = wp_frame_cell(&grid->frame, point);
    return wp_window_holds(wp_whole_window(layout), *cell);
}

bool wp_grid_find_cell(const wp_grid *grid, wp_point point, wp_cell *cell)
{
    return find_cell(grid, point, cell);
}

WP_INLINE wp_ground find_ground(const wp_grid *grid, wp_point point, wp_cell *cell)
{
    if (!find_cell(grid, point, cell)) {
        return WP_GROUND_OUTSIDE;
    }
    bool is_open = grid->mesh ? wp_raster_choose_cell(grid, point, cell)
                              : wp_bit_rows_is_open(&grid->rows, *cell);
    return is_open ? WP_GROUND_WALKABLE : WP_GROUND_BLOCKED;
}

wp_ground wp_grid_find_ground(const wp_grid *grid, wp_point point, wp_cell *cell)
{
    return find_ground(grid, point, cell);
}

wp_location wp_grid_locate(const wp_space *space, wp_position position, uint32_t component)
{
    (void)component;
    const wp_grid *grid = (const wp_grid *)space;
    wp_cell cell;
    wp_ground ground = find_ground(grid, position.point, &cell);
    return ground == WP_GROUND_WALKABLE ? wp_grid_location(grid, cell)
                                        : (wp_location){.ground = ground};
}

static double allowance_at(const wp_grid *grid, wp_point point)
{
    const wp_frame *frame = &grid->frame;
    wp_box bounds = {frame->origin,
                     {frame->origin.x + grid->cells.layout.width * frame->cell_size.x,
                      frame->origin.y + grid->cells.layout.height * frame->cell_size.y}};
    double shorter_side = wp_min(frame->cell_size.x, frame->cell_size.y);
    return wp_min(wp_rounding_allowance(&bounds, point), shorter_side / 4);
}

wp_point wp_grid_unround(const wp_grid *grid, wp_point point)
{
    wp_point centre = wp_cell_centre(&grid->frame, wp_frame_cell(&grid->frame, point));
    bool is_rounded =
        !wp_points_equal(point, centre) && wp_distance(point, centre) <= allowance_at(grid, point);
    return is_rounded ? centre : point;
}

/* Whether each way of rounding a point leaves it in its cell, or in an open one beside that. */
static bool survives_rounding(const wp_grid *grid, wp_point point, wp_cell home)
{
    for (int way = 0; way < WP_WAYS_TO_ROUND; way++) {
        wp_cell cell;
        if (!find_cell(grid, wp_round_point(point, way), &cell) ||
            !wp_bit_rows_is_open(&grid->rows, cell) ||
            abs(cell.x - home.x) + abs(cell.y - home.y) > 1) {
            return false;
        }
    }
    return true;
}

static wp_position secure_in_cell(const wp_grid *grid, wp_position position)
{
    wp_point point = position.point;
    wp_cell home;
    if (!find_cell(grid, point, &home) || !wp_bit_rows_is_open(&grid->rows, home) ||
        survives_rounding(grid, point, home)) {
        return position;
    }
    wp_point centre = wp_cell_centre(&grid->frame, home);
    double allowance = allowance_at(grid, point);
    if (grid->frame.topology != WP_SQUARES) {
        double share = 2 * allowance / wp_max(wp_distance(point, centre), 2 * allowance);
        return (wp_position){wp_between(point, centre, share)};
    }
    wp_point room = {grid->frame.cell_size.x / 2 - allowance,
                     grid->frame.cell_size.y / 2 - allowance};
    return (wp_position){{wp_clamp(point.x, centre.x - room.x, centre.x + room.x),
                          wp_clamp(point.y, centre.y - room.y, centre.y + room.y)}};
}

wp_position wp_grid_secure(const wp_space *space, wp_position position)
{
    const wp_grid *grid = (const wp_grid *)space;
    wp_position moved = secure_in_cell(grid, position);
    if (!grid->mesh) {
        return moved;
    }
    bool may_move = wp_raster_is_clear(grid, position.point, moved.point);
    return grid->mesh->methods->secure(grid->mesh, may_move ? moved : position);
}

double wp_grid_distance(const wp_space *space, wp_point a, wp_point b)
{
    return wp_frame_distance(&((const wp_grid *)space)->frame, a, b);
}

typedef struct nearest_query {
    const wp_grid *grid;
    wp_point point;
    wp_point at;    /* the same in cells */
    wp_point sides; /* each column, and each row, takes a cell at least this much further off */
    uint32_t component;
    wp_nearest *nearest;
} nearest_query;

/* Offers a cell, and returns whether it was as near as any so far. */
static bool offer_cell(const nearest_query *query, wp_cell cell)
{
    wp_location found = wp_grid_location(query->grid, cell);
    if (query->component != WP_ANY_COMPONENT && query->component != found.component) {
        return false;
    }
    double distance = wp_frame_distance(&query->grid->frame, query->point, found.point);
    wp_nearest_offer(query->nearest, &found, distance,
                     1e-9 * wp_min(query->sides.x, query->sides.y));
    return distance <= query->nearest->distance;
}

/* Offers the nearest cell of a run of open cells, which is all in one component. Among diamonds
 * a run may span components and clamping does not find the nearest, so each cell is offered. */
static void offer_run(const nearest_query *query, wp_span run)
{
    if (wp_has_diamonds(query->grid->frame.topology)) {
        for (wp_cell cell = {run.first, run.y}; cell.x < run.end; cell.x++) {
            offer_cell(query, cell);
        }
        return;
    }
    int32_t home = (int32_t)wp_clamp(query->at.x, run.first, run.end - 1);
    if (!offer_cell(query, (wp_cell){home, run.y}) || query->grid->frame.topology == WP_SQUARES) {
        return;
    }
    /* The hexes at a number of steps lie along straight sides. */
    for (int32_t step = -1; step <= 1; step += 2) {
        wp_cell cell = {home + step, run.y};
        while (cell.x >= run.first && cell.x < run.end && query->nearest->count < WP_MOST_TIES &&
               offer_cell(query, cell)) {
            cell.x += step;
        }
    }
}

/* Returns false if the row is out of reach. */
static bool offer_row(const nearest_query *query, int32_t y)
{
    const wp_layout *layout = &query->grid->cells.layout;
    if (y < 0 || y >= layout->height ||
        fabs(y - query->at.y) > query->nearest->distance / query->sides.y + 1) {
        return false;
    }
    const uint8_t *row = wp_bit_row(&query->grid->rows, y);
    double reach = query->nearest->distance / query->sides.x + 1;
    int32_t limit = cell_near(layout, (wp_point){query->at.x + reach, 0}).x + 1;
    int32_t first = cell_near(layout, (wp_point){query->at.x - reach, 0}).x;
    while ((first = wp_bit_row_find(row, first, limit, true)) < limit) {
        int32_t end = wp_bit_row_find(row, first, limit, false);
        offer_run(query, (wp_span){y, first, end});
        first = end;
    }
    return true;
}

void wp_grid_nearest(const wp_space *space, wp_position position, uint32_t component,
                     wp_nearest *nearest)
{
    wp_point point = position.point;
    const wp_grid *grid = (const wp_grid *)space;
    const wp_frame *frame = &grid->frame;
    nearest_query query = {grid,      point,  wp_point_in_cells(frame, point), frame->cell_size,
                           component, nearest};
    if (frame->topology != WP_SQUARES) {
        wp_cell cell = wp_frame_cell(frame, point);
        query.at = (wp_point){cell.x + 0.5, cell.y + 0.5};
        query.sides.x = query.sides.y = wp_hex_step_length(frame);
    }
    int32_t y = cell_near(&grid->cells.layout, query.at).y;
    for (int32_t away = 0, rows_in_reach = 1; rows_in_reach > 0; away++) {
        rows_in_reach = offer_row(&query, y - away);
        rows_in_reach += offer_row(&query, y + away + 1);
    }
}
