#include "index/hub_labels/hub_labels.h"

#include "base/assert.h"
#include "index/hub_labels/label_storage.h"

void wp_hubs_destroy(wp_hubs *hubs)
{
    if (!hubs) {
        return;
    }
    for (int side = hubs->labels[0] != hubs->labels[1]; side >= 0; side--) {
        for (size_t i = 0; hubs->labels[side] && i < hubs->node_count; i++) {
            wp_free(hubs->labels[side][i].entries);
        }
        wp_free(hubs->labels[side]);
    }
    wp_free(hubs);
}

size_t wp_hubs_bytes(const wp_hubs *hubs)
{
    return hubs->bytes;
}

#define EACH_ENTRY(entry, label)                                                                   \
    for (const wp_hub_entry *(entry) = (label).entries, *end_ = (entry) + (label).count;           \
         (entry) != end_; (entry)++)

/* A cost for each hub, in scratch memory that may last have held another type. */
typedef double __attribute__((may_alias)) hub_cost;

static void clear(hub_cost *table, const wp_hub_label *labels, const wp_edge *joins, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        EACH_ENTRY(entry, labels[joins[i].node])
        {
            table[entry->hub] = INFINITY;
        }
    }
}

static void scatter(hub_cost *table, const wp_hub_label *labels, const wp_edge *joins, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double start = joins[i].cost;
        EACH_ENTRY(entry, labels[joins[i].node])
        {
            table[entry->hub] = wp_min(start + entry->cost, table[entry->hub]);
        }
    }
}

/* A node, and one entry of its label. */
typedef struct label_cursor {
    wp_node node;
    const wp_hub_entry *entry;
} label_cursor;

/* Finds a hub in a label by binary search. Returns NULL if the label lacks it. */
static const wp_hub_entry *find_entry(wp_hub_label label, uint32_t hub)
{
    const wp_hub_entry *first = label.entries;
    for (size_t count = label.count; count > 1; count -= count / 2) {
        first += first[count / 2].hub <= hub ? count / 2 : 0;
    }
    return label.count > 0 && first->hub == hub ? first : NULL;
}

static label_cursor best_join(const wp_hubs *hubs, const wp_hub_query *query, uint32_t hub)
{
    label_cursor best = {0};
    double least = INFINITY;
    for (size_t i = 0; i < query->counts[WP_FORWARD]; i++) {
        wp_edge join = query->joins[WP_FORWARD][i];
        const wp_hub_entry *entry = find_entry(hubs->labels[WP_FORWARD][join.node], hub);
        if (entry && join.cost + entry->cost < least) {
            least = join.cost + entry->cost;
            best = (label_cursor){join.node, entry};
        }
    }
    return best;
}

static bool is_at_hub(label_cursor at)
{
    return !at.entry || at.entry->next == at.node;
}

static label_cursor step_to_hub(const wp_hub_label *labels, label_cursor at)
{
    return (label_cursor){at.entry->next, &labels[at.entry->next].entries[at.entry->next_place]};
}

/* Appends the path from `start` through the hub to `goal` to the chain. Each step towards the hub
 * misses the cache, so the two ends take turns and their misses overlap. */
static wp_status unpack_path(const wp_hubs *hubs, label_cursor start, label_cursor goal,
                             wp_search *search)
{
    wp_node *descent = wp_search_scratch(search, hubs->node_count, sizeof *descent);
    WP_TRY_ALLOC(descent);
    size_t count = 0;
    while (!is_at_hub(start) || !is_at_hub(goal)) {
        if (!is_at_hub(start)) {
            WP_TRY_ALLOC(WP_PUSH(&search->chain, start.node));
            start = step_to_hub(hubs->labels[WP_FORWARD], start);
        }
        if (!is_at_hub(goal)) {
            descent[count++] = goal.node;
            goal = step_to_hub(hubs->labels[WP_BACKWARD], goal);
        }
    }
    WP_ASSERT(start.node == goal.node);
    WP_TRY_ALLOC(WP_RESERVE(&search->chain, count + 1));
    search->chain.items[search->chain.count++] = start.node;
    while (count > 0) {
        search->chain.items[search->chain.count++] = descent[--count];
    }
    return WP_OK;
}

/* Intersects the labels of the start and the goal. If that lowers the query's cost, sets `goal` to
 * the goal's entry for the best hub. */
