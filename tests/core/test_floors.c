/* Searches, fields and lines on floors that wind over one another, against the oracle of stairs.h.
 */
#include "index/visibility/mesh_index.h"
#include "mesh_checks.h"
#include "navmesh/edit/carve.h"
#include "searching.h"
#include "stairs.h"

enum {
    END_COUNT = 5
};

static const double flat_prices[] = {1, INFINITY, 1};
static const double swamp_prices[] = {1, INFINITY, 3};

static bool lengths_agree(double a, double b)
{
    return a == b || fabs(a - b) < 1e-6;
}

static wp_path_options options_between(foothold from, foothold to)
{
    wp_path_options options = wp_default_path_options();
    options.movement.prices = (wp_prices){flat_prices, 1, 1, true, 3};
    options.from = foothold_position(from);
    options.to = foothold_position(to);
    return options;
}

static foothold waypoint_of(const wp_path *path, size_t index)
{
    return foothold_at(path->points.items[index].point, path->points.items[index].height);
}

/* Checks that a path with no links can be walked, and is as long as it says. Returns its end. */
static foothold check_walk(const stairs *staircase, const wp_path *path, foothold from)
{
    double length = 0;
    for (size_t i = 0; i < path->points.count; i++) {
        foothold next = waypoint_of(path, i);
        HOLDS(staircase, stairs_allow_step(staircase, from, next));
        length += wp_distance(from.point, next.point);
        from = next;
    }
    HOLDS(staircase, lengths_agree(length, path->length));
    return from;
}

/* The length of the path that the search finds, once that has been checked; or INFINITY. */
static double walk(const stairs *staircase, wp_search *search, const wp_space *space,
                   const wp_path_options *options)
{
    if (search_run(search, space, options, 100) != WP_FOUND) {
        return INFINITY;
    }
    foothold from = foothold_at(options->from.point, options->from.height);
    foothold to = foothold_at(options->to.point, options->to.height);
    for (int round = 0; round < 2; round++) {
        foothold end = check_walk(staircase, &search->path, from);
        HOLDS(staircase, options->goals || lengths_agree(stairs_distance(staircase, end, to), 0));
        REQUIRE_OK(wp_search_trace(search, WP_DETAIL_TURNS));
    }
    return search->path.length;
}

/* The same ground as an edited mesh: some of its polygons are carved again, with nothing. */
static wp_space *edited_copy(stairs *staircase)
{
    static const bool open[] = {true, false, true};
    const wp_navmesh *ready = (const wp_navmesh *)staircase->space;
    wp_polygon_set origins = {0};
    for (uint32_t i = 0; i < ready->polygons.count; i++) {
        if (i == 0 || wp_random_below(&staircase->random, 3) == 0) {
            REQUIRE(WP_PUSH(&origins, (wp_keyed){i}), "no memory");
        }
    }
    wp_navmesh *edited = NULL;
    REQUIRE_OK(wp_navmesh_carve_again(&edited, ready, ready, &origins, &(wp_covering){.open = open},
                                      &unlimited));
    WP_ARRAY_FREE(&origins);
    check_mesh(edited, staircase->seed);
    return &edited->space;
}

static void check_searches(stairs *staircase, wp_search *search, const wp_space *space,
                           const wp_index *index)
{
    foothold from = stairs_draw(staircase);
    foothold to = stairs_draw(staircase);
    double expected = stairs_distance(staircase, from, to);
    wp_path_options options = options_between(from, to);
    options.smooth = wp_random_below(&staircase->random, 2);
    HOLDS(staircase, lengths_agree(walk(staircase, search, space, &options), expected));
    options.index = index;
    options.is_stricter = space != staircase->space;
    HOLDS(staircase, lengths_agree(walk(staircase, search, space, &options), expected));
    HOLDS(staircase, search->is_indexed || options.is_stricter || isinf(expected));
    options.index = NULL;
    options.algorithm = WP_ALGORITHM_ASTAR;
    double corridor = walk(staircase, search, space, &options);
    HOLDS(staircase,
          isinf(expected) ? isinf(corridor) : isfinite(corridor) && corridor > expected - 1e-6);
    /* A tangle has no loops, so it has just one corridor. */
    HOLDS(staircase, staircase->seed % 3 != 2 || lengths_agree(corridor, expected));
    options.algorithm = WP_ALGORITHM_AUTO;
    options.movement.prices = (wp_prices){swamp_prices, 1, 3, false, 3};
    HOLDS(staircase, isinf(walk(staircase, search, space, &options)) == isinf(expected));
}

