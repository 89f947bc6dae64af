/* A reference count for things that never change, and so are shared between threads freely. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef atomic_size_t wp_references;

static inline void wp_references_add(wp_references *references)
{
    atomic_fetch_add_explicit(references, 1, memory_order_relaxed);
}

/* True if that was the last reference. */
static inline bool wp_references_drop(wp_references *references)
{
    return atomic_fetch_sub_explicit(references, 1, memory_order_acq_rel) == 1;
}
