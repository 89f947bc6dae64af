/* Growable arrays of any type. A zeroed array is empty.
 *
 * The macros evaluate `array` more than once. Those that can grow it return false, leaving it as
 * it was, when memory runs out. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"

#define WP_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

typedef WP_ARRAY(uint32_t) wp_indices;

/* Makes room for `extra` more items. */
#define WP_RESERVE(array, extra)                                                                   \
    (((array)->items && (array)->capacity - (array)->count >= (extra)) ||                          \
     wp_array_grow(&(array)->items, &(array)->capacity, (array)->count + (extra),                  \
                   sizeof(__typeof__(*(array)->items))))

#define WP_PUSH(array, ...)                                                                        \
    (WP_RESERVE(array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

#define WP_LAST(array) ((array)->items[(array)->count - 1])

#define WP_ARRAY_BYTES(array) ((array)->capacity * sizeof(__typeof__(*(array)->items)))

#define WP_ARRAY_FREE(array)                                                                       \
    (wp_free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* For WP_RESERVE alone. `items` is the address of the array's pointer. */
bool wp_array_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

/* Reverses an array's items in place. */
#define WP_REVERSE(array)                                                                          \
    for (size_t low_ = 0, high_ = (array)->count; low_ + 1 < high_--; low_++) {                    \
        __typeof__(*(array)->items) held_ = (array)->items[low_];                                  \
        (array)->items[low_] = (array)->items[high_];                                              \
        (array)->items[high_] = held_;                                                             \
    }
