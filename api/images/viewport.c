#include "images/viewport.h"

#define DEFAULT_PIXELS 1000.0

static wp_point to_plane(const wp_viewport *viewport, wp_point point)
{
    const wp_frame *frame = &viewport->frame;
    if (!viewport->counts_hexes) {
        return point;
    }
    wp_frame counted = wp_cell_frame(frame->topology);
    wp_cell cell = wp_frame_cell(&counted, point);
    wp_point centre = wp_cell_centre(frame, cell);
    return (wp_point){centre.x + (point.x - cell.x) * frame->cell_size.x,
                      centre.y + (point.y - cell.y) * frame->cell_size.y};
}

wp_point wp_viewport_pixel(const wp_viewport *viewport, wp_point point)
{
    return wp_viewport_scale(viewport, to_plane(viewport, point));
}

wp_point wp_viewport_outline(const wp_viewport *viewport, const wp_shape *shape, wp_point point)
{
    const wp_frame *frame = &viewport->frame;
    if (!viewport->counts_hexes) {
        return wp_viewport_scale(viewport, point);
    }
    if (shape->kind == WP_SHAPE_CIRCLE) {
        wp_point centre = to_plane(viewport, (wp_point){shape->numbers[0], shape->numbers[1]});
        return wp_viewport_scale(viewport, (wp_point){centre.x + point.x - shape->numbers[0],
                                                      centre.y + point.y - shape->numbers[1]});
    }
    double down = wp_has_hex_columns(frame->topology) ? 0.25 : 0;
    return wp_viewport_scale(
        viewport, (wp_point){frame->origin.x + (point.x + 0.75 - down) * frame->cell_size.x,
                             frame->origin.y + (point.y + 0.5 + down) * frame->cell_size.y});
}

/* The box around a rect of cells, given as its first cell and its counts. */
static wp_box box_of_cells(const wp_frame *frame, const double rect[4])
{
    wp_box box = {{rect[0], rect[1]}, {rect[0] + rect[2], rect[1] + rect[3]}};
    if (frame->topology != WP_SQUARES) {
        bool has_columns = wp_has_hex_columns(frame->topology);
        *(has_columns ? &box.high.y : &box.high.x) += 0.5;
        *(has_columns ? &box.low.x : &box.low.y) -= wp_tip_reach(frame->topology) - 0.5;
        *(has_columns ? &box.high.x : &box.high.y) += wp_tip_reach(frame->topology) - 0.5;
    }
    wp_point size = frame->cell_size;
    return (wp_box){{frame->origin.x + box.low.x * size.x, frame->origin.y + box.low.y * size.y},
                    {frame->origin.x + box.high.x * size.x, frame->origin.y + box.high.y * size.y}};
}

static double longer_side(const wp_box *box)
{
    return wp_max(box->high.x - box->low.x, box->high.y - box->low.y);
}

/* A graph's outermost nodes need room around them. */
static wp_box with_margin(wp_box box)
{
    double side = longer_side(&box);
    double far = wp_max(fabs(box.low.x), fabs(box.low.y));
    double margin = wp_max(side > 0 ? side / 20 : 1, far * 1e-9);
    return (wp_box){{box.low.x - margin, box.low.y - margin},
                    {box.high.x + margin, box.high.y + margin}};
}

static double default_scale(const wp_viewport *viewport, const wp_box *shown, bool has_cells)
{
    double scale = DEFAULT_PIXELS / longer_side(shown);
    double cell = wp_hex_step_length(&viewport->frame);
    double pixels = scale * cell;
    if (!has_cells || pixels < 1e-9) {
        return scale;
    }
    return (pixels >= 1 ? rint(pixels) : 1 / rint(1 / pixels)) / cell;
}

wp_viewport wp_viewport_for(const wp_map *map, bool is_in_world, const double *window, double width)
{
    bool has_cells = map->kind == WP_MAP_GRID;
    wp_viewport viewport = {.whole =
                                map->kind == WP_MAP_GRAPH ? with_margin(map->bounds) : map->bounds};
    if (has_cells) {
        viewport.frame = wp_map_frame(map, is_in_world);
        viewport.frame.is_in_cells = false;
        viewport.counts_hexes = !is_in_world && viewport.frame.topology != WP_SQUARES;
        if (viewport.counts_hexes) {
            *(wp_has_hex_columns(viewport.frame.topology) ? &viewport.frame.cell_size.x
                                                          : &viewport.frame.cell_size.y) =
                sqrt(wp_pitch_squared(viewport.frame.topology));
        }
        viewport.whole = box_of_cells(
            &viewport.frame, (double[]){0, 0, map->cells.layout.width, map->cells.layout.height});
    }
    wp_box shown = viewport.whole;
    if (window && has_cells && !is_in_world) {
        shown = box_of_cells(&viewport.frame, window);
    } else if (window) {
        shown = (wp_box){{window[0], window[1]}, {window[0] + window[2], window[1] + window[3]}};
    }
    viewport.corner = shown.low;
    viewport.scale = width > 0 ? width / (shown.high.x - shown.low.x)
                               : default_scale(&viewport, &shown, has_cells);
    viewport.width = wp_max(ceil((shown.high.x - shown.low.x) * viewport.scale - 1e-6), 1);
    viewport.height = wp_max(ceil((shown.high.y - shown.low.y) * viewport.scale - 1e-6), 1);
    return viewport;
}
