/* How a long build learns that nobody wants its result any more. */
#pragma once

#include <stdatomic.h>

#include "base/status.h"

/* Any thread may set it. */
typedef atomic_bool wp_cancel;

/* WP_CANCELLED once `cancel` is set. NULL is never set. */
static inline wp_status wp_cancel_poll(const wp_cancel *cancel)
{
    return cancel && atomic_load_explicit(cancel, memory_order_relaxed) ? WP_CANCELLED : WP_OK;
}
