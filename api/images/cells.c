#include "images/cells.h"

/* The least sides at which cells are drawn as shapes, and at which lines are drawn between them. */
#define LEAST_SQUARE_PIXELS 8
#define LEAST_HEX_PIXELS 4
#define LEAST_RULED_PIXELS 10

static int32_t cell_within(double pixel, double origin, double size, double margin, int32_t count)
{
    return (int32_t)wp_clamp(floor((pixel - origin) / size + margin), 0, count);
}

wp_cell_view wp_view_cells(wp_picture *picture, const wp_viewport *viewport, const wp_frame *frame,
                           const wp_layout *layout)
{
    wp_point origin = wp_viewport_scale(viewport, frame->origin);
    wp_point size = {frame->cell_size.x * viewport->scale, frame->cell_size.y * viewport->scale};
    double margin = frame->topology == WP_SQUARES ? -1e-6 : 1;
    return (wp_cell_view){
        picture,
        {origin, size, frame->topology},
        {{cell_within(0, origin.x, size.x, -margin, layout->width),
          cell_within(0, origin.y, size.y, -margin, layout->height)},
         {cell_within(picture->width, origin.x, size.x, 1 + margin, layout->width),
          cell_within(picture->height, origin.y, size.y, 1 + margin, layout->height)}}};
}

static wp_point corner_of(const wp_frame *frame, double x, double y)
{
    return (wp_point){frame->origin.x + x * frame->cell_size.x,
                      frame->origin.y + y * frame->cell_size.y};
}

static void find_hex(const wp_frame *frame, wp_cell cell, wp_point corners[6])
{
    double tip = wp_tip_reach(frame->topology);
    const wp_point of_rows[] = {{0, -tip}, {0.5, tip - 1},  {0.5, 1 - tip},
                                {0, tip},  {-0.5, 1 - tip}, {-0.5, tip - 1}};
    wp_point centre = wp_cell_centre(frame, cell);
    for (size_t i = 0; i < 6; i++) {
        wp_point way = wp_has_hex_columns(frame->topology) ? (wp_point){of_rows[i].y, of_rows[i].x}
                                                           : of_rows[i];
        corners[i] = (wp_point){centre.x + way.x * frame->cell_size.x,
                                centre.y + way.y * frame->cell_size.y};
    }
}

/* Squares of one colour side by side are one area. */
static void add_row(const wp_cell_view *view, int32_t y, const wp_colour *colours)
{
    const wp_frame *frame = &view->frame;
    int32_t left = view->window.first.x;
    for (int32_t first = left, end = left + 1; first < view->window.end.x; first = end++) {
        wp_colour colour = colours[first - left];
        if (frame->topology != WP_SQUARES) {
            wp_point corners[6];
            find_hex(frame, (wp_cell){first, y}, corners);
            wp_add_area(view->picture, corners, 6, colour);
            continue;
        }
        while (end < view->window.end.x && colours[end - left] == colour) {
            end++;
        }
        wp_point corners[] = {corner_of(frame, first, y), corner_of(frame, end, y),
                              corner_of(frame, end, y + 1), corner_of(frame, first, y + 1)};
        wp_add_area(view->picture, corners, 4, colour);
    }
}

/* The sum of the colours of the cells in one pixel. Each cell is either opaque or clear. */
typedef struct colour_sum {
    uint64_t sums[3];
    uint64_t opaque_count;
    uint64_t count;
} colour_sum;

static void add_to_sums(colour_sum *sums, size_t width, const wp_colour *colours, size_t count)
{
    for (size_t pixel = 0, x = 0; pixel < width; pixel++) {
        colour_sum *pixel_sum = &sums[pixel];
        for (size_t end = (pixel + 1) * count / width; x < end; x++) {
            for (int i = 0; i < 3; i++) {
                pixel_sum->sums[i] += wp_channel(colours[x], i);
            }
            pixel_sum->opaque_count += colours[x] != WP_CLEAR;
            pixel_sum->count++;
        }
    }
}

static wp_colour take_average(colour_sum *pixel_sum)
{
    wp_colour colour = 0;
    for (int i = 0; pixel_sum->opaque_count > 0 && i < 3; i++) {
        colour = colour << 8 | (wp_colour)((pixel_sum->sums[i] + pixel_sum->opaque_count / 2) /
                                           pixel_sum->opaque_count);
    }
    colour = colour << 8 | (wp_colour)(pixel_sum->opaque_count > 0
                                           ? 255 * pixel_sum->opaque_count / pixel_sum->count
                                           : 0);
    *pixel_sum = (colour_sum){{0}};
    return colour;
}

