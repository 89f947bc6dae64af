/* Writing a bitmap as PNG. */
#pragma once

#include "images/picture.h"
#include "json/writer.h"

/* A failure is recorded in the picture, or in the writer. */
void wp_write_png(wp_writer *out, const wp_bitmap *bitmap, wp_picture *picture);
