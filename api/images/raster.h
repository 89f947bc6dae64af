/* A picture as pixels, with smooth edges. */
#pragma once

#include "images/picture.h"

/* The caller frees the colours. After a failure, which is the picture's, they mean nothing. */
wp_bitmap wp_rasterise_picture(wp_picture *picture);
