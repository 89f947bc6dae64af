/* Following a straight line from square to square: voxel traversal (Amanatides and Woo, 1987).
 *
 * A cross product decides which border comes next, and it is exact between cells' centres. A
 * line through a corner takes a diagonal step there, if the diagonal rule allows it. */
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

    wp_cell cell;    /* the cell that the line has reached */
    wp_cell step;    /* the step to the next cell */
    double fraction; /* of the way, where it leaves `cell` */
} wp_line;

/* The end's cell is the one that `locate` finds. */
wp_line_end wp_line_end_at(const wp_grid *grid, wp_point point);

/* `from` must be open. */
wp_line wp_line_between(const wp_grid *grid, wp_diagonal rule, wp_line_end from, wp_line_end to);

/* Sets `step` and `fraction`. Returns false if the line ends in the current cell. */
bool wp_line_look_ahead(wp_line *line);

/* Takes the step, and returns true, if it is allowed. */
bool wp_line_cross(wp_line *line);

/* The line's length, in the grid's units. */
double wp_line_length(const wp_line *line);

/* The place at `fraction` of the line, which must be in the current cell. */
wp_line_end wp_line_place(const wp_line *line, double fraction);

/* For a step that is not allowed: the way into the wall, which at a corner is the step itself. */
wp_cell wp_line_wall(const wp_line *line);

/* Converts a place to the grid's units, such that `locate` will find its cell: slightly inside
 * that cell or, in a frame that is in cells, at its centre. The cell may be a hex. */
wp_point wp_line_point(const wp_frame *frame, wp_line_end place);
