#include "grid_world.h"

#include <math.h>
#include <stdlib.h>

#include "grid/space.h"
#include "harness.h"
#include "searching.h"

enum {
    OPEN,
    WALL
};

static void paint(wp_description *plan, wp_random *random, int side, wp_terrain terrain)
{
    int left = (int)wp_random_below(random, (uint32_t)plan->width);
    int top = (int)wp_random_below(random, (uint32_t)plan->height);
    int right = left + (int)wp_random_below(random, (uint32_t)side);
    int bottom = top + (int)wp_random_below(random, (uint32_t)side);
    for (int y = top; y <= bottom && y < plan->height; y++) {
        for (int x = left; x <= right && x < plan->width; x++) {
            plan->cells[y * plan->width + x] = terrain;
        }
    }
}

static wp_description open_plan(int width, int height, const double *prices)
{
    static const char *const names[GRID_TERRAINS] = {".", "#", "a", "b", "c"};
    wp_description plan = {.width = width, .height = height};
    plan.cells = wp_allocate_zeroed((size_t)width * (size_t)height, sizeof(wp_terrain));
    for (size_t i = 0; i < GRID_TERRAINS; i++) {
        REQUIRE_OK(wp_terrains_set(&plan.terrains, names[i], prices[i]));
    }
    return plan;
}

static grid_world build(wp_description *plan, wp_movement movement)
{
    grid_world world = {.width = plan->width,
                        .height = plan->height,
                        .movement = movement,
                        .frame = wp_cell_frame(WP_SQUARES)};
    size_t count = (size_t)plan->width * (size_t)plan->height;
    world.prices = calloc(count, sizeof(double));
    for (size_t i = 0; i < count; i++) {
        world.prices[i] = plan->terrains.prices.items[plan->cells[i]];
    }
    wp_map *map = NULL;
    REQUIRE_OK(wp_map_create(&map, plan, &unlimited));
    world.map = map;
    wp_description_free(plan);
    world.movement.prices = wp_map_prices(world.map, world.map->terrains->prices.items);
    wp_space_key space_key = {.space = WP_SPACE_GRID};
    wp_space_key_complete(&space_key, world.map, &world.movement);
    REQUIRE_OK(wp_space_build(&space_key, world.map, NULL, &unlimited, &world.space));
    return world;
}

grid_world grid_world_create(uint64_t seed, wp_diagonal rule, bool priced)
{
    /* Long thin grids cross many words of the bit rows, and large ones many tiles. */
    static const int sizes[][2] = {{8, 8}, {24, 24}, {40, 40}, {200, 9}, {9, 200}, {100, 100}};
    static const double diagonal_costs[] = {WP_SQRT2, WP_SQRT2, 1, 1.4, 1.5, 2};
    static const double prices[][GRID_TERRAINS] = {
        {1, INFINITY, 2, 4, 8}, {1, INFINITY, 0.25, 3, 0.7}, {0.1, INFINITY, 1e9, 0.3, 1e15}};
    wp_random random = {seed};
    const int *size = sizes[wp_random_below(&random, WP_COUNT(sizes))];
    wp_description plan = open_plan(1 + (int)wp_random_below(&random, (uint32_t)size[0]),
                                    1 + (int)wp_random_below(&random, (uint32_t)size[1]),
                                    prices[wp_random_below(&random, WP_COUNT(prices))]);
    int area = plan.width * plan.height;
    for (int i = 0; priced && i <= area / 30; i++) {
        paint(&plan, &random, i % 2 ? 12 : 1, (wp_terrain)(2 + wp_random_below(&random, 3)));
    }
    int side = 1 + (int)wp_random_below(&random, 3) * 4;
    double fill = pow(wp_random_fraction(&random), 2) / 2;
    for (int i = 0; i < fill * area * 4 / ((side + 1) * (side + 1)); i++) {
        paint(&plan, &random, side, WALL);
    }
    double diagonal_cost = diagonal_costs[wp_random_below(&random, WP_COUNT(diagonal_costs))];
    return build(&plan, (wp_movement){.diagonal = rule, .diagonal_cost = diagonal_cost});
}

grid_world grid_world_create_open(int width, int height)
{
    static const double prices[GRID_TERRAINS] = {1, INFINITY, 1, 1, 1};
    wp_description plan = open_plan(width, height, prices);
    return build(&plan, wp_default_path_options().movement);
}