static size_t pixels_for(int32_t cell_count, double cell_side)
{
    return (size_t)wp_clamp(floor(cell_count * cell_side + 1e-6), 1, cell_count);
}

static void draw_bitmap(const wp_cell_view *view, wp_row_painter *paint, void *context,
                        wp_colour *row)
{
    const wp_frame *frame = &view->frame;
    wp_cell first = view->window.first;
    wp_cell end = view->window.end;
    size_t width = pixels_for(end.x - first.x, frame->cell_size.x);
    size_t height = pixels_for(end.y - first.y, frame->cell_size.y);
    /* Hexes are taken as squares, half way between the shifted ones and the others. */
    double down = wp_has_hex_columns(frame->topology) ? 0.25 : 0;
    double across = frame->topology != WP_SQUARES ? 0.25 - down : 0;
    wp_box box = {corner_of(frame, first.x + across, first.y + down),
                  corner_of(frame, end.x + across, end.y + down)};
    wp_colour *colours =
        wp_begin_bitmap(view->picture, "cells", (int32_t)width, (int32_t)height, box);
    colour_sum *sums = wp_allocate_zeroed(width, sizeof *sums);
    size_t count = (size_t)(end.x - first.x);
    for (size_t line = 0, y = 0; line < height && wp_picture_need(view->picture, colours && sums);
         line++) {
        for (size_t last = (line + 1) * (size_t)(end.y - first.y) / height;
             y < last && wp_picture_goes_on(view->picture, count); y++) {
            paint(context, first.y + (int32_t)y, first.x, end.x, row);
            add_to_sums(sums, width, row, count);
        }
        for (size_t x = 0; x < width; x++) {
            colours[line * width + x] = take_average(&sums[x]);
        }
    }
    wp_free(sums);
}

static double shorter_side(const wp_cell_view *view)
{
    return wp_min(view->frame.cell_size.x, view->frame.cell_size.y);
}

void wp_draw_cells(const wp_cell_view *view, wp_row_painter *paint, void *context)
{
    wp_window window = view->window;
    if (window.first.x >= window.end.x || window.first.y >= window.end.y) {
        return;
    }
    wp_colour *row = wp_allocate((size_t)(window.end.x - window.first.x), sizeof *row);
    bool has_shapes = shorter_side(view) >=
                      (view->frame.topology == WP_SQUARES ? LEAST_SQUARE_PIXELS : LEAST_HEX_PIXELS);
    if (wp_picture_need(view->picture, row != NULL) && !has_shapes) {
        draw_bitmap(view, paint, context, row);
    } else if (row) {
        wp_begin_areas(view->picture, "cells");
        for (int32_t y = window.first.y; y < window.end.y && view->picture->status == WP_OK; y++) {
            paint(context, y, window.first.x, window.end.x, row);
            add_row(view, y, row);
        }
    }
    wp_free(row);
}

void wp_rule_cells(const wp_cell_view *view)
{
    const wp_frame *frame = &view->frame;
    wp_cell first = view->window.first;
    wp_cell end = view->window.end;
    if (shorter_side(view) < LEAST_RULED_PIXELS) {
        return;
    }
    wp_begin_lines(view->picture, "ruling", (wp_pen){WP_RULING, 1});
    for (int32_t x = first.x + 1; frame->topology == WP_SQUARES && x < end.x; x++) {
        wp_add_line(view->picture, corner_of(frame, x, first.y), corner_of(frame, x, end.y));
    }
    for (int32_t y = first.y; y < end.y; y++) {
        if (frame->topology == WP_SQUARES && y > first.y) {
            wp_add_line(view->picture, corner_of(frame, first.x, y), corner_of(frame, end.x, y));
        }
        for (int32_t x = first.x; frame->topology != WP_SQUARES && x < end.x; x++) {
            wp_point corners[6];
            find_hex(frame, (wp_cell){x, y}, corners);
            for (size_t i = 0; i < 3; i++) {
                wp_add_line(view->picture, corners[i], corners[i + 1]);
            }
        }
    }
}
