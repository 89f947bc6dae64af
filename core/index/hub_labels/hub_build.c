/* Builds hub labels by pruned landmark labelling (Akiba, Iwata and Yoshida, 2013).
 *
 * Nodes become hubs one by one, the most important first. Dijkstra's search spreads from each hub
 * and adds it to the label of every node that it settles, but is pruned wherever earlier hubs
 * already give the cost. So the searches soon become small. The same search, run from random nodes,
 * samples the paths that no hub covers yet, and the sample decides the hub order (hub_order.h). */
#include "base/assert.h"
#include "base/random.h"
#include "index/build_budget.h"
#include "index/hub_labels/hub_order.h"
#include "index/hub_labels/label_storage.h"

enum {
    TREES_PER_NODE = 10, /* how many sampled trees each node is in, on average */
    RESAMPLE_RATIO = 8, /* a sample is used until only one in this many of its paths is uncovered */
};

/* Sums of the same costs in a different order must compare equal. Otherwise labels would grow with
 * every path of equal cost. */
#define TIE (1 + 1e-13)

/* The share of its budget that a build may spend, however hopeless it looks. */
#define MIN_BUDGET_SHARE 0.08

typedef struct visit {
    double cost;     /* INFINITY between searches; negative once the node is a hub */
    uint32_t parent; /* a position in `tree` */
    uint32_t edge;   /* the edge that the node was reached by */
} visit;

typedef struct builder {
    wp_hubs *hubs;
    wp_index_budget *budget;
    size_t scratch_bytes;
    wp_index_budget first_budget; /* the budget when labelling began */
    double first_tree_size;       /* the greatest mean size of a sample's trees so far */
    double tree_size;             /* the mean size in the latest sample */
    wp_csr_graph graphs[2];       /* by wp_direction */
    uint32_t *reversed_firsts;
    wp_edge *reversed_edges;

    size_t hub_count;
    wp_node *waiting; /* the nodes that were not hubs when the round began */
    size_t waiting_count;
    wp_random random;
    wp_hub_forest forest;

    /* The state of one pruned search. */
    double *root_costs; /* by hub; INFINITY between searches */
    visit *visits;
    wp_node *touched;
    size_t touched_count;
    wp_tree_node *tree;
    size_t tree_count;
    wp_heap open;
} builder;

static bool is_hub(const builder *build, wp_node node)
{
    return build->visits[node].cost < 0;
}

/* Whether the root's label and this one already give a path of this cost. It reads the latest hubs
 * first, because they are the nearest and the likeliest to be on the path. */
static bool is_covered(const builder *build, wp_hub_label label, double cost, uint64_t *comparisons)
{
    double enough = cost * TIE;
    size_t left = label.count;
    while (left > 0 &&
           build->root_costs[label.entries[left - 1].hub] + label.entries[left - 1].cost > enough) {
        left--;
    }
    *comparisons += label.count - left;
    return left > 0;
}

static wp_status relax(builder *build, const wp_csr_graph *graph, wp_edge_range range, double cost)
{
    const wp_edge *edge = graph->edges + range.first;
    const wp_edge *end = graph->edges + range.end;
    WP_TRY_ALLOC(wp_heap_reserve(&build->open, (size_t)(end - edge)));
    for (; edge != end; edge++) {
        visit *next = &build->visits[edge->node];
        double total = cost + edge->cost;
        if (total * TIE < next->cost) {
            if (isinf(next->cost)) {
                build->touched[build->touched_count++] = edge->node;
            }
            *next =
                (visit){total, (uint32_t)build->tree_count - 1, (uint32_t)(edge - graph->edges)};
            wp_heap_push(&build->open, wp_heap_key_of(total, edge->node));
        }
    }
    return WP_OK;
}

