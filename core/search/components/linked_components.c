#include "search/components/linked_components.h"

#include "base/containers/sort.h"
#include "base/containers/union_find.h"

static wp_status join(wp_linked_components *joined, const wp_space *space,
                      const wp_offmesh_links *offmesh_links, const wp_prices *prices)
{
    size_t count = space->component_count;
    uint32_t *sets = joined->numbers = wp_allocate(count, sizeof *sets);
    double *sizes = joined->allocated_sizes = wp_allocate_zeroed(count, sizeof *sizes);
    WP_TRY_ALLOC(sets && sizes);
    wp_union_find_init(sets, count);
    for (size_t i = 0; i < offmesh_links->count; i++) {
        const wp_offmesh_link *offmesh_link = &offmesh_links->lists[WP_FORWARD][i];
        if (isfinite(wp_offmesh_link_cost(offmesh_link, prices))) {
            wp_union_find_unite(sets, offmesh_links->ends[offmesh_link->from].component,
                                offmesh_links->ends[offmesh_link->to].component);
        }
    }
    joined->count = wp_union_find_number(sets, count);
    joined->sizes = sizes;
    for (size_t i = 0; i < count; i++) {
        sizes[sets[i]] += space->component_sizes[i];
    }
    uint32_t *ranks = wp_sort_descending(sizes, joined->count);
    WP_TRY_ALLOC(ranks);
    for (size_t i = 0; i < count; i++) {
        sets[i] = ranks[sets[i]];
    }
    wp_free(ranks);
    return WP_OK;
}

wp_status wp_join_components(wp_linked_components *joined, const wp_space *space,
                             const wp_movement *movement)
{
    *joined = (wp_linked_components){space->component_count, space->component_sizes};
    const wp_offmesh_links *offmesh_links = NULL;
    WP_TRY(wp_offmesh_links_on(&offmesh_links, movement->offmesh_links, space));
    wp_status status =
        offmesh_links ? join(joined, space, offmesh_links, &movement->prices) : WP_OK;
    wp_ref_release(offmesh_links);
    return status;
}

void wp_linked_components_free(wp_linked_components *joined)
{
    wp_free(joined->numbers);
    wp_free(joined->allocated_sizes);
}
