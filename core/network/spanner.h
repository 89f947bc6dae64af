/* Thins a network to a spanner. */
#pragma once

#include "base/cancel.h"
#include "network/network.h"

/* Drops edges, such that no shortest path between two nodes grows by more than half. */
wp_status wp_thin_edges(wp_network_edges *edges, size_t node_count, const wp_cancel *cancel);
