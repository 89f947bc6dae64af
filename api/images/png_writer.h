/* Writing a bitmap as PNG. */
#pragma once

#include "images/picture.h"
#include "json/writer.h"

/* A failure is the picture's, or the writer's. */
void wp_write_png(wp_writer *out, const wp_bitmap *bitmap, wp_picture *picture);
