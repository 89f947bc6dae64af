/* Lines, slides, samples and clearances on seeded grids, against models that try every cell, or
 * walk a line in steps so fine that each border falls on one. */
#include <stdlib.h>

#include "base/random.h"
#include "failing.h"
#include "grid/query/surface.h"
#include "grid/space.h"
#include "harness.h"
#include "searching.h"

enum {
    WIDTH = 13,
    HEIGHT = 10,
    CELLS = WIDTH * HEIGHT,
    PARTS = 4 /* of a cell's side: a fixed point is counted in these, from the first corner */
};

enum {
    PLAIN,
    WALL,
    DEAR
};

static const double prices[] = {1, INFINITY, 3};

typedef struct scene {
    uint64_t seed;
    wp_random random;
    wp_frame frame;
    bool is_decimal; /* so that only centres are exact */
    int32_t size;
    wp_movement movement;
    wp_terrain terrains[CELLS];
    wp_shape zone;
    wp_space *space;
} scene;

static int32_t below(scene *s, int32_t bound)
{
    return (int32_t)wp_random_below(&s->random, (uint32_t)bound);
}

static void build(scene *s)
{
    wp_grid_plan plan = {.frame = s->frame,
                         .open = (bool[]){true, false, true},
                         .size = s->size,
                         .across_corners = s->movement.diagonal == WP_DIAGONAL_ALWAYS};
    s->movement.prices = (wp_prices){prices, 1, 3, false, WP_COUNT(prices)};
    REQUIRE_OK(wp_cells_create(&plan.cells, WIDTH, HEIGHT, s->terrains));
    REQUIRE_OK(wp_grid_create(&s->space, &plan, NULL));
}

static scene pick_scene(uint64_t seed, bool has_hexes, int32_t most_size)
{
    scene s = {seed, {seed}};
    const wp_frame frames[] = {
        wp_cell_frame(WP_SQUARES), {{-3, 5}, {0.5, 2}}, {{0.3, -70.1}, {0.1, 0.1}}};
    int32_t choice = below(&s, WP_COUNT(frames));
    s.frame = frames[choice];
    s.is_decimal = choice == 2;
    s.frame.topology = has_hexes ? (wp_topology)(1 + below(&s, 4)) : WP_SQUARES;
    s.size = below(&s, 4) == 0 ? most_size : 1;
    s.movement.diagonal = has_hexes ? WP_DIAGONAL_NO_CORNERS : (wp_diagonal)below(&s, 4);
    s.movement.diagonal_cost = choice == 1 || below(&s, 2) ? WP_SQRT2 : 1 + below(&s, 3) / 2.0;
    int32_t walls = below(&s, 30) / s.size / s.size;
    int32_t dear = below(&s, 2) ? below(&s, 40) : 0;
    for (size_t i = 0; i < CELLS; i++) {
        s.terrains[i] = below(&s, 100) < walls ? WALL : below(&s, 100) < dear ? DEAR : PLAIN;
    }
    build(&s);
    return s;
}

/* In cells, from rows that begin in the first corner of walls. */
static scene draw_scene(const char *rows, wp_diagonal rule)
{
    scene s = {.frame = wp_cell_frame(WP_SQUARES), .size = 1, .movement = {rule, WP_SQRT2}};
    for (size_t i = 0; i < CELLS; i++) {
        s.terrains[i] = WALL;
    }
    for (size_t i = 0; *rows; rows++) {
        s.terrains[i] = *rows == '.' ? PLAIN : *rows == '~' ? DEAR : WALL;
        i = *rows == '/' ? (i / WIDTH + 1) * WIDTH : i + 1;
    }
    build(&s);
    return s;
}

static double price_at(const scene *s, int32_t x, int32_t y)
{
    double price = x < 0 || y < 0 || x + s->size > WIDTH || y + s->size > HEIGHT ? INFINITY : 0;
    for (int32_t i = 0; price < INFINITY && i < s->size * s->size; i++) {
        price = fmax(price, prices[s->terrains[(y + i / s->size) * WIDTH + x + i % s->size]]);
    }
    return price;
}

