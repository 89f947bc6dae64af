/* Distance metrics between two cells, which ignore walls.
 *
 * No metric shrinks as a cell moves away along its row or its column, so the nearest cell of a
 * window is found by clamping. Steps between diamonds are the exception: see wp_nearest_in. */
#pragma once

#include <stdlib.h>

#include "base/compiler.h"
#include "grid/frame.h"

typedef enum wp_metric_kind {
    WP_BY_SIDES, /* octile, Manhattan and Chebyshev distance differ only in their rates */
    WP_BY_LINE,
    WP_BY_HEXES,
} wp_metric_kind;

typedef struct wp_metric {
    wp_metric_kind kind;
    wp_topology topology;
    /* The cost of each cell along the longer side of the way, and along the shorter. Index 0 is
     * for a way that goes mostly across, and 1 for a way that goes mostly down. */
    double long_rates[2];
    double short_rates[2];
    double aspect; /* the ratio of a step down to a step across */
} wp_metric;

/* A step across is `rate`, and a diagonal one `diagonal` times that. */
static inline wp_metric wp_metric_of(wp_metric_kind kind, const wp_frame *frame, double rate,
                                     double diagonal)
{
    double aspect = frame->topology == WP_SQUARES ? frame->cell_size.y / frame->cell_size.x : 1;
    return (wp_metric){kind,
                       frame->topology,
                       {rate, rate * aspect},
                       {rate * (diagonal - 1), rate * (diagonal - aspect)},
                       aspect};
}

/* The length of a step across. */
static inline double wp_frame_unit(const wp_frame *frame)
{
    return frame->topology == WP_SQUARES ? frame->cell_size.x : wp_hex_step_length(frame);
}

/* The metric in which ranges are measured: the straight line or, on hexes, the steps. */
static inline wp_metric wp_ruler_of(const wp_frame *frame)
{
    return wp_metric_of(frame->topology == WP_SQUARES ? WP_BY_LINE : WP_BY_HEXES, frame,
                        wp_frame_unit(frame), 1);
}

/* `is_even` promises that the metric's aspect is 1. */
WP_INLINE double wp_measure_sides(const wp_metric *metric, wp_cell a, wp_cell b, bool is_even)
{
    int32_t across = abs(a.x - b.x);
    int32_t down = abs(a.y - b.y);
    int32_t shorter = across < down ? across : down;
    bool goes_down = !is_even && across < down;
    return metric->long_rates[goes_down] * (across + down - shorter) +
           metric->short_rates[goes_down] * shorter;
}

WP_INLINE double wp_measure_line(const wp_metric *metric, wp_cell a, wp_cell b)
{
    double across = a.x - b.x;
    double down = (a.y - b.y) * metric->aspect;
    return metric->long_rates[0] * sqrt(across * across + down * down);
}

WP_INLINE double wp_measure(const wp_metric *metric, wp_cell a, wp_cell b)
{
    if (metric->kind == WP_BY_SIDES) {
        return wp_measure_sides(metric, a, b, false);
    }
    if (metric->kind == WP_BY_LINE) {
        return wp_measure_line(metric, a, b);
    }
    return metric->long_rates[0] * (double)wp_hex_steps(metric->topology, a, b);
}
