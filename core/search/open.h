/* A search's open list. */
#pragma once

#include "base/containers/heap.h"

#define WP_NO_KEY (~(wp_heap_key)0)

/* A way to a node replaces the known one only if it is cheaper by more than rounding. */
#define WP_CLEARLY_LESS (1 - 1e-13)

typedef struct wp_open {
    wp_heap heap;
    /* The least key that the last expansion made. It is often the next to be taken, and then it
     * never enters the heap. WP_NO_KEY if there is none. */
    wp_heap_key held;
} wp_open;

/* The key for an item. Keys order by priority, then by nearness to the goal, then by the item.
 *
 * Priorities that differ only by the rounding of their sums must tie, or A* would explore all of
 * the many equal paths across open ground. So the last 12 bits are rounded away. */
WP_INLINE wp_heap_key wp_open_key(double priority, double estimate, uint32_t item)
{
    return (wp_heap_key)((wp_key_of(priority) + 0x800) >> 12) << 64 |
           (wp_key_of(estimate) >> 32 << 32 | item);
}

/* Empties the list, and adds the item where the search starts. */
WP_INLINE void wp_open_begin(wp_open *open, uint32_t item)
{
    open->heap.count = 0;
    open->held = wp_open_key(0, 0, item);
}

/* The heap must have room for one more key. */
WP_INLINE void wp_open_add(wp_open *open, wp_heap_key key)
{
    if (open->held == WP_NO_KEY) {
        open->held = key;
    } else {
        wp_heap_push(&open->heap, key < open->held ? open->held : key);
        open->held = key < open->held ? key : open->held;
    }
}

/* Takes out the least key, or returns WP_NO_KEY. */
WP_INLINE wp_heap_key wp_open_take(wp_open *open)
{
    wp_heap_key held = open->held;
    open->held = WP_NO_KEY;
    if (open->heap.count == 0 || held < open->heap.items[0]) {
        return held;
    }
    return held == WP_NO_KEY ? wp_heap_pop(&open->heap) : wp_heap_replace(&open->heap, held);
}