static bool is_open(const scene *s, wp_cell cell)
{
    return price_at(s, cell.x, cell.y) < INFINITY;
}

static bool are_same(wp_cell a, wp_cell b)
{
    return a.x == b.x && a.y == b.y;
}

static wp_location locate(const scene *s, wp_point point)
{
    return wp_locate(s->space, (wp_position){point}, WP_ANY_COMPONENT);
}

/* Requires that the point could be sent back, and returns its cell. */
static wp_cell accepted(const scene *s, wp_point point)
{
    wp_cell cell = wp_frame_cell(&s->frame, point);
    HOLDS(s, locate(s, point).ground == WP_GROUND_WALKABLE && is_open(s, cell));
    HOLDS(s, !s->frame.is_in_cells || (point.x == cell.x && point.y == cell.y));
    return cell;
}

static wp_point point_at(const scene *s, wp_cell fixed_point)
{
    return (wp_point){s->frame.origin.x + s->frame.cell_size.x * fixed_point.x / PARTS,
                      s->frame.origin.y + s->frame.cell_size.y * fixed_point.y / PARTS};
}

static wp_cell centre_fixed_point(wp_cell cell)
{
    return (wp_cell){cell.x * PARTS + PARTS / 2, cell.y * PARTS + PARTS / 2};
}

static wp_cell pick_fixed_point(scene *s, int32_t margin)
{
    wp_cell cell = {.x = below(s, WIDTH + 2 * margin) - margin};
    cell.y = below(s, HEIGHT + 2 * margin) - margin;
    wp_cell fixed_point = centre_fixed_point(cell);
    if (!s->frame.is_in_cells && !s->is_decimal) {
        fixed_point.x += below(s, PARTS) - PARTS / 2;
        fixed_point.y += below(s, PARTS) - PARTS / 2;
    }
    return fixed_point;
}

static wp_cell cell_at(wp_cell from, wp_cell to, int32_t numerator, int32_t denominator)
{
    double parts = (double)denominator * PARTS;
    return (wp_cell){(int32_t)floor((from.x * denominator + (to.x - from.x) * numerator) / parts),
                     (int32_t)floor((from.y * denominator + (to.y - from.y) * numerator) / parts)};
}

static bool may_step(const scene *s, wp_cell from, wp_cell to)
{
    static const int sides_needed[] = {2, 2, 1, 0};
    int sides = is_open(s, (wp_cell){from.x, to.y}) + is_open(s, (wp_cell){to.x, from.y});
    return is_open(s, to) && sides >= sides_needed[s->movement.diagonal];
}

static bool is_in_zone(const scene *s, wp_cell cell)
{
    wp_point centre = wp_cell_centre(&s->frame, cell);
    const double *n = s->zone.numbers;
    return centre.x >= n[0] && centre.x < n[0] + n[2] && centre.y >= n[1] && centre.y < n[1] + n[3];
}

/* How many of the zone's cells the agent covers at `after`, and did not at `before`. */
static int32_t count_entered(const scene *s, wp_cell before, wp_cell after)
{
    int32_t count = 0;
    for (int32_t i = 0; i < s->size * s->size; i++) {
        wp_cell part = {after.x + i % s->size, after.y + i / s->size};
        count += is_in_zone(s, part) && !wp_window_holds(wp_window_at(before, s->size), part);
    }
    return count;
}

static bool is_stopped(const scene *s, wp_cell cell)
{
    return s->zone.stops && count_entered(s, (wp_cell){-s->size, -s->size}, cell) > 0;
}

typedef struct walk {
    double fraction;
    wp_cell last;
    wp_cell refused; /* the same, if it is clear */
    double cost;     /* INFINITY if it is not, or passes through a cell that stops */
} walk;

