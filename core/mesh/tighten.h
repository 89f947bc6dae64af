/* Pulling taut the ways of a wave over priced regions, which zigzag between its marks. */
#pragma once

#include "mesh/wave.h"

typedef struct wp_wave_way {
    double cost;  /* in all, as the wave counts it */
    wp_node root; /* the first that it comes to, in a clear line */
} wp_wave_way;

/* Cuts out the nodes that a clear line can skip at no more cost. */
wp_wave_way wp_wave_tighten(const wp_wave *wave, wp_place from, wp_wave_way way);
