#include "grid_variety.h"

#include <stdlib.h>

#include "drafting.h"
#include "grid/space.h"
#include "grid_shapes.h"
#include "harness.h"

enum {
    MOST_SHAPES = 12
};

static int below(wp_random *random, int count)
{
    return (int)wp_random_below(random, (uint32_t)count);
}

static wp_terrain terrain_of(const grid_world *world, int number)
{
    return *wp_cells_from(&world->map->cells, cell_of(world, number));
}

int grid_variety_pick(const grid_world *world, wp_random *random)
{
    wp_point cell = grid_world_pick(world, random);
    return (int)cell.y * world->width + (int)cell.x;
}

/* A shape, and which cells it covers. No centre is near its edge. */
static wp_shape draw_shape(const grid_world *world, wp_random *random, bool *covers)
{
    const wp_frame *frame = &world->frame;
    int number = below(random, area_of(world));
    wp_cell first = cell_of(world, number);
    wp_cell sides = {1 + below(random, below(random, 8) ? 4 : 45), 1 + below(random, 5)};
    wp_point centre = grid_world_centre(world, number);
    wp_shape shape = {WP_SHAPE_RECT + (wp_shape_kind)below(random, 3),
                      {centre.x, centre.y, below(random, 4) + 0.13}};
    if (shape.kind == WP_SHAPE_RECT) {
        shape = grid_rect(0, 0, 0, 0, 0);
        shape.numbers[0] = frame->origin.x + (first.x + 0.25) * frame->cell_size.x;
        shape.numbers[1] = frame->origin.y + (first.y + 0.25) * frame->cell_size.y;
        shape.numbers[2] = sides.x * frame->cell_size.x;
        shape.numbers[3] = sides.y * frame->cell_size.y;
    }
    for (int i = 0; i < area_of(world); i++) {
        wp_cell cell = cell_of(world, i);
        covers[i] = shape.kind == WP_SHAPE_POINT ? i == number
                    : shape.kind == WP_SHAPE_CIRCLE
                        ? grid_world_distance(world, first, i) <= shape.numbers[2]
                        : cell.x >= first.x && cell.x < first.x + sides.x && cell.y >= first.y &&
                              cell.y < first.y + sides.y;
    }
    return shape;
}

static void choose_frame(grid_world *world, wp_random *random)
{
    static const wp_point sizes[] = {{2, 2}, {0.5, 1.25}, {3, 1}, {0.25, 0.25}};
    world->frame =
        wp_cell_frame(below(random, 3) ? WP_SQUARES : (wp_topology)(1 + below(random, 4)));
    if (below(random, 2)) {
        world->frame =
            (wp_frame){{-7, 100.5}, sizes[below(random, WP_COUNT(sizes))], world->frame.topology};
    }
    if (world->frame.cell_size.x != world->frame.cell_size.y) {
        world->movement.diagonal_cost = WP_SQRT2;
    }
}

/* Repairs the space for the world's map or, unless `repairs`, builds it anew. */
static void make_space(grid_world *world, int size, bool repairs)
{
    bool open[WP_MAX_TERRAINS];
    world->movement.prices = wp_map_prices(world->map, world->map->terrains->prices.items);
    for (size_t i = 0; i < GRID_TERRAINS; i++) {
        open[i] = isfinite(world->movement.prices.of_terrain[i]);
    }
    wp_grid_plan plan = {wp_cells_share(&world->map->cells),
                         true,
                         world->frame,
                         open,
                         size,
                         world->movement.diagonal == WP_DIAGONAL_ALWAYS &&
                             world->frame.topology == WP_SQUARES};
    wp_space *old = world->space;
    REQUIRE_OK(repairs ? wp_grid_repair(&world->space, old, &plan, NULL)
                       : wp_grid_create(&world->space, &plan, NULL));
    wp_space_release(old);
}

static void edit(grid_world *world, wp_random *random, int size)
{
    wp_draft draft = draft_of(world->map);
    for (int i = below(random, 6); i >= 0; i--) {
        int side = below(random, 8) ? 5 : 60;
        int x = below(random, world->width);
        int y = below(random, world->height);
        int width = 1 + below(random, side);
        int height = 1 + below(random, side);
        wp_shape shape =
            grid_rect(x, y, width, height, (wp_terrain)(side == 5 && below(random, 2)));
        REQUIRE_OK(wp_draft_paint(&draft, &shape));
    }
    const wp_map *old = world->map;
    world->map = draft_finish(&draft);
    wp_map_release(old);
    make_space(world, size, true);
}