static double paid_length(const scene *s, wp_cell from, wp_cell to)
{
    bool is_run = abs(to.x - from.x) == abs(to.y - from.y) && from.x % PARTS == 2 &&
                  from.y % PARTS == 2 && to.x % PARTS == 2 &&
                  s->movement.diagonal != WP_DIAGONAL_NEVER;
    return wp_distance(point_at(s, from), point_at(s, to)) *
           (is_run ? s->movement.diagonal_cost / WP_SQRT2 : 1);
}

static walk walk_line(const scene *s, wp_cell from, wp_cell to)
{
    int32_t count = (int32_t)(fmax(abs(to.x - from.x), 1) * fmax(abs(to.y - from.y), 1));
    wp_cell first = cell_at(from, to, 0, 1);
    wp_cell last = cell_at(from, to, 1, 1);
    wp_cell cell = first;
    double sum = 0;
    double extra = 0;
    int32_t counts[2] = {0, 0}; /* of the steps in the first cell, and in the last */
    for (int32_t i = 0; i <= count; i++) {
        wp_cell next = i < count ? cell_at(from, to, 2 * i + 1, 2 * count) : last;
        if (!are_same(cell, next) && !may_step(s, cell, next)) {
            return (walk){(double)i / count, cell, next, INFINITY};
        }
        if (!are_same(cell, next)) {
            bool passes_stop = is_stopped(s, next) && !are_same(next, last);
            extra += passes_stop ? INFINITY : s->zone.cost * count_entered(s, cell, next);
        }
        cell = next;
        sum += i < count ? price_at(s, cell.x, cell.y) : 0;
        counts[0] += i < count && are_same(cell, first);
        counts[1] += i < count && are_same(cell, last);
    }
    sum +=
        fmin(counts[0], counts[1]) * (price_at(s, last.x, last.y) - price_at(s, first.x, first.y));
    return (walk){1, cell, cell, paid_length(s, from, to) * sum / count + extra};
}

static void check_ray(const scene *s, wp_cell from, wp_cell to)
{
    wp_hit hit = wp_grid_surface.raycast(s->space, &s->movement, (wp_position){point_at(s, from)},
                                         (wp_position){point_at(s, to)});
    if (!is_open(s, cell_at(from, to, 0, 1))) {
        HOLDS(s, !hit.is_clear && hit.fraction == 0);
        return;
    }
    walk model = walk_line(s, from, to);
    HOLDS(s, hit.is_clear == are_same(model.last, model.refused));
    HOLDS(s, fabs(hit.fraction - model.fraction) < 1e-15 &&
                 are_same(accepted(s, hit.point), model.last));
    wp_point exact = wp_between(point_at(s, from), point_at(s, to), model.fraction);
    HOLDS(s, s->frame.is_in_cells || wp_distance(hit.point, exact) < 1e-6);
    wp_cell back = {model.last.x - model.refused.x, model.last.y - model.refused.y};
    HOLDS(s, hit.is_clear || fabs(hypot(hit.normal.x, hit.normal.y) - 1) < 1e-15);
    HOLDS(s, hit.is_clear || hit.normal.x * back.x + hit.normal.y * back.y >= 1);
}

TEST(a_ray_over_squares_stops_where_a_fine_walk_does)
{
    for (uint64_t seed = 0; seed < test_rounds(600); seed++) {
        scene s = pick_scene(seed, false, 2);
        for (int i = 0; i < 30; i++) {
            wp_cell from = pick_fixed_point(&s, 0);
            check_ray(&s, from, pick_fixed_point(&s, i % 3));
        }
        wp_space_release(s.space);
    }
}

static wp_point pick_point(scene *s, int32_t margin)
{
    wp_cell fixed_point = pick_fixed_point(s, margin);
    wp_point point = wp_cell_centre(&s->frame, cell_at(fixed_point, fixed_point, 0, 1));
    if (!s->frame.is_in_cells && below(s, 2)) {
        point.x += (wp_random_fraction(&s->random) - 0.5) * s->frame.cell_size.x;
        point.y += (wp_random_fraction(&s->random) - 0.5) * s->frame.cell_size.y;
    }
    return point;
}

