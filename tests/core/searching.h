/* Running searches in tests. */
#pragma once

#include "base/build.h"
#include "search/pool.h"

extern const wp_build unlimited;

/* A search from a pool of its own. */
wp_search *search_create(size_t limit_bytes);
void search_destroy(wp_search *search);

/* Starts it, steps it to its outcome with `work` a step, and traces every cell. */
wp_outcome search_run(wp_search *search, const wp_space *space, const wp_path_options *options,
                      int64_t work);

/* Equal to a relative 1e-9, as the API promises of optimal costs. */
bool costs_agree(double a, double b);
