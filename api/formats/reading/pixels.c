#include "formats/reading/pixels.h"

#include <stdlib.h>

#include "base/assert.h"
#include "formats/reading/grid_reader.h"
#include "json/number.h"

enum {
    FULL = 255,
    ROS_GREY = 0xCDCDCD,
    ROS_WHITE = 0xFEFEFE
};

static int compare_swatches(const void *a, const void *b)
{
    uint32_t first = ((const wp_swatch *)a)->colour;
    uint32_t second = ((const wp_swatch *)b)->colour;
    return (first > second) - (first < second);
}

static bool find_swatches(wp_pixels *image)
{
    wp_import *import = image->import;
    const wp_terrains *terrains = &import->description.terrains;
    wp_swatch *swatches = wp_arena_allocate(&import->scratch, terrains->count, sizeof *swatches);
    if (!swatches) {
        return wp_check(import->problem, WP_NO_MEMORY);
    }
    size_t count = 0;
    for (size_t i = 0; i < terrains->count; i++) {
        const char *name = terrains->names.items[i];
        const char *digits = name + (name[0] == '#');
        size_t length = strspn(digits, "0123456789abcdefABCDEF");
        if (digits[length] == '\0' && length == 6 && name[0] == '#') {
            swatches[count++] = (wp_swatch){(uint32_t)strtoul(digits, NULL, 16), (wp_terrain)i};
        } else if (digits[length] == '\0' && (length == 6 || (length > 0 && name[0] == '#'))) {
            wp_import_warn(import, "\"%s\" in costs was not taken as a colour: write #rrggbb",
                           name);
        }
    }
    qsort(swatches, count, sizeof *swatches, compare_swatches);
    for (size_t i = 1; i < count; i++) {
        if (swatches[i].colour == swatches[i - 1].colour) {
            return wp_fail_field(import->problem, "costs", WP_INVALID,
                                 "the colour #%06x is given more than once", swatches[i].colour);
        }
    }
    image->swatches = swatches;
    image->swatch_count = count;
    return true;
}

static bool follow_ros(wp_pixels *image)
{
    wp_import *import = image->import;
    const wp_upload_request *options = import->options;
    const wp_ros_map *ros = &image->ros;
    if (options->threshold.json || options->invert.json) {
        const char *name = options->threshold.json ? "threshold" : "invert";
        return wp_fail_field(import->problem, name, WP_UNSUPPORTED,
                             "%s has no meaning beside %.100s, which says what blocks: change that "
                             "file, or send the image alone",
                             name, ros->path);
    }
    import->description.frame = (wp_frame){.origin = ros->origin, .cell_size = {
                                               ros->resolution,
                                               ros->resolution
                                           }};
    wp_import_set_rule(import,
                       "by %.100s: occupancy from %g blocks, up to %g is open, and the rest is "
                       "%s; row 0 is the image's bottom, as in ROS",
                       ros->path, ros->occupied_thresh, ros->free_thresh,
                       ros->is_scaled ? "graded (\"1\" to \"99\")" : "unknown (\"?\")");
    return wp_import_terrain(import, "?", INFINITY, &image->unknown);
}

bool wp_pixels_start(wp_pixels *image, wp_import *import, size_t width, size_t height)
{
    *image = (wp_pixels){.import = import};
    if (!wp_find_ros_map(import, &image->ros) ||
        !wp_import_begin_grid(import, width, height, "", "") || !find_swatches(image)) {
        return false;
    }
    if (image->ros.path) {
        return follow_ros(image);
    }
    wp_import_set_rule(import, "pixels %s than %g block%s",
                       import->options->invert.flag ? "no darker" : "darker",
                       import->options->threshold.number,
                       image->swatch_count > 0 ? ", but for the colours in costs" : "");
    return true;
}

static uint32_t over_white(uint8_t channel, uint8_t alpha)
{
    return FULL - ((uint32_t)(FULL - channel) * alpha + FULL / 2) / FULL;
}

