/* A picture as SVG. Each layer is an element whose class is the layer's name. */
#pragma once

#include "images/picture.h"
#include "json/writer.h"

/* A failure is recorded in the picture, or in the writer. */
void wp_write_svg(wp_writer *out, wp_picture *picture);