/* Where hexes truly lie: in cells, they are regular. */
static wp_frame true_frame(const scene *s)
{
    wp_topology topology = s->frame.topology;
    wp_point size =
        wp_has_hex_columns(topology) ? (wp_point){sqrt(0.75), 1} : (wp_point){1, sqrt(0.75)};
    return s->frame.is_in_cells ? (wp_frame){{0, 0}, size, topology} : s->frame;
}

static wp_point truly(const scene *s, wp_point point)
{
    wp_frame frame = true_frame(s);
    return s->frame.is_in_cells ? wp_cell_centre(&frame, wp_frame_cell(&s->frame, point)) : point;
}

/* How many of the two places just beside a line are open. */
static int open_beside(const scene *s, wp_point from, wp_point to, double share)
{
    wp_frame frame = true_frame(s);
    wp_point at = wp_between(from, to, share);
    wp_point aside = {(from.y - to.y) * 1e-10, (to.x - from.x) * 1e-10};
    return is_open(s, wp_frame_cell(&frame, (wp_point){at.x + aside.x, at.y + aside.y})) +
           is_open(s, wp_frame_cell(&frame, (wp_point){at.x - aside.x, at.y - aside.y}));
}

static void check_hex_ray(const scene *s, wp_point from, wp_point to)
{
    wp_hit hit =
        wp_grid_surface.raycast(s->space, &s->movement, (wp_position){from}, (wp_position){to});
    wp_cell last = accepted(s, hit.point);
    wp_point a = truly(s, from);
    wp_point b = truly(s, to);
    for (int i = 0; i < 200; i++) {
        HOLDS(s, open_beside(s, a, b, hit.fraction * (i + 0.5) / 200) > 0);
    }
    HOLDS(s, hit.is_clear ? hit.fraction == 1 : open_beside(s, a, b, hit.fraction + 1e-7) == 0);
    wp_point exact = wp_between(a, b, hit.fraction);
    HOLDS(s, s->frame.is_in_cells || wp_distance(hit.point, exact) < 1e-6);
    HOLDS(s, hit.is_clear || hit.normal.x * (b.x - a.x) + hit.normal.y * (b.y - a.y) < 0);
    if (!hit.is_clear && s->frame.is_in_cells) {
        wp_frame frame = true_frame(s);
        wp_point centre = wp_cell_centre(&frame, last);
        wp_point beyond = {centre.x - hit.normal.x, centre.y - hit.normal.y};
        wp_cell wall = wp_frame_cell(&frame, beyond);
        HOLDS(s, !is_open(s, wall) && wp_distance(beyond, wp_cell_centre(&frame, wall)) < 1e-12);
    }
}

TEST(a_ray_over_hexes_stops_at_the_first_hexagon_that_it_would_enter)
{
    for (uint64_t seed = 0; seed < test_rounds(400); seed++) {
        scene s = pick_scene(seed, true, 1);
        for (int i = 0; i < 20; i++) {
            wp_point from = pick_point(&s, 0);
            wp_point to = pick_point(&s, i % 3);
            if (is_open(&s, wp_frame_cell(&s.frame, from))) {
                check_hex_ray(&s, from, to);
            }
        }
        wp_space_release(s.space);
    }
}

static wp_point slide(const scene *s, wp_point from, wp_point to)
{
    wp_location start = locate(s, from);
    start.point = from;
    return wp_grid_surface.slide(s->space, &s->movement, &start, (wp_position){to}).point;
}

