#include "grid/query/surface.h"

#include "grid/query/line.h"
#include "grid/query/line_hexes.h"
#include "grid/query/locate.h"
#include "grid/query/raster.h"
#include "grid/query/sample.h"
#include "grid/query/slide.h"
#include "grid/query/smooth.h"
#include "grid/windows.h"

/* The distance to a cell's nearest point or, between hexes, the length of the steps. */
static double distance_to(const wp_frame *frame, wp_line_end from, wp_cell cell)
{
    if (frame->topology != WP_SQUARES) {
        return (double)wp_hex_steps(frame->topology, from.cell, cell) * wp_hex_step_length(frame);
    }
    wp_point gap = {from.at.x - wp_clamp(from.at.x, cell.x, cell.x + 1),
                    from.at.y - wp_clamp(from.at.y, cell.y, cell.y + 1)};
    return wp_distance((wp_point){0, 0},
                       (wp_point){gap.x * frame->cell_size.x, gap.y * frame->cell_size.y});
}

static double distance_to_window(const wp_frame *frame, wp_line_end from, wp_window window)
{
    return distance_to(frame, from, wp_nearest_in(frame->topology, window, from.cell));
}

/* Lowers `least` to the distance to the nearest blocked cell of a row. Returns false if the row
 * itself is further. */
static bool approach_row(const wp_grid *grid, wp_line_end from, int32_t y, double *least)
{
    const wp_frame *frame = &grid->frame;
    int32_t column = from.cell.x;
    wp_window near = {{column - 1, y}, {column + 2, y + 1}};
    if (distance_to_window(frame, from, near) >= *least) {
        return false;
    }
    const uint8_t *row = wp_bit_row(&grid->rows, y);
    double reach = *least / distance_to(frame, (wp_line_end){0}, (wp_cell){1, 0}) + 1;
    int32_t first = (int32_t)wp_max(column - reach, 0);
    int32_t limit = (int32_t)wp_min(column + reach + 1, grid->cells.layout.width);
    bool sees_all = wp_has_diamonds(frame->topology); /* a later run may be nearer */
    while ((first <= column || sees_all) &&
           (first = wp_bit_row_find(row, first, limit, false)) < limit) {
        int32_t end = wp_bit_row_find(row, first, limit, true);
        *least =
            wp_min(*least, distance_to_window(frame, from, (wp_window){{first, y}, {end, y + 1}}));
        first = end;
    }
    return true;
}

static double clearance(const wp_space *space, wp_point point, const wp_location *location)
{
    const wp_grid *grid = (const wp_grid *)space;
    if (grid->mesh) {
        return grid->mesh->methods->surface->clearance(grid->mesh, point, location);
    }
    const wp_layout *layout = &grid->cells.layout;
    wp_line_end from = wp_line_end_at(grid, point);
    wp_cell home = from.cell;
    if (!from.is_open) {
        return 0;
    }
    wp_cell end = {layout->width + 1, layout->height + 1};
    const wp_window outside[] = {{{-1, -1}, {0, end.y}},
                                 {{end.x - 1, -1}, end},
                                 {{-1, -1}, {end.x, 0}},
                                 {{-1, end.y - 1}, end}};
    double least = INFINITY;
    for (size_t i = 0; i < WP_COUNT(outside); i++) {
        least = wp_min(least, distance_to_window(&grid->frame, from, outside[i]));
    }
    for (int32_t away = 0, rows_in_reach = 1; rows_in_reach > 0; away++) {
        rows_in_reach = approach_row(grid, from, home.y - away, &least);
        rows_in_reach += approach_row(grid, from, home.y + away + 1, &least);
    }
    return least;
}

static wp_hit cast(const wp_grid *grid, const wp_movement *movement, wp_point from, wp_point to)
{
    if (grid->frame.topology != WP_SQUARES) {
        return wp_hexes_raycast(grid, from, to);
    }
    wp_line_end start = wp_line_end_at(grid, from);
    if (!start.is_open) {
        return (wp_hit){.point = from};
    }
    wp_line line = wp_line_between(grid, movement->diagonal, start, wp_line_end_at(grid, to));
    while (wp_line_look_ahead(&line)) {
        if (!wp_line_cross(&line)) {
            wp_cell wall = wp_line_wall(&line);
            double share = wall.x != 0 && wall.y != 0 ? WP_SQRT2 / 2 : 1;
            return (wp_hit){.point =
                                wp_line_point(&grid->frame, wp_line_place(&line, line.fraction)),
                            .normal = {-wall.x * share, -wall.y * share},
                            .fraction = line.fraction};
        }
    }
    return (wp_hit){.is_clear = true, .point = to, .fraction = 1};
}

static wp_hit cast_over_cells(const wp_grid *grid, const wp_movement *movement, wp_point from,
                              wp_point to)
{
    wp_hit hit = cast(grid, movement, from, to);
    if (hit.is_clear) {
        return hit;
    }
    wp_point first = wp_grid_unround(grid, from);
    wp_point last = wp_grid_unround(grid, to);
    bool is_rounded = !wp_points_equal(first, from) || !wp_points_equal(last, to);
    if (is_rounded && cast(grid, movement, first, last).is_clear) {
        return (wp_hit){.is_clear = true, .point = to, .fraction = 1};
    }
    return hit;
}

static wp_hit raycast(const wp_space *space, const wp_movement *movement, wp_position from,
                      wp_position to)
{
    const wp_grid *grid = (const wp_grid *)space;
    wp_hit hit = cast_over_cells(grid, movement, from.point, to.point);
    if (!grid->mesh) {
        return hit;
    }
    wp_hit on_mesh = wp_raster_raycast(grid, from.point, to.point);
    if (!on_mesh.is_clear && on_mesh.fraction <= hit.fraction) {
        return on_mesh;
    }
    /* If an end stands for a neighbouring cell, the line over the cells has shifted sideways, so
     * the hit is put back on the real line. */
    if (wp_segment_distance(from.point, to.point, hit.point) > 1e-4 * grid->frame.cell_size.x) {
        hit.point = wp_between(from.point, to.point, hit.fraction);
    }
    return hit;
}

static wp_position slide(const wp_space *space, const wp_movement *movement,
                         const wp_location *from, wp_position to)
{
    const wp_grid *grid = (const wp_grid *)space;
    wp_point end = wp_grid_slide(space, movement, from, to.point);
    return (wp_position){grid->mesh ? wp_raster_slide(grid, from->point, end) : end};
}

const wp_surface_methods wp_grid_surface = {.clearance = clearance,
                                            .raycast = raycast,
                                            .slide = slide,
                                            .sample = wp_grid_sample,
                                            .smooth = wp_grid_smooth};
