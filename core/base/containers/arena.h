/* A bump allocator, for things that are all freed together. A zeroed arena is empty. Only one
 * thread may use it at a time. */
#pragma once

#include <stddef.h>

typedef struct wp_arena {
    struct wp_arena_block *newest;
    size_t used_bytes; /* of the newest block */
    size_t total_bytes;
    /* Optional, and set only while the arena is empty. An allocation fails if the meter refuses
     * it. */
    struct wp_meter *meter;
} wp_arena;

/* Uninitialised memory, aligned for pointers and doubles; NULL on failure. */
void *wp_arena_allocate(wp_arena *arena, size_t count, size_t size);

/* Frees everything that was allocated, but keeps one block for later allocations. */
void wp_arena_reset(wp_arena *arena);

void wp_arena_free(wp_arena *arena);
