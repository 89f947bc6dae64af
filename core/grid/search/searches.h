/* Which search runs on a grid: the methods `check`, `choose` and `start` of its space. */
#pragma once

#include "search/search.h"

wp_status wp_grid_check(const wp_space *space, const wp_path_options *options);
wp_algorithm wp_grid_choose(const wp_space *space, const wp_path_options *options);

wp_status wp_grid_start(const wp_space *space, wp_search *search);
