/* Thin shapes on every kind of grid, against points taken along their walls. */
#include "base/compiler.h"
#include "base/random.h"
#include "failing.h"
#include "grid/edit/thin.h"
#include "grid/moves.h"
#include "grid_shapes.h"
#include "harness.h"

enum {
    SIDE = 20,
    MOST_CORNERS = 24,
    SAMPLES = 200
};

typedef struct scene {
    uint64_t seed;
    wp_random random;
    wp_frame frame;
    wp_point corners[2][MOST_CORNERS];
    wp_ring rings[2];
    wp_shape shape;
    bool blocked[SIDE][SIDE];
} scene;

#define HOLDS(s, condition) REQUIRE(condition, "seed %d: %s", (int)(s)->seed, #condition)

static const wp_window whole = {.end = {SIDE, SIDE}};

static double between(scene *s, double least, double most)
{
    return least + (most - least) * wp_random_fraction(&s->random);
}

/* Its cells are regular, and 32 wide. */
static void begin(scene *s, uint64_t seed)
{
    *s = (scene){seed, {seed}};
    wp_topology topology = seed % 2 ? WP_SQUARES : (wp_topology)(1 + seed / 2 % 8);
    double pitch = topology == WP_SQUARES ? 32 : 32 * sqrt(wp_pitch_squared(topology));
    wp_point size = wp_has_hex_columns(topology) ? (wp_point){pitch, 32} : (wp_point){32, pitch};
    s->frame = (wp_frame){{-100, 7.5}, size, topology};
    s->shape = (wp_shape){.rings = s->rings, .ring_count = 1};
    s->rings[0].points = s->corners[0];
    s->rings[1].points = s->corners[1];
}

static wp_point middle_of(scene *s)
{
    wp_point centre = wp_cell_centre(&s->frame, (wp_cell){SIDE / 2, SIDE / 2});
    return (wp_point){centre.x + between(s, -32, 32), centre.y + between(s, -32, 32)};
}

/* The point that is `along` and `across` from `start`, on axes that are turned by `angle`. */
static wp_point turned(wp_point start, double angle, double along, double across)
{
    return (wp_point){start.x + along * cos(angle) - across * sin(angle),
                      start.y + along * sin(angle) + across * cos(angle)};
}

static void set_ring(scene *s, wp_point start, double angle, const wp_point *corners, size_t count)
{
    s->rings[0].count = count;
    for (size_t i = 0; i < count; i++) {
        s->corners[0][i] = turned(start, angle, corners[i].x, corners[i].y);
    }
}

static void set_wall(scene *s, wp_point start, double angle, double length, double width)
{
    set_ring(s, start, angle, (wp_point[]){{0, 0}, {length, 0}, {length, width}, {0, width}}, 4);
}

static void mark(const wp_spans *spans, bool cells[SIDE][SIDE])
{
    wp_span last = {.y = -1};
    for (size_t i = 0; i < spans->count; last = spans->items[i++]) {
        wp_span span = spans->items[i];
        REQUIRE(span.first < span.end &&
                    (span.y > last.y || (span.y == last.y && span.first > last.end)),
                "span %zu is out of order", i);
        for (int x = span.first; x < span.end; x++) {
            cells[span.y][x] = true;
        }
    }
}

static void block(scene *s, wp_window window)
{
    wp_spans spans = {0};
    size_t budget = 1000000;
    REQUIRE_OK(wp_cover_solid(&spans, &s->shape, &s->frame, window, &budget));
    mark(&spans, s->blocked);
    WP_ARRAY_FREE(&spans);
}

static bool is_blocked(const scene *s, wp_cell cell)
{
    return !wp_window_holds(whole, cell) || s->blocked[cell.y][cell.x];
}

static bool covers(const scene *s, wp_cell cell)
{
    wp_point centre = wp_cell_centre(&s->frame, cell);
    return grid_shape_covers(&s->shape, centre.x, centre.y);
}

