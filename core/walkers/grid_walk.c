/* Three walkers on a grid, which steer by the direction of their goal. */
#include "grid/search/search_graph.h"
#include "walkers/graph_walk.h"

/* The directions, in the order in which a walker turns through them. */
static const wp_cell compass[] = {{0, 1},  {1, 1},   {1, 0},  {1, -1},
                                  {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}};

enum {
    DIRECTIONS = WP_COUNT(compass),
    NO_DIRECTION = DIRECTIONS
};

/* How a walker that follows an obstacle stands to it. */
typedef struct contact {
    wp_cell cell;
    wp_cell wall; /* the neighbour that it turns away from */
} contact;

typedef struct tracer {
    const wp_grid_graph *graph;
    wp_cell aim;
    /* For random-trace. */
    size_t turn; /* to the next direction, one way round or the other; 0 while the way is free */
    double met_distance; /* from the aim, where it met the obstacle */
    contact first;
    contact latest;
} tracer;

static wp_cell beside(wp_cell cell, size_t direction)
{
    return (wp_cell){cell.x + compass[direction].x, cell.y + compass[direction].y};
}

static bool are_same(wp_cell a, wp_cell b)
{
    return a.x == b.x && a.y == b.y;
}

/* By the signs of the difference; NO_DIRECTION if there is none. */
static size_t direction_between(wp_cell from, wp_cell to)
{
    wp_cell way = {wp_sign(to.x - from.x), wp_sign(to.y - from.y)};
    size_t direction = 0;
    while (direction < DIRECTIONS && !are_same(compass[direction], way)) {
        direction++;
    }
    return direction;
}

static wp_moves move_of(size_t direction)
{
    return wp_move(4 * compass[direction].y + compass[direction].x);
}

/* A hex has no neighbour in two of the directions. */
static bool has_neighbour(const tracer *own, wp_cell cell, size_t direction)
{
    return wp_joining_moves(own->graph->grid->frame.topology, true, cell) & move_of(direction);
}

/* The straight step to the aim: along the longer way or, on hexes, to the next of their lines. A
 * diamond's leads into the quarter that the aim is in. */
static size_t straight_heading(const tracer *own, wp_cell cell)
{
    wp_topology topology = own->graph->grid->frame.topology;
    wp_cell aim = own->aim;
    if (wp_has_diamonds(topology)) {
        wp_frame frame = {.cell_size = {1, 1}, topology};
        wp_point from = wp_cell_centre(&frame, cell);
        wp_point to = wp_cell_centre(&frame, aim);
        wp_point side = wp_has_hex_columns(topology) ? (wp_point){1, 0.5} : (wp_point){0.5, 1};
        return direction_between(
            cell, wp_frame_cell(&frame, (wp_point){from.x + copysign(side.x, to.x - from.x),
                                                   from.y + copysign(side.y, to.y - from.y)}));
    }
    bool goes_across = topology == WP_SQUARES ? abs(aim.x - cell.x) >= abs(aim.y - cell.y)
                                              : wp_has_hex_columns(topology);
    return direction_between(cell,
                             goes_across ? (wp_cell){aim.x, cell.y} : (wp_cell){cell.x, aim.y});
}

/* The way to the aim, unless that is a diagonal that the grid never has. */
static size_t heading(const tracer *own, wp_cell cell)
{
    size_t direction = direction_between(cell, own->aim);
    bool exists =
        direction == NO_DIRECTION ||
        (own->graph->move_model.rule != WP_DIAGONAL_NEVER &&
         !wp_has_diamonds(own->graph->grid->frame.topology) && has_neighbour(own, cell, direction));
    return exists ? direction : straight_heading(own, cell);
}

static wp_cell cell_of(const wp_graph_walk *walk)
{
    return wp_cell_at(&((const tracer *)walk->plan.memory)->graph->move_model.layout, walk->node);
}

/* NULL if the walker may not step that way. */
static const wp_edge *edge_towards(const wp_graph_walk *walk, size_t direction)
{
    const wp_layout *layout = &((const tracer *)walk->plan.memory)->graph->move_model.layout;
    for (size_t i = 0; direction != NO_DIRECTION && i < walk->edge_count; i++) {
        if (are_same(wp_cell_at(layout, walk->edges[i].node), beside(cell_of(walk), direction))) {
            return &walk->edges[i];
        }
    }
    return NULL;
}

static const wp_edge *choose_direct(wp_graph_walk *walk)
{
    return edge_towards(walk, heading(walk->plan.memory, cell_of(walk)));
}

static const wp_edge *choose_unvisited(wp_graph_walk *walk)
{
    const wp_nodes *visited = &walk->search->nodes;
    size_t first = heading(walk->plan.memory, cell_of(walk));
    for (size_t i = 0; i < DIRECTIONS; i++) {
        const wp_edge *edge = edge_towards(walk, (first + i) % DIRECTIONS);
        if (edge && !wp_record_is_seen(visited, wp_nodes_at(visited, edge->node))) {
            return edge;
        }
    }
    return NULL;
}

static wp_status note_visit(wp_graph_walk *walk)
{
    wp_nodes *visited = &walk->search->nodes;
    wp_record *record = wp_nodes_write(visited, walk->node);
    WP_TRY_ALLOC(record);
    record->stamp = visited->stamp;
    return WP_OK;
}

static double distance_to_aim(const tracer *own, wp_cell cell)
{
    wp_metric ruler = wp_ruler_of(&own->graph->grid->frame);
    return wp_measure(&ruler, cell, own->aim);
}

