/* Growable arrays that live in an arena, and are freed with it. */
#pragma once

#include <string.h>

#include "base/containers/arena.h"
#include "base/containers/array.h"

/* NULL when memory runs out. */
static inline void *wp_arena_zeroed(wp_arena *arena, size_t count, size_t size)
{
    void *memory = wp_arena_allocate(arena, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

/* As WP_RESERVE and WP_PUSH, for an array in an arena. The capacity doubles, so the memory that an
 * array has abandoned is less than the memory that it holds. */
#define WP_ARENA_RESERVE(arena, array, extra)                                                      \
    ((array)->capacity - (array)->count >= (extra) ||                                              \
     wp_arena_grow(arena, &(array)->items, &(array)->capacity, (array)->count + (extra),           \
                   sizeof(__typeof__(*(array)->items))))

#define WP_ARENA_PUSH(arena, array, ...)                                                           \
    (WP_ARENA_RESERVE(arena, array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

/* For WP_ARENA_RESERVE alone. `items` is the address of the array's pointer. */
bool wp_arena_grow(wp_arena *arena, void *items, size_t *capacity, size_t needed, size_t item_size);