/* Sets `tree` to the cheapest paths from `root`, or to it, that no hub covers. */
static wp_status grow_tree(builder *build, wp_node root, wp_direction direction)
{
    const wp_csr_graph *graph = &build->graphs[direction];
    const wp_hub_label *labels = build->hubs->labels[wp_opposite(direction)];
    wp_hub_label root_label = build->hubs->labels[direction][root];
    for (size_t i = 0; i < root_label.count; i++) {
        build->root_costs[root_label.entries[i].hub] = root_label.entries[i].cost;
    }
    build->visits[root] = (visit){0, 0};
    build->touched[0] = root;
    build->touched_count = 1;
    build->tree_count = 0;
    wp_heap_push(&build->open, root);
    uint64_t comparisons = root_label.count;
    for (; build->open.count > 0; comparisons += 32) {
        wp_heap_key key = wp_heap_pop(&build->open);
        wp_node node = (wp_node)key;
        visit at = build->visits[node];
        if (wp_heap_cost(key) == at.cost &&
            (node == root || !is_covered(build, labels[node], at.cost, &comparisons))) {
            build->tree[build->tree_count++] = (wp_tree_node){node, at.parent};
            wp_edge_range range =
                graph->taut_successors && node != root
                    ? graph->taut_successors[at.edge]
                    : (wp_edge_range){graph->firsts[node], graph->firsts[node + 1]};
            WP_TRY(relax(build, graph, range, at.cost));
            comparisons += 2 * (uint64_t)(range.end - range.first);
        }
    }
    for (size_t i = 0; i < root_label.count; i++) {
        build->root_costs[root_label.entries[i].hub] = INFINITY;
    }
    return wp_allow_work(build->budget, comparisons / 2);
}

static void forget_tree(builder *build)
{
    for (size_t i = 0; i < build->touched_count; i++) {
        build->visits[build->touched[i]].cost = INFINITY;
    }
}

static wp_status grow_label(builder *build, wp_hub_label *label)
{
    uint32_t extra = 8 + label->capacity / 4;
    if (label->capacity + extra > WP_LONGEST_LABEL) {
        return WP_OVER_BUDGET;
    }
    WP_TRY(wp_allow_bytes(build->budget, extra, sizeof(wp_hub_entry)));
    wp_hub_entry *entries = wp_reallocate(label->entries, label->capacity + extra, sizeof *entries);
    WP_TRY_ALLOC(entries);
    *label = (wp_hub_label){entries, label->count, label->capacity + extra};
    return WP_OK;
}

/* The next node towards the latest hub: the node's parent, or a later node if the parent can be
 * skipped. */
static wp_node next_of(const builder *build, const wp_hub_label *labels, size_t position)
{
    const wp_csr_graph *graph = &build->graphs[WP_FORWARD];
    wp_tree_node item = build->tree[position];
    wp_node parent = build->tree[item.parent].node;
    if (!graph->can_skip || item.parent == 0) {
        return parent;
    }
    wp_node beyond = labels[parent].entries[labels[parent].count - 1].next;
    double cost = build->visits[item.node].cost - build->visits[beyond].cost;
    return graph->can_skip(graph->context, item.node, beyond, cost) ? beyond : parent;
}

static wp_status label_tree(builder *build, wp_hub_label *labels)
{
    for (size_t i = 0; i < build->tree_count; i++) {
        wp_node node = build->tree[i].node;
        wp_node next = next_of(build, labels, i);
        wp_hub_label *label = &labels[node];
        if (label->count == label->capacity) {
            WP_TRY(grow_label(build, label));
        }
        label->count++;
        label->entries[label->count - 1] =
            (wp_hub_entry){build->visits[node].cost, build->hub_count & (WP_MOST_HUB_NODES - 1),
                           next & (WP_MOST_HUB_NODES - 1), (uint16_t)(labels[next].count - 1)};
    }
    return wp_allow_work(build->budget, 8 * build->tree_count);
}

static wp_status make_hub(builder *build, wp_node node)
{
    WP_ASSERT(!is_hub(build, node));
    for (int side = 0; side <= build->graphs[0].is_directed; side++) {
        WP_TRY(grow_tree(build, node, (wp_direction)side));
        WP_TRY(label_tree(build, build->hubs->labels[wp_opposite((wp_direction)side)]));
        forget_tree(build);
    }
    build->visits[node].cost = -1;
    build->hub_count++;
    return WP_OK;
}

