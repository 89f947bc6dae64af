/* A network as a wp_space: its table of methods. */
#pragma once

#include "network/network.h"

/* Makes an empty network, which takes a reference to `mesh`. Add its nodes and edges, and call
 * wp_network_complete. It may be released as a space at any point. NULL when memory runs out. */
wp_network *wp_network_create(wp_navmesh *mesh);