TEST(a_far_end_gives_a_line_only_its_direction)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        scene s = pick_scene(seed, seed % 2, 1);
        wp_point from = wp_cell_centre(&s.frame, (wp_cell){5, 4});
        wp_point way = {below(&s, 2) ? 1 : -1, below(&s, 2) ? 0.3713 : -1.9371};
        wp_point near = {round(way.x * 1e7), round(way.y * 1e7)};
        wp_point far = {way.x * 1e100, way.y * 1e100};
        if (is_open(&s, (wp_cell){5, 4})) {
            wp_hit a = wp_grid_surface.raycast(s.space, &s.movement, (wp_position){from},
                                               (wp_position){near});
            wp_hit b = wp_grid_surface.raycast(s.space, &s.movement, (wp_position){from},
                                               (wp_position){far});
            HOLDS(&s, !b.is_clear && are_same(accepted(&s, a.point), accepted(&s, b.point)));
            HOLDS(&s, fabs(a.fraction * 1e7 - b.fraction * 1e100) < 1e-3);
            HOLDS(&s, seed % 2 || wp_distance(slide(&s, from, near), slide(&s, from, far)) < 1e-3);
        }
        wp_space_release(s.space);
    }
}

TEST(a_slide_gets_as_near_as_a_ray_and_no_further_than_it_may)
{
    for (uint64_t seed = 0; seed < test_rounds(600); seed++) {
        scene s = pick_scene(seed, false, 2);
        for (int i = 0; i < 30; i++) {
            wp_point from = i % 2 ? pick_point(&s, 0) : point_at(&s, pick_fixed_point(&s, 0));
            wp_point to = i % 4 > 1 ? pick_point(&s, 3) : point_at(&s, pick_fixed_point(&s, 3));
            if (locate(&s, from).ground != WP_GROUND_WALKABLE) {
                continue;
            }
            wp_hit hit = wp_grid_surface.raycast(s.space, &s.movement, (wp_position){from},
                                                 (wp_position){to});
            wp_point end = slide(&s, from, to);
            accepted(&s, end);
            HOLDS(&s, locate(&s, end).component == locate(&s, from).component);
            HOLDS(&s,
                  wp_distance(end, to) <= wp_distance(hit.point, to) + (hit.is_clear ? 0 : 1e-6));
            HOLDS(&s, wp_distance(from, end) <= wp_distance(from, to) + 1e-6);
        }
        wp_space_release(s.space);
    }
}

TEST(a_slide_follows_a_wall_and_turns_round_its_end)
{
    static const struct {
        const char *rows;
        wp_diagonal rule;
        wp_point to;
        wp_point end;
    } cases[] = {
        {".#../.#../.#../.#../.#..", WP_DIAGONAL_NO_CORNERS, {3, 3}, {0, 3}},
        {".#../.#../.#../.#../.#..", WP_DIAGONAL_NO_CORNERS, {3, 0}, {0, 0}},
        {".#../.#../##../....", WP_DIAGONAL_NO_CORNERS, {3, 3}, {0, 1}},
        /* It goes 0.67, then 2.06 down the wall, and has 9.31 of the 10.12 that then remain. */
        {".#......../.#......../.#......../........../........../........../........../"
         "........../..........",
         WP_DIAGONAL_NO_CORNERS,
         {9, 8},
         {8, 8}},
        {".#../..../..../....", WP_DIAGONAL_NO_CORNERS, {3, 3}, {3, 3}},
        {".#/#.", WP_DIAGONAL_ONE_CORNER, {1, 1}, {0, 0}},
        {".#/#.", WP_DIAGONAL_ALWAYS, {1, 1}, {1, 1}},
    };
    for (size_t i = 0; i < WP_COUNT(cases); i++) {
        scene s = draw_scene(cases[i].rows, cases[i].rule);
        wp_point end = slide(&s, (wp_point){0, 0}, cases[i].to);
        ck_assert_msg(wp_points_equal(end, cases[i].end), "case %zu: %g, %g", i, end.x, end.y);
        wp_space_release(s.space);
    }
}

static double distance_to_cell(const scene *s, wp_point point, wp_cell cell)
{
    if (s->frame.topology != WP_SQUARES) {
        return wp_frame_distance(&s->frame, point, wp_cell_centre(&s->frame, cell));
    }
    wp_box box = {point_at(s, (wp_cell){cell.x * PARTS, cell.y * PARTS}),
                  point_at(s, (wp_cell){(cell.x + 1) * PARTS, (cell.y + 1) * PARTS})};
    return sqrt(wp_box_distance_squared(&box, point));
}

