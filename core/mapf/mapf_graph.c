#include "mapf/mapf_graph.h"

#include "graph/node_graph.h"
#include "grid/moves.h"

wp_status wp_mapf_graph_create(wp_mapf_graph *roads, wp_mapf_graph_kind kind, const wp_space *space,
                               const wp_movement *movement, wp_arena *arena)
{
    *roads = (wp_mapf_graph){.kind = kind, .space = space, .movement = *movement, .arena = arena};
    if (kind == WP_GRID_ROADS) {
        const wp_grid *grid = roads->grid = (const wp_grid *)space;
        roads->has_diagonals =
            grid->frame.topology == WP_SQUARES && movement->diagonal != WP_DIAGONAL_NEVER;
        roads->band_bits = grid->cells.layout.band_bits - 2; /* a block is a quarter as high */
        roads->span = wp_layout_span(&grid->cells.layout);
    } else if (kind == WP_NETWORK_ROADS) {
        WP_TRY(wp_query_graph_create(&roads->web, (const wp_network *)space, &roads->movement, NULL,
                                     WP_ANY_COMPONENT, arena));
        roads->span = roads->web.node_count;
    } else {
        roads->span = ((const wp_node_graph *)space)->span;
        roads->is_directed = ((const wp_node_graph *)space)->is_directed;
    }
    const wp_offmesh_links *offmesh_links = movement->offmesh_links;
    for (size_t i = 0; offmesh_links && i < offmesh_links->count; i++) {
        roads->is_directed |= offmesh_links->lists[WP_FORWARD][i].link->is_directed;
    }
    roads->blocks =
        wp_scratch_zeroed(arena, roads->span / WP_BLOCK_NODES + 1, sizeof(wp_junction *));
    return roads->blocks ? WP_OK : WP_NO_MEMORY;
}

void wp_mapf_graph_free(wp_mapf_graph *roads)
{
    wp_lines_free(&roads->lines);
}

static wp_status touch(wp_mapf_graph *roads, wp_node node)
{
    wp_junction **block = &roads->blocks[node >> WP_BLOCK_BITS];
    if (!*block) {
        *block = wp_arena_allocate(roads->arena, WP_BLOCK_NODES, sizeof **block);
        WP_TRY_ALLOC(*block);
        for (size_t i = 0; i < WP_BLOCK_NODES; i++) {
            (*block)[i] = (wp_junction){.occupant = WP_NOBODY, .claimant = WP_NOBODY};
        }
    }
    return WP_OK;
}

/* Of a location's index. */
static wp_node node_of(const wp_mapf_graph *roads, uint32_t index)
{
    return roads->grid ? wp_mapf_graph_node(roads, wp_cell_at(&roads->grid->cells.layout, index))
                       : index;
}

wp_status wp_mapf_graph_find(wp_mapf_graph *roads, const wp_location *location, wp_node *node)
{
    wp_location found = *location;
    if (roads->kind == WP_NETWORK_ROADS) {
        WP_TRY(roads->space->methods->nearest_node(roads->space, location, &found));
    }
    *node = found.ground == WP_GROUND_WALKABLE ? node_of(roads, found.index) : WP_NO_NODE;
    if (*node == WP_NO_NODE) {
        return WP_OK;
    }
    WP_TRY(touch(roads, *node));
    return wp_mapf_graph_explore(roads, *node);
}

wp_point wp_mapf_graph_point(const wp_mapf_graph *roads, wp_node node)
{
    return roads->grid ? wp_cell_centre(&roads->grid->frame, wp_mapf_graph_cell(roads, node))
           : roads->kind == WP_NETWORK_ROADS
               ? wp_query_graph_point(&roads->web, node)
               : wp_node_point(&((const wp_node_graph *)roads->space)->pages, node);
}

static wp_status add_way(wp_mapf_graph *roads, wp_node own, wp_node other)
{
    WP_TRY_ALLOC(own == other || WP_SCRATCH_PUSH(roads->arena, &roads->found, other));
    return touch(roads, other);
}

