#include "grid/query/line.h"

#include "grid/edit/cover.h"
#include "grid/moves.h"

enum {
    SLACKS_A_HAIR = 100
};

/* One coordinate of a point in `cell`. What only rounding keeps from the centre is put there. */
static double settle(double at, int32_t cell, double slack)
{
    return fabs(at - (cell + 0.5)) <= slack ? cell + 0.5 : wp_clamp(at, cell, cell + 1);
}

wp_line_end wp_line_end_at(const wp_grid *grid, wp_point point)
{
    const wp_frame *frame = &grid->frame;
    wp_location found = wp_locate(&grid->space, (wp_position){point}, WP_ANY_COMPONENT);
    wp_line_end end = {.at = wp_point_in_cells(frame, point),
                       .is_open = found.ground == WP_GROUND_WALKABLE};
    end.cell =
        end.is_open ? wp_cell_at(&grid->cells.layout, found.index) : wp_frame_cell(frame, point);
    /* The cell of a very distant point has been clamped, and says nothing of where the point is. */
    bool is_near = fabs(end.at.x - end.cell.x) + fabs(end.at.y - end.cell.y) < 3;
    if (frame->topology == WP_SQUARES && is_near) {
        double slack = wp_cover_slack(frame);
        end.at =
            (wp_point){settle(end.at.x, end.cell.x, slack), settle(end.at.y, end.cell.y, slack)};
    }
    return end;
}

wp_line wp_line_between(const wp_grid *grid, wp_diagonal rule, wp_line_end from, wp_line_end to)
{
    wp_point extent = {fabs(to.at.x - from.at.x), fabs(to.at.y - from.at.y)};
    return (wp_line){.grid = grid,
                     .rule = rule == WP_DIAGONAL_NEVER ? WP_DIAGONAL_NO_CORNERS : rule,
                     .from = from,
                     .to = to,
                     .extent = extent,
                     .slack = wp_cover_slack(&grid->frame) * (extent.x + extent.y),
                     .cell = from.cell};
}

bool wp_line_look_ahead(wp_line *line)
{
    wp_cell step = {wp_sign(line->to.cell.x - line->cell.x),
                    wp_sign(line->to.cell.y - line->cell.y)};
    wp_point gap = {fabs(line->cell.x + (step.x > 0) - line->from.at.x),
                    fabs(line->cell.y + (step.y > 0) - line->from.at.y)};
    wp_point extent = line->extent;
    if (step.x == 0 && step.y == 0) {
        line->fraction = 1;
        return false;
    }
    if (step.x != 0 && step.y != 0) {
        double cross = gap.x * extent.y - gap.y * extent.x;
        step = (wp_cell){cross > line->slack ? 0 : step.x, cross < -line->slack ? 0 : step.y};
    }
    bool goes_by_x = step.y == 0 || (step.x != 0 && extent.x >= extent.y);
    line->step = step;
    line->fraction = wp_clamp(goes_by_x ? gap.x / extent.x : gap.y / extent.y, line->fraction, 1);
    return true;
}

bool wp_line_cross(wp_line *line)
{
    const wp_bit_rows *rows = &line->grid->rows;
    wp_cell step = line->step;
    wp_cell next = {line->cell.x + step.x, line->cell.y + step.y};
    bool may = step.x == 0 || step.y == 0
                   ? wp_bit_rows_is_open(rows, next)
                   : (wp_legal_moves(wp_open_around(rows, line->cell), line->rule) &
                      wp_move(4 * step.y + step.x)) != 0;
    line->cell = may ? next : line->cell;
    return may;
}

double wp_line_length(const wp_line *line)
{
    wp_point size = line->grid->frame.cell_size;
    return wp_distance((wp_point){0, 0},
                       (wp_point){line->extent.x * size.x, line->extent.y * size.y});
}

wp_line_end wp_line_place(const wp_line *line, double fraction)
{
    wp_point at = wp_between(line->from.at, line->to.at, fraction);
    wp_cell cell = line->cell;
    return (wp_line_end){{settle(at.x, cell.x, 0), settle(at.y, cell.y, 0)}, cell, true};
}

wp_cell wp_line_wall(const wp_line *line)
{
    const wp_bit_rows *rows = &line->grid->rows;
    wp_cell cell = line->cell;
    wp_cell step = line->step;
    bool is_open_across = wp_bit_rows_is_open(rows, (wp_cell){cell.x + step.x, cell.y});
    bool is_open_down = wp_bit_rows_is_open(rows, (wp_cell){cell.x, cell.y + step.y});
    if (is_open_across == is_open_down) {
        return step;
    }
    return is_open_down ? (wp_cell){step.x, 0} : (wp_cell){0, step.y};
}

wp_point wp_line_point(const wp_frame *frame, wp_line_end place)
{
    wp_cell cell = place.cell;
    wp_point centre = wp_cell_centre(frame, cell);
    double hair = SLACKS_A_HAIR * wp_cover_slack(frame);
    wp_point at = place.at;
    if (frame->topology == WP_SQUARES) {
        at = (wp_point){wp_clamp(at.x, cell.x + hair, cell.x + 1 - hair),
                        wp_clamp(at.y, cell.y + hair, cell.y + 1 - hair)};
    }
    wp_point point = {frame->origin.x + at.x * frame->cell_size.x,
                      frame->origin.y + at.y * frame->cell_size.y};
    point = frame->topology == WP_SQUARES ? point : wp_between(point, centre, hair);
    /* Far enough from 0, numbers cannot tell a hair from nothing. */
    wp_cell found = wp_frame_cell(frame, point);
    return frame->is_in_cells || found.x != cell.x || found.y != cell.y ? centre : point;
}
