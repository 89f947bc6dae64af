#include "search/components/components.h"

#include "base/assert.h"
#include "base/containers/sort.h"
#include "base/containers/union_find.h"

wp_status wp_components_create(wp_components *components, size_t block_count, uint32_t block_bits)
{
    *components = (wp_components){.block_bits = block_bits};
    return wp_blocks_create(&components->blocks, block_count, sizeof(uint32_t) << block_bits);
}

wp_status wp_components_number(wp_components *components, uint32_t *sets, size_t count,
                               wp_member_size *weigh, const void *context)
{
    uint32_t set_count = wp_union_find_number(sets, count);
    double *sizes = wp_ref_create(set_count * sizeof *sizes, NULL);
    WP_TRY_ALLOC(sizes);
    components->sizes = sizes;
    for (size_t i = 0; i < count; i++) {
        sizes[sets[i]] += weigh(context, i);
    }
    uint32_t *ranks = wp_sort_descending(sizes, set_count);
    WP_TRY_ALLOC(ranks);
    for (size_t i = 0; i < count; i++) {
        sets[i] = ranks[sets[i]];
    }
    wp_free(ranks);
    while (components->unused < set_count && sizes[components->unused] > 0) {
        components->unused++;
    }
    return WP_OK;
}

wp_status wp_components_set(wp_components *components, uint32_t index, uint32_t component)
{
    size_t place = index >> components->block_bits;
    if (component == WP_ANY_COMPONENT) {
        component = components->unused++;
    }
    WP_ASSERT(component < components->unused);
    components->has_stale_components = true;
    WP_TRY(wp_blocks_grow(&components->blocks, place + 1));
    if (!components->blocks.at[place] || wp_components_at(components, index) != component) {
        uint32_t *block = wp_blocks_write(&components->blocks, place);
        WP_TRY_ALLOC(block);
        block[index & ((1U << components->block_bits) - 1)] = component;
    }
    return WP_OK;
}

bool wp_components_need_compaction(const wp_components *components)
{
    /* Half of the labels are left at that point, which is more than any one edit can use. */
    return wp_component_aliases_are_many(components->aliases) ||
           components->unused > WP_ANY_COMPONENT / 2;
}

void wp_components_report(const wp_components *components, wp_space *space)
{
    space->has_stale_components = components->has_stale_components;
    space->component_sizes = components->has_stale_components ? NULL : components->sizes;
    space->component_count = components->has_stale_components ? 0 : components->unused;
    wp_footprint footprint = wp_blocks_footprint(&components->blocks);
    wp_footprint_add(&footprint, wp_ref_footprint(components->aliases));
    wp_footprint_add(&footprint, wp_ref_footprint(components->sizes));
    if (components->is_remade) {
        footprint.edited_bytes = footprint.whole_bytes;
    }
    wp_footprint_add(&space->footprint, footprint);
}

wp_components wp_components_share(const wp_components *components)
{
    wp_components copy = *components;
    copy.blocks = wp_blocks_share(&components->blocks);
    wp_ref_retain(components->aliases);
    wp_ref_retain(components->sizes);
    return copy;
}

void wp_components_destroy(wp_components *components)
{
    wp_blocks_destroy(&components->blocks);
    wp_ref_release(components->aliases);
    wp_ref_release(components->sizes);
    *components = (wp_components){0};
}
