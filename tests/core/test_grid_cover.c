#include "base/compiler.h"
#include "failing.h"
#include "grid/edit/cover.h"
#include "grid_shapes.h"
#include "harness.h"

enum {
    SIDE = 24
};

typedef struct picture {
    bool at[SIDE][SIDE];
    size_t count;
} picture;

static picture draw_in(const wp_shape *shape, wp_frame frame, wp_window window)
{
    picture drawn = {0};
    wp_spans spans = {0};
    size_t budget = 100000;
    REQUIRE_OK(wp_cover(&spans, shape, &frame, window, &budget));
    wp_span last = {.y = -1};
    for (size_t i = 0; i < spans.count; last = spans.items[i++]) {
        wp_span span = spans.items[i];
        REQUIRE(span.first < span.end &&
                    (span.y > last.y || (span.y == last.y && span.first > last.end)),
                "span %zu is out of order", i);
        for (int x = span.first; x < span.end; x++) {
            drawn.at[span.y][x] = true;
        }
    }
    drawn.count = wp_spans_cell_count(&spans);
    WP_ARRAY_FREE(&spans);
    return drawn;
}

static picture draw(const wp_shape *shape, wp_window window)
{
    return draw_in(shape, wp_cell_frame(WP_SQUARES), window);
}

static picture draw_polygon(const wp_point *points, size_t count)
{
    wp_shape shape = {.rings = &(wp_ring){points, count}, .ring_count = 1};
    return draw(&shape, (wp_window){.end = {SIDE, SIDE}});
}

TEST(a_shape_covers_the_centres_that_it_contains_through_any_window)
{
    size_t covered_count = 0;
    for (uint64_t seed = 0; seed < test_rounds(4000); seed++) {
        wp_random random = {seed};
        wp_arena arena = {0};
        wp_shape shape = grid_shape_create(&arena, &random, SIDE, SIDE, seed % 3 ? 30 : 6);
        int32_t inset = (int32_t)(seed % 2 * wp_random_below(&random, SIDE / 2));
        picture drawn = draw(&shape, (wp_window){{inset, inset}, {SIDE - inset, SIDE}});
        for (int i = 0; i < SIDE * SIDE; i++) {
            int x = i % SIDE;
            int y = i / SIDE;
            bool is_in_window = x >= inset && y >= inset && x < SIDE - inset;
            REQUIRE(drawn.at[y][x] == (is_in_window && grid_shape_covers(&shape, x, y)),
                    "seed %d, cell (%d, %d)", (int)seed, x, y);
        }
        covered_count += drawn.count;
        wp_arena_free(&arena);
    }
    ck_assert_uint_gt(covered_count, 20ULL * test_rounds(4000));
}

/* The same shape, with all its numbers scaled and then moved, as they would be typed. */
static wp_shape in_decimals(wp_arena *arena, const wp_shape *shape, double hundredths, double moved)
{
    wp_shape copy = wp_shape_copy(shape, wp_arena_allocate(arena, wp_shape_bytes(shape) + 1, 1));
    for (size_t i = 0; i < 4; i++) {
        copy.numbers[i] = (shape->numbers[i] * hundredths + (i < 2 ? moved : 0)) / 100;
    }
    for (const wp_ring *ring = copy.rings; ring < copy.rings + copy.ring_count; ring++) {
        for (wp_point *at = (wp_point *)ring->points; at < ring->points + ring->count; at++) {
            *at =
                (wp_point){(at->x * hundredths + moved) / 100, (at->y * hundredths + moved) / 100};
        }
    }
    return copy;
}

static bool covers_in(const wp_shape *shape, const wp_frame *frame, wp_cell cell)
{
    wp_cell middle = wp_frame_cell(frame, wp_shape_anchor(shape));
    if (shape->kind == WP_SHAPE_POINT) {
        return cell.x == middle.x && cell.y == middle.y;
    }
    if (shape->kind == WP_SHAPE_CIRCLE && frame->topology != WP_SQUARES) {
        return (double)wp_hex_steps(frame->topology, middle, cell) * wp_hex_step_length(frame) <=
               shape->numbers[2];
    }
    wp_point centre = wp_cell_centre(frame, cell);
    return grid_shape_covers(shape, centre.x, centre.y);
}

