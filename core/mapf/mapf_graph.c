#include "mapf/mapf_graph.h"

#include "graph/node_graph.h"
#include "grid/moves.h"

wp_status wp_mapf_graph_create(wp_mapf_graph *graph, wp_mapf_graph_kind kind, const wp_space *space,
                               const wp_movement *movement, wp_arena *arena)
{
    *graph = (wp_mapf_graph){.kind = kind, .space = space, .movement = *movement, .arena = arena};
    if (kind == WP_MAPF_GRID) {
        const wp_grid *grid = graph->grid = (const wp_grid *)space;
        graph->has_diagonals =
            grid->frame.topology == WP_SQUARES && movement->diagonal != WP_DIAGONAL_NEVER;
        graph->band_bits = grid->cells.layout.band_bits - 2; /* a block is a quarter as high */
        graph->span = wp_layout_span(&grid->cells.layout);
    } else if (kind == WP_MAPF_NETWORK) {
        WP_TRY(wp_query_graph_create(&graph->query_graph, (const wp_network *)space,
                                     &graph->movement, NULL, WP_ANY_COMPONENT, arena));
        graph->span = graph->query_graph.node_count;
    } else {
        graph->span = ((const wp_node_graph *)space)->span;
        graph->is_directed = ((const wp_node_graph *)space)->is_directed;
    }
    graph->is_directed |= wp_has_directed_link(movement->offmesh_links);
    graph->blocks =
        wp_arena_zeroed(arena, graph->span / WP_BLOCK_NODES + 1, sizeof(wp_mapf_node *));
    return graph->blocks ? WP_OK : WP_NO_MEMORY;
}

void wp_mapf_graph_free(wp_mapf_graph *graph)
{
    wp_query_edges_free(&graph->lines);
}

static wp_status touch(wp_mapf_graph *graph, wp_node node)
{
    wp_mapf_node **block = &graph->blocks[node >> WP_BLOCK_BITS];
    if (!*block) {
        *block = wp_arena_allocate(graph->arena, WP_BLOCK_NODES, sizeof **block);
        WP_TRY_ALLOC(*block);
        for (size_t i = 0; i < WP_BLOCK_NODES; i++) {
            (*block)[i] = (wp_mapf_node){.occupant = WP_NOBODY, .claimant = WP_NOBODY};
        }
    }
    return WP_OK;
}

/* The node for a location's index. */
static wp_node node_of(const wp_mapf_graph *graph, uint32_t index)
{
    return graph->grid ? wp_mapf_graph_node(graph, wp_cell_at(&graph->grid->cells.layout, index))
                       : index;
}

wp_status wp_mapf_graph_find(wp_mapf_graph *graph, const wp_location *location, wp_node *node)
{
    wp_location found = *location;
    if (graph->kind == WP_MAPF_NETWORK) {
        WP_TRY(graph->space->methods->nearest_node(graph->space, location, &found));
    }
    *node = found.ground == WP_GROUND_WALKABLE ? node_of(graph, found.index) : WP_NO_NODE;
    if (*node == WP_NO_NODE) {
        return WP_OK;
    }
    WP_TRY(touch(graph, *node));
    return wp_mapf_graph_explore(graph, *node);
}

wp_point wp_mapf_graph_point(const wp_mapf_graph *graph, wp_node node)
{
    if (graph->grid) {
        return wp_cell_centre(&graph->grid->frame, wp_mapf_graph_cell(graph, node));
    }
    if (graph->kind == WP_MAPF_NETWORK) {
        return wp_query_graph_point(&graph->query_graph, node);
    }
    return wp_node_point(&((const wp_node_graph *)graph->space)->pages, node);
}

static wp_status add_neighbour(wp_mapf_graph *graph, wp_node node, wp_node other)
{
    if (other != node) {
        WP_TRY_ALLOC(WP_ARENA_PUSH(graph->arena, &graph->found, other));
    }
    return touch(graph, other);
}

