/* Sorting items by keys, and binary search in what is sorted. */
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

/* Sorts by key, and then by item. The order is total, so the result is the same on every
 * machine. */
void wp_sort_keyed(wp_keyed *items, size_t count);

/* Sorts, and keeps only the first item of each key. Returns how many are left. */
size_t wp_sort_unique(wp_keyed *items, size_t count);

/* Sorts values that are not negative, the greatest first. Returns the new index of each, for the
 * caller to free; NULL, with nothing changed, when memory runs out. */
uint32_t *wp_sort_descending(double *values, size_t count);

/* Compares two uint32_t, for qsort and bsearch. */
int wp_compare_indices(const void *a, const void *b);

/* Returns a key that sorts as `value` does. The value must not be negative. */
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

/* Binary search. Sets `place`, a size_t, to the first index below `count` at which the condition is
 * false, or to `count`. The condition is written in terms of `place`, and must be true for a prefix
 * of the indices:
 *
 *     WP_LOWER_BOUND(place, count, values[place] < wanted);
 */
#define WP_LOWER_BOUND(place, count, is_before)                                                    \
    do {                                                                                           \
        size_t low_ = 0;                                                                           \
        for (size_t high_ = (count); low_ < high_;) {                                              \
            (place) = (low_ + high_) / 2;                                                          \
            if (is_before) {                                                                       \
                low_ = (place) + 1;                                                                \
            } else {                                                                               \
                high_ = (place);                                                                   \
            }                                                                                      \
        }                                                                                          \
        (place) = low_;                                                                            \
    } while (0)

/* Sorts a list, and keeps the first item of each key. */
static inline void wp_keyed_make_set(wp_keyed_list *list)
{
    list->count = list->count > 0 ? wp_sort_unique(list->items, list->count) : 0;
}

/* The member at a place of a set whose keys are indices. */
static inline uint32_t wp_set_member(const wp_keyed_list *set, size_t place)
{
    return (uint32_t)set->items[place].key;
}

/* The first place of a sorted list whose key is at least `key`, or else the count. */
static inline size_t wp_keyed_first(const wp_keyed_list *list, uint64_t key)
{
    size_t place = 0;
    WP_LOWER_BOUND(place, list->count, list->items[place].key < key);
    return place;
}

static inline bool wp_keyed_is_at(const wp_keyed_list *list, size_t place, uint64_t key)
{
    return place < list->count && list->items[place].key == key;
}

static inline bool wp_keyed_includes(const wp_keyed_list *list, uint64_t key)
{
    return wp_keyed_is_at(list, wp_keyed_first(list, key), key);
}

/* Runs the body for each place of a sorted list that has the key. */
#define WP_KEYED_EACH(place, list, key)                                                            \
    for (size_t(place) = wp_keyed_first(list, key); wp_keyed_is_at(list, place, key); (place)++)
