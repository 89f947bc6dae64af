/* Three walkers on a grid that steer by the direction of their goal: direct, wall-trace and
 * random-trace. The last follows the outline of an obstacle, as the Bug algorithms do. */
#include "base/assert.h"
#include "grid/search/search_graph.h"
#include "walkers/graph_walk.h"

/* The directions, in the order in which a walker turns through them. */
static const wp_cell compass[] = {{0, 1},  {1, 1},   {1, 0},  {1, -1},
                                  {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}};

enum {
    DIRECTIONS = WP_COUNT(compass),
    NO_DIRECTION = DIRECTIONS
};

/* The state of a walker that is following an obstacle. */
typedef struct contact {
    wp_cell cell;
    wp_cell wall; /* the neighbour that it turns away from */
} contact;

typedef struct grid_walker {
    const wp_grid_graph *graph;
    wp_cell aim;
    /* For random-trace. */
    size_t turn;         /* added to a direction to turn; 0 unless it is following an obstacle */
    double met_distance; /* its distance from the aim when it met the obstacle */
    contact first;
    contact latest;
} grid_walker;

static wp_cell beside(wp_cell cell, size_t direction)
{
    return (wp_cell){cell.x + compass[direction].x, cell.y + compass[direction].y};
}

static bool cells_equal(wp_cell a, wp_cell b)
{
    return a.x == b.x && a.y == b.y;
}

/* The direction given by the signs of the difference, or NO_DIRECTION for the same cell. */
static size_t direction_between(wp_cell from, wp_cell to)
{
    wp_cell signs = {wp_sign(to.x - from.x), wp_sign(to.y - from.y)};
    size_t direction = 0;
    while (direction < DIRECTIONS && !cells_equal(compass[direction], signs)) {
        direction++;
    }
    return direction;
}

static wp_moves move_of(size_t direction)
{
    return wp_move(4 * compass[direction].y + compass[direction].x);
}

/* A hex has no neighbour in two of the directions. */
static bool has_neighbour(const grid_walker *walker, wp_cell cell, size_t direction)
{
    return wp_joining_moves(walker->graph->grid->frame.topology, true, cell) & move_of(direction);
}

/* The straight step towards the aim: along the longer axis or, on hexes, to the next row or column.
 * On diamonds it leads into the quadrant that holds the aim. */
