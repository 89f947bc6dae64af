#include "index/mesh_labels.h"

#include "base/sort.h"
#include "index/allowance.h"
#include "index/hub_labels.h"

typedef struct wp_taut_way {
    double length;
    uint32_t hub;
    float bearing;
} wp_taut_way;

typedef struct wp_taut_link {
    uint32_t corner; /* that the way starts from */
    uint32_t rest;   /* the way on from the next corner; WP_NONE if that is the hub */
} wp_taut_link;

typedef struct packing {
    const wp_mesh *mesh;
    const wp_hub_label *whole;
    wp_taut_labels *labels;
    /* For each entry of the whole labels, its way. A corner has an entry more than it has ways: the
     * one for itself, which gets WP_NONE. */
    uint32_t *way_of_entry;
    uint32_t *corner_of_rank;
    wp_keyed *order; /* for one label */
} packing;

static uint32_t entry_number(const packing *work, uint32_t corner, uint32_t place)
{
    return work->labels->firsts[corner] + corner + place;
}

static void pack_label(const packing *work, uint32_t corner)
{
    const wp_taut_labels *labels = work->labels;
    const wp_hub_entry *entries = work->whole[corner].entries;
    uint32_t count = work->whole[corner].count - 1;
    for (uint32_t place = 0; place < count; place++) {
        float bearing = wp_bearing_between(work->mesh, labels->bends, corner, entries[place].next);
        work->order[place] = (wp_keyed){wp_key_of(bearing), place};
    }
    wp_sort_keyed(work->order, count);
    for (uint32_t i = 0, way = labels->firsts[corner]; i < count; i++, way++) {
        const wp_hub_entry *entry = &entries[work->order[i].item];
        work->way_of_entry[entry_number(work, corner, work->order[i].item)] = way;
        labels->ways[way] =
            (wp_taut_way){entry->cost, work->corner_of_rank[entry->hub],
                          wp_bearing_between(work->mesh, labels->bends, corner, entry->next)};
        labels->links[way] =
            (wp_taut_link){corner, entry_number(work, entry->next, entry->next_place)};
    }
    work->way_of_entry[entry_number(work, corner, count)] = WP_NONE;
}

static wp_status pack_all(const packing *work, wp_index_budget *budget)
{
    wp_taut_labels *labels = work->labels;
    size_t count = work->mesh->corners.count;
    WP_NEED(labels->ways && labels->links && work->way_of_entry && work->corner_of_rank &&
            work->order);
    for (uint32_t corner = 0; corner < count; corner++) {
        work->corner_of_rank[work->whole[corner].entries[work->whole[corner].count - 1].hub] =
            corner;
    }
    for (uint32_t corner = 0; corner < count; corner++) {
        WP_TRY(wp_allow_work(budget, 12 * (uint64_t)work->whole[corner].count));
        pack_label(work, corner);
    }
    for (uint32_t way = 0; way < labels->firsts[count]; way++) {
        labels->links[way].rest = work->way_of_entry[labels->links[way].rest];
    }
    return WP_OK;
}

static wp_status pack(wp_taut_labels *labels, const wp_hubs *hubs, const wp_mesh *mesh,
                      wp_index_budget *budget)
{
    size_t count = mesh->corners.count;
    const wp_hub_label *whole = hubs->labels[WP_FORWARD];
    size_t way_count = 0;
    for (size_t i = 0; i < count; i++) {
        labels->firsts[i] = (uint32_t)way_count;
        way_count += whole[i].count - 1;
    }
    labels->firsts[count] = (uint32_t)way_count;
    WP_TRY(way_count + count < WP_NONE ? WP_OK : WP_OVER_BUDGET);
    WP_TRY(wp_allow_bytes(budget, way_count + count,
                          sizeof(wp_taut_way) + sizeof(wp_taut_link) + sizeof(uint32_t)));
    labels->ways = wp_allocate(way_count, sizeof(wp_taut_way));
    labels->links = wp_allocate(way_count, sizeof(wp_taut_link));
    packing work = {mesh,
                    whole,
                    labels,
                    .way_of_entry = wp_allocate(way_count + count, sizeof(uint32_t)),
                    .corner_of_rank = wp_allocate(count, sizeof(uint32_t)),
                    .order = wp_allocate(count, sizeof(wp_keyed))};
    wp_status status = pack_all(&work, budget);
    wp_free(work.way_of_entry);
    wp_free(work.corner_of_rank);
    wp_free(work.order);
    return status;
}

wp_status wp_taut_labels_build(wp_taut_labels *labels, wp_corner_graph *graph, const wp_mesh *mesh,
                               wp_index_budget *budget)
{
    size_t count = mesh->corners.count;
    WP_TRY(wp_allow_bytes(budget, count + 1, sizeof(wp_bend) + sizeof(uint32_t)));
    labels->bends = wp_allocate(count, sizeof(wp_bend));
    labels->firsts = wp_allocate(count + 1, sizeof(uint32_t));
    WP_NEED(labels->bends && labels->firsts);
    for (uint32_t corner = 0; corner < count; corner++) {
        labels->bends[corner] = wp_bend_at(mesh, corner);
    }
    labels->sure_saving = wp_sure_saving(mesh);
    WP_TRY(wp_bends_restrict(graph, mesh, labels->bends, budget));
    wp_hubs *hubs = NULL;
    wp_plain_graph plain = {count, graph->firsts, graph->edges, .sequels = graph->sequels};
    WP_TRY(wp_hubs_build(&hubs, &plain, budget));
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

size_t wp_taut_reach_limit(const wp_taut_labels *labels, const wp_wedges *wedges)
{
    size_t limit = wedges->count;
    for (size_t i = 0; i < wedges->count; i++) {
        const uint32_t *first = &labels->firsts[wedges->items[i] / 2];
        limit += first[1] - first[0];
        __builtin_prefetch(labels->ways + first[1 - wedges->items[i] % 2]);
    }
    return limit;
}

WP_WIDE size_t wp_taut_reach(const wp_taut_labels *labels, wp_spot spot, const wp_wedges *wedges,
                             wp_reach *reaches)
{
    const wp_taut_way *ways = labels->ways;
    wp_reach *next = reaches;
    for (size_t i = 0; i < wedges->count; i++) {
        wp_wedge wedge = wedges->items[i];
        const wp_bend *bend = &labels->bends[wedge / 2];
        wp_spot way = wp_way(bend->at, spot);
        double length = wp_way_length(way);
        float bearing = length > 0 ? wp_bearing(bend, way, wedge % 2) : 0;
        float spread = wp_least_spread(labels->sure_saving, (float)wp_min(bend->room, length));
        *next++ = (wp_reach){length, wedge / 2, WP_NONE};
        uint32_t low = labels->firsts[wedge / 2];
        uint32_t high = labels->firsts[wedge / 2 + 1];
        for (; bearing >= spread && low < high && ways[low].bearing <= bearing - spread; low++) {
            *next++ = (wp_reach){length + ways[low].length, ways[low].hub, low};
        }
        while (bearing + spread <= 2 * WP_HALF_TURN && low < high &&
               ways[--high].bearing >= bearing + spread) {
            *next++ = (wp_reach){length + ways[high].length, ways[high].hub, high};
        }
    }
    return (size_t)(next - reaches);
}

wp_status wp_taut_unfold(const wp_taut_labels *labels, const wp_reach *reach, wp_search *search)
{
    for (uint32_t way = reach->way; way != WP_NONE; way = labels->links[way].rest) {
        WP_NEED(WP_PUSH(&search->chain, labels->links[way].corner));
    }
    return WP_OK;
}