static void price_bodies(grid_world *world, int size, const bool *avoided)
{
    for (int i = 0; i < area_of(world); i++) {
        wp_cell cell = cell_of(world, i);
        world->prices[i] =
            cell.x + size > world->width || cell.y + size > world->height ? INFINITY : 0;
        for (int part = 0; part < size * size && isfinite(world->prices[i]); part++) {
            int under = i + part / size * world->width + part % size;
            double price = world->movement.prices.of_terrain[terrain_of(world, under)];
            world->prices[i] = avoided[under] ? INFINITY : fmax(world->prices[i], price);
        }
    }
}

/* Marks what it has the agent avoid. */
static void narrow(grid_world *world, wp_random *random, wp_window body, bool *avoided)
{
    size_t area = (size_t)area_of(world);
    bool *covers = calloc(area, sizeof *covers);
    wp_shape shapes[2][MOST_SHAPES];
    wp_point from = wp_cell_centre(&world->frame, body.first);
    wp_query_overlay overlay = {shapes[0], 0, shapes[1], 0, &from, SIZE_MAX};
    int most = (int)fmin(MOST_SHAPES, 1 + (double)area / 30);
    for (int count = below(random, 2) ? 1 + below(random, most) : 0; count > 0; count--) {
        shapes[0][overlay.avoid_count] = draw_shape(world, random, covers);
        /* The ways out of a shape are for the server's tests, whose oracle knows them. */
        bool is_over_body = false;
        for (int i = 0; i < (int)area; i++) {
            is_over_body |= covers[i] && wp_window_holds(body, cell_of(world, i));
        }
        overlay.avoid_count += !is_over_body;
        for (int i = 0; !is_over_body && i < (int)area; i++) {
            avoided[i] |= covers[i];
        }
    }
    world->entry_costs =
        world->entry_costs ? world->entry_costs : calloc(area, sizeof *world->entry_costs);
    world->stops = world->stops ? world->stops : calloc(area, sizeof *world->stops);
    for (int count = below(random, 2) ? 1 + below(random, most) : 0; count > 0; count--) {
        wp_shape *zone = &shapes[1][overlay.zone_count++];
        *zone = draw_shape(world, random, covers);
        zone->stops = below(random, 3) == 0;
        zone->cost = below(random, 4) * 0.75;
        for (size_t i = 0; i < area; i++) {
            world->entry_costs[i] += covers[i] ? zone->cost : 0;
            if (covers[i] && zone->stops) {
                grid_world_stop_over(world, (int)i);
            }
        }
    }
    wp_space *old = world->space;
    REQUIRE_OK(wp_grid_apply_overlay(&world->space, old, &overlay));
    wp_space_release(old);
    free(covers);
}

static void add_links(grid_world *world, wp_random *random)
{
    static const double costs[] = {0, 0, 0.01, 3, 40, NAN};
    size_t count = 1 + (size_t)below(random, GRID_MOST_LINKS);
    wp_link_plan *links = wp_ref_create(count * sizeof *links, NULL);
    int to = grid_variety_pick(world, random);
    for (size_t i = 0; i < count; i++) {
        int from = below(random, 3) ? grid_variety_pick(world, random) : to;
        to = below(random, 4) ? grid_variety_pick(world, random) : (from + 1) % area_of(world);
        double cost = costs[below(random, WP_COUNT(costs))];
        links[i] =
            (wp_link_plan){NULL,
                           {{grid_world_centre(world, from)}, {grid_world_centre(world, to)}},
                           cost,
                           WP_NO_TERRAIN,
                           below(random, 2)};
        cost = isnan(cost) ? grid_world_distance(world, cell_of(world, from), to) : cost;
        world->hops[world->hop_count++] = (grid_hop){from, to, cost};
        world->hops[world->hop_count] = (grid_hop){to, from, cost};
        world->hop_count += !links[i].is_directed;
    }
    REQUIRE_OK(
        wp_offmesh_links_create(&world->movement.offmesh_links, world->space, links, count, 0));
    wp_ref_release(links);
}

grid_world grid_variety_create(uint64_t seed, int *from)
{
    static const int sizes[] = {1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 5, 34};
    wp_random random = {seed ^ 0x5EED};
    wp_diagonal rule = (wp_diagonal)below(&random, 4);
    grid_world world = grid_world_create(seed, rule, below(&random, 5) < 2);
    choose_frame(&world, &random);
    int size = world.frame.topology == WP_SQUARES ? sizes[below(&random, WP_COUNT(sizes))] : 1;
    world.spread = size - 1;
    make_space(&world, size, false);
    for (int count = below(&random, 4) - 1; count > 0; count--) {
        edit(&world, &random, size);
    }
    bool *avoided = calloc((size_t)area_of(&world), sizeof *avoided);
    price_bodies(&world, size, avoided);
    *from = grid_variety_pick(&world, &random);
    for (int count = below(&random, 5) - 2; count > 0; count--) {
        narrow(&world, &random, wp_window_at(cell_of(&world, *from), size), avoided);
    }
    price_bodies(&world, size, avoided);
    free(avoided);
    if (below(&random, 3) == 0) {
        add_links(&world, &random);
    }
    return world;
}