static size_t straight_heading(const grid_walker *walker, wp_cell cell)
{
    wp_topology topology = walker->graph->grid->frame.topology;
    wp_cell aim = walker->aim;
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

/* The direction of the aim, or the straight step if this grid has no such diagonal. */
static size_t heading(const grid_walker *walker, wp_cell cell)
{
    size_t direction = direction_between(cell, walker->aim);
    bool exists =
        direction == NO_DIRECTION || (walker->graph->move_model.rule != WP_DIAGONAL_NEVER &&
                                      !wp_has_diamonds(walker->graph->grid->frame.topology) &&
                                      has_neighbour(walker, cell, direction));
    return exists ? direction : straight_heading(walker, cell);
}

static wp_cell cell_of(const wp_graph_walk *walk)
{
    return wp_cell_at(&((const grid_walker *)walk->plan.memory)->graph->move_model.layout,
                      walk->node);
}

/* NULL if the walker may not step that way. */
static const wp_edge *edge_towards(const wp_graph_walk *walk, size_t direction)
{
    const wp_layout *layout = &((const grid_walker *)walk->plan.memory)->graph->move_model.layout;
    for (size_t i = 0; direction != NO_DIRECTION && i < walk->edge_count; i++) {
        if (cells_equal(wp_cell_at(layout, walk->edges[i].node),
                        beside(cell_of(walk), direction))) {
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

static double distance_to_aim(const grid_walker *walker, wp_cell cell)
{
    wp_metric ruler = wp_ruler_of(&walker->graph->grid->frame);
    return wp_measure(&ruler, cell, walker->aim);
}

/* Whether the walker could step in this direction if it were in that cell. */
static bool can_step(const grid_walker *walker, wp_cell cell, size_t direction)
{
    const wp_grid *grid = walker->graph->grid;
    wp_moves moves = wp_moves_from(wp_open_around(&grid->rows, cell), grid->frame.topology,
                                   walker->graph->move_model.rule, cell);
    wp_cell next = beside(cell, direction);
    return (moves & move_of(direction)) &&
           (!wp_grid_stops(grid, next) || cells_equal(next, walker->aim));
}

/* The direction in which to approach the aim. On squares, only a cell that blocks a straight step
 * counts as an obstacle. One that blocks a diagonal may not lie between the walker and its aim at
 * all, and going round it would gain nothing. */
static size_t approach(const grid_walker *walker, wp_cell cell)
{
    size_t direction = heading(walker, cell);
    bool has_squares = walker->graph->grid->frame.topology == WP_SQUARES;
    return direction != NO_DIRECTION && has_squares && !can_step(walker, cell, direction)
               ? straight_heading(walker, cell)
               : direction;
}

/* Whether heading for the aim would bring the walker nearer to it than where it met the obstacle. A
 * single free step is not enough: in a bay, that leads back to where it was stopped. */
static bool is_way_free(wp_graph_walk *walk, const grid_walker *walker)
{
    wp_cell cell = cell_of(walk);
    do {
        size_t direction = approach(walker, cell);
        if (direction == NO_DIRECTION || !can_step(walker, cell, direction)) {
            return false;
        }
        cell = beside(cell, direction);
        walk->walk.work++;
    } while (distance_to_aim(walker, cell) >= walker->met_distance);
    return true;
}

/* Turns away from the wall until a step is possible. The last neighbour that it turned past becomes
 * the wall for the next step, so the obstacle stays on the same hand. */
static const wp_edge *follow_wall(wp_graph_walk *walk, grid_walker *walker)
{
    wp_cell cell = cell_of(walk);
    WP_ASSERT(walker->turn != 0 && walk->edge_count > 0);
    size_t direction = direction_between(cell, walker->latest.wall);
    const wp_edge *edge = NULL;
    while (!(edge = edge_towards(walk, direction))) {
        direction = (direction + walker->turn) % DIRECTIONS;
    }
    size_t passed = direction;
    do {
        passed = (passed + DIRECTIONS - walker->turn) % DIRECTIONS;
    } while (!has_neighbour(walker, cell, passed));
    walker->latest = (contact){beside(cell, direction), beside(cell, passed)};
    wp_frame frame = {.cell_size = {1, 1}, walker->graph->grid->frame.topology};
    if (wp_has_diamonds(frame.topology)) {
        /* On diamonds that neighbour touches the next cell only at a corner, so take the next
         * cell's own neighbour on the same side. */
        wp_point middle = wp_between(wp_cell_centre(&frame, walker->latest.cell),
                                     wp_cell_centre(&frame, walker->latest.wall), 0.5);
        walker->latest.wall =
            wp_frame_cell(&frame, wp_between(wp_cell_centre(&frame, cell), middle, 2));
    }
    return edge;
}

static const wp_edge *choose_around(wp_graph_walk *walk)
{
    grid_walker *walker = walk->plan.memory;
    if (walker->turn != 0 && !is_way_free(walk, walker)) {
        const wp_edge *edge = follow_wall(walk, walker);
        bool has_gone_round = cells_equal(walker->latest.cell, walker->first.cell) &&
                              cells_equal(walker->latest.wall, walker->first.wall);
        return has_gone_round ? NULL : edge;
    }
    walker->turn = 0;
    wp_cell cell = cell_of(walk);
    size_t direction = approach(walker, cell);
    const wp_edge *edge = edge_towards(walk, direction);
    if (!edge && direction != NO_DIRECTION) {
        walker->turn = wp_random_below(&walk->random, 2) == 0 ? 1 : DIRECTIONS - 1;
        walker->met_distance = distance_to_aim(walker, cell);
        walker->latest.wall = beside(cell, direction);
        edge = follow_wall(walk, walker);
        walker->first = walker->latest;
    }
    return edge;
}

static wp_status start(wp_search *search, wp_walk_plan plan)
{
    const wp_grid_graph *graph = (const wp_grid_graph *)plan.graph;
    if (!wp_walk_has_one_aim(search)) {
        return WP_NEEDS_PLAIN_QUERY;
    }
    grid_walker *walker = plan.memory = wp_arena_allocate(&search->arena, 1, sizeof *walker);
    WP_TRY_ALLOC(walker);
    *walker = (grid_walker){graph, wp_frame_cell(&graph->grid->frame, wp_walk_aim(search))};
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