TEST(clearance_is_the_distance_to_the_nearest_wall_or_edge)
{
    for (uint64_t seed = 0; seed < test_rounds(400); seed++) {
        scene s = pick_scene(seed, seed % 2, 1);
        for (int i = 0; i < 10; i++) {
            wp_point point = pick_point(&s, 0);
            double least = INFINITY;
            for (int32_t j = 0; j < (WIDTH + 2) * (HEIGHT + 2); j++) {
                wp_cell cell = {j % (WIDTH + 2) - 1, j / (WIDTH + 2) - 1};
                least = is_open(&s, cell) ? least : fmin(least, distance_to_cell(&s, point, cell));
            }
            HOLDS(&s, fabs(wp_grid_surface.clearance(s.space, point, NULL) - least) < 1e-9);
        }
        wp_space_release(s.space);
    }
}

static bool is_taken(const scene *s, const wp_sampling *sampling, wp_point point)
{
    wp_location found = locate(s, point);
    return found.ground == WP_GROUND_WALKABLE && is_open(s, wp_frame_cell(&s->frame, point)) &&
           wp_sampling_takes(sampling, found.component) &&
           wp_frame_distance(&s->frame, point, sampling->around.point) <= sampling->within;
}

/* Counts a point in the quarter of its cell where it lies. */
static void tally(const scene *s, wp_point point, double counts[4 * CELLS])
{
    wp_cell cell = accepted(s, point);
    wp_point centre = wp_cell_centre(&s->frame, cell);
    counts[4 * (cell.y * WIDTH + cell.x) + 2 * (point.y > centre.y) + (point.x > centre.x)]++;
}

/* As many points, by throwing them at the whole map until enough have landed right. */
static void throw_points(scene *s, const wp_sampling *sampling, double counts[4 * CELLS])
{
    for (size_t kept = 0; kept < sampling->count;) {
        wp_point point = s->frame.origin;
        point.x += (wp_random_fraction(&s->random) * (WIDTH + 2) - 1) * s->frame.cell_size.x;
        point.y += (wp_random_fraction(&s->random) * (HEIGHT + 2) - 1) * s->frame.cell_size.y;
        point = s->frame.is_in_cells ? (wp_point){round(point.x), round(point.y)} : point;
        if (is_taken(s, sampling, point)) {
            tally(s, point, counts);
            kept++;
        }
    }
}

static void check_samples(scene *s, const wp_sampling *sampling)
{
    wp_positions points = {0};
    double counts[2][4 * CELLS] = {{0}};
    REQUIRE_OK(wp_grid_surface.sample(s->space, sampling, &points));
    HOLDS(s, points.count == sampling->count);
    for (size_t i = 0; i < points.count; i++) {
        HOLDS(s, is_taken(s, sampling, points.items[i].point));
        tally(s, points.items[i].point, counts[0]);
    }
    throw_points(s, sampling, counts[1]);
    double chi_squared = 0;
    double bins = 0;
    for (size_t i = 0; i < WP_COUNT(counts[0]); i++) {
        double sum = counts[0][i] + counts[1][i];
        chi_squared += sum > 0 ? pow(counts[0][i] - counts[1][i], 2) / sum : 0;
        bins += sum > 0;
    }
    HOLDS(s, chi_squared < bins + 6 * sqrt(2 * bins) + 10);
    WP_ARRAY_FREE(&points);
}

