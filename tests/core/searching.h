/* Running searches in tests. */
#pragma once

#include "base/build.h"
#include "harness.h"
#include "search/floods/flood.h"
#include "search/index.h"
#include "search/pool.h"

/* As REQUIRE, of anything that was drawn from its `seed`. */
#define HOLDS(drawn, condition)                                                                    \
    REQUIRE(condition, "seed %llu: %s", (unsigned long long)(drawn)->seed, #condition)

extern const wp_build unlimited;
extern const wp_index_budget ample;

/* A search from a pool of its own. */
wp_search *search_create(size_t limit_bytes);
void search_destroy(wp_search *search);

/* Starts it, steps it to its outcome with `work` a step, and traces every cell. */
wp_outcome search_run(wp_search *search, const wp_space *space, const wp_path_options *options,
                      int64_t work);

/* Equal to a relative 1e-9, as the API promises of optimal costs; or both infinite. */
bool costs_agree(double a, double b);

wp_reading read_at(const wp_flood *flood, wp_point point);
