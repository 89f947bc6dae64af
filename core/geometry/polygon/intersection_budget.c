#include "geometry/polygon/intersection_budget.h"

#include "base/build.h"
#include "geometry/box_tree.h"

enum {
    SPARE_PAIRS = 1 << 22,
    PAIRS_A_VERTEX = 64, /* of the limit */
    PAIRS_A_LINE = 256
};

typedef struct survey {
    const wp_stroke *strokes;
    size_t crossing_price;
    uint32_t index; /* of the stroke in hand */
    wp_box box;
    size_t price; /* of that one's pairs */
} survey;

size_t wp_tangle_allowance(const wp_build *build, size_t line_count)
{
    return SPARE_PAIRS + PAIRS_A_VERTEX * build->max_mesh_vertices + PAIRS_A_LINE * line_count;
}

static wp_box box_of(const void *strokes, size_t index)
{
    const wp_stroke *own = (const wp_stroke *)strokes + index;
    return wp_box_with((wp_box){own->from, own->from}, own->to);
}

static double measure_overlap(void *context, const wp_box *box)
{
    return !wp_boxes_meet(box, &((const survey *)context)->box);
}

static bool straddles(const wp_stroke *a, const wp_stroke *b)
{
    return wp_twice_area(a->from, a->to, b->from) * wp_twice_area(a->from, a->to, b->to) <= 0;
}

static bool ends_at(const wp_stroke *stroke, wp_point point)
{
    return wp_points_equal(stroke->from, point) || wp_points_equal(stroke->to, point);
}

static double price_pair(void *context, uint32_t item, double limit)
{
    survey *work = context;
    const wp_stroke *a = &work->strokes[work->index];
    const wp_stroke *b = &work->strokes[item];
    if (item > work->index) {
        bool cross =
            straddles(a, b) && straddles(b, a) && !ends_at(a, b->from) && !ends_at(a, b->to);
        work->price += 1 + (cross ? work->crossing_price : 0);
    }
    return limit;
}

wp_status wp_pay_for_tangle(const wp_strokes *strokes, size_t crossing_price, size_t *budget,
                            const wp_cancel *cancel)
{
    wp_box_tree tree;
    WP_TRY(wp_box_tree_create(&tree, strokes->count, box_of, strokes->items));
    wp_status status = WP_OK;
    for (uint32_t i = 0; status == WP_OK && i < strokes->count; i++) {
        survey work = {strokes->items, crossing_price, i, box_of(strokes->items, i)};
        wp_box_tree_search(&tree, 0, measure_overlap, price_pair, &work);
        status = wp_spend(budget, work.price) == WP_OK ? wp_cancel_poll(cancel) : WP_TOO_TANGLED;
    }
    wp_box_tree_free(&tree);
    return status;
}
