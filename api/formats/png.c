/* PNG. libpng turns every colour type and depth into 8-bit RGBA, a row at a time. The stored
 * values are what count: no gamma or colour profile is applied. */
#include <png.h>

#include "formats/reading/pixels.h"
#include "images/png_memory.h"

enum {
    /* The most bytes that reading one row may consume: twice the widest row. Without a limit,
     * libpng would inflate any amount of surplus data after the last row, only to drop it. */
    ROW_ALLOWANCE_BYTES = 16 * WP_MAX_GRID_SIDE
};

typedef struct source {
    wp_import *import;
    wp_text rest;
    size_t allowance_bytes;
    bool is_out_of_memory;
} source;

static bool recognises(const wp_sample *sample)
{
    return wp_starts_with(sample->content, "\x89PNG");
}

static void fail(png_struct *png, const char *message)
{
    const source *from = png_get_error_ptr(png);
    wp_fail(from->import->problem, WP_INVALID_MAP, "the PNG cannot be read: %s", message);
    png_longjmp(png, 1);
}

static void give_bytes(png_struct *png, png_byte *bytes, size_t length)
{
    source *from = png_get_io_ptr(png);
    if (length > from->rest.length) {
        png_error(png, "it is cut short");
    }
    if (length > from->allowance_bytes) {
        png_error(png, "it has more data than its size calls for");
    }
    memcpy(bytes, from->rest.bytes, length);
    from->rest = wp_text_after(from->rest, length);
    from->allowance_bytes -= length;
}

/* An interlaced image is seven smaller ones, each a lattice of the whole. */
static void read_pass(png_struct *png, wp_pixels *image, wp_pixel *row, int pass,
                      bool is_interlaced)
{
    source *from = png_get_io_ptr(png);
    const wp_description *map = &image->import->description;
    int x = is_interlaced ? PNG_PASS_START_COL(pass) : 0;
    int y = is_interlaced ? PNG_PASS_START_ROW(pass) : 0;
    int x_step = is_interlaced ? PNG_PASS_COL_OFFSET(pass) : 1;
    int y_step = is_interlaced ? PNG_PASS_ROW_OFFSET(pass) : 1;
    for (; x < map->width && y < map->height; y += y_step) {
        from->allowance_bytes = ROW_ALLOWANCE_BYTES;
        png_read_row(png, (png_byte *)row, NULL);
        wp_pixels_set(image, row, (size_t)x, (size_t)x_step, (size_t)y);
    }
}

static bool read_image(png_struct *png, png_info *info, wp_import *import)
{
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    size_t width = png_get_image_width(png, info);
    wp_pixels image;
    if (!wp_pixels_start(&image, import, width, png_get_image_height(png, info))) {
        return false;
    }
    wp_pixel *row = wp_arena_allocate(&import->scratch, width, sizeof *row);
    if (!row) {
        return wp_check(import->problem, WP_NO_MEMORY);
    }
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
    png_read_update_info(png, info);
    bool is_interlaced = png_get_interlace_type(png, info) == PNG_INTERLACE_ADAM7;
    for (int pass = 0; pass < (is_interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++) {
        read_pass(png, &image, row, pass, is_interlaced);
    }
    return wp_pixels_finish(&image);
}

static bool try_to_read(png_struct *png, png_info *info, wp_import *import)
{
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    return read_image(png, info, import);
}

static bool read_png(wp_import *import)
{
    if (wp_starts_with(import->content, "\x89PNG\x1A")) {
        return wp_fail(import->problem, WP_INVALID_MAP,
                       "the PNG has lost bytes, as it does with curl -d: use curl -T FILE");
    }
    source from = {import, import->content, SIZE_MAX};
    png_struct *png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &from, fail, wp_png_ignore_warning,
                                 &from.is_out_of_memory, wp_png_allocate, wp_png_release);
    png_info *info = png ? png_create_info_struct(png) : NULL;
    if (info) {
        png_set_read_fn(png, &from, give_bytes);
    }
    bool ok = info && try_to_read(png, info, import);
    png_destroy_read_struct(&png, &info, NULL);
    return from.is_out_of_memory ? wp_check(import->problem, WP_NO_MEMORY) : ok;
}

const wp_format wp_png_format = {
    .name = "png",
    .extensions = ".png",
    .syntax = WP_SYNTAX_BINARY,
    .options = "threshold invert",
    .may_expand = true,
    .has_companions = true,
    .is_general = true,
    .recognises = recognises,
    .read = read_png,
};
