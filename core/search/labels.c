#include "search/labels.h"

#include "base/sets.h"
#include "base/sort.h"

wp_status wp_labels_create(wp_labels *labels, size_t block_count, uint32_t block_bits)
{
    *labels = (wp_labels){.block_bits = block_bits};
    return wp_blocks_create(&labels->blocks, block_count, sizeof(uint32_t) << block_bits);
}

wp_status wp_labels_number(wp_labels *labels, uint32_t *sets, size_t count, wp_member_size *weigh,
                           const void *context)
{
    uint32_t set_count = wp_sets_number(sets, count);
    double *sizes = wp_shared_create(set_count * sizeof *sizes, NULL);
    WP_NEED(sizes);
    labels->sizes = sizes;
    for (size_t i = 0; i < count; i++) {
        sizes[sets[i]] += weigh(context, i);
    }
    uint32_t *places = wp_sort_descending(sizes, set_count);
    WP_NEED(places);
    for (size_t i = 0; i < count; i++) {
        sets[i] = places[sets[i]];
    }
    wp_free(places);
    while (labels->unused < set_count && sizes[labels->unused] > 0) {
        labels->unused++;
    }
    return WP_OK;
}

wp_status wp_labels_set(wp_labels *labels, uint32_t index, uint32_t component)
{
    size_t place = index >> labels->block_bits;
    component = component == WP_ANY_COMPONENT ? labels->unused++ : component;
    labels->is_coarse = true;
    WP_TRY(wp_blocks_grow(&labels->blocks, place + 1));
    if (!labels->blocks.at[place] || wp_labels_at(labels, index) != component) {
        uint32_t *block = wp_blocks_write(&labels->blocks, place);
        WP_NEED(block);
        block[index & ((1U << labels->block_bits) - 1)] = component;
    }
    return WP_OK;
}

bool wp_labels_are_worn(const wp_labels *labels)
{
    /* No one edit makes as many labels as are left then. */
    return wp_aliases_are_many(labels->aliases) || labels->unused > WP_ANY_COMPONENT / 2;
}

void wp_labels_report(const wp_labels *labels, wp_space *space)
{
    space->is_coarse = labels->is_coarse;
    space->component_sizes = labels->is_coarse ? NULL : labels->sizes;
    space->component_count = labels->is_coarse ? 0 : labels->unused;
    wp_footprint footprint = wp_blocks_footprint(&labels->blocks);
    wp_footprint_add(&footprint, wp_shared_footprint(labels->aliases));
    wp_footprint_add(&footprint, wp_shared_footprint(labels->sizes));
    footprint.edited_bytes = labels->is_remade ? footprint.whole_bytes : footprint.edited_bytes;
    wp_footprint_add(&space->footprint, footprint);
}

wp_labels wp_labels_share(const wp_labels *labels)
{
    wp_labels copy = *labels;
    copy.blocks = wp_blocks_share(&labels->blocks);
    wp_shared_retain(labels->aliases);
    wp_shared_retain(labels->sizes);
    return copy;
}

void wp_labels_destroy(wp_labels *labels)
{
    wp_blocks_destroy(&labels->blocks);
    wp_shared_release(labels->aliases);
    wp_shared_release(labels->sizes);
    *labels = (wp_labels){0};
}
