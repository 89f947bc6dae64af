/* A table of equal-sized blocks that can be shared.
 *
 * Large per-cell data is reached through one of these instead of lying in a flat array. Blocks
 * are reference counted, so one block can stand at many places of a table, and in the tables of
 * many versions of a map. Once filled, a table may be read from any thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/status.h"

typedef struct wp_blocks {
    const void **at; /* NULL where nothing was stored */
    size_t count;
    size_t block_bytes; /* a multiple of 4 */
    size_t held_bytes;
    uint32_t plain[16]; /* where blocks that repeat a single word were stored, by its hash */
} wp_blocks;

wp_status wp_blocks_create(wp_blocks *blocks, size_t count, size_t block_bytes);

/* Puts a copy of `content` at an empty place. Blocks that repeat a single word, as open ground
 * and solid rock do, are shared instead of copied. */
wp_status wp_blocks_store(wp_blocks *blocks, size_t index, const void *content);

/* Also accepts a zeroed table. */
void wp_blocks_destroy(wp_blocks *blocks);
