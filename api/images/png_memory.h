/* The memory and warning callbacks that libpng is given, for both reading and writing. */
#pragma once

#include <png.h>
#include <stdbool.h>

#include "base/memory.h"

/* libpng's memory pointer is NULL, or a bool that is set when memory runs out. */
static inline void *wp_png_allocate(png_struct *png, png_alloc_size_t bytes)
{
    void *memory = wp_allocate(bytes, 1);
    bool *has_failed = png_get_mem_ptr(png);
    if (!memory && has_failed) {
        *has_failed = true;
    }
    return memory;
}

static inline void wp_png_release(png_struct *png, void *memory)
{
    (void)png;
    wp_free(memory);
}

static inline void wp_png_ignore_warning(png_struct *png, const char *message)
{
    (void)png;
    (void)message;
}
