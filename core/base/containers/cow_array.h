/* A copy-on-write view of an array that is itself never written.
 *
 * A page is copied out of the original when it is first written, and is then shared with later
 * versions. Places that edits vacate are used again, so the array does not grow when a door
 * opens and closes for ever. */
#pragma once

#include "base/containers/blocks.h"

enum {
    WP_COW_PAGE_ITEMS = 32
};

typedef struct wp_cow_array {
    const void *original; /* borrowed */
    size_t original_count;
    size_t item_bytes;
    wp_blocks pages;
    size_t span;  /* one more than the greatest index */
    size_t count; /* of the places that are not vacant */
    /* The head of the free list. A vacant item holds the next index in its first word, and
     * zeroes after that. */
    uint32_t first_vacant;
} wp_cow_array;

wp_cow_array wp_cow_array_over(const void *original, size_t count, size_t item_bytes);

/* Returns a copy in constant time. Writing to either leaves the other unchanged. */
wp_cow_array wp_cow_array_share(const wp_cow_array *array);

/* The item size is passed again so that the compiler can treat it as a constant. */
static inline const void *wp_cow_array_at(const wp_cow_array *array, uint32_t index,
                                          size_t item_bytes)
{
    size_t place = index / WP_COW_PAGE_ITEMS;
    const char *page = place < array->pages.count ? array->pages.at[place] : NULL;
    return page ? page + index % WP_COW_PAGE_ITEMS * item_bytes
                : (const char *)array->original + index * item_bytes;
}

/* Returns the item, which may be written until the array is next shared, or NULL when memory
 * runs out. */
void *wp_cow_array_write(wp_cow_array *array, uint32_t index);

/* Finds a place for a new item, which the caller then writes. */
uint32_t wp_cow_array_take(wp_cow_array *array);

wp_status wp_cow_array_vacate(wp_cow_array *array, uint32_t index);

void wp_cow_array_destroy(wp_cow_array *array);
