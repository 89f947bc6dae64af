#include "searching.h"

#include <math.h>

#include "harness.h"

const wp_build unlimited = {NULL, 1 << 30, 1 << 30, 1 << 30, 1 << 30};
const wp_index_budget ample = {UINT64_MAX, SIZE_MAX};

wp_search *search_create(size_t limit_bytes)
{
    return wp_search_borrow(wp_search_pool_create(1, limit_bytes));
}

void search_destroy(wp_search *search)
{
    wp_search_pool *pool = search->pool;
    wp_search_return(search);
    wp_search_pool_destroy(pool);
}

wp_outcome search_run(wp_search *search, const wp_space *space, const wp_path_options *options,
                      int64_t work)
{
    REQUIRE_OK(wp_search_start(search, space, options));
    while (search->outcome == WP_SEARCHING) {
        REQUIRE_OK(wp_search_step(search, (wp_budget){work, UINT64_MAX}));
    }
    REQUIRE_OK(wp_search_trace(search, WP_DETAIL_CELLS));
    return search->outcome;
}

bool costs_agree(double a, double b)
{
    return a == b || (isfinite(a + b) && fabs(a - b) <= 1e-9 * fmax(a, b));
}

wp_reading read_at(const wp_flood *flood, wp_point point)
{
    wp_reading reading;
    REQUIRE_OK(flood->methods->read(flood, (wp_position){point}, &reading));
    return reading;
}
