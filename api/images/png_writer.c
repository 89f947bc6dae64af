#include "images/png_writer.h"

#include "images/png_memory.h"

/* libpng is always given a valid image, so an error means that memory ran out. */
static void fail(png_struct *png, const char *message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void take_bytes(png_struct *png, png_byte *bytes, size_t length)
{
    wp_write_bytes(png_get_io_ptr(png), (const char *)bytes, length);
}

static void flush_nothing(png_struct *png)
{
    (void)png;
}

static void write_rows(png_struct *png, png_info *info, const wp_bitmap *bitmap,
                       wp_picture *picture)
{
    enum {
        QUICK_LEVEL = 4
    };
    png_set_IHDR(png, info, (png_uint_32)bitmap->width, (png_uint_32)bitmap->height, 8,
                 PNG_COLOR_TYPE_RGB_ALPHA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    /* Flat colours pack well as they are. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_set_compression_level(png, QUICK_LEVEL);
    png_write_info(png, info);
    /* In memory a colour's bytes are the other way round. */
    png_set_swap_alpha(png);
    png_set_bgr(png);
    size_t width = (size_t)bitmap->width;
    for (size_t y = 0; y < (size_t)bitmap->height; y++) {
        if (!wp_picture_goes_on(picture, width)) {
            return;
        }
        png_write_row(png, (const png_byte *)(bitmap->colours + y * width));
    }
    png_write_end(png, NULL);
}

static bool try_to_write(png_struct *png, png_info *info, const wp_bitmap *bitmap,
                         wp_picture *picture)
{
    if (setjmp(png_jmpbuf(png)) != 0) {
        return false;
    }
    write_rows(png, info, bitmap, picture);
    return true;
}

void wp_write_png(wp_writer *out, const wp_bitmap *bitmap, wp_picture *picture)
{
    png_struct *png =
        png_create_write_struct_2(PNG_LIBPNG_VER_STRING, NULL, fail, wp_png_ignore_warning, NULL,
                                  wp_png_allocate, wp_png_release);
    png_info *info = png ? png_create_info_struct(png) : NULL;
    if (wp_picture_need(picture, info != NULL)) {
        png_set_write_fn(png, out, take_bytes, flush_nothing);
        wp_picture_need(picture, try_to_write(png, info, bitmap, picture));
    }
    png_destroy_write_struct(&png, &info);
}