TEST(paths_are_the_shortest_and_keep_to_their_floors)
{
    wp_search *search = search_create(SIZE_MAX);
    unsigned winding_count = 0;
    for (uint64_t seed = 0; seed < test_rounds(150); seed++) {
        stairs *staircase = stairs_create(seed);
        const wp_navmesh *mesh = (const wp_navmesh *)staircase->space;
        check_mesh(mesh, seed);
        for (size_t i = 0; i < mesh->reflex_vertices.count; i++) {
            winding_count += wp_reflex_vertex_is_winding(&mesh->reflex_vertices.items[i]);
        }
        wp_movement movement = options_between((foothold){0}, (foothold){0}).movement;
        wp_index *index = NULL;
        REQUIRE_OK(wp_navmesh_index_build(&index, staircase->space, &movement, &ample));
        wp_space *edited = edited_copy(staircase);
        for (int query = 0; query < 16; query++) {
            check_searches(staircase, search, query % 4 == 0 ? edited : staircase->space, index);
        }
        wp_space_release(edited);
        wp_index_release(index);
        stairs_destroy(staircase);
    }
    search_destroy(search);
    ck_assert_uint_gt(winding_count, 100);
}

TEST(the_index_gives_the_oracles_matrix)
{
    for (uint64_t seed = 0; seed < test_rounds(150); seed++) {
        stairs *staircase = stairs_create(seed);
        wp_movement movement = options_between((foothold){0}, (foothold){0}).movement;
        wp_index *index = NULL;
        REQUIRE_OK(wp_navmesh_index_build(&index, staircase->space, &movement, &ample));
        foothold places[END_COUNT];
        wp_location ends[END_COUNT];
        for (size_t i = 0; i < END_COUNT; i++) {
            places[i] = stairs_draw(staircase);
            ends[i] = wp_locate(staircase->space, foothold_position(places[i]), WP_ANY_COMPONENT);
        }
        double costs[END_COUNT * END_COUNT];
        REQUIRE_OK(index->methods->costs(index, ends, END_COUNT, ends, END_COUNT, costs));
        for (size_t i = 0; i < WP_COUNT(costs); i++) {
            double expected =
                stairs_distance(staircase, places[i / END_COUNT], places[i % END_COUNT]);
            HOLDS(staircase, lengths_agree(costs[i], expected));
        }
        wp_index_release(index);
        stairs_destroy(staircase);
    }
}

/* A point or a disc to go to, and perhaps a link that may help. */
typedef struct outing {
    stairs *stairs;
    foothold target;
    double radius; /* 0 for the point alone */
    foothold link_ends[2];
    double link_cost; /* INFINITY if there is no link */
    const wp_goals *goals;
    wp_movement movement;
} outing;

static outing outing_create(stairs *staircase, bool is_disc, bool has_link)
{
    outing trip = {staircase, stairs_draw(staircase), is_disc ? 0.3 : 0, .link_cost = INFINITY};
    trip.movement = options_between(trip.target, trip.target).movement;
    wp_point centre = trip.target.point;
    wp_target target = {wp_point_shape(foothold_position(trip.target))};
    if (is_disc) {
        target.shape = (wp_shape){WP_SHAPE_CIRCLE, {centre.x, centre.y, trip.radius}};
    }
    REQUIRE_OK(wp_goals_create(&trip.goals, &(wp_goals_plan){&target, 1}, staircase->space));
    if (has_link) {
        wp_link_plan *plan = wp_ref_create(sizeof *plan, NULL);
        *plan = (wp_link_plan){"ladder", .cost = 1, .terrain = WP_NO_TERRAIN, .is_directed = true};
        for (size_t i = 0; i < 2; i++) {
            trip.link_ends[i] = stairs_draw(staircase);
            plan->ends[i] = (wp_position){trip.link_ends[i].point};
            plan->ends[i].height = foothold_position(trip.link_ends[i]).height;
        }
        trip.link_cost = plan->cost;
        REQUIRE_OK(
            wp_offmesh_links_create(&trip.movement.offmesh_links, staircase->space, plan, 1, 0));
        wp_ref_release(plan);
    }
    return trip;
}

static void outing_destroy(const outing *trip)
{
    wp_ref_release(trip->goals);
    wp_ref_release(trip->movement.offmesh_links);
}

static double cost_on_foot(const outing *trip, foothold from)
{
    return trip->radius > 0
               ? stairs_distance_to_disc(trip->stairs, from, trip->target.point, trip->radius)
               : stairs_distance(trip->stairs, from, trip->target);
}

static double least_cost(const outing *trip, foothold from)
{
    if (isinf(trip->link_cost)) {
        return cost_on_foot(trip, from);
    }
    double to_link = stairs_distance(trip->stairs, from, trip->link_ends[0]);
    return wp_min(cost_on_foot(trip, from),
                  to_link + trip->link_cost + cost_on_foot(trip, trip->link_ends[1]));
}

