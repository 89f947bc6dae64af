/* A bump allocator, for things that all end together. A zeroed arena is empty.
 * One thread at a time. */
#pragma once

#include <stddef.h>

typedef struct wp_arena {
    struct wp_arena_block *newest;
    size_t used_bytes; /* of the newest block */
    size_t total_bytes;
    struct wp_meter *meter; /* may be set while it is empty; what that refuses is a failure */
} wp_arena;

/* Uninitialised memory, aligned for pointers and doubles; NULL on failure. */
void *wp_arena_allocate(wp_arena *arena, size_t count, size_t size);

/* Ends everything allocated, keeping one block for what comes next. */
void wp_arena_reset(wp_arena *arena);

void wp_arena_free(wp_arena *arena);
