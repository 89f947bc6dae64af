#include "graph/route.h"

#include "search/estimate.h"
#include "search/floods/graph_flood.h"

typedef struct route {
    wp_graph graph;
    wp_node_pages pages;
    const wp_barriers *barriers;
    wp_direction direction;
    wp_direction lists; /* which of a node's two lists to follow */
    wp_heuristic heuristic;
    wp_point goal;
    const wp_goals *goals;
} route;

static wp_point point_of(const wp_graph *graph, wp_node node)
{
    return wp_node_point(&((const route *)graph)->pages, node);
}

static double estimate(const wp_graph *graph, wp_node node)
{
    const route *r = (const route *)graph;
    return graph->least_rate * wp_estimate(r->heuristic, point_of(graph, node), r->goal);
}

static double shortfall(const wp_graph *graph, wp_node node)
{
    const wp_goals *goals = ((const route *)graph)->goals;
    size_t target = 0;
    return wp_goals_shortfall(goals, wp_goals_distance(goals, point_of(graph, node), &target));
}

static bool is_goal(const wp_graph *graph, wp_node node, size_t *target)
{
    const route *r = (const route *)graph;
    return wp_node_exists(&r->pages, node) &&
           wp_goals_shortfall(r->goals,
                              wp_goals_distance(r->goals, point_of(graph, node), target)) == 0 &&
           !wp_barriers_block_node(r->barriers, node);
}

static double estimate_goals(const wp_graph *graph, wp_node node)
{
    const route *r = (const route *)graph;
    return graph->least_rate * wp_estimate_goals(r->heuristic, r->goals, point_of(graph, node));
}

static size_t expand(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges)
{
    (void)parent;
    const route *r = (const route *)graph;
    const wp_edge_list *list = wp_node_edges(&r->pages, node, r->lists);
    size_t count = wp_degree(list);
    for (size_t i = 0; i < count; i++) {
        edges[i] = list->edges[i];
    }
    graph->extra_work += (int64_t)count / 8;
    return count;
}

static size_t expand_overlaid(wp_graph *graph, wp_node node, wp_node parent, wp_edge *edges)
{
    const route *r = (const route *)graph;
    bool is_forward = r->direction == WP_FORWARD;
    size_t count = expand(graph, node, parent, edges);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        wp_node other = edges[i].node;
        edges[kept] = edges[i];
        kept += !wp_barriers_block_edge(r->barriers, is_forward ? node : other,
                                        is_forward ? other : node, &graph->extra_work);
    }
    return kept;
}

static wp_status refine(const wp_graph *graph, const wp_node *chain, size_t count, wp_path *path)
{
    const wp_node_pages *pages = &((const route *)graph)->pages;
    wp_positions *points = &path->points;
    WP_TRY_ALLOC(WP_RESERVE(points, count));
    points->items[points->count++] = (wp_position){point_of(graph, chain[0])};
    for (size_t i = 1; i < count; i++) {
        wp_point last = WP_LAST(points).point;
        wp_point next = point_of(graph, chain[i]);
        wp_point before = points->items[points->count > 1 ? points->count - 2 : 0].point;
        path->cost += wp_edge_to(wp_node_edges(pages, chain[i - 1], WP_FORWARD), chain[i])->cost;
        path->length += wp_distance(last, next);
        double onward =
            (last.x - before.x) * (next.x - last.x) + (last.y - before.y) * (next.y - last.y);
        bool goes_straight_on = wp_twice_area(before, last, next) == 0 && onward > 0;
        if (goes_straight_on && path->detail != WP_DETAIL_CELLS) {
            points->count--;
        }
        points->items[points->count++] = (wp_position){next};
    }
    return WP_OK;
}

static route route_over(const wp_node_graph *graph, wp_direction direction, const wp_goals *goals)
{
    double rate = graph->extremes.least_rate;
    return (route){
        .graph = {.expand = graph->barriers ? expand_overlaid : expand,
                  .estimate = goals ? estimate_goals : estimate,
                  .point_of = point_of,
                  .refine = refine,
                  .is_goal = goals ? is_goal : NULL,
                  .shortfall = shortfall,
                  .least_rate = isfinite(rate) ? rate : 0,
                  .node_count = graph->span,
                  .max_degree = graph->max_degree},
        .pages = graph->pages,
        .barriers = graph->barriers,
        .direction = direction,
        .lists = graph->is_directed ? direction : WP_FORWARD,
        .goals = goals,
    };
}

