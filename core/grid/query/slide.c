#include "grid/query/slide.h"

#include "grid/query/line.h"

typedef struct sliding {
    const wp_grid *grid;
    wp_diagonal rule;
    wp_line_end here;
    wp_line_end goal;
    double length_left;
    wp_cell wall; /* the direction into the wall that it has met */
    bool has_arrived;
} sliding;

/* Goes straight for the goal, and returns whether a wall stopped it. */
static bool advance(sliding *move)
{
    wp_line line = wp_line_between(move->grid, move->rule, move->here, move->goal);
    double length = wp_line_length(&line);
    double limit = move->length_left >= length * (1 - 1e-12) ? 1 : move->length_left / length;
    while (wp_line_look_ahead(&line) && line.fraction <= limit) {
        if (!wp_line_cross(&line)) {
            move->here = wp_line_place(&line, line.fraction);
            move->length_left -= line.fraction * length;
            move->wall = wp_line_wall(&line);
            return true;
        }
    }
    move->here = wp_line_place(&line, limit);
    move->has_arrived = limit == 1;
    return false;
}

static bool is_open_at(const sliding *move, wp_cell offset)
{
    wp_cell cell = move->here.cell;
    return wp_bit_rows_is_open(&move->grid->rows, (wp_cell){cell.x + offset.x, cell.y + offset.y});
}

/* Follows the wall or, from a corner, the face that leads more nearly to the goal. Returns whether
 * it got somewhere from which to head for the goal again. */
static bool follow(sliding *move)
{
    wp_line_end *here = &move->here;
    wp_point sizes = move->grid->frame.cell_size;
    wp_point rest = {move->goal.at.x - here->at.x, move->goal.at.y - here->at.y};
    bool is_across = move->wall.x == 0 ||
                     (move->wall.y != 0 && fabs(rest.x) * sizes.x >= fabs(rest.y) * sizes.y);
    wp_cell wall = is_across ? (wp_cell){0, move->wall.y} : (wp_cell){move->wall.x, 0};
    double *at = is_across ? &here->at.x : &here->at.y;
    int32_t *cell = is_across ? &here->cell.x : &here->cell.y;
    double size = is_across ? sizes.x : sizes.y;
    double reach = wp_max(move->length_left, 0) / size;
    double start = *at;
    int32_t start_cell = *cell;
    double aim =
        wp_clamp(is_across ? move->goal.at.x : move->goal.at.y, start - reach, start + reach);
    int32_t sign = aim > start ? 1 : -1;
    do {
        *at = wp_clamp(aim, *cell, *cell + 1);
        if (*at == aim || !is_open_at(move, is_across ? (wp_cell){sign, 0} : (wp_cell){0, sign})) {
            break;
        }
        *cell += sign;
    } while (!is_open_at(move, wall));
    move->length_left -= fabs(*at - start) * size;
    return *at != aim && (*at != start || *cell != start_cell);
}

wp_point wp_grid_slide(const wp_space *space, const wp_movement *movement, const wp_location *from,
                       wp_point to)
{
    const wp_grid *grid = (const wp_grid *)space;
    sliding move = {grid, movement->diagonal, wp_line_end_at(grid, from->point),
                    wp_line_end_at(grid, to)};
    wp_line straight = wp_line_between(grid, move.rule, move.here, move.goal);
    move.length_left = wp_line_length(&straight);
    /* The move only ever gets nearer to the goal, in both x and y, so it passes no cell twice. */
    for (bool goes_on = true; goes_on;) {
        goes_on = advance(&move) && follow(&move);
    }
    return move.has_arrived ? to : wp_line_point(&grid->frame, move.here);
}
