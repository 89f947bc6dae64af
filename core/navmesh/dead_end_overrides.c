#include "navmesh/dead_end_overrides.h"

/* How many have a lesser rank. */
static size_t dead_end_overrides_before(const wp_dead_end_overrides *dead_end_overrides,
                                        uint32_t rank)
{
    size_t low = 0;
    for (size_t high = dead_end_overrides ? dead_end_overrides->count : 0; low < high;) {
        size_t middle = (low + high) / 2;
        low = dead_end_overrides->ranks[middle] < rank ? middle + 1 : low;
        high = dead_end_overrides->ranks[middle] < rank ? high : middle;
    }
    return low;
}

wp_status wp_dead_end_overrides_add(const wp_dead_end_overrides **dead_end_overrides, uint32_t rank)
{
    const wp_dead_end_overrides *old = *dead_end_overrides;
    size_t count = old ? old->count : 0;
    size_t place = dead_end_overrides_before(old, rank);
    if (place < count && old->ranks[place] == rank) {
        return WP_OK;
    }
    wp_dead_end_overrides *more = wp_ref_create(sizeof *more + (count + 1) * sizeof rank, NULL);
    WP_TRY_ALLOC(more);
    more->count = count + 1;
    more->ranks[place] = rank;
    for (size_t i = 0; i < count; i++) {
        more->ranks[i + (i >= place)] = old->ranks[i];
    }
    wp_ref_release(old);
    *dead_end_overrides = more;
    return WP_OK;
}

bool wp_half_edge_leads_to_dead_end_override(const wp_half_edge *half_edge,
                                             const wp_dead_end_overrides *dead_end_overrides)
{
    if (!dead_end_overrides || half_edge->twin == WP_NONE) {
        return false;
    }
    size_t first = dead_end_overrides_before(dead_end_overrides, half_edge->first_rank);
    return wp_half_edge_leads_to(
        half_edge, dead_end_overrides->ranks[first < dead_end_overrides->count ? first : 0]);
}
