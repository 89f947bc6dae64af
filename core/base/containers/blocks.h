/* A copy-on-write table of blocks.
 *
 * Large data is reached through such a table instead of lying in a flat array. An edit then
 * copies only the blocks that it touches and the table of pointers, and shares the rest with the
 * previous version. A zeroed table is empty. Any thread may read or share a table that is not
 * being written. */
#pragma once

#include <stdint.h>

#include "base/ref.h"
#include "base/status.h"

typedef struct wp_blocks {
    const void **at; /* each a reference-counted object; NULL where nothing was stored */
    size_t count;
    size_t block_bytes; /* 0 if the blocks differ in size, and are only stored by wp_blocks_put */
    struct wp_block_table *table;
} wp_blocks;

/* `blocks` is empty after a failure. */
wp_status wp_blocks_create(wp_blocks *blocks, size_t count, size_t block_bytes);

/* Fills an empty place of a new table with a copy of `content`, whose size is a multiple of 4.
 * Blocks that repeat a single word, as open ground and solid rock do, are shared instead. */
wp_status wp_blocks_store(wp_blocks *blocks, size_t index, const void *content);

/* Returns a copy of the table in constant time. Writing to either leaves the other unchanged. */
wp_blocks wp_blocks_share(const wp_blocks *blocks);

/* Returns the block for writing: copied first if it is shared, or zeroed if there was none. It
 * may be written until the table is next shared. Returns NULL when memory runs out. */
void *wp_blocks_write(wp_blocks *blocks, size_t index);

/* Puts a reference-counted object, or NULL, in a place. It takes over the reference, even on
 * failure. */
wp_status wp_blocks_put(wp_blocks *blocks, size_t index, const void *object);

/* Adds empty places, until there are at least `count`. */
wp_status wp_blocks_grow(wp_blocks *blocks, size_t count);

/* Returns the first place from `first` on where the two tables do not share a block, or the
 * count of `after` if there is none. `before` must not have more places than `after`. */
size_t wp_blocks_next_change(const wp_blocks *before, const wp_blocks *after, size_t first);

/* Runs the body, in order, for each place where the two tables do not share a block. */
#define WP_EACH_UNSHARED_BLOCK(place, before, after)                                               \
    for (size_t place = wp_blocks_next_change(before, after, 0); (place) < (after)->count;         \
         (place) = wp_blocks_next_change(before, after, (place) + 1))

wp_footprint wp_blocks_footprint(const wp_blocks *blocks);

void wp_blocks_destroy(wp_blocks *blocks);
