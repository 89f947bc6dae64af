/* Charging the stages of an index's build to its budget of work and memory. */
#pragma once

#include "search/index.h"

/* Takes work out of the budget, and checks that the build has not been cancelled. */
static inline wp_status wp_allow_work(wp_index_budget *budget, uint64_t work)
{
    if (work > budget->work) {
        return WP_OVER_BUDGET;
    }
    WP_TRY(wp_cancel_poll(budget->cancel));
    budget->work -= work;
    return WP_OK;
}

/* Takes memory out of the budget. Call it before allocating, and add the bytes back after
 * freeing. */
static inline wp_status wp_allow_bytes(wp_index_budget *budget, size_t count, size_t size)
{
    if (count > budget->bytes / size) {
        return WP_OVER_BUDGET;
    }
    budget->bytes -= count * size;
    return WP_OK;
}