static grid_goals begin_goals(const grid_world *world)
{
    size_t area = (size_t)area_of(world);
    grid_goals goals = {NULL, calloc(area, sizeof(bool)), calloc(area, sizeof(size_t)),
                        calloc(area, sizeof(double))};
    for (size_t i = 0; i < area; i++) {
        goals.shortfalls[i] = INFINITY;
        goals.targets[i] = SIZE_MAX;
    }
    return goals;
}

/* From the nearest cell of a body that reaches `spread` cells from its point. */
static double distance_from_body(const grid_world *world, wp_cell cell, int agent, int spread)
{
    wp_cell point = cell_of(world, agent);
    cell.x -= (int)wp_clamp(cell.x - point.x, 0, spread);
    cell.y -= (int)wp_clamp(cell.y - point.y, 0, spread);
    return grid_world_distance(world, cell, agent);
}

/* Until the goals are ended, `shortfalls` holds the distances. Targets come in order. */
static void add_cell(grid_goals *goals, const grid_world *world, const wp_goals_plan *plan,
                     wp_cell cell)
{
    const wp_target *target = &plan->targets[plan->count];
    bool is_place = !target->is_terrain && target->shape.kind == WP_SHAPE_POINT &&
                    plan->range == 0 && !plan->flees;
    for (int i = 0; i < area_of(world); i++) {
        double distance = distance_from_body(world, cell, i, is_place ? 0 : world->spread);
        if (plan->flees ? distance < goals->shortfalls[i] - 1e-9
                        : distance <= plan->range + 1e-9 && goals->targets[i] == SIZE_MAX) {
            goals->targets[i] = plan->count;
        }
        goals->shortfalls[i] = fmin(goals->shortfalls[i], distance);
    }
}

static grid_goals end_goals(grid_goals goals, const grid_world *world, const wp_goals_plan *plan)
{
    for (int i = 0; i < area_of(world); i++) {
        double beyond = goals.shortfalls[i] - plan->range;
        goals.shortfalls[i] = fmax(plan->flees ? -beyond : beyond, 0);
        goals.are_goals[i] = goals.shortfalls[i] < 1e-9;
        goals.targets[i] = goals.targets[i] == SIZE_MAX ? 0 : goals.targets[i];
    }
    REQUIRE_OK(wp_goals_create(&goals.goals, plan, world->space));
    return goals;
}

grid_goals grid_goals_at(const grid_world *world, wp_cell cell)
{
    wp_point point = wp_cell_centre(&world->frame, cell);
    wp_goals_plan plan = {&(wp_target){{WP_SHAPE_POINT, {point.x, point.y}}}};
    grid_goals goals = begin_goals(world);
    add_cell(&goals, world, &plan, cell);
    plan.count = 1;
    return end_goals(goals, world, &plan);
}

grid_goals grid_goals_create(const grid_world *world, wp_random *random)
{
    static const double ranges[] = {0, 0, 0, 0, 1, 1.5, 2, 5, 12.5, 70};
    wp_target targets[2 * MOST_SHAPES];
    wp_goals_plan plan = {targets, 0, ranges[below(random, WP_COUNT(ranges))],
                          below(random, 5) == 0};
    grid_goals goals = begin_goals(world);
    bool *covers = calloc((size_t)area_of(world), sizeof *covers);
    bool are_points = below(random, 2);
    size_t count =
        1 + (size_t)below(random, are_points && below(random, 2) ? WP_COUNT(targets) : 3);
    for (; plan.count < count; plan.count++) {
        wp_target *target = &targets[plan.count];
        do {
            *target = (wp_target){draw_shape(world, random, covers)};
        } while (are_points && target->shape.kind != WP_SHAPE_POINT);
        target->is_terrain = !are_points && area_of(world) < 1500 && below(random, 2);
        target->shape.terrain = (wp_terrain)(1 + below(random, GRID_TERRAINS - 1));
        for (int i = 0; i < area_of(world); i++) {
            if (target->is_terrain ? terrain_of(world, i) == target->shape.terrain : covers[i]) {
                add_cell(&goals, world, &plan, cell_of(world, i));
            }
        }
    }
    free(covers);
    return end_goals(goals, world, &plan);
}

void grid_goals_destroy(grid_goals *goals)
{
    wp_ref_release(goals->goals);
    free(goals->are_goals);
    free(goals->targets);
    free(goals->shortfalls);
}
