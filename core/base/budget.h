/* A bound on work whose amount the input decides. It is counted in cells, or what takes as long. */
#pragma once

#include <stddef.h>

#include "base/status.h"

/* Pays for work before it is done. */
static inline wp_status wp_spend(size_t *budget, size_t amount)
{
    if (amount > *budget) {
        return WP_OVER_BUDGET;
    }
    *budget -= amount;
    return WP_OK;
}
