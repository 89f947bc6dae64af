/* A network as the best-first loop sees it. */
#pragma once

#include "network/network.h"

/* A method of the space. */
wp_status wp_network_start(const wp_space *space, wp_search *search);