/* Whether any step between open cells, by any diagonal rule, crosses the line. */
static bool is_crossed(const scene *s, wp_point a, wp_point b)
{
    for (int i = 0; i < SIDE * SIDE * WP_MOVE_BITS; i++) {
        wp_cell cell = {i % SIDE, i / SIDE % SIDE};
        int bit = i / (SIDE * SIDE);
        wp_cell next = {cell.x + wp_step_of(bit).x, cell.y + wp_step_of(bit).y};
        wp_point from = wp_cell_centre(&s->frame, cell);
        wp_point to = wp_cell_centre(&s->frame, next);
        if (wp_joining_moves(s->frame.topology, true, cell) >> bit & 1 && !is_blocked(s, cell) &&
            !is_blocked(s, next) && wp_twice_area(a, b, from) * wp_twice_area(a, b, to) < 0 &&
            wp_twice_area(from, to, a) * wp_twice_area(from, to, b) < 0) {
            return true;
        }
    }
    return false;
}

TEST(a_wall_that_covers_no_centre_blocks_just_the_cells_that_it_runs_through)
{
    unsigned tried = 0;
    for (uint64_t seed = 0; seed < test_rounds(1500); seed++) {
        scene s;
        begin(&s, seed);
        set_wall(&s, middle_of(&s), seed % 3 ? between(&s, 0, 7) : 0, between(&s, 1, 400),
                 between(&s, 0.01, 8));
        block(&s, whole);
        bool is_entered[SIDE][SIDE] = {0};
        bool covers_any = false;
        for (int i = 0; i < 4 * SAMPLES; i++) {
            wp_point at = wp_between(s.corners[0][i % 4], s.corners[0][(i + 1) % 4],
                                     floor(i / 4.0) / SAMPLES);
            wp_cell cell = wp_frame_cell(&s.frame, at);
            wp_point outer = wp_between(wp_cell_centre(&s.frame, cell), at, 1.01);
            wp_cell beyond = wp_frame_cell(&s.frame, outer);
            covers_any |= covers(&s, cell);
            if (wp_window_holds(whole, cell) && beyond.x == cell.x && beyond.y == cell.y) {
                is_entered[cell.y][cell.x] = true;
            }
        }
        for (int i = 0; !covers_any && i < SIDE * SIDE; i++) {
            wp_cell cell = {i % SIDE, i / SIDE};
            wp_point centre = wp_cell_centre(&s.frame, cell);
            wp_point inner = wp_between(centre, wp_shape_nearest(&s.shape, centre), 0.7);
            wp_cell found = wp_frame_cell(&s.frame, inner);
            HOLDS(&s, !is_entered[cell.y][cell.x] || is_blocked(&s, cell));
            HOLDS(&s, !is_blocked(&s, cell) || (found.x == cell.x && found.y == cell.y));
        }
        tried += !covers_any;
    }
    ck_assert_uint_gt(tried, test_rounds(500));
}

TEST(no_step_crosses_a_chain_of_thin_walls)
{
    for (uint64_t seed = 0; seed < test_rounds(1500); seed++) {
        scene s;
        begin(&s, seed);
        double angle = seed % 5 ? between(&s, 0, 7) : M_PI / 4 * wp_random_below(&s.random, 8);
        double width = between(&s, 0, 22);
        double length = seed % 3 ? between(&s, 40, 150) : 1200;
        wp_point start = turned(middle_of(&s), angle, -600, 0);
        for (int i = 0; i * length < 1200; i++) {
            set_wall(&s, turned(start, angle, i * length, 0), angle, length, width);
            block(&s, whole);
        }
        HOLDS(&s, !is_crossed(&s, turned(start, angle, 0, width / 2),
                              turned(start, angle, 1200, width / 2)));
    }
}

static void set_regular(scene *s, size_t ring, wp_point middle, double angle, double reach)
{
    size_t count = s->rings[ring].count = s->rings[0].count;
    for (size_t i = 0; i < count; i++) {
        s->corners[ring][i] =
            turned(middle, angle + 2 * M_PI * (double)i / (double)count, reach, 0);
    }
}

TEST(no_step_leaves_a_pen_with_a_thin_fence)
{
    for (uint64_t seed = 0; seed < test_rounds(500); seed++) {
        scene s;
        begin(&s, seed);
        wp_point middle = middle_of(&s);
        double angle = between(&s, 0, 7);
        double reach = between(&s, 60, 140);
        s.rings[0].count = 3 + wp_random_below(&s.random, MOST_CORNERS - 2);
        s.shape.ring_count = 2;
        set_regular(&s, 0, middle, angle, reach + between(&s, 0.1, 20));
        set_regular(&s, 1, middle, angle, reach);
        block(&s, whole);
        for (size_t i = 0; i < s.rings[1].count; i++) {
            HOLDS(&s, !is_crossed(&s, s.corners[1][i], s.corners[1][(i + 1) % s.rings[1].count]));
        }
        HOLDS(&s, !is_blocked(&s, wp_frame_cell(&s.frame, middle)) || reach < 100);
    }
}

