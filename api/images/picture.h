/* A picture as layers of shapes, in pixels, which svg.h and raster.h both draw.
 *
 * A failure is remembered and later calls do nothing, so callers check once, at the end. Whatever
 * lies outside the picture is cut off as it is added. */
#pragma once

#include "base/cancel.h"
#include "geometry/point.h"
#include "images/colour.h"

typedef enum wp_layer_kind {
    WP_LAYER_BITMAP,
    WP_LAYER_AREAS, /* convex, and each of its own colour; where they meet, nothing shows through */
    WP_LAYER_LINES, /* with round ends, so one of no length is a dot */
} wp_layer_kind;

typedef struct wp_area {
    wp_colour colour;
    uint32_t count;
    size_t first; /* of the layer's points; they wind so that its area is positive */
} wp_area;

typedef struct wp_pen {
    wp_colour colour;
    double width;
    double dash; /* the length of a dash, and of the gap after it; 0 for none */
} wp_pen;

/* Rows of colours. */
typedef struct wp_bitmap {
    int32_t width;
    int32_t height;
    wp_colour *colours;
} wp_bitmap;

typedef struct wp_layer {
    wp_layer_kind kind;
    const char *name; /* a static word */
    wp_points points; /* of the areas, or both ends of each line */
    WP_ARRAY(wp_area) areas;
    wp_pen pen;
    wp_bitmap bitmap; /* none of its cells is smaller than a pixel, unless the whole is */
    wp_box box;       /* where the bitmap is drawn */
} wp_layer;

/* What an area's colour stands for. */
typedef struct wp_caption {
    wp_colour colour;
    const char *text; /* borrowed */
} wp_caption;

typedef struct wp_picture {
    int32_t width;
    int32_t height;
    wp_colour background;
    const char *title; /* borrowed */
    WP_ARRAY(wp_layer) layers;
    WP_ARRAY(wp_caption) captions;
    wp_points scratch[2];

    wp_status status;
    const wp_cancel *cancel;
    size_t unchecked_work;
} wp_picture;

/* Counts some work, in points or pixels, and polls for cancellation now and then. Returns false if
 * drawing should stop. */
bool wp_picture_goes_on(wp_picture *picture, size_t work);

/* These two record a failure. They return false if there has been any. */
bool wp_picture_check(wp_picture *picture, wp_status status);

static inline bool wp_picture_need(wp_picture *picture, bool has_memory)
{
    return wp_picture_check(picture, has_memory ? WP_OK : WP_NO_MEMORY) && has_memory;
}

/* Each of these three begins a layer on top of the others. wp_begin_bitmap returns the layer's
 * colours, all clear, or NULL after a failure. */
wp_colour *wp_begin_bitmap(wp_picture *picture, const char *name, int32_t width, int32_t height,
                           wp_box box);
void wp_begin_areas(wp_picture *picture, const char *name);
void wp_begin_lines(wp_picture *picture, const char *name, wp_pen pen);

/* These add to the top layer. */
void wp_add_area(wp_picture *picture, const wp_point *points, size_t count, wp_colour colour);
void wp_add_line(wp_picture *picture, wp_point from, wp_point to);

/* Sets `inside`, which must not hold `points`, to the part of a convex polygon that is in a box. */
bool wp_cut_to_box(wp_picture *picture, const wp_point *points, size_t count, wp_box box,
                   wp_points *inside);

static inline wp_box wp_picture_box(const wp_picture *picture)
{
    return (wp_box){{0, 0}, {picture->width, picture->height}};
}

void wp_picture_free(wp_picture *picture);
