/* A priority queue of 128-bit keys, least first. A zeroed heap is empty.
 *
 * A key carries its payload in its low bits, so the order is total and what comes out does not
 * depend on how the heap is built. Most of a search's time is spent here, and most of that on
 * branches that cannot be predicted, so the way down has none: the heap is four-way, the least
 * child is picked by arithmetic, and the places past the end hold the greatest key. */
#pragma once

#include "base/compiler.h"
#include "base/containers/array.h"
#include "base/containers/sort.h"

/* Aligned like a double, so that a struct that holds one can live in an arena. */
typedef wp_uint128 wp_heap_key __attribute__((aligned(8)));
typedef WP_ARRAY(wp_heap_key) wp_heap;

enum {
    WP_HEAP_WAYS = 4
};

/* Orders by a cost, which must not be negative, and then by `low`. */
WP_INLINE wp_heap_key wp_heap_key_of(double cost, uint64_t low)
{
    return (wp_heap_key)wp_key_of(cost) << 64 | low;
}

WP_INLINE double wp_heap_cost(wp_heap_key key)
{
    return wp_value_of((uint64_t)(key >> 64));
}

/* Makes room for `extra` pushes. */
static inline bool wp_heap_reserve(wp_heap *heap, size_t extra)
{
    return WP_RESERVE(heap, extra + WP_HEAP_WAYS);
}

WP_INLINE void wp_heap_rise(wp_heap_key *keys, size_t place, wp_heap_key key)
{
    while (place > 0 && key < keys[(place - 1) / WP_HEAP_WAYS]) {
        keys[place] = keys[(place - 1) / WP_HEAP_WAYS];
        place = (place - 1) / WP_HEAP_WAYS;
    }
    keys[place] = key;
}

/* Room must have been made with wp_heap_reserve. */
WP_INLINE void wp_heap_push(wp_heap *heap, wp_heap_key key)
{
    wp_heap_rise(heap->items, heap->count++, key);
}

/* Removes and returns the least key, and inserts `key`, which must be no less than it. */
WP_INLINE wp_heap_key wp_heap_replace(wp_heap *heap, wp_heap_key key)
{
    wp_heap_key *keys = heap->items;
    size_t count = heap->count;
    for (size_t i = 0; i + 1 < WP_HEAP_WAYS; i++) {
        keys[count + i] = ~(wp_heap_key)0;
    }
    wp_heap_key least = keys[0];
    size_t place = 0;
    for (size_t first = 1; first < count; first = place * WP_HEAP_WAYS + 1) {
        size_t left = first + (keys[first + 1] < keys[first]);
        size_t right = first + 2 + (keys[first + 3] < keys[first + 2]);
        size_t child = left + ((right - left) & -(size_t)(keys[right] < keys[left]));
        keys[place] = keys[child];
        place = child;
    }
    wp_heap_rise(keys, place, key);
    return least;
}

/* The heap must not be empty. */
WP_INLINE wp_heap_key wp_heap_pop(wp_heap *heap)
{
    wp_heap_key last = heap->items[--heap->count];
    return heap->count == 0 ? last : wp_heap_replace(heap, last);
}
