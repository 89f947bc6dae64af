#include "mesh_errand.h"

#include <stdlib.h>

#include "harness.h"
#include "searching.h"

static const double uniform_prices[] = {2, INFINITY, 2, INFINITY};

static void make_world(errand *e, uint64_t seed, bool is_priced)
{
    if (is_priced || seed % 5 == 0 || seed % 2 == 0) {
        e->world = mesh_world_create(seed, is_priced || seed % 4 == 0);
        e->space = mesh_world_build(e->world, 0);
    } else {
        scene s = scene_create(seed, (scene_kind)(seed / 6 % 3));
        e->world = s.world;
        wp_space_key space_key = {WP_SPACE_MESH, {1 << WP_TERRAIN_WALL}};
        REQUIRE_OK(wp_space_build(&space_key, s.world->map, NULL, &unlimited, &e->space));
        for (int i = 0; i < 3; i++) {
            const wp_map *before = wp_map_retain(s.world->map);
            wp_space *old = e->space;
            scene_edit(&s);

            REQUIRE_OK(wp_space_repair(&space_key, s.world->map, NULL,
                                       &(wp_repair_source){space_key, before, old}, &unlimited,
                                       &e->space));
            wp_space_release(old);
            wp_map_release(before);
        }
    }
    if (!is_priced) {
        e->world->options.movement.prices = wp_map_prices(e->world->map, uniform_prices);
    }
}

/* Half are whole, so that they line up with the walls. */
static wp_point draw_point(mesh_world *world)
{
    wp_point point = mesh_world_point(world);
    return wp_random_below(&world->random, 2) ? point : (wp_point){round(point.x), round(point.y)};
}

static wp_target draw_target(mesh_world *world, plain_target *plain, uint32_t kind, wp_arena *arena)
{
    wp_random *random = &world->random;
    wp_point at = draw_point(world);
    wp_point mapped = to_map(world, at);
    plain->rings[0] = (plane_ring){{at}, 1};
    if (kind == 0) {
        return (wp_target){{WP_SHAPE_POINT, {mapped.x, mapped.y}}};
    }
    if (kind == 1) {
        plain->radius = whole(random, 1, 6) / 2;
        return (wp_target){{WP_SHAPE_CIRCLE, {mapped.x, mapped.y, plain->radius * world->scale}}};
    }
    if (kind == 2) {
        wp_point size = {whole(random, 0, 4), whole(random, 1, 3)};
        plain->rings[0] = rectangle(at.x, at.y, size.x, size.y);
        return (wp_target){
            {WP_SHAPE_RECT, {mapped.x, mapped.y, size.x * world->scale, size.y * world->scale}}};
    }
    const plane_ring *obstacle = &world->plane.rings[world->plane.ring_count - 1];
    plain->rings[0] = kind == 3 && obstacle->count <= 3 ? *obstacle : scribble(random, 3, 6);
    if (kind == 4) {
        plain->rings[0] = rectangle(at.x - 5, at.y - 5, 10, 10);
        plain->rings[1] =
            (plane_ring){{{at.x - 4, at.y - 4}, {at.x + 4, at.y - 3}, {at.x, at.y + 4}}, 3};
    }
    return (wp_target){shape_of(world, plain->rings, kind == 4 ? 2 : 1, arena)};
}

static void draw_goals(errand *e)
{
    static const double ranges[] = {0, 0, 0, 1, 2.5, 5};
    mesh_world *world = e->world;
    wp_arena arena = {0};
    wp_target targets[MOST_TARGETS];
    uint32_t kinds = wp_random_below(&world->random, 3) ? 5 : 1;
    e->target_count = 1 + wp_random_below(&world->random, MOST_TARGETS);
    e->flees = wp_random_below(&world->random, 4) == 0;
    e->range = e->flees ? whole(&world->random, 1, 12)
                        : ranges[wp_random_below(&world->random, WP_COUNT(ranges))];
    for (size_t i = 0; i < e->target_count; i++) {
        targets[i] =
            draw_target(world, &e->targets[i], wp_random_below(&world->random, kinds), &arena);
    }
    /* With a range, the walls would hide some of the swamp from the mesh. */
    const wp_point *swamp = world->swamp.points;
    if (e->range == 0 && world->swamp.count > 0 &&
        wp_twice_area(swamp[0], swamp[1], swamp[2]) != 0 && wp_random_below(&world->random, 2)) {
        e->targets[0] = (plain_target){{world->swamp}};
        targets[0] = (wp_target){{.terrain = SCENE_SWAMP}, .is_terrain = true};
    }
    wp_goals_plan plan = {targets, e->target_count, e->range * world->scale, e->flees};
    REQUIRE_OK(wp_goals_create(&world->options.goals, &plan, e->space));
    wp_arena_free(&arena);
}