/* Fills the forest with trees from random roots. Sets `is_complete` if every node that is not yet a
 * hub was a root. */
static wp_status sample(builder *build, bool *is_complete)
{
    wp_node *waiting = build->waiting;
    size_t count = 0;
    for (size_t i = 0; i < build->waiting_count; i++) {
        waiting[count] = waiting[i];
        count += !is_hub(build, waiting[i]);
    }
    build->waiting_count = count;
    wp_hub_forest_clear(&build->forest);
    size_t used = 0;
    for (; used < count && build->forest.count < TREES_PER_NODE * count; used++) {
        size_t drawn = used + wp_random_below(&build->random, (uint32_t)(count - used));
        wp_node root = waiting[drawn];
        waiting[drawn] = waiting[used];
        waiting[used] = root;
        WP_TRY(grow_tree(build, root, used % 2 == 0 ? WP_FORWARD : WP_BACKWARD));
        wp_hub_forest_add(&build->forest, build->tree, build->tree_count);
        forget_tree(build);
    }
    *is_complete = used == count;
    build->tree_size = (double)build->forest.count / (double)used;
    build->first_tree_size = wp_max(build->first_tree_size, build->tree_size);
    wp_hub_forest_rank(&build->forest);
    return wp_allow_work(build->budget, 4 * build->forest.count + build->hubs->node_count);
}

/* Gives up early on a build that will not fit its budget. Each halving of the trees' size costs
 * about as much as the one before, until they are small, so the halvings so far predict the total.
 * The build fails if even a third of that total would exceed the budget. */
static wp_status refuse_if_hopeless(const builder *build)
{
    const wp_index_budget *first = &build->first_budget;
    double live_share = (double)build->forest.live_count / (double)build->forest.count;
    double left = log(1 + build->tree_size * live_share) / log(1 + build->first_tree_size);
    double spent = wp_max(1 - (double)build->budget->work / (double)first->work,
                          1 - (double)build->budget->bytes / (double)first->bytes);
    return spent > MIN_BUDGET_SHARE && spent > 3 * (1 - left) ? WP_OVER_BUDGET : WP_OK;
}

static wp_status run_round(builder *build)
{
    bool is_complete = false;
    WP_TRY(sample(build, &is_complete));
    size_t enough = is_complete ? 0 : build->forest.count / RESAMPLE_RATIO;
    while (build->forest.live_count > enough) {
        uint64_t work = 0;
        WP_TRY(refuse_if_hopeless(build));
        WP_TRY(make_hub(build, wp_hub_forest_take(&build->forest, &work)));
        WP_TRY(wp_allow_work(build->budget, work));
    }
    return WP_OK;
}

static wp_status reverse(builder *build, const wp_csr_graph *graph)
{
    size_t count = graph->node_count;
    uint32_t *firsts = build->reversed_firsts = wp_allocate_zeroed(count + 2, sizeof *firsts);
    wp_edge *edges = build->reversed_edges = wp_allocate(graph->firsts[count], sizeof *edges);
    WP_TRY_ALLOC(firsts && edges);
    for (size_t i = 0; i < graph->firsts[count]; i++) {
        firsts[graph->edges[i].node + 2]++;
    }
    for (size_t i = 0; i < count; i++) {
        firsts[i + 2] += firsts[i + 1];
    }
    for (wp_node node = 0; node < count; node++) {
        for (size_t i = graph->firsts[node]; i < graph->firsts[node + 1]; i++) {
            edges[firsts[graph->edges[i].node + 1]++] = (wp_edge){node, graph->edges[i].cost};
        }
    }
    build->graphs[WP_BACKWARD] = (wp_csr_graph){count, firsts, edges, true};
    return WP_OK;
}