static wp_status find_best_hub(const wp_hubs *hubs, wp_hub_query *query, wp_search *search,
                               label_cursor *goal)
{
    hub_cost *table = wp_search_scratch(search, hubs->node_count, sizeof *table);
    WP_TRY_ALLOC(table);
    if (query->counts[WP_FORWARD] == 0 || query->counts[WP_BACKWARD] == 0) {
        return WP_OK;
    }
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < query->counts[side]; i++) {
            const wp_hub_entry *entries = hubs->labels[side][query->joins[side][i].node].entries;
            __builtin_prefetch(entries);
        }
    }
    const wp_hub_label *arriving = hubs->labels[WP_BACKWARD];
    const wp_edge *joins = query->joins[WP_BACKWARD];
    /* Only the goal's hubs will be read, so the rest of the table may hold anything. */
    clear(table, arriving, joins, query->counts[WP_BACKWARD]);
    scatter(table, hubs->labels[WP_FORWARD], query->joins[WP_FORWARD], query->counts[WP_FORWARD]);
    double least = query->cost;
    for (size_t i = 0; i < query->counts[WP_BACKWARD]; i++) {
        wp_edge join = joins[i];
        EACH_ENTRY(entry, arriving[join.node])
        {
            double cost = table[entry->hub] + entry->cost + join.cost;
            if (cost < least) {
                least = cost;
                *goal = (label_cursor){join.node, entry};
            }
        }
    }
    query->cost = least;
    return WP_OK;
}

wp_status wp_hubs_measure(const wp_hubs *hubs, wp_hub_query *query, wp_search *search)
{
    return find_best_hub(hubs, query, search, &(label_cursor){0});
}

wp_status wp_hubs_find(const wp_hubs *hubs, wp_hub_query *query, wp_search *search)
{
    label_cursor goal = {0};
    search->chain.count = 0;
    WP_TRY(find_best_hub(hubs, query, search, &goal));
    return goal.entry ? unpack_path(hubs, best_join(hubs, query, goal.entry->hub), goal, search)
                      : WP_OK;
}

/* A many-to-many query. The labels of each target's joins are merged into one label, which is then
 * intersected with each source's. */
typedef struct matrix {
    const wp_hubs *hubs;
    wp_join_end *join;
    void *context;
    wp_joins joins;
    hub_cost *table; /* INFINITY between uses */
    wp_joins merged; /* the merged labels, one after another; each `node` is a hub */
    size_t *ends;    /* where each target's label ends in `merged` */
} matrix;

static wp_status scatter_end(matrix *work, wp_direction side, size_t end)
{
    work->joins.count = 0;
    WP_TRY(work->join(work->context, side, end, &work->joins));
    scatter(work->table, work->hubs->labels[side], work->joins.items, work->joins.count);
    return WP_OK;
}

static wp_status merge_target(matrix *work, size_t target)
{
    WP_TRY(scatter_end(work, WP_BACKWARD, target));
    for (size_t i = 0; i < work->joins.count; i++) {
        wp_hub_label label = work->hubs->labels[WP_BACKWARD][work->joins.items[i].node];
        WP_TRY_ALLOC(WP_RESERVE(&work->merged, label.count));
        EACH_ENTRY(entry, label)
        {
            work->merged.items[work->merged.count] = (wp_edge){entry->hub, work->table[entry->hub]};
            work->merged.count += work->table[entry->hub] < INFINITY;
            work->table[entry->hub] = INFINITY;
        }
    }
    work->ends[target] = work->merged.count;
    return WP_OK;
}

static wp_status fill(matrix *work, size_t source_count, size_t target_count, double *costs)
{
    WP_TRY_ALLOC(work->table && work->ends);
    for (size_t i = 0; i < work->hubs->node_count; i++) {
        work->table[i] = INFINITY;
    }
    for (size_t target = 0; target < target_count; target++) {
        WP_TRY(merge_target(work, target));
    }
    const wp_edge *merged = work->merged.items;
    for (size_t source = 0; source < source_count; source++) {
        WP_TRY(scatter_end(work, WP_FORWARD, source));
        for (size_t target = 0, i = 0; target < target_count; target++) {
            double least = INFINITY;
            for (; i < work->ends[target]; i++) {
                least = wp_min(work->table[merged[i].node] + merged[i].cost, least);
            }
            *costs++ = least;
        }
        clear(work->table, work->hubs->labels[WP_FORWARD], work->joins.items, work->joins.count);
    }
    return WP_OK;
}

wp_status wp_hubs_costs(const wp_hubs *hubs, wp_join_end *join, void *context, size_t source_count,
                        size_t target_count, double *costs)
{
    matrix work = {hubs, join, context, .table = wp_allocate(hubs->node_count, sizeof(double)),
                   .ends = wp_allocate(target_count, sizeof(size_t))};
    wp_status status = fill(&work, source_count, target_count, costs);
    WP_ARRAY_FREE(&work.joins);
    WP_ARRAY_FREE(&work.merged);
    wp_free(work.table);
    wp_free(work.ends);
    return status;
}
