#include "search/components/components.h"

#include "base/containers/sort.h"
#include "base/containers/union_find.h"

wp_status wp_components_create(wp_components *labels, size_t block_count, uint32_t block_bits)
{
    *labels = (wp_components){.block_bits = block_bits};
    return wp_blocks_create(&labels->blocks, block_count, sizeof(uint32_t) << block_bits);
}

wp_status wp_components_number(wp_components *labels, uint32_t *sets, size_t count,
                               wp_member_size *weigh, const void *context)
{
    uint32_t set_count = wp_union_find_number(sets, count);
    double *sizes = wp_ref_create(set_count * sizeof *sizes, NULL);
    WP_TRY_ALLOC(sizes);
    labels->sizes = sizes;
    for (size_t i = 0; i < count; i++) {
        sizes[sets[i]] += weigh(context, i);
    }
    uint32_t *places = wp_sort_descending(sizes, set_count);
    WP_TRY_ALLOC(places);
    for (size_t i = 0; i < count; i++) {
        sets[i] = places[sets[i]];
    }
    wp_free(places);
    while (labels->unused < set_count && sizes[labels->unused] > 0) {
        labels->unused++;
    }
    return WP_OK;
}

wp_status wp_components_set(wp_components *labels, uint32_t index, uint32_t component)
{
    size_t place = index >> labels->block_bits;
    component = component == WP_ANY_COMPONENT ? labels->unused++ : component;
    labels->has_stale_components = true;
    WP_TRY(wp_blocks_grow(&labels->blocks, place + 1));
    if (!labels->blocks.at[place] || wp_components_at(labels, index) != component) {
        uint32_t *block = wp_blocks_write(&labels->blocks, place);
        WP_TRY_ALLOC(block);
        block[index & ((1U << labels->block_bits) - 1)] = component;
    }
    return WP_OK;
}

bool wp_components_need_compaction(const wp_components *labels)
{
    /* No one edit makes as many labels as are left then. */
    return wp_component_aliases_are_many(labels->aliases) || labels->unused > WP_ANY_COMPONENT / 2;
}

void wp_components_report(const wp_components *labels, wp_space *space)
{
    space->has_stale_components = labels->has_stale_components;
    space->component_sizes = labels->has_stale_components ? NULL : labels->sizes;
    space->component_count = labels->has_stale_components ? 0 : labels->unused;
    wp_footprint footprint = wp_blocks_footprint(&labels->blocks);
    wp_footprint_add(&footprint, wp_ref_footprint(labels->aliases));
    wp_footprint_add(&footprint, wp_ref_footprint(labels->sizes));
    footprint.edited_bytes = labels->is_remade ? footprint.whole_bytes : footprint.edited_bytes;
    wp_footprint_add(&space->footprint, footprint);
}

wp_components wp_components_share(const wp_components *labels)
{
    wp_components copy = *labels;
    copy.blocks = wp_blocks_share(&labels->blocks);
    wp_ref_retain(labels->aliases);
    wp_ref_retain(labels->sizes);
    return copy;
}

void wp_components_destroy(wp_components *labels)
{
    wp_blocks_destroy(&labels->blocks);
    wp_ref_release(labels->aliases);
    wp_ref_release(labels->sizes);
    *labels = (wp_components){0};
}
