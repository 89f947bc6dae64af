/* A sweep runs along each tile border, and tries each open half-edge against those it overlaps. */
#include "level/sewing.h"

#include <stdlib.h>

enum {
    STRETCHES_PER_WORK_UNIT = 64
};

/* What is still to be joined of an open half-edge, as an interval of its tile's border. */
typedef struct stretch {
    int64_t line; /* twice the border's coordinate, plus 1 if it runs along x */
    int64_t low;
    int64_t high;
    double heights[2]; /* at `low` and at `high` */
    uint32_t half_edge;
    bool is_rising; /* the half-edge runs from `low` to `high` */
} stretch;

typedef struct sewing {
    wp_sheets *sheets;
    wp_bake_plan *plan;
    WP_ARRAY(stretch) stretches;
    wp_indices open; /* the stretches that reach past the start of the current one */
} sewing;

static stretch stretch_of(const wp_sheets *sheets, const wp_open_half_edge *open)
{
    const wp_half_edge *half_edge = &sheets->half_edges.items[open->half_edge];
    wp_fixed_point from = half_edge->at;
    wp_fixed_point to = sheets->half_edges.items[half_edge->next].at;
    bool is_along_x = from.y == to.y;
    int64_t line = is_along_x ? 2 * from.y + 1 : 2 * from.x;
    int64_t start = is_along_x ? from.x : from.y;
    int64_t end = is_along_x ? to.x : to.y;
    const double *heights = open->heights;
    if (start < end) {
        return (stretch){line, start, end, {heights[0], heights[1]}, open->half_edge, true};
    }
    return (stretch){line, end, start, {heights[1], heights[0]}, open->half_edge, false};
}

static int compare(const void *left, const void *right)
{
    const stretch *a = left;
    const stretch *b = right;
    if (a->line != b->line) {
        return a->line < b->line ? -1 : 1;
    }
    if (a->low != b->low) {
        return a->low < b->low ? -1 : 1;
    }
    return wp_compare_indices(&a->half_edge, &b->half_edge);
}

static double height_at(const stretch *span, int64_t place)
{
    double share = (double)(place - span->low) / (double)(span->high - span->low);
    return span->heights[0] + share * (span->heights[1] - span->heights[0]);
}

/* Takes the part up to `place` off a stretch, and sets `part` to that part's half-edge. */
static wp_status take_part(sewing *s, stretch *span, int64_t place, uint32_t *part)
{
    *part = span->half_edge;
    span->heights[0] = height_at(span, place);
    span->low = place;
    if (place == span->high) {
        return WP_OK;
    }
    uint32_t later = (uint32_t)s->sheets->half_edges.count;
    wp_half_edge rest = s->sheets->half_edges.items[span->half_edge];
    if (span->line & 1) {
        rest.at.x = place;
    } else {
        rest.at.y = place;
    }
    rest.previous = span->half_edge;
    WP_TRY_ALLOC(WP_PUSH(&s->sheets->half_edges, rest));
    wp_half_edge *half_edges = s->sheets->half_edges.items;
    half_edges[rest.next].previous = later;
    half_edges[span->half_edge].next = later;
    if (span->is_rising) {
        span->half_edge = later;
    } else {
        *part = later;
    }
    return WP_OK;
}

/* Joins two stretches where they overlap, if they face each other on one floor. */
static wp_status try_joining(sewing *s, stretch *a, stretch *b)
{
    int64_t low = a->low > b->low ? a->low : b->low;
    int64_t high = a->high < b->high ? a->high : b->high;
    if (a->is_rising == b->is_rising || low >= high) {
        return WP_OK;
    }
    double most_step = wp_min(s->plan->climb + s->plan->skin, s->plan->headroom / 2);
    if (fabs(height_at(a, low) - height_at(b, low)) > most_step) {
        return WP_OK;
    }
    stretch *both[] = {a, b};
    uint32_t parts[2];
    for (size_t i = 0; i < 2; i++) {
        if (both[i]->low < low) {
            WP_TRY(take_part(s, both[i], low, &parts[i]));
        }
        WP_TRY(take_part(s, both[i], high, &parts[i]));
    }
    s->sheets->half_edges.items[parts[0]].twin = parts[1];
    s->sheets->half_edges.items[parts[1]].twin = parts[0];
    return WP_OK;
}

static wp_status sweep_stretch(sewing *s, uint32_t index)
{
    stretch *span = &s->stretches.items[index];
    int64_t start = span->low;
    size_t kept = 0;
    WP_TRY(wp_bake_spend(s->plan, s->open.count / STRETCHES_PER_WORK_UNIT));
    for (size_t i = 0; i < s->open.count; i++) {
        stretch *other = &s->stretches.items[s->open.items[i]];
        if (other->line == span->line && other->high > start && other->high > other->low) {
            s->open.items[kept++] = s->open.items[i];
            WP_TRY(try_joining(s, other, span));
        }
    }
    s->open.count = kept;
    return WP_PUSH(&s->open, index) ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_baked_sheets_sew(wp_baked_sheets *baked, wp_bake_plan *plan)
{
    sewing s = {&baked->sheets, plan};
    WP_TRY_ALLOC(WP_RESERVE(&s.stretches, baked->open_half_edges.count));
    for (size_t i = 0; i < baked->open_half_edges.count; i++) {
        s.stretches.items[s.stretches.count++] =
            stretch_of(s.sheets, &baked->open_half_edges.items[i]);
    }
    qsort(s.stretches.items, s.stretches.count, sizeof(stretch), compare);
    wp_status status = WP_OK;
    for (uint32_t i = 0; status == WP_OK && i < s.stretches.count; i++) {
        status = sweep_stretch(&s, i);
    }
    WP_ARRAY_FREE(&s.stretches);
    WP_ARRAY_FREE(&s.open);
    return status;
}
