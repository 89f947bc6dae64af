/* Floods of a network. */
#pragma once

#include "search/floods/flood.h"

/* The `flood` of a network's methods. */
wp_status wp_network_flood(const wp_space *space, const wp_flood_options *options,
                           wp_flood **flood);
