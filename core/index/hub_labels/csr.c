#include "index/hub_labels/csr.h"

#include "index/build_budget.h"

static wp_status list_edges(const wp_edge_source *source, uint32_t *firsts, wp_joins *edges,
                            wp_index_budget *budget)
{
    WP_TRY_ALLOC(firsts);
    firsts[0] = 0;
    for (wp_node node = 0; node < source->node_count; node++) {
        uint64_t work = 1;
        WP_TRY(source->append(source->context, node, edges, &work));
        if (edges->count > UINT32_MAX) {
            return WP_OVER_BUDGET;
        }
        WP_TRY(wp_allow_work(budget, work));
        WP_TRY(wp_allow_bytes(budget, edges->count - firsts[node], sizeof(wp_edge)));
        firsts[node + 1] = (uint32_t)edges->count;
    }
    return WP_OK;
}

wp_status wp_hubs_build_implicit(wp_hubs **hubs, const wp_edge_source *source,
                                 wp_index_budget *budget)
{
    size_t bytes_before = budget->bytes;
    WP_TRY(wp_allow_bytes(budget, source->node_count + 1, sizeof(uint32_t)));
    uint32_t *firsts = wp_allocate(source->node_count + 1, sizeof *firsts);
    wp_joins edges = {0};
    wp_status status = list_edges(source, firsts, &edges, budget);
    size_t scratch_bytes = bytes_before - budget->bytes;
    if (status == WP_OK) {
        wp_csr_graph graph = {source->node_count,
                              firsts,
                              edges.items,
                              source->is_directed,
                              .can_skip = source->can_skip,
                              .context = source->context};
        status = wp_hubs_build(hubs, &graph, budget);
    }
    budget->bytes += scratch_bytes;
    wp_free(firsts);
    WP_ARRAY_FREE(&edges);
    return status;
}
