/* Sorting items by keys. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/containers/array.h"

typedef struct wp_keyed {
    uint64_t key;
    uint32_t item;
} wp_keyed;

typedef WP_ARRAY(wp_keyed) wp_keyed_list;

/* By key, and then by item. The order is total, so the result is the same on every machine. */
void wp_sort_keyed(wp_keyed *items, size_t count);

/* The same, keeping only the first of each key. Returns how many are left. */
size_t wp_sort_unique(wp_keyed *items, size_t count);

/* Sorts values that are not negative, the greatest first. Returns the new place of each, for the
 * caller to free; NULL, with nothing changed, when memory runs out. */
uint32_t *wp_sort_descending(double *values, size_t count);

/* Of two uint32_t, for qsort and bsearch. */
int wp_compare_indices(const void *a, const void *b);

/* A key that orders as `value` does, which must not be negative. */
static inline uint64_t wp_key_of(double value)
{
    union {
        double real;
        uint64_t bits;
    } key = {value};
    return key.bits;
}

static inline double wp_value_of(uint64_t key)
{
    union {
        uint64_t bits;
        double real;
    } value = {key};
    return value.real;
}
