/* An array that is never written, as edits have amended it.
 *
 * A page is copied out of the original when it is first written, and is then shared with later
 * versions. Places that edits vacate are used again, so a door may open and close for ever. */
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
    size_t span;           /* one more than the greatest index */
    size_t count;          /* of the places that are not vacant */
    uint32_t first_vacant; /* each holds the next in its first word, and zeroes after that */
} wp_cow_array;

wp_cow_array wp_cow_array_over(const void *original, size_t count, size_t item_bytes);

/* The same, in constant time. Writing to either leaves the other alone. */
wp_cow_array wp_cow_array_share(const wp_cow_array *array);

/* The size is given again so that it can be a constant. */
static inline const void *wp_cow_array_at(const wp_cow_array *array, uint32_t index,
                                          size_t item_bytes)
{
    size_t place = index / WP_COW_PAGE_ITEMS;
    const char *page = place < array->pages.count ? array->pages.at[place] : NULL;
    return page ? page + index % WP_COW_PAGE_ITEMS * item_bytes
                : (const char *)array->original + index * item_bytes;
}

/* It may be written until the array is next shared. NULL when memory runs out. */
void *wp_cow_array_write(wp_cow_array *array, uint32_t index);

/* Finds a place for a new item, which the caller then writes. */
uint32_t wp_cow_array_take(wp_cow_array *array);

wp_status wp_cow_array_vacate(wp_cow_array *array, uint32_t index);

void wp_cow_array_destroy(wp_cow_array *array);