/* The oracle works in quarters, which are exact, and the code in decimals, which are not. */
TEST(a_shape_covers_the_same_centres_in_any_frame_as_on_paper)
{
    static const double units[] = {100, 10, 5, 30, 70};
    static const double moves[] = {0, -130, 1234567890};
    for (uint64_t seed = 0; seed < test_rounds(6000); seed++) {
        wp_random random = {seed};
        wp_arena arena = {0};
        wp_shape shape = grid_shape_create(&arena, &random, SIDE, SIDE, seed % 3 ? 30 : 6);
        wp_frame exact = {
            .cell_size = {1 + wp_random_below(&random, 2), 0.5 + 0.5 * wp_random_below(&random, 3)},
            .topology = (wp_topology)wp_random_below(&random, 5)};
        /* A point on the border of two cells goes where `locate` puts it. */
        bool needs_cell = shape.kind == WP_SHAPE_POINT ||
                          (shape.kind == WP_SHAPE_CIRCLE && exact.topology != WP_SQUARES);
        double unit = needs_cell ? 100 : units[wp_random_below(&random, WP_COUNT(units))];
        double moved = needs_cell ? 0 : moves[wp_random_below(&random, WP_COUNT(moves))];
        wp_frame frame = {{moved / 100, moved / 100},
                          {exact.cell_size.x * unit / 100, exact.cell_size.y * unit / 100},
                          exact.topology};
        wp_shape typed = in_decimals(&arena, &shape, unit, moved);
        if (seed % 7 == 0) {
            frame = exact = wp_cell_frame(exact.topology);
            typed = shape;
        }
        wp_window window = {{(int32_t)(seed % 4), (int32_t)(seed % 5)}, {SIDE, SIDE}};
        picture drawn = draw_in(&typed, frame, window);
        wp_window around = wp_cover_window(&typed, &frame, window);
        ck_assert_uint_eq(draw_in(&typed, frame, around).count, drawn.count);
        for (int i = 0; i < SIDE * SIDE; i++) {
            wp_cell cell = {i % SIDE, i / SIDE};
            bool is_in_window = cell.x >= window.first.x && cell.y >= window.first.y;
            REQUIRE(drawn.at[cell.y][cell.x] == (is_in_window && covers_in(&shape, &exact, cell)),
                    "seed %d, cell (%d, %d)", (int)seed, cell.x, cell.y);
        }
        wp_arena_free(&arena);
    }
}

TEST(an_edge_between_far_or_fractional_corners_still_passes_through_centres)
{
    static const double reaches[] = {100.1, 3e7, 1e15, 7e33, 1e100};
    for (size_t i = 0; i < WP_COUNT(reaches); i++) {
        double far = reaches[i];
        wp_point half[] = {{-far, -far}, {far, far}, {-far, far}};
        picture drawn = draw_polygon(half, 3);
        ck_assert_uint_eq(drawn.count, SIDE * (SIDE + 1) / 2);
        ck_assert(drawn.at[7][7] && !drawn.at[7][8]);
        wp_point wedge[] = {{4, 4}, {far, far}, {4, far}};
        ck_assert_uint_eq(draw_polygon(wedge, 3).count, (SIDE - 4) * (SIDE - 3) / 2);
        wp_point around[] = {{-far, -far}, {far, -far}, {far, far}, {-far, far}};
        ck_assert_uint_eq(draw_polygon(around, 4).count, (size_t)SIDE * SIDE);
        wp_point beside[] = {{far, -far}, {2 * far, 0}, {far, far}};
        ck_assert_uint_eq(draw_polygon(beside, 3).count, 0);
        wp_shape disc = {WP_SHAPE_CIRCLE, {3, 3, far}};
        ck_assert_uint_eq(draw(&disc, (wp_window){.end = {SIDE, SIDE}}).count, (size_t)SIDE * SIDE);
    }
}

TEST(a_polygon_that_crosses_too_many_rows_is_refused_before_it_is_swept)
{
    wp_point comb[1000];
    for (size_t i = 0; i < WP_COUNT(comb); i++) {
        comb[i] = (wp_point){(double)i, i % 2 ? WP_MAX_GRID_SIDE : 0};
    }
    wp_shape shape = {.rings = &(wp_ring){comb, WP_COUNT(comb)}, .ring_count = 1};
    wp_spans spans = {0};
    size_t budget = 10000000;
    wp_window window = {.end = {1000, WP_MAX_GRID_SIDE}};
    wp_frame frame = wp_cell_frame(WP_SQUARES);
    ck_assert_int_eq(wp_cover(&spans, &shape, &frame, window, &budget), WP_OVER_BUDGET);
    ck_assert_ptr_null(spans.items);
}

TEST(covering_hexes_survives_each_allocation_failing)
{
    const wp_point corners[] = {{1, 1}, {20, 3}, {9, 22}};
    wp_shape shape = {.rings = &(wp_ring){corners, 3}, .ring_count = 1};
    wp_frame frame = {.cell_size = {1, 1}, .topology = WP_HEX_ODD_Q};
    EACH_FAILURE (round) {
        wp_spans spans = {0};
        size_t budget = SIZE_MAX;
        ATTEMPT(round, wp_cover(&spans, &shape, &frame, (wp_window){.end = {SIDE, SIDE}}, &budget));
        WP_ARRAY_FREE(&spans);
    }
}
