/* Drawing the cells of a grid: as areas if they are large enough to have a shape, and otherwise as
 * a bitmap, in which a pixel is the average of its cells. */
#pragma once

#include "grid/windows.h"
#include "images/picture.h"
#include "images/viewport.h"

/* Sets the colours of a row's cells, from `first` up to `end`. */
typedef void wp_row_painter(void *context, int32_t y, int32_t first, int32_t end,
                            wp_colour *colours);

typedef struct wp_cell_view {
    wp_picture *picture;
    wp_frame frame;   /* in pixels */
    wp_window window; /* the cells that may be in the picture */
} wp_cell_view;

/* `frame` is in the viewport's plane. */
wp_cell_view wp_view_cells(wp_picture *picture, const wp_viewport *viewport, const wp_frame *frame,
                           const wp_layout *layout);

void wp_draw_cells(const wp_cell_view *view, wp_row_painter *paint, void *context);

/* Draws faint lines between the cells, if they are large enough. */
void wp_rule_cells(const wp_cell_view *view);
