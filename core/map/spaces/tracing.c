#include "map/spaces/tracing.h"

typedef struct tracing {
    wp_outline *outline;
    wp_fixed_point low; /* of all the cells */
    wp_fixed_point size;
    wp_cell first; /* of those that are traced */
    wp_cell end;
    const wp_cells *cells;
    const bool *open;
    size_t max_segments;
    bool is_vertical;
} tracing;

/* Here and below, `along` and `across` are x and y, or y and x for the vertical lines. */
static uint16_t paint_at(const tracing *t, int32_t along, int32_t across)
{
    const wp_layout *layout = &t->cells->layout;
    wp_cell cell = t->is_vertical ? (wp_cell){across, along} : (wp_cell){along, across};
    if (cell.x < t->first.x || cell.y < t->first.y || cell.x >= t->end.x || cell.y >= t->end.y) {
        return WP_NO_PAINT;
    }
    wp_terrain terrain = wp_cells_terrain(t->cells, wp_cell_index(layout, cell));
    return t->open[terrain] ? terrain : WP_NO_PAINT;
}

/* This uses integers, so that cells whose size is a whole number of lattice units all have
 * exactly that size. */
static wp_fixed_point corner_at(const tracing *t, int32_t along, int32_t across)
{
    const wp_layout *layout = &t->cells->layout;
    wp_cell corner = t->is_vertical ? (wp_cell){across, along} : (wp_cell){along, across};
    return (wp_fixed_point){t->low.x + (t->size.x * corner.x + layout->width / 2) / layout->width,
                            t->low.y +
                                (t->size.y * corner.y + layout->height / 2) / layout->height};
}

/* Adds a stretch of border with `paint` on its left, to the layers that it bounds. */
static wp_status add_border(const tracing *t, wp_fixed_point from, wp_fixed_point to,
                            uint16_t paint, uint16_t other)
{
    wp_outline *outline = t->outline;
    if (paint == WP_NO_PAINT) {
        return WP_OK;
    }
    if (outline->paints.items[0] == WP_NO_PAINT) {
        outline->paints.items[0] = paint;
    }
    if ((other == WP_NO_PAINT && !WP_PUSH(&outline->segments, (wp_segment){from, to, 0})) ||
        (paint != outline->paints.items[0] &&
         !WP_PUSH(&outline->segments, (wp_segment){from, to, paint + 1U}))) {
        return WP_NO_MEMORY;
    }
    return outline->segments.count > t->max_segments ? WP_TOO_MANY_VERTICES : WP_OK;
}

static wp_status trace_line(const tracing *t, int32_t across, int32_t start, int32_t stop)
{
    for (int32_t first = start, end = start + 1; first < stop; first = end++) {
        uint16_t before = paint_at(t, first, across - 1);
        uint16_t after = paint_at(t, first, across);
        if (before == after) {
            continue;
        }
        while (paint_at(t, end, across - 1) == before && paint_at(t, end, across) == after) {
            end++;
        }
        wp_fixed_point a = corner_at(t, t->is_vertical ? end : first, across);
        wp_fixed_point b = corner_at(t, t->is_vertical ? first : end, across);
        WP_TRY(add_border(t, a, b, after, before));
        WP_TRY(add_border(t, b, a, before, after));
    }
    return WP_OK;
}

/* The cell that is `margin` cells on from a point in lattice units, clamped to the grid. */
static wp_cell cell_within(const tracing *t, wp_point point, double margin)
{
    const wp_layout *layout = &t->cells->layout;
    double x = (point.x - (double)t->low.x) / wp_max((double)t->size.x, 1) * layout->width;
    double y = (point.y - (double)t->low.y) / wp_max((double)t->size.y, 1) * layout->height;
    return (wp_cell){(int32_t)wp_clamp(x + margin, 0, layout->width),
                     (int32_t)wp_clamp(y + margin, 0, layout->height)};
}

wp_status wp_trace_cells(wp_outline *outline, const wp_cells *cells, wp_box bounds,
                         const bool *open, const wp_box *frame, const wp_build *build)
{
    wp_lattice lattice = wp_lattice_for(bounds);
    wp_box all = wp_lattice_box(&lattice, bounds);
    /* Layer 0 takes the first terrain that is met. */
    for (size_t layer = 0; layer <= WP_MAX_TERRAINS; layer++) {
        WP_TRY_ALLOC(WP_PUSH(&outline->paints, (uint16_t)(layer - 1)));
    }
    tracing t = {.outline = outline,
                 .low = wp_fixed_round(all.low),
                 .size = wp_vector(wp_fixed_round(all.low), wp_fixed_round(all.high)),
                 .cells = cells,
                 .open = open,
                 .max_segments = 4 * build->max_mesh_vertices};
    t.first = cell_within(&t, (frame ? frame : &all)->low, -2.5);
    t.end = cell_within(&t, (frame ? frame : &all)->high, 1.5);
    const int32_t firsts[] = {t.first.x, t.first.y};
    const int32_t ends[] = {t.end.x, t.end.y};
    for (size_t axis = 0; axis < 2; axis++) {
        t.is_vertical = axis == 1;
        for (int32_t across = firsts[!axis]; across <= ends[!axis]; across++) {
            WP_TRY(wp_cancel_poll(build->cancel));
            WP_TRY(trace_line(&t, across, firsts[axis], ends[axis]));
        }
    }
    return WP_OK;
}