wp_status grid_world_repair(const grid_world *world, const wp_map *map, wp_space **space)
{
    bool open[WP_MAX_TERRAINS];
    for (size_t i = 0; i < map->terrains->count; i++) {
        open[i] = isfinite(map->terrains->prices.items[i]);
    }
    wp_grid_plan plan = {.cells = wp_cells_share(&map->cells),
                         .are_cells_shared = true,
                         .frame = wp_cell_frame(WP_SQUARES),
                         .size = 1,
                         .open = open,
                         .across_corners = world->movement.diagonal == WP_DIAGONAL_ALWAYS};
    return wp_grid_repair(space, world->space, &plan, NULL);
}

void grid_world_destroy(grid_world *world)
{
    wp_space_release(world->space);
    wp_map_release(world->map);
    free(world->prices);
    free(world->entry_costs);
    free(world->stops);
    wp_ref_release(world->movement.offmesh_links);
}

static double price_at(const grid_world *world, int x, int y)
{
    bool inside = x >= 0 && y >= 0 && x < world->width && y < world->height;
    return inside ? world->prices[y * world->width + x] : INFINITY;
}

wp_point grid_world_pick(const grid_world *world, wp_random *random)
{
    for (int tries = 0;; tries++) {
        int x = (int)wp_random_below(random, (uint32_t)world->width);
        int y = (int)wp_random_below(random, (uint32_t)world->height);
        if (tries == 3 || isfinite(price_at(world, x, y))) {
            return (wp_point){x, y};
        }
    }
}

wp_point grid_world_centre(const grid_world *world, int cell)
{
    return wp_cell_centre(&world->frame, cell_of(world, cell));
}

int grid_world_cell(const grid_world *world, wp_point centre)
{
    wp_cell cell = wp_frame_cell(&world->frame, centre);
    int number = cell.y * world->width + cell.x;
    bool is_inside = cell.x >= 0 && cell.y >= 0 && cell.x < world->width && cell.y < world->height;
    return is_inside && wp_points_equal(grid_world_centre(world, number), centre) ? number : -1;
}

/* Two of a hex's three cube coordinates. */
static wp_cell axial(wp_topology topology, wp_cell cell)
{
    int along = topology <= WP_HEX_EVEN_R ? cell.x : cell.y;
    int line = topology <= WP_HEX_EVEN_R ? cell.y : cell.x;
    bool is_odd = topology == WP_HEX_ODD_R || topology == WP_HEX_ODD_Q;
    return (wp_cell){along - (line + (is_odd ? -1 : 1) * (line & 1)) / 2, line};
}

static int hex_steps(wp_topology topology, wp_cell a, wp_cell b)
{
    a = axial(topology, a);
    b = axial(topology, b);
    return (abs(a.x - b.x) + abs(a.y - b.y) + abs(a.x + a.y - b.x - b.y)) / 2;
}

double grid_world_distance(const grid_world *world, wp_cell a, int b)
{
    wp_point sides = world->frame.cell_size;
    wp_topology topology = world->frame.topology;
    wp_cell other = cell_of(world, b);
    return topology == WP_SQUARES
               ? hypot((a.x - other.x) * sides.x, (a.y - other.y) * sides.y)
               : hex_steps(topology, a, other) * (topology <= WP_HEX_EVEN_R ? sides.x : sides.y);
}

static bool is_under(const grid_world *world, int agent, int cell)
{
    wp_cell point = cell_of(world, agent);
    wp_cell home = cell_of(world, cell);
    return home.x >= point.x && home.x <= point.x + world->spread && home.y >= point.y &&
           home.y <= point.y + world->spread;
}

void grid_world_stop_over(grid_world *world, int cell)
{
    for (int agent = 0; agent <= cell; agent++) {
        world->stops[agent] |= is_under(world, agent, cell);
    }
}

/* The agent can stand at `to`. */
static double entry_cost_between(const grid_world *world, int from, int to)
{
    double entry_cost = 0;
    for (int down = 0; world->entry_costs && down <= world->spread; down++) {
        for (int across = 0; across <= world->spread; across++) {
            int cell = to + down * world->width + across;
            entry_cost += world->entry_costs[cell] > 0 && !is_under(world, from, cell)
                              ? world->entry_costs[cell]
                              : 0;
        }
    }
    return entry_cost;
}

