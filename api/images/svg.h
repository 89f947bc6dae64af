/* A picture as SVG. Each layer is an element whose class is the layer's name. */
#pragma once

#include "images/picture.h"
#include "json/writer.h"

/* A failure is the picture's, or the writer's. */
void wp_write_svg(wp_writer *out, wp_picture *picture);
