/* Following a straight line from square to square. (Amanatides and Woo, 1987.)
 *
 * Which border comes next is decided by a cross product, which is exact between cells' centres. A
 * line through a corner takes a diagonal step there, and the diagonal rule says whether it may. */
#pragma once

#include "grid/grid.h"

/* A point, and the cell that it counts as being in. It may be on any of that cell's borders. */
typedef struct wp_line_end {
    wp_point at; /* in cells from the grid's first corner */
    wp_cell cell;
    bool is_open;
} wp_line_end;

typedef struct wp_line {
    const wp_grid *grid;
    wp_diagonal rule;
    wp_line_end from;
    wp_line_end to;
    wp_point extent; /* in cells, not negative */
    double slack;    /* of the cross product */

    wp_cell cell;    /* that it has come to */
    wp_cell step;    /* to the next */
    double fraction; /* of the way, where it leaves `cell` */
} wp_line;

/* Its cell is the one that `locate` finds. */
wp_line_end wp_line_end_at(const wp_grid *grid, wp_point point);

/* `from` is open. */
wp_line wp_line_between(const wp_grid *grid, wp_diagonal rule, wp_line_end from, wp_line_end to);

/* Sets `step` and `fraction`. False if it ends in this cell. */
bool wp_line_look_ahead(wp_line *line);

/* Takes that step, if it is allowed. */
bool wp_line_cross(wp_line *line);

/* In the grid's units. */
double wp_line_length(const wp_line *line);

/* Where it is at `fraction`, which is in the cell that it has come to. */
wp_line_end wp_line_place(const wp_line *line, double fraction);

/* For a step that is not allowed: the way into the wall, which at a corner is the step itself. */
wp_cell wp_line_wall(const wp_line *line);

/* A place in the grid's units, where `locate` will find its cell: a hair inside that or, in a frame
 * that is in cells, at its centre. It may be in a hex. */
wp_point wp_line_point(const wp_frame *frame, wp_line_end place);
