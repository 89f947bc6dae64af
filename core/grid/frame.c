#include "grid/frame.h"

#include <stdlib.h>

static int32_t whole(double cells)
{
    return (int32_t)floor(wp_clamp(cells, -0x1p29, 0x1p29));
}

/* The hex that holds `at`, which is in cells from the first corner and as if the hexes were in
 * rows. It is the nearer of two centres, once the hexes are made regular. */
static wp_cell hex_at(wp_topology topology, wp_point at)
{
    wp_cell nearest = {0, 0};
    double least = INFINITY;
    for (int32_t row = whole(at.y - 0.5), end = row + 2; row < end; row++) {
        double along = at.x - (wp_is_shifted(topology, row) ? 0.5 : 0);
        double across = along - floor(along) - 0.5;
        double down = at.y - row - 0.5;
        double square = across * across + wp_pitch_squared(topology) * down * down;
        if (square <= least) {
            least = square;
            nearest = (wp_cell){whole(along), row};
        }
    }
    return nearest;
}

wp_cell wp_frame_cell(const wp_frame *frame, wp_point point)
{
    wp_point at = wp_point_in_cells(frame, point);
    at = (wp_point){wp_clamp(at.x, -0x1p29, 0x1p29), wp_clamp(at.y, -0x1p29, 0x1p29)};
    if (frame->topology == WP_SQUARES || frame->is_in_cells) {
        return (wp_cell){whole(at.x), whole(at.y)};
    }
    if (!wp_has_hex_columns(frame->topology)) {
        return hex_at(frame->topology, at);
    }
    wp_cell turned = hex_at(frame->topology, (wp_point){at.y, at.x});
    return (wp_cell){turned.y, turned.x};
}

/* Each step to another row also goes half a cell along. */
int64_t wp_hex_steps(wp_topology topology, wp_cell a, wp_cell b)
{
    if (wp_has_hex_columns(topology)) {
        a = (wp_cell){a.y, a.x};
        b = (wp_cell){b.y, b.x};
    }
    int64_t rows = llabs((int64_t)a.y - b.y);
    int64_t halves = llabs(2 * ((int64_t)a.x - b.x) + wp_is_shifted(topology, a.y) -
                           wp_is_shifted(topology, b.y));
    if (halves <= rows) {
        return rows;
    }
    return wp_has_diamonds(topology) ? halves : (halves + rows) / 2;
}

double wp_frame_distance(const wp_frame *frame, wp_point a, wp_point b)
{
    if (frame->topology == WP_SQUARES) {
        return wp_distance(a, b);
    }
    return (double)wp_hex_steps(frame->topology, wp_frame_cell(frame, a), wp_frame_cell(frame, b)) *
           wp_hex_step_length(frame);
}
