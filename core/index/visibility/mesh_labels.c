#include "index/visibility/mesh_labels.h"

#include "base/assert.h"
#include "base/containers/sort.h"
#include "index/build_budget.h"
#include "index/hub_labels/label_storage.h"

enum {
    PACKED_BYTES = sizeof(wp_taut_way) + sizeof(wp_taut_link) + sizeof(uint32_t),
    WINDING_SAMPLE = 4096
};

typedef struct packing {
    const wp_navmesh *mesh;
    const wp_hub_label *whole;
    wp_taut_labels *labels;
    /* The packed path for each entry of the unpacked labels. A vertex has one more entry than it
     * has paths: the entry for itself, which gets WP_NONE. */
    uint32_t *way_of_entry;
    uint32_t *reflex_of_rank;
    wp_keyed *order; /* for one label */
} packing;

static uint32_t entry_number(const packing *work, uint32_t reflex, uint32_t slot)
{
    return work->labels->firsts[reflex] + reflex + slot;
}

static void pack_label(const packing *work, uint32_t reflex)
{
    const wp_taut_labels *labels = work->labels;
    const wp_hub_entry *entries = work->whole[reflex].entries;
    WP_ASSERT(work->whole[reflex].count > 0);
    uint32_t count = work->whole[reflex].count - 1;
    for (uint32_t slot = 0; slot < count; slot++) {
        float bearing = wp_bearing_between(work->mesh, labels->bends, reflex, entries[slot].next);
        work->order[slot] = (wp_keyed){wp_key_of(bearing), slot};
    }
    wp_sort_keyed(work->order, count);
    for (uint32_t i = 0, way = labels->firsts[reflex]; i < count; i++, way++) {
        const wp_hub_entry *entry = &entries[work->order[i].item];
        work->way_of_entry[entry_number(work, reflex, work->order[i].item)] = way;
        labels->ways[way] =
            (wp_taut_way){entry->cost, work->reflex_of_rank[entry->hub],
                          wp_bearing_between(work->mesh, labels->bends, reflex, entry->next)};
        labels->links[way] =
            (wp_taut_link){reflex, entry_number(work, entry->next, entry->next_place)};
    }
    work->way_of_entry[entry_number(work, reflex, count)] = WP_NONE;
}

/* Estimates the ratio of a path's length to the straight line, from a sample. */
static double winding_of(const wp_taut_labels *labels, size_t way_count)
{
    double straight = 1;
    double wound = 1;
    for (size_t way = 0; way < way_count; way += 1 + way_count / WINDING_SAMPLE) {
        wound += labels->ways[way].length;
        straight += wp_vector_length(wp_vector(labels->bends[labels->links[way].reflex].at,
                                               labels->bends[labels->ways[way].hub].at));
    }
    return wound / straight;
}

static wp_status pack_all(const packing *work, wp_index_budget *budget)
{
    wp_taut_labels *labels = work->labels;
    size_t count = work->mesh->reflex_vertices.count;
    WP_TRY_ALLOC(labels->ways && labels->links && work->way_of_entry && work->reflex_of_rank &&
                 work->order);
    for (uint32_t reflex = 0; reflex < count; reflex++) {
        work->reflex_of_rank[work->whole[reflex].entries[work->whole[reflex].count - 1].hub] =
            reflex;
    }
    for (uint32_t reflex = 0; reflex < count; reflex++) {
        WP_TRY(wp_allow_work(budget, 12 * (uint64_t)work->whole[reflex].count));
        pack_label(work, reflex);
    }
    for (uint32_t way = 0; way < labels->firsts[count]; way++) {
        labels->links[way].rest = work->way_of_entry[labels->links[way].rest];
    }
    labels->winding = winding_of(labels, labels->firsts[count]);
    return WP_OK;
}

static wp_status pack(wp_taut_labels *labels, const wp_hubs *hubs, const wp_navmesh *mesh,
                      wp_index_budget *budget)
{
    size_t count = mesh->reflex_vertices.count;
    const wp_hub_label *whole = hubs->labels[WP_FORWARD];
    size_t way_count = 0;
    for (size_t i = 0; i < count; i++) {
        labels->firsts[i] = (uint32_t)way_count;
        way_count += whole[i].count - 1;
    }
    labels->firsts[count] = (uint32_t)way_count;
    if (way_count + count >= WP_NONE) {
        return WP_OVER_BUDGET;
    }
    WP_TRY(wp_allow_bytes(budget, way_count + count, PACKED_BYTES));
    labels->ways = wp_allocate(way_count, sizeof(wp_taut_way));
    labels->links = wp_allocate(way_count, sizeof(wp_taut_link));
    packing work = {mesh,
                    whole,
                    labels,
                    .way_of_entry = wp_allocate(way_count + count, sizeof(uint32_t)),
                    .reflex_of_rank = wp_allocate(count, sizeof(uint32_t)),
                    .order = wp_allocate(count, sizeof(wp_keyed))};
    wp_status status = pack_all(&work, budget);
    wp_free(work.way_of_entry);
    wp_free(work.reflex_of_rank);
    wp_free(work.order);
    return status;
}

wp_status wp_taut_labels_build(wp_taut_labels *labels, wp_reflex_graph *graph,
                               const wp_navmesh *mesh, wp_index_budget *budget)
{
    size_t count = mesh->reflex_vertices.count;
    WP_TRY(wp_allow_bytes(budget, count + 1, sizeof(wp_bend) + sizeof(uint32_t)));
    labels->bends = wp_allocate(count, sizeof(wp_bend));
    labels->firsts = wp_allocate(count + 1, sizeof(uint32_t));
    WP_TRY_ALLOC(labels->bends && labels->firsts);
    labels->sure_saving = wp_sure_saving(mesh);
    for (uint32_t reflex = 0; reflex < count; reflex++) {
        labels->bends[reflex] = wp_bend_at(mesh, reflex, labels->sure_saving);
    }

    WP_TRY(wp_bends_restrict(graph, mesh, labels->bends, budget));
    wp_hubs *hubs = NULL;
    wp_csr_graph plain = {count, graph->firsts, graph->edges,
                          .taut_successors = graph->taut_successors};
    /* The labels must leave room for their packed copy. Setting that aside first makes a build that
     * cannot fit fail sooner. */
    size_t set_aside = budget->bytes / (sizeof(wp_hub_entry) + PACKED_BYTES) * PACKED_BYTES;
    budget->bytes -= set_aside;
    WP_TRY(wp_hubs_build(&hubs, &plain, budget));
    budget->bytes += set_aside;
    wp_status status = pack(labels, hubs, mesh, budget);
    wp_hubs_destroy(hubs);
    return status;
}

void wp_taut_labels_free(wp_taut_labels *labels)
{
    wp_free(labels->bends);
    wp_free(labels->firsts);
    wp_free(labels->ways);
    wp_free(labels->links);
}

bool wp_taut_labels_lead_on(const void *context, wp_wedge wedge, wp_fixed_point right,
                            wp_fixed_point left)
{
    const wp_taut_labels *labels = context;
    const wp_bend *bend = &labels->bends[wedge / 2];
    const uint32_t *first = &labels->firsts[wedge / 2];
    return first[0] < first[1] &&
           (labels->ways[first[0]].bearing <= wp_bearing(bend, left, wedge % 2) - bend->spread ||
            labels->ways[first[1] - 1].bearing >=
                wp_bearing(bend, right, wedge % 2) + bend->spread);
}