static wp_status add_steps(wp_mapf_graph *graph, wp_node node)
{
    const wp_grid *grid = graph->grid;
    wp_cell cell = wp_mapf_graph_cell(graph, node);
    for (wp_moves moves = wp_moves_from(wp_open_around(&grid->rows, cell), grid->frame.topology,
                                        graph->movement.diagonal, cell);
         moves != 0; moves &= moves - 1) {
        wp_cell step = wp_step_of(__builtin_ctz(moves));
        WP_TRY(add_neighbour(
            graph, node, wp_mapf_graph_node(graph, (wp_cell){cell.x + step.x, cell.y + step.y})));
    }
    return WP_OK;
}

static wp_status add_lines(wp_mapf_graph *graph, wp_node node)
{
    graph->lines.work = 0;
    WP_TRY(wp_query_graph_expand(&graph->query_graph, node, &graph->lines));
    graph->work += graph->lines.work;
    for (size_t i = 0; i < graph->lines.edges.count; i++) {
        WP_TRY(add_neighbour(graph, node, graph->lines.edges.items[i].node));
    }
    return WP_OK;
}

static wp_status add_edges(wp_mapf_graph *graph, wp_node node, wp_direction direction)
{
    const wp_node_graph *nodes = (const wp_node_graph *)graph->space;
    const wp_edge_list *list = wp_node_graph_edges(nodes, node, direction);
    for (size_t i = 0; i < wp_degree(list); i++) {
        wp_node ends[] = {node, list->edges[i].node};
        if (!nodes->barriers || !wp_barriers_block_edge(nodes->barriers, ends[direction],
                                                        ends[!direction], &graph->work)) {
            WP_TRY(add_neighbour(graph, node, ends[1]));
        }
    }
    return WP_OK;
}

static wp_status add_links(wp_mapf_graph *graph, wp_node node, wp_direction direction)
{
    const wp_offmesh_links *offmesh_links = graph->movement.offmesh_links;
    bool is_network = graph->kind == WP_MAPF_NETWORK;
    uint32_t index =
        graph->grid ? wp_cell_index(&graph->grid->cells.layout, wp_mapf_graph_cell(graph, node))
                    : node;
    uint32_t end = is_network ? wp_query_graph_end_at(&graph->query_graph, node)
                              : wp_offmesh_links_first_end(offmesh_links, index);
    if (end == WP_NO_END) {
        return WP_OK;
    }
    WP_OFFMESH_LINKS_EACH(offmesh_link, offmesh_links, end, direction)
    {
        uint32_t exit = wp_offmesh_link_exit(offmesh_link, direction);
        if (isfinite(wp_offmesh_link_cost(offmesh_link, &graph->movement.prices))) {
            WP_TRY(add_neighbour(graph, node,
                                 is_network ? graph->query_graph.first_end + exit
                                            : node_of(graph, offmesh_links->ends[exit].index)));
        }
    }
    return WP_OK;
}

static wp_status list_neighbours(wp_mapf_graph *graph, wp_node node, wp_direction direction)
{
    graph->found.count = 0;
    if (graph->grid) {
        WP_TRY(add_steps(graph, node));
    } else if (graph->kind == WP_MAPF_NETWORK) {
        WP_TRY(add_lines(graph, node));
    } else {
        WP_TRY(add_edges(graph, node, direction));
    }
    if (graph->movement.offmesh_links) {
        WP_TRY(add_links(graph, node, direction));
    }
    size_t count = graph->found.count;
    wp_neighbours *adjacent =
        wp_arena_allocate(graph->arena, 1, sizeof *adjacent + count * sizeof(wp_node));
    WP_TRY_ALLOC(adjacent);
    adjacent->count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        adjacent->nodes[i] = graph->found.items[i];
    }
    wp_mapf_node_at(graph, node)->adjacent[direction] = adjacent;
    graph->work += 1 + (int64_t)count / 8;
    return WP_OK;
}

wp_status wp_mapf_graph_list_neighbours(wp_mapf_graph *graph, wp_node node)
{
    WP_TRY(list_neighbours(graph, node, WP_FORWARD));
    if (graph->is_directed) {
        return list_neighbours(graph, node, WP_BACKWARD);
    }
    wp_mapf_node_at(graph, node)->adjacent[WP_BACKWARD] = wp_successors_of(graph, node);
    return WP_OK;
}
