/* Paying for the stages of a build out of its budget. */
#pragma once

#include "search/index.h"

/* Takes work out of the budget, and asks whether the build is still wanted. */
static inline wp_status wp_allow_work(wp_index_budget *budget, uint64_t work)
{
    WP_TRY(work > budget->work ? WP_OVER_BUDGET : wp_cancel_poll(budget->cancel));
    budget->work -= work;
    return WP_OK;
}

/* Takes memory out of the budget, before it is allocated. Add it again when it has been freed. */
static inline wp_status wp_allow_bytes(wp_index_budget *budget, size_t count, size_t size)
{
    WP_TRY(count > budget->bytes / size ? WP_OVER_BUDGET : WP_OK);
    budget->bytes -= count * size;
    return WP_OK;
}