TEST(samples_are_spread_like_points_thrown_at_the_map)
{
    for (uint64_t seed = 0; seed < test_rounds(60); seed++) {
        scene s = pick_scene(seed, seed % 2, seed % 2 ? 1 : 2);
        wp_sampling sampling = {3000, seed, WP_ANY_COMPONENT, {pick_point(&s, 0)}, INFINITY};
        wp_location middle = locate(&s, sampling.around.point);
        if (middle.ground == WP_GROUND_WALKABLE) {
            sampling.component = below(&s, 2) ? middle.component : WP_ANY_COMPONENT;
            sampling.within = below(&s, 4) ? (2.1 + below(&s, 5)) * s.frame.cell_size.y : INFINITY;
        }
        check_samples(&s, &sampling);
        wp_space_release(s.space);
    }
}

TEST(a_disc_that_holds_only_a_sliver_is_sampled_and_one_that_holds_nothing_is_not)
{
    scene s = draw_scene(".", WP_DIAGONAL_NEVER);
    wp_space_release(s.space);
    s.frame = (wp_frame){.cell_size = {1, 1}};
    build(&s);
    wp_positions points = {0};
    wp_sampling sampling = {1000, 1, WP_ANY_COMPONENT, {{4, 5}}, 4.9999};
    REQUIRE_OK(wp_grid_surface.sample(s.space, &sampling, &points));
    ck_assert_uint_eq(points.count, 0);
    sampling.within = 5.0001;
    REQUIRE_OK(wp_grid_surface.sample(s.space, &sampling, &points));
    ck_assert_uint_eq(points.count, sampling.count);
    for (size_t i = 0; i < points.count; i++) {
        HOLDS(&s, is_taken(&s, &sampling, points.items[i].point));
    }
    WP_ARRAY_FREE(&points);
    wp_space_release(s.space);
}

static void add_zone(scene *s)
{
    wp_point corner = point_at(s, (wp_cell){4 * PARTS, 3 * PARTS});
    wp_point size = s->frame.cell_size;
    s->zone = (wp_shape){WP_SHAPE_RECT, {corner.x, corner.y, 3 * size.x, 2 * size.y}};
    s->zone.stops = below(s, 2);
    s->zone.cost = s->zone.stops ? 0 : 1.5 * size.x;
    wp_space *plain = s->space;
    REQUIRE_OK(wp_grid_apply_overlay(
        &s->space, plain,
        &(wp_query_overlay){.zones = &s->zone, .zone_count = 1, .budget = SIZE_MAX}));
    wp_space_release(plain);
}

static wp_cell fixed_point_of(const scene *s, wp_point point)
{
    return (wp_cell){(int32_t)round((point.x - s->frame.origin.x) / s->frame.cell_size.x * PARTS),
                     (int32_t)round((point.y - s->frame.origin.y) / s->frame.cell_size.y * PARTS)};
}

static double cost_of(const scene *s, wp_point from, wp_point to)
{
    return walk_line(s, fixed_point_of(s, from), fixed_point_of(s, to)).cost;
}

static size_t first_blocked(const scene *s, const wp_positions *points, double *cost)
{
    wp_cell start = wp_frame_cell(&s->frame, points->items[0].point);
    bool has_moved = false;
    for (size_t i = 0; i + 1 < points->count; i++) {
        wp_cell cell = wp_frame_cell(&s->frame, points->items[i].point);
        bool moves = !are_same(cell, wp_frame_cell(&s->frame, points->items[i + 1].point));
        *cost += cost_of(s, points->items[i].point, points->items[i + 1].point);
        if (!is_open(s, start) || isinf(*cost) || (has_moved && moves && is_stopped(s, cell))) {
            return i;
        }
        has_moved |= moves;
    }
    return SIZE_MAX;
}