double grid_world_step_cost(const grid_world *world, int from, int to)
{
    static const int sides_needed[] = {[WP_DIAGONAL_NEVER] = 3,
                                       [WP_DIAGONAL_NO_CORNERS] = 2,
                                       [WP_DIAGONAL_ONE_CORNER] = 1,
                                       [WP_DIAGONAL_ALWAYS] = 0};
    wp_cell a = cell_of(world, from);
    wp_cell b = cell_of(world, to);
    wp_point size = world->frame.cell_size;
    double length = grid_world_distance(world, a, to);
    bool is_legal = from != to && abs(a.x - b.x) <= 1 && abs(a.y - b.y) <= 1;
    if (world->frame.topology != WP_SQUARES) {
        is_legal = hex_steps(world->frame.topology, a, b) == 1;
    } else if (a.x != b.x && a.y != b.y) {
        int sides = !isinf(price_at(world, b.x, a.y)) + !isinf(price_at(world, a.x, b.y));
        is_legal &= sides >= sides_needed[world->movement.diagonal];
        length = size.x == size.y ? size.x * world->movement.diagonal_cost : length;
    }
    return is_legal && isfinite(world->prices[from] + world->prices[to])
               ? length * world->prices[to] + entry_cost_between(world, from, to)
               : INFINITY;
}

double grid_world_hop_cost(const grid_world *world, int from, int to)
{
    double least = INFINITY;
    for (const grid_hop *hop = world->hops; hop < world->hops + world->hop_count; hop++) {
        least = hop->from == from && hop->to == to ? fmin(least, hop->cost) : least;
    }
    return isfinite(world->prices[from] + world->prices[to])
               ? least + entry_cost_between(world, from, to)
               : INFINITY;
}

typedef struct dijkstra {
    double *costs;
    int *open;
    int open_count;
} dijkstra;

static void relax(dijkstra *state, int cell, double cost)
{
    if (cost < state->costs[cell]) {
        if (isinf(state->costs[cell])) {
            state->open[state->open_count++] = cell;
        }
        state->costs[cell] = cost;
    }
}

static void leave(dijkstra *state, const grid_world *world, int cell, bool is_backward)
{
    for (int move = 0; move < 9; move++) {
        int x = cell % world->width + move % 3 - 1;
        int y = cell / world->width + move / 3 - 1;
        int next = y * world->width + x;
        if (isfinite(price_at(world, x, y))) {
            relax(state, next,
                  state->costs[cell] + grid_world_step_cost(world, is_backward ? next : cell,
                                                            is_backward ? cell : next));
        }
    }
    for (const grid_hop *hop = world->hops; hop < world->hops + world->hop_count; hop++) {
        if (cell == (is_backward ? hop->to : hop->from)) {
            relax(state, is_backward ? hop->from : hop->to,
                  state->costs[cell] + grid_world_hop_cost(world, hop->from, hop->to));
        }
    }
}

static double *spread(const grid_world *world, const bool *sources, bool is_backward)
{
    int count = world->width * world->height;
    dijkstra state = {calloc((size_t)count, sizeof(double)), calloc((size_t)count, sizeof(int))};
    for (int i = 0; i < count; i++) {
        state.costs[i] = INFINITY;
        relax(&state, i, sources[i] && isfinite(world->prices[i]) ? 0 : INFINITY);
    }
    while (state.open_count > 0) {
        int least = 0;
        for (int i = 1; i < state.open_count && state.costs[state.open[least]] > 0; i++) {
            least = state.costs[state.open[i]] < state.costs[state.open[least]] ? i : least;
        }
        int cell = state.open[least];
        state.open[least] = state.open[--state.open_count];
        if (sources[cell] || !world->stops || !world->stops[cell]) {
            leave(&state, world, cell, is_backward);
        }
    }
    free(state.open);
    return state.costs;
}

double *grid_world_dijkstra(const grid_world *world, wp_point from)
{
    bool *sources = calloc((size_t)world->width * (size_t)world->height, sizeof *sources);
    sources[grid_world_cell(world, from)] = true;
    double *costs = spread(world, sources, false);
    free(sources);
    return costs;
}

double *grid_world_dijkstra_to(const grid_world *world, const bool *goals)
{
    return spread(world, goals, true);
}
