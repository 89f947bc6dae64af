/* Copying a table must not take a reference to each of its blocks, since those are scattered
 * over memory. So references are held by groups of 64 places. Tables that share a group have the
 * same blocks in it, and the last table to leave the group releases them. */
#include "base/containers/blocks.h"

#include <string.h>

#include "base/assert.h"
#include "base/compiler.h"
#include "base/memory.h"

enum {
    GROUP_PLACES = 64
};

typedef struct wp_block_table {
    size_t group_count;
    wp_footprint footprint;
    /* Where blocks that repeat a single word were stored, by that word's hash. */
    uint32_t uniform_places[16];
    /* A reference count for each group, or NULL if the group has no block. The array lies after
     * `at`. */
    wp_references **groups;
    const void *at[];
} block_table;

static bool is_edited(const void *object)
{
    return wp_ref_footprint(object).edited_bytes > 0;
}

static void leave_group(block_table *table, size_t group)
{
    if (table->groups[group] && wp_references_drop(table->groups[group])) {
        for (size_t i = 0; i < GROUP_PLACES; i++) {
            wp_ref_release(table->at[group * GROUP_PLACES + i]);
        }
        wp_free(table->groups[group]);
    }
}

static void destroy_table(void *object)
{
    block_table *table = object;
    for (size_t group = 0; group < table->group_count; group++) {
        leave_group(table, group);
    }
}

/* Gives `blocks` a table that nothing else shares, with at least `count` places. */
static wp_status unshare_table(wp_blocks *blocks, size_t count)
{
    const block_table *old = blocks->table;
    size_t group_count = (count + GROUP_PLACES - 1) / GROUP_PLACES;
    if (old && old->group_count >= group_count && wp_ref_is_sole(old)) {
        return WP_OK;
    }
    block_table *table = wp_ref_create(
        sizeof *table + group_count * (GROUP_PLACES + 1) * sizeof(void *), destroy_table);
    WP_TRY_ALLOC(table);
    table->group_count = group_count;
    table->groups = (wp_references **)(void *)&table->at[group_count * GROUP_PLACES];
    if (old) {
        wp_ref_mark_edited(table);
        table->footprint = old->footprint;
        memcpy((void *)table->at, old->at, old->group_count * GROUP_PLACES * sizeof(void *));
    }
    for (size_t group = 0; old && group < old->group_count; group++) {
        table->groups[group] = old->groups[group];
        if (table->groups[group]) {
            wp_references_add(table->groups[group]);
        }
    }
    wp_footprint_replace(&table->footprint, old, table);
    wp_ref_release(old);
    blocks->table = table;
    blocks->at = table->at;
    return WP_OK;
}

/* Makes the table, and the group that holds the place, writable. */
static wp_status unshare_place(wp_blocks *blocks, size_t index)
{
    WP_ASSERT(index < blocks->count);
    WP_TRY(unshare_table(blocks, blocks->count));
    block_table *table = blocks->table;
    size_t group = index / GROUP_PLACES;
    if (table->groups[group] && atomic_load(table->groups[group]) == 1) {
        return WP_OK;
    }
    wp_references *holders = WP_NEW(wp_references);
    WP_TRY_ALLOC(holders);
    atomic_init(holders, 1);
    for (size_t i = 0; i < GROUP_PLACES; i++) {
        wp_ref_retain(table->at[group * GROUP_PLACES + i]);
    }
    leave_group(table, group);
    table->groups[group] = holders;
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
        WP_TRY(unshare_table(blocks, count));
        blocks->count = count;
    }
    return WP_OK;
}

wp_status wp_blocks_put(wp_blocks *blocks, size_t index, const void *object)
{
    if (unshare_place(blocks, index) != WP_OK) {
        wp_ref_release(object);
        return WP_NO_MEMORY;
    }
    /* A block of the original table may stand at other places too. So it stays in the footprint
     * when it is replaced, and is not counted again when it is restored. */
    const void *old = blocks->at[index];
    bool is_restored =
        object && is_edited(blocks->table) && !is_edited(object) && !wp_ref_is_sole(object);
    wp_footprint_replace(&blocks->table->footprint, is_edited(old) ? old : NULL,
                         is_restored ? NULL : object);
    wp_ref_release(old);
    blocks->at[index] = object;
    return WP_OK;
}

wp_status wp_blocks_store(wp_blocks *blocks, size_t index, const void *content)
{
    WP_TRY(unshare_place(blocks, index));
    WP_ASSERT(!blocks->at[index] && blocks->block_bytes % sizeof(uint32_t) == 0);
    uint32_t word = 0;
    memcpy(&word, content, sizeof word);
    bool is_uniform = memcmp(content, (const char *)content + sizeof word,
                             blocks->block_bytes - sizeof word) == 0;
    if (is_uniform) {
        uint32_t *remembered =
            &blocks->table->uniform_places[word % WP_COUNT(blocks->table->uniform_places)];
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
    if (unshare_place(blocks, index) != WP_OK) {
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
