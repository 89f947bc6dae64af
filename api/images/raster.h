/* Rasterises a picture, with antialiasing. */
#pragma once

#include "images/picture.h"

/* The caller frees the colours. A failure is recorded in the picture, and leaves them undefined. */
wp_bitmap wp_rasterise_picture(wp_picture *picture);