static wp_status prepare(builder *build, const wp_csr_graph *graph)
{
    size_t count = graph->node_count;
    size_t forest_capacity = (TREES_PER_NODE + 1) * count;
    size_t reversed_count = graph->is_directed ? graph->firsts[count] + count : 0;
    size_t label_bytes = count * sizeof(wp_hub_label) << graph->is_directed;
    size_t bytes = wp_hub_forest_bytes(count, forest_capacity) + reversed_count * sizeof(wp_edge) +
                   count * (2 * sizeof(wp_node) + sizeof(double) + sizeof(visit) +
                            sizeof(wp_tree_node) + sizeof(wp_heap_key));
    if (count > WP_MOST_HUB_NODES) {
        return WP_OVER_BUDGET;
    }
    WP_TRY(wp_allow_bytes(build->budget, bytes + label_bytes, 1));
    build->scratch_bytes = bytes;
    wp_hubs *hubs = build->hubs = WP_NEW(wp_hubs);
    WP_TRY_ALLOC(hubs);
    *hubs = (wp_hubs){.node_count = count, .bytes = sizeof *hubs + label_bytes};
    hubs->labels[0] = wp_allocate_zeroed(count, sizeof(wp_hub_label));
    hubs->labels[1] =
        graph->is_directed ? wp_allocate_zeroed(count, sizeof(wp_hub_label)) : hubs->labels[0];
    build->waiting = wp_allocate(count, sizeof(wp_node));
    build->root_costs = wp_allocate(count, sizeof(double));
    build->visits = wp_allocate(count, sizeof(visit));
    build->touched = wp_allocate(count, sizeof(wp_node));
    build->tree = wp_allocate(count, sizeof(wp_tree_node));
    WP_TRY_ALLOC(hubs->labels[0] && hubs->labels[1] && build->waiting && build->root_costs &&
                 build->visits && build->touched && build->tree &&
                 wp_heap_reserve(&build->open, count));
    for (wp_node node = 0; node < count; node++) {
        build->waiting[build->waiting_count++] = node;
        build->root_costs[node] = build->visits[node].cost = INFINITY;
    }
    if (graph->is_directed) {
        WP_TRY(reverse(build, graph));
    }
    return wp_hub_forest_create(&build->forest, count, forest_capacity);
}

static wp_status trim(builder *build, wp_hub_label *label)
{
    wp_hub_entry *entries = wp_reallocate(label->entries, label->count, sizeof *entries);
    WP_TRY_ALLOC(entries);
    build->budget->bytes += (label->capacity - label->count) * sizeof *entries;
    build->hubs->bytes += wp_memory_size(entries);
    *label = (wp_hub_label){entries, label->count, label->count};
    return WP_OK;
}

static wp_status label_all(builder *build, const wp_csr_graph *graph)
{
    WP_TRY(prepare(build, graph));
    build->first_budget = *build->budget;
    while (build->hub_count < graph->node_count) {
        WP_TRY(run_round(build));
    }
    for (int side = 0; side <= graph->is_directed; side++) {
        for (size_t node = 0; node < graph->node_count; node++) {
            WP_TRY(trim(build, &build->hubs->labels[side][node]));
        }
    }
    return WP_OK;
}

wp_status wp_hubs_build(wp_hubs **hubs, const wp_csr_graph *graph, wp_index_budget *budget)
{
    WP_ASSERT(!graph->is_directed || !graph->taut_successors);
    size_t bytes_before = budget->bytes;
    builder build = {.budget = budget, .graphs = {*graph, *graph}};
    wp_status status = label_all(&build, graph);
    wp_hub_forest_destroy(&build.forest);
    wp_free(build.reversed_firsts);
    wp_free(build.reversed_edges);
    wp_free(build.waiting);
    wp_free(build.root_costs);
    wp_free(build.visits);
    wp_free(build.touched);
    wp_free(build.tree);
    WP_ARRAY_FREE(&build.open);
    if (status == WP_OK) {
        budget->bytes += build.scratch_bytes;
        *hubs = build.hubs;
    } else {
        budget->bytes = bytes_before;
        wp_hubs_destroy(build.hubs);
    }
    return status;
}
