/* Searches of a network, which it presents to the best-first loop as a wp_graph. */
#pragma once

#include "network/network.h"

/* The `start` of a network's methods. */
wp_status wp_network_start(const wp_space *space, wp_search *search);
