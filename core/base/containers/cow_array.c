#include "base/containers/cow_array.h"

#include <string.h>

#include "base/assert.h"

wp_cow_array wp_cow_array_over(const void *original, size_t count, size_t item_bytes)
{
    return (wp_cow_array){.original = original,
                          .original_count = count,
                          .item_bytes = item_bytes,
                          .pages = {.block_bytes = WP_COW_PAGE_ITEMS * item_bytes},
                          .span = count,
                          .count = count};
}

wp_cow_array wp_cow_array_share(const wp_cow_array *array)
{
    wp_cow_array copy = *array;
    copy.pages = wp_blocks_share(&array->pages);
    return copy;
}

static wp_status copy_out(wp_cow_array *array, size_t place)
{
    void *page = wp_ref_create(array->pages.block_bytes, NULL);
    WP_TRY_ALLOC(page);
    wp_ref_mark_edited(page);
    size_t first = place * array->pages.block_bytes;
    size_t end = array->original_count * array->item_bytes;
    if (first < end) {
        memcpy(page, (const char *)array->original + first,
               end - first < array->pages.block_bytes ? end - first : array->pages.block_bytes);
    }
    return wp_blocks_put(&array->pages, place, page);
}

void *wp_cow_array_write(wp_cow_array *array, uint32_t index)
{
    WP_ASSERT(index < array->span);
    size_t place = index / WP_COW_PAGE_ITEMS;
    if (wp_blocks_grow(&array->pages, array->span / WP_COW_PAGE_ITEMS + 1) != WP_OK ||
        (!array->pages.at[place] && copy_out(array, place) != WP_OK)) {
        return NULL;
    }
    char *page = wp_blocks_write(&array->pages, place);
    return page ? page + index % WP_COW_PAGE_ITEMS * array->item_bytes : NULL;
}

uint32_t wp_cow_array_take(wp_cow_array *array)
{
    if (array->count++ == array->span) {
        return (uint32_t)array->span++;
    }
    uint32_t index = array->first_vacant;
    memcpy(&array->first_vacant, wp_cow_array_at(array, index, array->item_bytes), sizeof index);
    return index;
}

wp_status wp_cow_array_vacate(wp_cow_array *array, uint32_t index)
{
    WP_ASSERT(array->count > 0);
    void *item = wp_cow_array_write(array, index);
    WP_TRY_ALLOC(item);
    memcpy(memset(item, 0, array->item_bytes), &array->first_vacant, sizeof index);
    array->first_vacant = index;
    array->count--;
    return WP_OK;
}

void wp_cow_array_destroy(wp_cow_array *array)
{
    wp_blocks_destroy(&array->pages);
}
