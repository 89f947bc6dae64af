#include "base/blocks.h"

#include <string.h>

#include "base/compiler.h"
#include "base/memory.h"
#include "base/references.h"

typedef struct block {
    wp_references references;
    char content[];
} block;

static block *block_of(const void *content)
{
    return WP_CONTAINER(content, block, content);
}

wp_status wp_blocks_create(wp_blocks *blocks, size_t count, size_t block_bytes)
{
    const void **at = wp_allocate_zeroed(count, sizeof *at);
    *blocks = (wp_blocks){.at = at,
                          .count = at ? count : 0,
                          .block_bytes = block_bytes,
                          .held_bytes = count * sizeof *at};
    return at ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_blocks_store(wp_blocks *blocks, size_t index, const void *content)
{
    uint32_t word = 0;
    memcpy(&word, content, sizeof word);
    if (memcmp(content, (const char *)content + sizeof word, blocks->block_bytes - sizeof word) ==
        0) {
        uint32_t *remembered = &blocks->plain[word % WP_COUNT(blocks->plain)];
        const void *twin = blocks->at[*remembered];
        if (twin && memcmp(twin, content, blocks->block_bytes) == 0) {
            wp_references_add(&block_of(twin)->references);
            blocks->at[index] = twin;
            return WP_OK;
        }
        *remembered = (uint32_t)index;
    }
    block *added = wp_allocate(sizeof(block) + blocks->block_bytes, 1);
    if (!added) {
        return WP_NO_MEMORY;
    }
    atomic_init(&added->references, 1);
    memcpy(added->content, content, blocks->block_bytes);
    blocks->at[index] = added->content;
    blocks->held_bytes += sizeof(block) + blocks->block_bytes;
    return WP_OK;
}

void wp_blocks_destroy(wp_blocks *blocks)
{
    for (size_t i = 0; i < blocks->count; i++) {
        if (blocks->at[i] && wp_references_drop(&block_of(blocks->at[i])->references)) {
            wp_free(block_of(blocks->at[i]));
        }
    }
    wp_free(blocks->at);
    *blocks = (wp_blocks){0};
}
