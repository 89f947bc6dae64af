#include "geometry/polygon/intersection_budget.h"

#include "base/build.h"
#include "geometry/box_tree.h"

enum {
    SPARE_PAIRS = 1 << 22,
    PAIRS_PER_VERTEX = 64, /* for each vertex that the build allows */
    PAIRS_PER_LINE = 256
};

typedef struct pair_counter {
    wp_box box; /* of the current segment; first, for wp_measure_overlap */
    const wp_float_segment *segments;
    size_t crossing_price;
    uint32_t index; /* of the current segment */
    size_t price;   /* the total for its pairs */
} pair_counter;

size_t wp_intersection_budget(const wp_build *build, size_t line_count)
{
    return SPARE_PAIRS + PAIRS_PER_VERTEX * build->max_mesh_vertices + PAIRS_PER_LINE * line_count;
}

static wp_box box_of(const void *segments, size_t index)
{
    const wp_float_segment *segment = (const wp_float_segment *)segments + index;
    return wp_box_with((wp_box){segment->from, segment->from}, segment->to);
}

static bool straddles(const wp_float_segment *a, const wp_float_segment *b)
{
    return wp_twice_area(a->from, a->to, b->from) * wp_twice_area(a->from, a->to, b->to) <= 0;
}

static bool ends_at(const wp_float_segment *segment, wp_point point)
{
    return wp_points_equal(segment->from, point) || wp_points_equal(segment->to, point);
}

static double price_pair(void *context, uint32_t item, double limit)
{
    pair_counter *work = context;
    const wp_float_segment *a = &work->segments[work->index];
    const wp_float_segment *b = &work->segments[item];
    if (item > work->index) {
        bool cross =
            straddles(a, b) && straddles(b, a) && !ends_at(a, b->from) && !ends_at(a, b->to);
        work->price += 1 + (cross ? work->crossing_price : 0);
    }
    return limit;
}

wp_status wp_charge_intersections(const wp_float_segments *segments, size_t crossing_price,
                                  size_t *budget, const wp_cancel *cancel)
{
    wp_box_tree tree;
    WP_TRY(wp_box_tree_create(&tree, segments->count, box_of, segments->items));
    wp_status status = WP_OK;
    for (uint32_t i = 0; status == WP_OK && i < segments->count; i++) {
        pair_counter work = {box_of(segments->items, i), segments->items, crossing_price, i};
        wp_box_tree_search(&tree, 0, wp_measure_overlap, price_pair, &work);
        status = wp_spend(budget, work.price) == WP_OK ? wp_cancel_poll(cancel)
                                                       : WP_TOO_MANY_INTERSECTIONS;
    }
    wp_box_tree_free(&tree);
    return status;
}