wp_graph *wp_node_graph_route(const wp_space *space, wp_search *search)
{
    wp_path_options *options = &search->options;
    /* Unless it is known where the path will end, there is no node to spread back from. */
    options->direction = options->goals || options->partial ? WP_FORWARD : options->direction;
    const wp_location *start = options->direction == WP_FORWARD ? &search->start : &search->goal;
    const wp_location *goal = options->direction == WP_FORWARD ? &search->goal : &search->start;
    route *r = wp_arena_allocate(&search->arena, 1, sizeof *r);
    if (!r) {
        return NULL;
    }
    *r = route_over((const wp_node_graph *)space, options->direction, options->goals);
    r->graph.start = start->index;
    r->graph.goal = options->goals ? WP_NO_NODE : goal->index;
    r->graph.consistent = wp_estimate_is_consistent(options->heuristic);
    r->heuristic = options->heuristic;
    r->goal = goal->point;
    return &r->graph;
}

wp_status wp_node_graph_start(const wp_space *space, wp_search *search)
{
    wp_graph *graph = wp_node_graph_route(space, search);
    WP_TRY_ALLOC(graph);
    return wp_run_on_graph(search, graph);
}

static wp_status read_node(const wp_flood *flood, wp_position position, wp_reading *reading)
{
    const wp_graph_flood *graph_flood = (const wp_graph_flood *)flood;
    wp_location found = wp_locate(flood->space, position, WP_ANY_COMPONENT);
    const wp_record *record =
        found.ground == WP_GROUND_WALKABLE ? wp_graph_flood_record(graph_flood, found.index) : NULL;
    *reading = record ? (wp_reading){found.ground,
                                     record->cost,
                                     {point_of(graph_flood->graph, record->parent)}}
                      : (wp_reading){found.ground, INFINITY, position};
    return WP_OK;
}

typedef struct seeding {
    wp_graph_flood *flood;
    wp_status status;
} seeding;

static double seed_if_goal(void *context, uint32_t node)
{
    seeding *work = context;
    size_t target = 0;
    if (work->status == WP_OK && is_goal(work->flood->graph, node, &target)) {
        work->status = wp_graph_flood_seed(work->flood, node, 0);
    }
    return 0;
}

/* Of several nodes at one point, a path starts at the first and may end at any. */
static wp_status seed_point(wp_graph_flood *flood, const wp_shape *shape)
{
    const wp_node_graph *graph = (const wp_node_graph *)flood->flood.space;
    wp_point point = wp_shape_anchor(shape);
    if (flood->flood.options.direction == WP_FORWARD) {
        wp_location found = wp_locate(&graph->space, (wp_position){point}, WP_ANY_COMPONENT);
        return found.ground == WP_GROUND_WALKABLE ? wp_graph_flood_seed(flood, found.index, 0)
                                                  : WP_OK;
    }
    seeding work = {flood, WP_OK};
    wp_node_index_search(&graph->index, &graph->pages, graph->span, point, 0, seed_if_goal, &work);
    return work.status;
}

static wp_status prepare(wp_graph_flood *flood)
{
    const wp_space *space = flood->flood.space;
    const wp_flood_options *options = &flood->flood.options;
    for (size_t i = 0; options->sources->are_points && i < options->sources->count; i++) {
        WP_TRY(seed_point(flood, &options->sources->targets[i].shape));
    }
    for (size_t i = 0; i < options->wanted_count; i++) {
        wp_location found = wp_locate(space, options->wanted[i], WP_ANY_COMPONENT);
        if (found.ground == WP_GROUND_WALKABLE) {
            WP_TRY(wp_graph_flood_want(flood, found.index));
        }
    }
    return WP_OK;
}

wp_status wp_node_graph_flood(const wp_space *space, const wp_flood_options *options,
                              wp_flood **flood)
{
    route r = route_over((const wp_node_graph *)space, options->direction, options->sources);
    /* Points are looked up, which spares asking every node. */
    r.graph.is_goal = options->sources->are_points ? NULL : is_goal;
    wp_graph_flood *graph_flood =
        wp_graph_flood_create(space, options, &r.graph, sizeof r, read_node);
    WP_TRY_ALLOC(graph_flood);
    return wp_flood_deliver(flood, &graph_flood->flood, prepare(graph_flood));
}
