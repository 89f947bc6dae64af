/* Where a grid's cells lie, and which are neighbours. */
#pragma once

#include "geometry/point.h"
#include "grid/layout.h"

/* On a hex grid, the odd or the even rows are shifted right by half a cell, or the columns are
 * shifted down.
 *
 * The diamonds of a staggered grid lie in the same way. They are hexes whose two sides along a
 * line have shrunk to points, so each has four neighbours, and none in its own line. Whatever
 * the comments say of hexes holds for diamonds too, unless diamonds are named. */
typedef enum wp_topology {
    WP_SQUARES,
    WP_HEX_ODD_R,
    WP_HEX_EVEN_R,
    WP_HEX_ODD_Q,
    WP_HEX_EVEN_Q,
    WP_STAGGERED_ODD_R,
    WP_STAGGERED_EVEN_R,
    WP_STAGGERED_ODD_Q,
    WP_STAGGERED_EVEN_Q,
} wp_topology;

/* The centre of cell (x, y) is `origin` + `cell_size` * (x + 0.5, y + 0.5), before any shift. */
typedef struct wp_frame {
    wp_point origin;
    wp_point cell_size;
    wp_topology topology;
    bool is_in_cells; /* a point is just a column and a row, so no hex is shifted */
    /* The far edges belong to the last cells, as on a raster, whose mesh includes them. */
    bool has_far_edges;
} wp_frame;

static inline wp_frame wp_cell_frame(wp_topology topology)
{
    return (wp_frame){{-0.5, -0.5}, {1, 1}, topology, true};
}

static inline bool wp_frames_equal(const wp_frame *a, const wp_frame *b)
{
    return wp_points_equal(a->origin, b->origin) && wp_points_equal(a->cell_size, b->cell_size) &&
           a->topology == b->topology && a->is_in_cells == b->is_in_cells &&
           a->has_far_edges == b->has_far_edges;
}

static inline bool wp_has_hex_columns(wp_topology topology)
{
    return topology == WP_HEX_ODD_Q || topology == WP_HEX_EVEN_Q || topology >= WP_STAGGERED_ODD_Q;
}

static inline bool wp_has_diamonds(wp_topology topology)
{
    return topology >= WP_STAGGERED_ODD_R;
}

/* Whether cells side by side in a row are neighbours. */
static inline bool wp_has_joined_rows(wp_topology topology)
{
    return !wp_has_diamonds(topology) || wp_has_hex_columns(topology);
}

/* The squared distance between the lines of regular hexes whose centres are 1 apart within a
 * line. */
static inline double wp_pitch_squared(wp_topology topology)
{
    return wp_has_diamonds(topology) ? 0.25 : 0.75;
}

/* How far a hex's tip reaches from its centre, in lines. */
static inline double wp_tip_reach(wp_topology topology)
{
    return wp_has_diamonds(topology) ? 1 : 2.0 / 3;
}

/* Whether this row of hexes, or column, is a shifted one. The odd topologies have odd numbers. */
static inline bool wp_is_shifted(wp_topology topology, int32_t line)
{
    return ((line ^ (int32_t)topology) & 1) == 0;
}

static inline wp_point wp_cell_centre(const wp_frame *frame, wp_cell cell)
{
    wp_point at = {cell.x + 0.5, cell.y + 0.5};
    if (frame->topology != WP_SQUARES && !frame->is_in_cells) {
        if (wp_has_hex_columns(frame->topology)) {
            at.y += wp_is_shifted(frame->topology, cell.x) ? 0.5 : 0;
        } else {
            at.x += wp_is_shifted(frame->topology, cell.y) ? 0.5 : 0;
        }
    }
    return (wp_point){frame->origin.x + at.x * frame->cell_size.x,
                      frame->origin.y + at.y * frame->cell_size.y};
}

/* A point measured in cells from the grid's first corner, as if no hex were shifted. */
static inline wp_point wp_point_in_cells(const wp_frame *frame, wp_point point)
{
    return (wp_point){(point.x - frame->origin.x) / frame->cell_size.x,
                      (point.y - frame->origin.y) / frame->cell_size.y};
}

/* The cell that holds a point, on the map or off it. An absurdly distant point is clamped. */
wp_cell wp_frame_cell(const wp_frame *frame, wp_point point);

/* The length of a step between hexes: that of a step along a row or, if the hexes are in
 * columns, down a column. Between diamonds, it is the length of their sides. */
static inline double wp_hex_step_length(const wp_frame *frame)
{
    wp_point size = frame->cell_size;
    size = wp_has_hex_columns(frame->topology) ? (wp_point){size.y, size.x} : size;
    return wp_has_diamonds(frame->topology) && !frame->is_in_cells
               ? wp_distance((wp_point){size.x / 2, 0}, (wp_point){0, size.y})
               : size.x;
}

int64_t wp_hex_steps(wp_topology topology, wp_cell a, wp_cell b);

/* The straight distance or, between hexes, the length of the steps. */
double wp_frame_distance(const wp_frame *frame, wp_point a, wp_point b);
