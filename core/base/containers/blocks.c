/* Copying a table must not take a reference to each of its blocks, since those are all over memory.
 * So references are held by groups of places: tables that share a group have the same blocks there,
 * and the last to leave it releases them. */
#include "base/containers/blocks.h"

#include <string.h>

#include "base/compiler.h"
#include "base/memory.h"
#include "base/references.h"

enum {
    GROUP_PLACES = 64
};

typedef struct wp_block_table {
    size_t group_count;
    wp_footprint footprint;
    uint32_t plain[16];     /* where blocks that repeat a single word were stored, by its hash */
    wp_references **groups; /* after the places; NULL for one that has no block */
    const void *at[];
} table;

static bool is_edited(const void *piece)
{
    return wp_ref_footprint(piece).edited_bytes > 0;
}

static void leave_group(table *own, size_t group)
{
    if (own->groups[group] && wp_references_drop(own->groups[group])) {
        for (size_t i = 0; i < GROUP_PLACES; i++) {
            wp_ref_release(own->at[group * GROUP_PLACES + i]);
        }
        wp_free(own->groups[group]);
    }
}

static void end_table(void *piece)
{
    table *own = piece;
    for (size_t group = 0; group < own->group_count; group++) {
        leave_group(own, group);
    }
}

/* Gives `blocks` a table of its own, with at least `count` places. */
static wp_status own_table(wp_blocks *blocks, size_t count)
{
    const table *old = blocks->table;
    size_t group_count = (count + GROUP_PLACES - 1) / GROUP_PLACES;
    if (old && old->group_count >= group_count && wp_ref_is_sole(old)) {
        return WP_OK;
    }
    table *own =
        wp_ref_create(sizeof *own + group_count * (GROUP_PLACES + 1) * sizeof(void *), end_table);
    WP_TRY_ALLOC(own);
    own->group_count = group_count;
    own->groups = (wp_references **)(void *)&own->at[group_count * GROUP_PLACES];
    if (old) {
        wp_ref_mark_edited(own);
        own->footprint = old->footprint;
        memcpy((void *)own->at, old->at, old->group_count * GROUP_PLACES * sizeof(void *));
    }
    for (size_t group = 0; old && group < old->group_count; group++) {
        own->groups[group] = old->groups[group];
        if (own->groups[group]) {
            wp_references_add(own->groups[group]);
        }
    }
    wp_footprint_replace(&own->footprint, old, own);
    wp_ref_release(old);
    blocks->table = own;
    blocks->at = own->at;
    return WP_OK;
}

static wp_status own_place(wp_blocks *blocks, size_t index)
{
    WP_TRY(own_table(blocks, blocks->count));
    table *own = blocks->table;
    size_t group = index / GROUP_PLACES;
    if (own->groups[group] && atomic_load(own->groups[group]) == 1) {
        return WP_OK;
    }
    wp_references *holders = WP_NEW(wp_references);
    WP_TRY_ALLOC(holders);
    atomic_init(holders, 1);
    for (size_t i = 0; i < GROUP_PLACES; i++) {
        wp_ref_retain(own->at[group * GROUP_PLACES + i]);
    }
    leave_group(own, group);
    own->groups[group] = holders;
    return WP_OK;
}

wp_status wp_blocks_create(wp_blocks *blocks, size_t count, size_t block_bytes)
{
    *blocks = (wp_blocks){.block_bytes = block_bytes};
    return wp_blocks_grow(blocks, count);
}

wp_status wp_blocks_grow(wp_blocks *blocks, size_t count)
{
    if (count > blocks->count) {
        WP_TRY(own_table(blocks, count));
        blocks->count = count;
    }
    return WP_OK;
}

wp_status wp_blocks_put(wp_blocks *blocks, size_t index, const void *piece)
{
    if (own_place(blocks, index) != WP_OK) {
        wp_ref_release(piece);
        return WP_NO_MEMORY;
    }
    /* A block of the original may stand at other places too, so it is still counted when it goes,
     * and not counted again when it comes back. */
    const void *old = blocks->at[index];
    bool is_back = piece && is_edited(blocks->table) && !is_edited(piece) && !wp_ref_is_sole(piece);
    wp_footprint_replace(&blocks->table->footprint, is_edited(old) ? old : NULL,
                         is_back ? NULL : piece);
    wp_ref_release(old);
    blocks->at[index] = piece;
    return WP_OK;
}

wp_status wp_blocks_store(wp_blocks *blocks, size_t index, const void *content)
{
    WP_TRY(own_place(blocks, index));
    uint32_t word = 0;
    memcpy(&word, content, sizeof word);
    if (memcmp(content, (const char *)content + sizeof word, blocks->block_bytes - sizeof word) ==
        0) {
        uint32_t *remembered = &blocks->table->plain[word % WP_COUNT(blocks->table->plain)];
        const void *twin = blocks->at[*remembered];
        if (twin && memcmp(twin, content, blocks->block_bytes) == 0) {
            blocks->at[index] = wp_ref_retain(twin);
            return WP_OK;
        }
        *remembered = (uint32_t)index;
    }
    void *block = wp_ref_create(blocks->block_bytes, NULL);
    WP_TRY_ALLOC(block);
    return wp_blocks_put(blocks, index, memcpy(block, content, blocks->block_bytes));
}

wp_blocks wp_blocks_share(const wp_blocks *blocks)
{
    wp_ref_retain(blocks->table);
    return *blocks;
}

void *wp_blocks_write(wp_blocks *blocks, size_t index)
{
    if (own_place(blocks, index) != WP_OK) {
        return NULL;
    }
    const void *old = blocks->at[index];
    if (old && wp_ref_is_sole(old)) {
        return (void *)old;
    }
    void *block = wp_ref_create(blocks->block_bytes, NULL);
    if (!block) {
        return NULL;
    }
    if (old) {
        memcpy(block, old, blocks->block_bytes);
    }
    if (is_edited(blocks->table)) {
        wp_ref_mark_edited(block);
    }
    return wp_blocks_put(blocks, index, block) == WP_OK ? block : NULL;
}

size_t wp_blocks_next_change(const wp_blocks *before, const wp_blocks *after, size_t first)
{
    size_t index = before->table == after->table && first < before->count ? before->count : first;
    while (index < before->count) {
        size_t group = index / GROUP_PLACES;
        if (before->table->groups[group] == after->table->groups[group]) {
            index = (group + 1) * GROUP_PLACES;
        } else if (before->at[index] == after->at[index]) {
            index++;
        } else {
            return index;
        }
    }
    index = first > before->count ? first : before->count;
    while (index < after->count && !after->at[index]) {
        index++;
    }
    return index < after->count ? index : after->count;
}

wp_footprint wp_blocks_footprint(const wp_blocks *blocks)
{
    return blocks->table ? blocks->table->footprint : (wp_footprint){0};
}

void wp_blocks_destroy(wp_blocks *blocks)
{
    wp_ref_release(blocks->table);
    *blocks = (wp_blocks){0};
}