static wp_status add_steps(wp_mapf_graph *roads, wp_node node)
{
    const wp_grid *grid = roads->grid;
    wp_cell cell = wp_mapf_graph_cell(roads, node);
    for (wp_moves moves = wp_moves_from(wp_open_around(&grid->rows, cell), grid->frame.topology,
                                        roads->movement.diagonal, cell);
         moves != 0; moves &= moves - 1) {
        wp_cell step = wp_step_of(__builtin_ctz(moves));
        WP_TRY(add_way(roads, node,
                       wp_mapf_graph_node(roads, (wp_cell){cell.x + step.x, cell.y + step.y})));
    }
    return WP_OK;
}

static wp_status add_lines(wp_mapf_graph *roads, wp_node node)
{
    roads->lines.work = 0;
    WP_TRY(wp_query_graph_expand(&roads->web, node, &roads->lines));
    roads->work += roads->lines.work;
    for (size_t i = 0; i < roads->lines.edges.count; i++) {
        WP_TRY(add_way(roads, node, roads->lines.edges.items[i].node));
    }
    return WP_OK;
}

static wp_status add_edges(wp_mapf_graph *roads, wp_node node, wp_direction direction)
{
    const wp_node_graph *graph = (const wp_node_graph *)roads->space;
    const wp_edge_list *list = wp_node_graph_edges(graph, node, direction);
    for (size_t i = 0; i < wp_degree(list); i++) {
        wp_node ends[] = {node, list->edges[i].node};
        if (!graph->barriers || !wp_barriers_block_edge(graph->barriers, ends[direction],
                                                        ends[!direction], &roads->work)) {
            WP_TRY(add_way(roads, node, ends[1]));
        }
    }
    return WP_OK;
}

static wp_status add_links(wp_mapf_graph *roads, wp_node node, wp_direction direction)
{
    const wp_offmesh_links *offmesh_links = roads->movement.offmesh_links;
    bool is_web = roads->kind == WP_NETWORK_ROADS;
    uint32_t index =
        roads->grid ? wp_cell_index(&roads->grid->cells.layout, wp_mapf_graph_cell(roads, node))
                    : node;
    uint32_t end = is_web ? wp_query_graph_end_at(&roads->web, node)
                          : wp_offmesh_links_first_end(offmesh_links, index);
    if (end == WP_NO_END) {
        return WP_OK;
    }
    WP_OFFMESH_LINKS_EACH(offmesh_link, offmesh_links, end, direction)
    {
        uint32_t exit = wp_offmesh_link_exit(offmesh_link, direction);
        if (isfinite(wp_offmesh_link_cost(offmesh_link, &roads->movement.prices))) {
            WP_TRY(add_way(roads, node,
                           is_web ? roads->web.first_end + exit
                                  : node_of(roads, offmesh_links->ends[exit].index)));
        }
    }
    return WP_OK;
}

static wp_status list_ways(wp_mapf_graph *roads, wp_node node, wp_direction direction)
{
    roads->found.count = 0;
    WP_TRY(roads->grid                       ? add_steps(roads, node)
           : roads->kind == WP_NETWORK_ROADS ? add_lines(roads, node)
                                             : add_edges(roads, node, direction));
    WP_TRY(roads->movement.offmesh_links ? add_links(roads, node, direction) : WP_OK);
    size_t count = roads->found.count;
    wp_ways *ways = wp_arena_allocate(roads->arena, 1, sizeof *ways + count * sizeof(wp_node));
    WP_TRY_ALLOC(ways);
    ways->count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        ways->nodes[i] = roads->found.items[i];
    }
    wp_junction_at(roads, node)->ways[direction] = ways;
    roads->work += 1 + (int64_t)count / 8;
    return WP_OK;
}

wp_status wp_mapf_graph_list_ways(wp_mapf_graph *roads, wp_node node)
{
    WP_TRY(list_ways(roads, node, WP_FORWARD));
    if (roads->is_directed) {
        return list_ways(roads, node, WP_BACKWARD);
    }
    wp_junction_at(roads, node)->ways[WP_BACKWARD] = wp_ways_from(roads, node);
    return WP_OK;
}