TEST(a_thick_shape_blocks_just_what_it_covers)
{
    for (uint64_t seed = 0; seed < test_rounds(3000); seed++) {
        scene s;
        begin(&s, seed);
        wp_point middle = middle_of(&s);
        s.rings[0].count = 3 + wp_random_below(&s.random, seed % 7 ? 3 : MOST_CORNERS - 2);
        set_regular(&s, 0, middle, between(&s, 0, 7), between(&s, 48, 400));
        if (seed % 3 == 0) {
            set_wall(&s, middle, between(&s, 0, 7), between(&s, 48, 400), between(&s, 46, 70));
        }
        block(&s, whole);
        for (int i = 0; i < SIDE * SIDE; i++) {
            wp_cell cell = {i % SIDE, i / SIDE};
            HOLDS(&s, is_blocked(&s, cell) == covers(&s, cell));
        }
    }
}

TEST(a_thin_arm_of_a_thick_shape_blocks_and_the_rest_stays)
{
    for (uint64_t seed = 0; seed < test_rounds(1000); seed++) {
        scene s;
        begin(&s, seed);
        wp_point root = middle_of(&s);
        double angle = between(&s, 0, 7);
        double half = between(&s, 0.5, 8);
        const wp_point corners[] = {{0, -half}, {600, -half}, {600, half}, {0, half},
                                    {0, 70},    {-140, 70},   {-140, -70}, {0, -70}};
        set_ring(&s, root, angle, corners, WP_COUNT(corners));
        block(&s, whole);
        wp_point tip = turned(root, angle, 600, 0);
        HOLDS(&s, !is_crossed(&s, turned(root, angle, -70, 0), tip));
        for (int i = 0; i < SIDE * SIDE; i++) {
            wp_cell cell = {i % SIDE, i / SIDE};
            HOLDS(&s, is_blocked(&s, cell) == covers(&s, cell) ||
                          wp_segment_distance(root, tip, wp_cell_centre(&s.frame, cell)) < 75);
        }
    }
}

TEST(any_shape_blocks_the_same_cells_through_any_window)
{
    for (uint64_t seed = 0; seed < test_rounds(2000); seed++) {
        scene s;
        begin(&s, seed);
        wp_arena arena = {0};
        s.frame = seed % 3 ? (wp_frame){{0, 0}, {1.5, 1}, s.frame.topology}
                           : wp_cell_frame(s.frame.topology);
        s.shape = grid_shape_create(&arena, &s.random, SIDE, SIDE, seed % 5 ? 3 : 20);
        scene in_parts = s;
        block(&s, whole);
        int32_t side = 1 + (int32_t)wp_random_below(&s.random, 9);
        for (wp_cell at = {0, 0}; at.y < SIDE; at.y += side) {
            for (at.x = 0; at.x < SIDE; at.x += side) {
                block(&in_parts, wp_window_overlap(wp_window_at(at, side), whole));
            }
        }
        HOLDS(&s, memcmp(s.blocked, in_parts.blocked, sizeof s.blocked) == 0);
        wp_spans spans = {0};
        size_t budget = SIZE_MAX;
        REQUIRE_OK(wp_cover(&spans, &s.shape, &s.frame, whole, &budget));
        mark(&spans, in_parts.blocked);
        HOLDS(&s, memcmp(s.blocked, in_parts.blocked, sizeof s.blocked) == 0);
        WP_ARRAY_FREE(&spans);
        wp_arena_free(&arena);
    }
}

TEST(blocking_with_a_thin_wall_survives_each_allocation_failing)
{
    scene s;
    begin(&s, 2);
    set_wall(&s, middle_of(&s), 1, 300, 10);
    EACH_FAILURE (round) {
        wp_spans spans = {0};
        size_t budget = SIZE_MAX;
        ATTEMPT(round, wp_cover_solid(&spans, &s.shape, &s.frame, whole, &budget));
        WP_ARRAY_FREE(&spans);
    }
}