static wp_flood *flood_to_goals(const outing *trip)
{
    const wp_space *space = trip->stairs->space;
    wp_flood_options options = {trip->movement, WP_BACKWARD, trip->goals, INFINITY};
    wp_flood *flood = NULL;
    REQUIRE_OK(space->methods->flood(space, &options, &flood));
    while (!flood->is_done) {
        REQUIRE_OK(flood->methods->step(flood, (wp_budget){100, UINT64_MAX}));
    }
    return flood;
}

static void check_outing(const outing *trip, wp_search *search, const wp_flood *flood)
{
    stairs *staircase = trip->stairs;
    foothold from = stairs_draw(staircase);
    double expected = least_cost(trip, from);
    wp_path_options options = options_between(from, from);
    options.movement = trip->movement;
    options.goals = trip->goals;
    bool is_found = search_run(search, staircase->space, &options, 100) == WP_FOUND;
    HOLDS(staircase, lengths_agree(is_found ? search->path.cost : INFINITY, expected));
    if (is_found && search->path.links.count == 0) {
        HOLDS(staircase, cost_on_foot(trip, check_walk(staircase, &search->path, from)) < 1e-6);
    }
    wp_reading reading;
    REQUIRE_OK(wp_read_flood(flood, foothold_position(from), &reading));
    HOLDS(staircase, lengths_agree(reading.cost, expected));
    if (isfinite(expected) && isinf(trip->link_cost)) {
        foothold next = foothold_at(reading.next.point, reading.next.height);
        double stride = wp_distance(from.point, next.point);
        HOLDS(staircase, lengths_agree(stairs_distance(staircase, from, next), stride));
        HOLDS(staircase, lengths_agree(stride + cost_on_foot(trip, next), expected));
    }
}

TEST(goals_links_and_fields_cost_what_the_oracle_says)
{
    wp_search *search = search_create(SIZE_MAX);
    for (uint64_t seed = 0; seed < test_rounds(120); seed++) {
        stairs *staircase = stairs_create(seed);
        for (int kind = 0; kind < 4; kind++) {
            outing trip = outing_create(staircase, kind % 2, kind / 2);
            wp_flood *flood = flood_to_goals(&trip);
            for (int query = 0; query < 3; query++) {
                check_outing(&trip, search, flood);
            }
            wp_flood_release(flood);
            outing_destroy(&trip);
        }
        stairs_destroy(staircase);
    }
    search_destroy(search);
}

/* Returns whether the line is clear. */
static bool check_line(stairs *staircase, foothold from, foothold to)
{
    const wp_space *space = staircase->space;
    bool is_clear = stairs_distance(staircase, from, to) < wp_distance(from.point, to.point) + 1e-9;
    wp_hit hit = wp_raycast(space, NULL, foothold_position(from), foothold_position(to));
    HOLDS(staircase, hit.is_clear == is_clear);
    wp_location start = wp_locate(space, foothold_position(from), WP_ANY_COMPONENT);
    wp_position moved = wp_slide(space, NULL, &start, foothold_position(to));
    foothold end = foothold_at(moved.point, moved.height);
    HOLDS(staircase, is_clear ? stairs_allow_step(staircase, end, to)
                              : stairs_distance(staircase, from, end) <
                                    wp_distance(from.point, to.point) + 1e-6);
    wp_path path = {0};
    size_t blocked_at = 0;
    REQUIRE(WP_PUSH(&path.points, (wp_position){from.point, start.height}) &&
                WP_PUSH(&path.points, foothold_position(to)),
            "no memory");
    wp_movement movement = options_between(from, to).movement;
    REQUIRE_OK(space->methods->surface->smooth(space, &movement, &path, &blocked_at, NULL));
    HOLDS(staircase, (blocked_at == SIZE_MAX) == is_clear);
    HOLDS(staircase,
          !is_clear || stairs_distance(staircase, check_walk(staircase, &path, from), to) < 1e-6);
    wp_path_free(&path);
    return is_clear;
}

TEST(rays_slides_and_smoothing_take_the_floor_that_leads_to_their_end)
{
    unsigned clear_count = 0;
    for (uint64_t seed = 0; seed < test_rounds(150); seed++) {
        stairs *staircase = stairs_create(seed);
        for (int line = 0; line < 40; line++) {
            foothold from = stairs_draw(staircase);
            clear_count += check_line(staircase, from, stairs_draw(staircase));
        }
        stairs_destroy(staircase);
    }
    ck_assert_uint_gt(clear_count, 500);
}
