/* Looking things up in a sorted list, by their numbers or by where they are. */
#pragma once

#include "base/sort.h"
#include "geometry/lattice.h"

/* A hash of the spot, and of whatever else `seed` stands for. */
static inline uint64_t wp_spot_key(wp_spot spot, uint64_t seed)
{
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t key = (seed * odd ^ (uint64_t)spot.x) * odd;
    return (key ^ key >> 32 ^ (uint64_t)spot.y) * odd;
}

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
