#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "geometry/polygon/arrangement.h"
#include "geometry/polygon/offset.h"
#include "harness.h"
#include "searching.h"

TEST(the_circle_test_is_exact_where_floating_point_is_not)
{
    const int64_t k = 100000000001;
    wp_fixed_point a = {5 * k, 0};
    wp_fixed_point b = {3 * k, 4 * k};
    wp_fixed_point c = {-4 * k, 3 * k};
    ck_assert(!wp_in_circle(a, b, c, (wp_fixed_point){0, -5 * k}));
    ck_assert(!wp_in_circle(a, b, c, (wp_fixed_point){1, -5 * k}));
    /* A million along the tangent, the circle is a little under 1 step from it. */
    ck_assert(wp_in_circle(a, b, c, (wp_fixed_point){1000000, 1 - 5 * k}));
    ck_assert(!wp_in_circle(a, b, c, (wp_fixed_point){1000001, 1 - 5 * k}));
}

TEST(decimals_come_back_from_the_lattice_as_they_were)
{
    wp_lattice lattice = wp_lattice_for((wp_box){{-1000.25, 7e6}, {24.1, 7e6 + 768}});
    wp_point point = {-25.894, 7000100.1};
    wp_fixed_point fixed_point = wp_fixed_round(wp_lattice_scale(&lattice, point));
    ck_assert(wp_points_equal(wp_lattice_point(&lattice, fixed_point), point));
}

TEST(decimals_come_back_at_any_scale)
{
    for (int exponent = -150; exponent < 94; exponent++) {
        char text[64];
        snprintf(text, sizeof text, "-9593563e%d 9624201e%d", exponent, exponent);
        char *rest = NULL;
        wp_point point = {.x = strtod(text, &rest)};
        point.y = strtod(rest, NULL);
        wp_lattice lattice = wp_lattice_for((wp_box){{point.x, 0}, {0, point.y}});
        wp_fixed_point fixed_point = wp_fixed_round(wp_lattice_scale(&lattice, point));
        ck_assert_msg(wp_points_equal(wp_lattice_point(&lattice, fixed_point), point), "%s", text);
    }
}

/* On a tiny lattice nearly every crossing is rounded past something else. */
TEST(any_tangle_of_segments_gives_a_constrained_delaunay_triangulation)
{
    for (uint64_t seed = 0; seed < test_rounds(500); seed++) {
        wp_random random = {seed};
        wp_fixed_point ring[30];
        for (size_t i = 0; i < WP_COUNT(ring); i++) {
            ring[i].x = wp_random_below(&random, 3 + (uint32_t)seed % 40);
            ring[i].y = wp_random_below(&random, 3 + (uint32_t)seed % 40);
        }
        wp_outline outline = {0};
        wp_arrangement arrangement;
        REQUIRE(WP_PUSH(&outline.paints, 0), "no memory");
        REQUIRE_OK(wp_outline_add_ring(&outline, ring, WP_COUNT(ring), 0));
        REQUIRE_OK(wp_arrangement_create(&arrangement, &outline, &unlimited));
        const wp_triangulation *t = &arrangement.triangles;
        for (uint32_t edge = 8; edge < t->edge_count; edge++) {
            wp_fixed_point a = wp_edge_origin(t, edge);
            wp_fixed_point b = wp_edge_origin(t, wp_twin(edge));
            wp_fixed_point c = wp_edge_origin(t, wp_twin(t->edges[edge].next));
            wp_fixed_point d = wp_edge_origin(t, wp_twin(t->edges[wp_twin(edge)].next));
            bool is_inner = arrangement.paints[edge] == arrangement.paints[wp_twin(edge)];
            REQUIRE(wp_orient(a, b, c) > 0 &&
                        (t->is_fixed[edge / 2] || (is_inner && !wp_in_circle(a, b, c, d))),
                    "seed %d", (int)seed);
        }
        wp_arrangement_free(&arrangement);
        wp_outline_free(&outline);
    }
}

TEST(a_radius_far_beyond_the_details_stays_within_the_limit_on_vertices)
{
    enum {
        TEETH = 2000,
        PITCH = 1000000
    };
    const double radius = 300.0 * PITCH;
    static wp_fixed_point ring[TEETH + 2];
    for (int64_t i = 0; i < TEETH; i++) {
        ring[i] = (wp_fixed_point){i * PITCH, i % 2 * PITCH};
    }
    ring[TEETH] = (wp_fixed_point){ring[TEETH - 1].x, (int64_t)TEETH * PITCH};
    ring[TEETH + 1] = (wp_fixed_point){0, (int64_t)TEETH * PITCH};
    wp_outline outline = {0};
    REQUIRE(WP_PUSH(&outline.paints, 0), "no memory");
    REQUIRE_OK(wp_outline_add_ring(&outline, ring, WP_COUNT(ring), 0));
    REQUIRE_OK(wp_outline_erode(&outline, radius, &(wp_build){.max_mesh_vertices = 100000}));
    ck_assert_uint_gt(outline.segments.count, 3);
    for (size_t i = 0; i < outline.segments.count; i++) {
        double height = (double)outline.segments.items[i].from.y - PITCH;
        REQUIRE(height > 0.9999 * radius && (height < 1.05 * radius || height > 4 * radius), "%g",
                height);
    }
    wp_outline_free(&outline);
}
