/* A meter bounds the memory of many holders together. Any thread may use it.
 *
 * Each holder is always allowed WP_METER_GRACE_BYTES, so that small requests go on while large
 * ones are refused. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    WP_METER_GRACE_BYTES = 16 << 10
};

typedef struct wp_meter {
    size_t limit_bytes;
    struct wp_meter *whole; /* the parent meter, which counts these bytes too; may be NULL */
    atomic_size_t bytes;
    /* Which meter caused the last refusal: this one, or a parent. */
    _Atomic(const struct wp_meter *) refuser;
} wp_meter;

static inline void wp_meter_give_back(wp_meter *meter, size_t bytes)
{
    for (; meter && bytes > 0; meter = meter->whole) {
        atomic_fetch_sub(&meter->bytes, bytes);
    }
}

/* Counts `more` bytes for a holder that already has `held`. Returns false, and counts nothing,
 * if that is refused. A NULL meter refuses nothing. */
static inline bool wp_meter_take(wp_meter *meter, size_t held, size_t more)
{
    const wp_meter *refuser = NULL;
    for (wp_meter *at = meter; at; at = at->whole) {
        bool is_over = atomic_fetch_add(&at->bytes, more) + more > at->limit_bytes;
        if (is_over && !refuser) {
            refuser = at;
        }
    }
    if (!refuser || held + more <= WP_METER_GRACE_BYTES) {
        return true;
    }
    wp_meter_give_back(meter, more);
    atomic_store(&meter->refuser, refuser);
    return false;
}
