/* What the readers of images share: a pixel is a cell. */
#pragma once

#include "formats/ros/ros.h"

typedef struct wp_pixel {
    uint8_t red, green, blue, alpha;
} wp_pixel;

/* A colour that `costs` names. */
typedef struct wp_swatch {
    uint32_t colour; /* 0xRRGGBB */
    wp_terrain terrain;
    bool is_seen;
} wp_swatch;

/* ROS grades the occupancy of a cell in percent. */
enum {
    WP_FULL_GRADE = 100
};

/* An image that is being read. It holds nothing that must be freed. */
typedef struct wp_pixels {
    wp_import *import;
    wp_ros_map ros;
    wp_swatch *swatches; /* in the order of their colours */
    size_t swatch_count;
    wp_terrain unknown;
    bool has_ros_grey;      /* the grey that ROS saves unknown ground in */
    bool has_other_colours; /* colours besides ROS's grey, white and black */
    /* that grey was kept unknown, against the .yaml's thresholds */
    bool has_overruled_grey;
    wp_terrain grades[WP_FULL_GRADE]; /* the terrain of each grade seen so far, or 0 */
    bool has_failed;
} wp_pixels;

/* Checks the size, finds the rule, and takes the memory. */
bool wp_pixels_start(wp_pixels *image, wp_import *import, size_t width, size_t height);

/* Sets every `step`th cell of row `y`, from column `x` to the row's end. */
void wp_pixels_set(wp_pixels *image, const wp_pixel *pixels, size_t x, size_t step, size_t y);

/* Warns of what the pixels showed. False if setting one of them failed. */
bool wp_pixels_finish(const wp_pixels *image);
