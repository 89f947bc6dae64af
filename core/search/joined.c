#include "search/joined.h"

#include "base/sets.h"
#include "base/sort.h"

static wp_status join(wp_joined *joined, const wp_space *space, const wp_passages *passages,
                      const wp_prices *prices)
{
    size_t count = space->component_count;
    uint32_t *sets = joined->numbers = wp_allocate(count, sizeof *sets);
    double *sizes = joined->own_sizes = wp_allocate_zeroed(count, sizeof *sizes);
    WP_NEED(sets && sizes);
    for (uint32_t i = 0; i < count; i++) {
        sets[i] = i;
    }
    for (size_t i = 0; i < passages->count; i++) {
        const wp_passage *passage = &passages->lists[WP_FORWARD][i];
        if (isfinite(wp_passage_cost(passage, prices))) {
            wp_sets_join(sets, passages->ends[passage->from].component,
                         passages->ends[passage->to].component);
        }
    }
    joined->count = wp_sets_number(sets, count);
    joined->sizes = sizes;
    for (size_t i = 0; i < count; i++) {
        sizes[sets[i]] += space->component_sizes[i];
    }
    uint32_t *places = wp_sort_descending(sizes, joined->count);
    WP_NEED(places);
    for (size_t i = 0; i < count; i++) {
        sets[i] = places[sets[i]];
    }
    wp_free(places);
    return WP_OK;
}

wp_status wp_join_components(wp_joined *joined, const wp_space *space, const wp_movement *movement)
{
    *joined = (wp_joined){space->component_count, space->component_sizes};
    const wp_passages *passages = NULL;
    WP_TRY(wp_passages_on(&passages, movement->passages, space));
    wp_status status = passages ? join(joined, space, passages, &movement->prices) : WP_OK;
    wp_shared_release(passages);
    return status;
}

void wp_joined_free(wp_joined *joined)
{
    wp_free(joined->numbers);
    wp_free(joined->own_sizes);
}
