/* Floods on a network that lies over a mesh. */
#pragma once

#include "search/floods/flood.h"

/* A method of the space. */
wp_status wp_network_flood(const wp_space *space, const wp_flood_options *options,
                           wp_flood **flood);
