/* Chooses the kind of index that a space gets. */
#pragma once

#include "map/spaces/space_key.h"
#include "search/index.h"

/* Builds the fastest kind of index that suits the space and fits the budget. The space may have
 * stale components. */
wp_status wp_build_best_index(wp_index **index, wp_space_kind kind, const wp_space *space,
                              const wp_movement *movement, const wp_index_budget *budget);
