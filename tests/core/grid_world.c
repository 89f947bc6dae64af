#include "grid_world.h"

#include <math.h>
#include <stdlib.h>

#include "grid/grid.h"
#include "harness.h"
#include "searching.h"

enum {
    OPEN,
    WALL,
    TERRAIN_COUNT = 5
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
    static const char *const names[TERRAIN_COUNT] = {".", "#", "a", "b", "c"};
    wp_description plan = {.width = width, .height = height};
    plan.cells = wp_allocate_zeroed((size_t)width * (size_t)height, sizeof(wp_terrain));
    for (size_t i = 0; i < TERRAIN_COUNT; i++) {
        REQUIRE_OK(wp_terrains_set(&plan.terrains, names[i], prices[i]));
    }
    return plan;
}

static grid_world build(wp_description *plan, wp_movement movement)
{
    grid_world world = {.width = plan->width, .height = plan->height, .movement = movement};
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
    wp_recipe recipe = {.space = WP_SPACE_GRID};
    wp_recipe_complete(&recipe, world.map, &world.movement);
    REQUIRE_OK(wp_recipe_build(&recipe, world.map, NULL, &unlimited, &world.space));
    return world;
}

grid_world grid_world_create(uint64_t seed, wp_diagonal rule, bool priced)
{
    /* Long thin grids cross many words of the bit rows, and large ones many tiles. */
    static const int sizes[][2] = {{8, 8}, {24, 24}, {40, 40}, {200, 9}, {9, 200}, {100, 100}};
    static const double diagonal_costs[] = {WP_SQRT2, WP_SQRT2, 1, 1.4, 1.5, 2};
    static const double prices[][TERRAIN_COUNT] = {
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
    static const double prices[TERRAIN_COUNT] = {1, INFINITY, 1, 1, 1};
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

double grid_world_step_cost(const grid_world *world, int x, int y, int dx, int dy)
{
    double price = price_at(world, x + dx, y + dy);
    if (dx == 0 || dy == 0) {
        return price;
    }
    static const int sides_needed[] = {[WP_DIAGONAL_NEVER] = 3,
                                       [WP_DIAGONAL_NO_CORNERS] = 2,
                                       [WP_DIAGONAL_ONE_CORNER] = 1,
                                       [WP_DIAGONAL_ALWAYS] = 0};
    int sides = !isinf(price_at(world, x + dx, y)) + !isinf(price_at(world, x, y + dy));
    return sides >= sides_needed[world->movement.diagonal] ? price * world->movement.diagonal_cost
                                                           : INFINITY;
}

double *grid_world_dijkstra(const grid_world *world, wp_point from)
{
    int count = world->width * world->height;
    double *costs = calloc((size_t)count, sizeof *costs);
    int *open = calloc((size_t)count, sizeof *open);
    for (int i = 0; i < count; i++) {
        costs[i] = INFINITY;
    }
    int open_count = 0;
    int start = (int)from.y * world->width + (int)from.x;
    if (isfinite(world->prices[start])) {
        costs[start] = 0;
        open[open_count++] = start;
    }
    while (open_count > 0) {
        int least = 0;
        for (int i = 1; i < open_count; i++) {
            least = costs[open[i]] < costs[open[least]] ? i : least;
        }
        int cell = open[least];
        open[least] = open[--open_count];
        for (int move = 0; move < 9; move++) {
            int dx = move % 3 - 1;
            int dy = move / 3 - 1;
            int next = cell + dy * world->width + dx;
            double cost = costs[cell] + grid_world_step_cost(world, cell % world->width,
                                                             cell / world->width, dx, dy);
            if (isfinite(cost) && cost < costs[next]) {
                if (isinf(costs[next])) {
                    open[open_count++] = next;
                }
                costs[next] = cost;
            }
        }
    }
    free(open);
    return costs;
}
