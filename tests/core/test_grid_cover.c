#include "base/compiler.h"
#include "grid/cover.h"
#include "grid_shapes.h"
#include "harness.h"

enum {
    SIDE = 24
};

typedef struct picture {
    bool at[SIDE][SIDE];
    size_t count;
} picture;

static picture draw(const wp_shape *shape, wp_window window)
{
    picture drawn = {0};
    wp_spans spans = {0};
    size_t budget = 100000;
    REQUIRE_OK(wp_cover(&spans, shape, window, &budget));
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
    ck_assert_int_eq(wp_cover(&spans, &shape, window, &budget), WP_OVER_BUDGET);
    ck_assert_ptr_null(spans.items);
}
