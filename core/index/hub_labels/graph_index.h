/* The index of an uploaded graph: hub labels over its nodes, with its links as more edges. */
#pragma once

#include "search/index.h"

wp_index_build wp_graph_index_build;
