/* How work that cannot pause learns that nobody wants its result any more. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include "base/status.h"

typedef struct wp_cancel {
    atomic_bool is_set; /* any thread may set it */
    /* An optional second reason to stop, such as a deadline. It returns that reason, or WP_OK. */
    wp_status (*ask)(const struct wp_cancel *cancel);
} wp_cancel;

/* Returns true if this call set the flag, and false if it was already set. */
static inline bool wp_cancel_set(wp_cancel *cancel)
{
    return !atomic_exchange(&cancel->is_set, true);
}

/* Returns WP_OK while the work should go on. A NULL `cancel` never stops it. */
static inline wp_status wp_cancel_poll(const wp_cancel *cancel)
{
    if (cancel && atomic_load_explicit(&cancel->is_set, memory_order_relaxed)) {
        return WP_CANCELLED;
    }
    return cancel && cancel->ask ? cancel->ask(cancel) : WP_OK;
}
