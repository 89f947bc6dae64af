#include "base/containers/arena.h"

#include <stdint.h>

#include "base/memory.h"
#include "base/meter.h"

enum {
    ALIGNMENT = 8,
    FIRST_BLOCK_BYTES = 4000,
    LARGEST_STEP_BYTES = 4 << 20
};

typedef struct wp_arena_block {
    struct wp_arena_block *older;
    size_t bytes;
    char memory[];
} block;

void *wp_arena_allocate(wp_arena *arena, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        return NULL;
    }
    bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->newest || arena->newest->bytes - arena->used_bytes < bytes) {
        size_t step = arena->total_bytes < LARGEST_STEP_BYTES
                          ? arena->total_bytes + FIRST_BLOCK_BYTES
                          : LARGEST_STEP_BYTES;
        size_t block_bytes = bytes > step ? bytes : step;
        if (!wp_meter_take(arena->meter, arena->total_bytes, block_bytes)) {
            return NULL;
        }
        block *added = wp_allocate(sizeof(block) + block_bytes, 1);
        if (!added) {
            wp_meter_give_back(arena->meter, block_bytes);
            return NULL;
        }
        *added = (block){.older = arena->newest, .bytes = block_bytes};
        *arena = (wp_arena){added, 0, arena->total_bytes + block_bytes, arena->meter};
    }
    void *memory = arena->newest->memory + arena->used_bytes;
    arena->used_bytes += bytes;
    return memory;
}

static void free_blocks(block *newest)
{
    while (newest) {
        block *older = newest->older;
        wp_free(newest);
        newest = older;
    }
}

void wp_arena_reset(wp_arena *arena)
{
    if (arena->newest) {
        free_blocks(arena->newest->older);
        arena->newest->older = NULL;
        wp_meter_give_back(arena->meter, arena->total_bytes - arena->newest->bytes);
        *arena = (wp_arena){arena->newest, 0, arena->newest->bytes, arena->meter};
    }
}

void wp_arena_free(wp_arena *arena)
{
    free_blocks(arena->newest);
    wp_meter_give_back(arena->meter, arena->total_bytes);
    *arena = (wp_arena){.meter = arena->meter};
}
