/* Looking things up in a list that is sorted by key. */
#pragma once

#include "base/containers/sort.h"

/* Sorts a list, and keeps the first of each key. */
static inline void wp_keyed_make_set(wp_keyed_list *list)
{
    list->count = list->count > 0 ? wp_sort_unique(list->items, list->count) : 0;
}

/* Of a list whose keys are indices. */
static inline uint32_t wp_set_member(const wp_keyed_list *set, size_t place)
{
    return (uint32_t)set->items[place].key;
}

/* The first place whose key is no less, or else the count. */
static inline size_t wp_keyed_first(const wp_keyed_list *list, uint64_t key)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = (low + high) / 2;
        low = list->items[middle].key < key ? middle + 1 : low;
        high = list->items[middle].key < key ? high : middle;
    }
    return low;
}

static inline bool wp_keyed_is_at(const wp_keyed_list *list, size_t place, uint64_t key)
{
    return place < list->count && list->items[place].key == key;
}

static inline bool wp_keyed_includes(const wp_keyed_list *list, uint64_t key)
{
    return wp_keyed_is_at(list, wp_keyed_first(list, key), key);
}

/* Each place that has the key. */
#define WP_KEYED_EACH(place, list, key)                                                            \
    for (size_t(place) = wp_keyed_first(list, key); wp_keyed_is_at(list, place, key); (place)++)