/* As the walker would find it, were it in that cell. */
static bool may_step(const tracer *own, wp_cell cell, size_t direction)
{
    const wp_grid *grid = own->graph->grid;
    wp_moves moves = wp_moves_from(wp_open_around(&grid->rows, cell), grid->frame.topology,
                                   own->graph->move_model.rule, cell);
    wp_cell next = beside(cell, direction);
    return (moves & move_of(direction)) && (!wp_grid_stops(grid, next) || are_same(next, own->aim));
}

/* On squares, only what bars a straight step counts as an obstacle. One that bars a diagonal may
 * not lie between the walker and its aim at all, and going round it would gain nothing. */
static size_t approach(const tracer *own, wp_cell cell)
{
    size_t direction = heading(own, cell);
    bool has_squares = own->graph->grid->frame.topology == WP_SQUARES;
    return direction != NO_DIRECTION && has_squares && !may_step(own, cell, direction)
               ? straight_heading(own, cell)
               : direction;
}

/* Whether heading for the aim would get nearer to it than the walker was when it met the obstacle.
 * A single free step is not enough: in any bay, that leads back to where it was stopped. */
static bool is_way_free(wp_graph_walk *walk, const tracer *own)
{
    wp_cell cell = cell_of(walk);
    do {
        size_t direction = approach(own, cell);
        if (direction == NO_DIRECTION || !may_step(own, cell, direction)) {
            return false;
        }
        cell = beside(cell, direction);
        walk->walk.work++;
    } while (distance_to_aim(own, cell) >= own->met_distance);
    return true;
}

/* Turns from the wall until there is a step. The last neighbour that it turned past is the wall for
 * the next, so the obstacle stays on the same hand. */
static const wp_edge *follow(wp_graph_walk *walk, tracer *own)
{
    wp_cell cell = cell_of(walk);
    size_t direction = direction_between(cell, own->latest.wall);
    const wp_edge *edge = NULL;
    while (!(edge = edge_towards(walk, direction))) {
        direction = (direction + own->turn) % DIRECTIONS;
    }
    size_t passed = direction;
    do {
        passed = (passed + DIRECTIONS - own->turn) % DIRECTIONS;
    } while (!has_neighbour(own, cell, passed));
    own->latest = (contact){beside(cell, direction), beside(cell, passed)};
    wp_frame frame = {.cell_size = {1, 1}, own->graph->grid->frame.topology};
    if (wp_has_diamonds(frame.topology)) {
        /* That one touches the next cell only at a corner: the one on the same side of it does. */
        wp_point middle = wp_between(wp_cell_centre(&frame, own->latest.cell),
                                     wp_cell_centre(&frame, own->latest.wall), 0.5);
        own->latest.wall =
            wp_frame_cell(&frame, wp_between(wp_cell_centre(&frame, cell), middle, 2));
    }
    return edge;
}

static const wp_edge *choose_around(wp_graph_walk *walk)
{
    tracer *own = walk->plan.memory;
    if (own->turn != 0 && !is_way_free(walk, own)) {
        const wp_edge *edge = follow(walk, own);
        bool has_gone_round = are_same(own->latest.cell, own->first.cell) &&
                              are_same(own->latest.wall, own->first.wall);
        return has_gone_round ? NULL : edge;
    }
    own->turn = 0;
    wp_cell cell = cell_of(walk);
    size_t direction = approach(own, cell);
    const wp_edge *edge = edge_towards(walk, direction);
    if (!edge && direction != NO_DIRECTION) {
        own->turn = wp_random_below(&walk->random, 2) == 0 ? 1 : DIRECTIONS - 1;
        own->met_distance = distance_to_aim(own, cell);
        own->latest.wall = beside(cell, direction);
        edge = follow(walk, own);
        own->first = own->latest;
    }
    return edge;
}

static wp_status start(wp_search *search, wp_walk_plan plan)
{
    const wp_grid_graph *graph = (const wp_grid_graph *)plan.graph;
    WP_TRY(wp_walk_has_one_aim(search) ? WP_OK : WP_NEEDS_PLAIN_QUERY);
    tracer *own = plan.memory = wp_arena_allocate(&search->arena, 1, sizeof *own);
    WP_TRY_ALLOC(own);
    *own = (tracer){graph, wp_frame_cell(&graph->grid->frame, wp_walk_aim(search))};
    return wp_graph_walk_start(search, &plan);
}

static wp_status start_direct(wp_search *search, wp_graph *graph)
{
    return start(search, (wp_walk_plan){graph, choose_direct});
}

static wp_status start_wall_trace(wp_search *search, wp_graph *graph)
{
    WP_TRY(wp_nodes_begin(&search->nodes, graph->node_count, true));
    return start(search, (wp_walk_plan){graph, choose_unvisited, note_visit});
}

static wp_status start_random_trace(wp_search *search, wp_graph *graph)
{
    return start(search, (wp_walk_plan){graph, choose_around});
}

const wp_algorithm_def wp_direct_walk = {
    .runs_on = WP_RUNS_ON_GRIDS, .is_walker = true, .needs_one_aim = true, .start = start_direct};
const wp_algorithm_def wp_wall_trace = {.runs_on = WP_RUNS_ON_GRIDS,
                                        .is_walker = true,
                                        .needs_one_aim = true,
                                        .start = start_wall_trace};
const wp_algorithm_def wp_random_trace = {.runs_on = WP_RUNS_ON_GRIDS,
                                          .is_walker = true,
                                          .is_random = true,
                                          .needs_one_aim = true,
                                          .start = start_random_trace};