/* Returns how many waypoints it cut. */
static size_t check_smoothing(const scene *s, wp_path *path)
{
    wp_positions *points = &path->points;
    wp_point ends[] = {points->items[0].point, WP_LAST(points).point};
    size_t count = points->count;
    double before = 0;
    size_t expected = first_blocked(s, points, &before);
    size_t blocked_at = 0;
    HOLDS(s, path->cost == 0 || costs_agree(path->cost, before));
    REQUIRE_OK(wp_grid_surface.smooth(s->space, &s->movement, path, &blocked_at, NULL));
    HOLDS(s, blocked_at == expected);
    if (blocked_at != SIZE_MAX) {
        return 0;
    }
    double after = 0;
    HOLDS(s, first_blocked(s, points, &after) == SIZE_MAX && costs_agree(after, path->cost));
    HOLDS(s, after <= before * (1 + 1e-9));
    HOLDS(s, wp_points_equal(points->items[0].point, ends[0]) &&
                 wp_points_equal(WP_LAST(points).point, ends[1]));
    double length = 0;
    for (const wp_position *at = points->items + 1; at < points->items + points->count; at++) {
        length += wp_distance(at[-1].point, at[0].point);
        HOLDS(s, at == &WP_LAST(points) || cost_of(s, at[-1].point, at[1].point) >
                                               cost_of(s, at[-1].point, at[0].point) +
                                                   cost_of(s, at[0].point, at[1].point) + 1e-12);
    }
    HOLDS(s, costs_agree(length, path->length));
    return count - points->count;
}

TEST(a_smoothed_path_is_clear_no_dearer_and_has_no_waypoint_to_spare)
{
    wp_search *search = search_create(SIZE_MAX);
    size_t cut_count = 0;
    for (uint64_t seed = 0; seed < test_rounds(800); seed++) {
        scene s = pick_scene(seed, false, 2);
        if (seed % 2) {
            add_zone(&s);
        }
        wp_path_options options = wp_default_path_options();
        options.movement = s.movement;
        options.from.point = pick_point(&s, 0);
        options.to.point = pick_point(&s, 0);
        options.algorithm = seed % 3 ? WP_ALGORITHM_ASTAR : WP_ALGORITHM_BFS;
        if (search_run(search, s.space, &options, 1000) == WP_FOUND) {
            REQUIRE_OK(wp_search_trace(search, seed % 5 ? WP_DETAIL_CELLS : WP_DETAIL_TURNS));
            cut_count += check_smoothing(&s, &search->path);
        }
        for (int i = 0; i < 4; i++) {
            wp_position points[4];
            for (size_t j = 0; j < WP_COUNT(points); j++) {
                points[j] = (wp_position){point_at(&s, pick_fixed_point(&s, 0))};
            }
            check_smoothing(&s, &(wp_path){.points = {points, 2 + (size_t)below(&s, 3)}});
        }
        wp_space_release(s.space);
    }
    search_destroy(search);
    ck_assert_uint_gt(cut_count, test_rounds(800));
}

TEST(smoothing_cuts_a_corner_only_where_the_rule_allows)
{
    for (int rule = WP_DIAGONAL_NEVER; rule <= WP_DIAGONAL_ALWAYS; rule++) {
        scene s = draw_scene(".#/..", (wp_diagonal)rule);
        wp_path path = {.points = {(wp_position[]){{{0, 0}}, {{0, 1}}, {{1, 1}}}, 3}};
        ck_assert_uint_eq(check_smoothing(&s, &path), rule >= WP_DIAGONAL_ONE_CORNER);
        wp_space_release(s.space);
    }
}

static wp_status smooth_and_sample(const scene *s, wp_positions *points)
{
    wp_path path = {.points = {(wp_position[]){{{0, 0}}, {{0, 1}}, {{0, 2}}}, 3}};
    size_t blocked_at = 0;
    WP_TRY(wp_grid_surface.smooth(s->space, &s->movement, &path, &blocked_at, NULL));
    return wp_grid_surface.sample(s->space, &(wp_sampling){9, 1, 0, .within = 2}, points);
}

TEST(sampling_and_smoothing_survive_each_allocation_failing)
{
    scene s = draw_scene("..~/.#./...", WP_DIAGONAL_NO_CORNERS);
    EACH_FAILURE (round) {
        wp_positions points = {0};
        ATTEMPT(round, smooth_and_sample(&s, &points));
        WP_ARRAY_FREE(&points);
    }
    wp_space_release(s.space);
}