static void draw_links(errand *e)
{
    mesh_world *world = e->world;
    wp_link_plan *plans = wp_ref_create(MOST_LINKS * sizeof *plans, NULL);
    size_t count = 0;
    for (int tries = (int)whole(&world->random, -2, MOST_LINKS); tries > 0; tries--) {
        plane_link link;
        if (!mesh_world_free_point(world, 0.01, &link.from) ||
            !mesh_world_free_point(world, 0.01, &link.to)) {
            continue;
        }
        link.from = count > 0 && tries % 2 ? e->links[e->link_count - 1].to : link.from;
        bool is_by_length = wp_random_below(&world->random, 4) == 0;
        double cost = is_by_length ? wp_distance(link.from, link.to) : whole(&world->random, 0, 8);
        link.cost = cost / world->options.movement.prices.least;
        plans[count++] = (wp_link_plan){"link",
                                        {{to_map(world, link.from)}, {to_map(world, link.to)}},
                                        is_by_length ? NAN : cost * world->scale,
                                        WP_NO_TERRAIN,
                                        wp_random_below(&world->random, 2)};
        e->links[e->link_count++] = link;
        if (!plans[count - 1].is_directed) {
            e->links[e->link_count++] = (plane_link){link.to, link.from, link.cost};
        }
    }
    if (count > 0) {
        REQUIRE_OK(wp_offmesh_links_create(&world->options.movement.offmesh_links, e->space, plans,
                                           count, 0));
    }
    wp_ref_release(plans);
}

bool errand_create(errand *e, uint64_t seed, bool is_priced)
{
    *e = (errand){0};
    make_world(e, seed, is_priced);
    mesh_world *world = e->world;
    if (!mesh_world_free_point(world, 0.01, &e->from)) {
        errand_destroy(e);
        return false;
    }
    wp_point tidy = {round(e->from.x), round(e->from.y)};
    if (seed % 3 == 0 && plane_is_free(&world->plane, tidy) &&
        plane_clearance(&world->plane, tidy, tidy) > 0.01) {
        e->from = tidy;
    }
    world->options.from.point = to_map(world, e->from);
    draw_goals(e);
    draw_links(e);
    e->costs = plane_spread(&world->plane, e->from, e->links, e->link_count, HAIR);
    return true;
}

void errand_destroy(errand *e)
{
    wp_ref_release(e->world->options.goals);
    wp_ref_release(e->world->options.movement.offmesh_links);
    wp_space_release(e->space);
    mesh_world_destroy(e->world);
    free(e->costs);
}

double errand_distance(const errand *e, size_t target, wp_point point)
{
    const plain_target *wanted = &e->targets[target];
    return fmax(plane_distance_to(wanted->rings,
                                  wanted->rings[1].count > 0 ? wanted->rings + 1 : NULL, point) -
                    wanted->radius,
                0);
}

double errand_shortfall(const errand *e, wp_point point)
{
    double least = INFINITY;
    for (size_t i = 0; i < e->target_count; i++) {
        least = fmin(least, errand_distance(e, i, point));
    }
    return fmax(e->flees ? e->range - least : least - e->range, 0);
}

static double link_cost(const errand *e, wp_point from, wp_point to)
{
    double least = INFINITY;
    for (const plane_link *link = e->links; link < e->links + e->link_count; link++) {
        bool fits = wp_distance(link->from, from) + wp_distance(link->to, to) < 1e-6;
        least = fits ? fmin(least, link->cost) : least;
    }
    return least;
}

wp_point errand_check_path(const errand *e, const wp_search *search)
{
    const mesh_world *world = e->world;
    const wp_path *path = &search->path;
    const wp_prices *prices = &world->options.movement.prices;
    HOLDS(world, path->points.count > 0 &&
                     wp_points_equal(path->points.items[0].point, world->options.from.point));
    double cost = 0;
    size_t taken = 0;
    for (size_t i = 1; i < path->points.count; i++) {
        wp_point a = from_map(world, path->points.items[i - 1].point);
        wp_point b = from_map(world, path->points.items[i].point);
        bool is_link = taken < path->links.count && path->links.items[taken].point == i - 1;
        HOLDS(world, is_link ? isfinite(link_cost(e, a, b)) : plane_is_clear(&world->plane, a, b));
        cost += is_link ? link_cost(e, a, b) : wp_distance(a, b);
        taken += is_link;
    }
    double excess = path->cost / world->scale / prices->least - cost;
    HOLDS(world,
          taken == path->links.count && excess > -1e-5 && (excess < 1e-5 || !prices->uniform));
    return from_map(world, WP_LAST(&path->points).point);
}

wp_status errand_flood(const errand *e, wp_flood_options options, wp_flood **flood)
{
    wp_flood *private_flood = NULL;
    options.movement = e->world->options.movement;
    WP_TRY(e->space->methods->flood(e->space, &options, &private_flood));
    wp_status status = WP_OK;
    while (status == WP_OK && !private_flood->is_done) {
        status = private_flood->methods->step(private_flood, (wp_budget){7, UINT64_MAX});
    }
    return wp_flood_deliver(flood, private_flood, status);
}