/* A grade is a terrain, whose price rises from 1 at the free threshold to 3 at the occupied one. */
static wp_terrain terrain_of_grade(wp_pixels *image, double occupancy)
{
    const wp_ros_map *ros = &image->ros;
    double share = (occupancy - ros->free_thresh) / (ros->occupied_thresh - ros->free_thresh);
    long grade = lround(WP_FULL_GRADE * share);
    if (grade == 0 || grade == WP_FULL_GRADE) {
        return grade == 0 ? WP_TERRAIN_OPEN : WP_TERRAIN_WALL;
    }
    if (image->grades[grade] == 0 && !image->has_failed) {
        char name[WP_NUMBER_BYTES + 1];
        *wp_print_integer(name, grade) = '\0';
        double price = (double)(WP_FULL_GRADE + 2 * grade) / WP_FULL_GRADE;
        image->has_failed = !wp_import_terrain(image->import, name, price, &image->grades[grade]);
    }
    return image->grades[grade];
}

/* Reads a pixel as Nav2's map server does, except for the grey that Nav2's map saver uses for
 * unknown ground. The saver also writes a free_thresh of 0.25, which would make that grey free. */
static wp_terrain terrain_in_ros(wp_pixels *image, double shade, uint8_t alpha, bool is_ros_grey)
{
    const wp_ros_map *ros = &image->ros;
    double occupancy =
        ros->is_raw ? round(shade) / 100 : (ros->negates ? shade : FULL - shade) / FULL;
    if (alpha < FULL || occupancy > 1) {
        return image->unknown;
    }
    bool is_free = occupancy <= ros->free_thresh;
    if (!is_free && occupancy >= ros->occupied_thresh) {
        return WP_TERRAIN_WALL;
    }
    if (is_ros_grey && (is_free ? ros->is_trinary : ros->is_scaled)) {
        image->has_overruled_grey = true;
        return image->unknown;
    }
    if (is_free) {
        return WP_TERRAIN_OPEN;
    }
    return ros->is_scaled ? terrain_of_grade(image, occupancy) : image->unknown;
}

static wp_terrain terrain_of(wp_pixels *image, wp_pixel pixel)
{
    uint32_t red = over_white(pixel.red, pixel.alpha);
    uint32_t green = over_white(pixel.green, pixel.alpha);
    uint32_t blue = over_white(pixel.blue, pixel.alpha);
    wp_swatch key = {red << 16 | green << 8 | blue};
    wp_swatch *named =
        bsearch(&key, image->swatches, image->swatch_count, sizeof key, compare_swatches);
    if (named) {
        named->is_seen = true;
        return named->terrain;
    }
    image->has_ros_grey |= key.colour == ROS_GREY;
    image->has_other_colours |=
        key.colour != ROS_GREY && key.colour != ROS_WHITE && key.colour != 0;
    double shade = (red + green + blue) / 3.0;
    if (image->ros.path) {
        return terrain_in_ros(image, shade, pixel.alpha, key.colour == ROS_GREY);
    }
    const wp_upload_request *options = image->import->options;
    return (shade < options->threshold.number) != options->invert.flag ? WP_TERRAIN_WALL
                                                                       : WP_TERRAIN_OPEN;
}

void wp_pixels_set(wp_pixels *image, const wp_pixel *pixels, size_t x, size_t step, size_t y)
{
    const wp_description *map = &image->import->description;
    size_t width = (size_t)map->width;
    WP_ASSERT(y < (size_t)map->height && step > 0);
    wp_terrain *row = map->cells + width * (image->ros.path ? (size_t)map->height - 1 - y : y);
    wp_terrain terrain = 0;
    for (size_t i = 0; x < width; i++, x += step) {
        if (i == 0 || memcmp(&pixels[i], &pixels[i - 1], sizeof *pixels) != 0) {
            terrain = terrain_of(image, pixels[i]);
        }
        row[x] = terrain;
    }
}

bool wp_pixels_finish(const wp_pixels *image)
{
    wp_import *import = image->import;
    for (size_t i = 0; i < image->swatch_count; i++) {
        if (!image->swatches[i].is_seen) {
            wp_import_warn(import, "no pixel has the colour #%06x", image->swatches[i].colour);
        }
    }
    if (image->has_overruled_grey) {
        wp_import_warn(import,
                       "the grey 205 was taken as unknown, though the thresholds alone would "
                       "not block it; costs={\"?\":1} opens it");
    }
    if (image->has_ros_grey && !image->has_other_colours && !image->ros.path &&
        !import->options->threshold.json) {
        wp_import_warn(import,
                       "this looks like a ROS map, whose grey is unknown ground. For that "
                       "to block, send its .yaml too: tar -cf - IMAGE YAML | curl -T - URL");
    }
    return !image->has_failed;
}
