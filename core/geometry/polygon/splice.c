/* Cutting both outlines at the frame would round each cut to the lattice, and every edit would
 * leave kinks in the walls. Instead the two outlines' crossings of the frame are paired off, in
 * their order around it. A segment that crosses then runs from its outer end in one outline to its
 * inner end in the other. */
#include "geometry/polygon/splice.h"

#include "base/containers/sort.h"

#define FARTHEST 0x1p41
#define MOST_APART 64.0 /* steps between the two outlines' versions of one border */

enum {
    ENTERING,
    LEAVING
};

/* Where a segment crosses the frame. */
typedef struct frame_crossing {
    bool meets;
    bool crosses[2];
    wp_point at[2];
} frame_crossing;

typedef struct splicing {
    const wp_box *frame;
    wp_outline *result;
    wp_keyed_list outer_crossings[2]; /* the items are segments */
    wp_keyed_list inner_crossings[2];
    wp_keyed_list starts;
} splicing;

wp_box wp_splice_frame(wp_box box)
{
    /* The margins are irregular and unequal, so that round coordinates and diagonals miss the
     * frame. */
    return (wp_box){{floor(wp_clamp(box.low.x, -FARTHEST, FARTHEST)) - 1031047.5,
                     floor(wp_clamp(box.low.y, -FARTHEST, FARTHEST)) - 1234577.5},
                    {ceil(wp_clamp(box.high.x, -FARTHEST, FARTHEST)) + 1414229.5,
                     ceil(wp_clamp(box.high.y, -FARTHEST, FARTHEST)) + 1732063.5}};
}

/* Clips a segment to the frame. (Liang and Barsky, 1984.) */
static frame_crossing clip_to_frame(const wp_segment *segment, const wp_box *frame)
{
    wp_point from = wp_fixed_to_point(segment->from);
    wp_point to = wp_fixed_to_point(segment->to);
    const double depths[4][2] = {{from.x - frame->low.x, to.x - frame->low.x},
                                 {from.y - frame->low.y, to.y - frame->low.y},
                                 {frame->high.x - from.x, frame->high.x - to.x},
                                 {frame->high.y - from.y, frame->high.y - to.y}};
    double shares[2] = {0, 1};
    for (size_t i = 0; i < WP_COUNT(depths); i++) {
        if (depths[i][0] < 0 && depths[i][1] < 0) {
            return (frame_crossing){0};
        }
        if (depths[i][0] < 0) {
            shares[0] = wp_max(shares[0], depths[i][0] / (depths[i][0] - depths[i][1]));
        } else if (depths[i][1] < 0) {
            shares[1] = wp_min(shares[1], depths[i][0] / (depths[i][0] - depths[i][1]));
        }
    }
    bool meets = shares[0] < shares[1];
    return (frame_crossing){meets,
                            {meets && shares[0] > 0, meets && shares[1] < 1},
                            {wp_between(from, to, shares[0]), wp_between(from, to, shares[1])}};
}

/* Sorts by layer, and then by distance around the frame from its least corner. */
static uint64_t key_of(uint32_t layer, wp_point at, const wp_box *frame)
{
    double distance = at.x - frame->low.x + at.y - frame->low.y;
    double half = frame->high.x - frame->low.x + frame->high.y - frame->low.y;
    bool is_first_half = wp_twice_area(frame->low, frame->high, at) < 0;
    return (uint64_t)layer << 48 |
           (uint64_t)(8 * wp_max(is_first_half ? distance : 2 * half - distance, 0));
}

static wp_status find_crossings(const splicing *s, const wp_outline *outline,
                                wp_keyed_list found[2])
{
    for (uint32_t i = 0; i < outline->segments.count; i++) {
        const wp_segment *segment = &outline->segments.items[i];
        frame_crossing crossing = clip_to_frame(segment, s->frame);
        for (size_t end = 0; end < 2; end++) {
            WP_TRY_ALLOC(
                !crossing.crosses[end] ||
                WP_PUSH(&found[end],
                        (wp_keyed){key_of(segment->layer, crossing.at[end], s->frame), i}));
        }
    }
    wp_sort_keyed(found[ENTERING].items, found[ENTERING].count);
    wp_sort_keyed(found[LEAVING].items, found[LEAVING].count);
    return WP_OK;
}

static bool is_near(const wp_segment *segment, wp_point point)
{
    wp_point a = wp_fixed_to_point(segment->from);
    wp_point b = wp_fixed_to_point(segment->to);
    return wp_segment_distance(a, b, point) <= MOST_APART;
}

/* The result is so far a copy of the inner segments. Gives each one that crosses the frame the
 * outer end of its partner. */
static wp_status pair_off(splicing *s, const wp_outline *outer, const wp_outline *inner, size_t end)
{
    if (s->outer_crossings[end].count != s->inner_crossings[end].count) {
        return WP_GEOMETRY_FAILED;
    }
    for (size_t i = 0; i < s->inner_crossings[end].count; i++) {
        uint32_t index = s->inner_crossings[end].items[i].item;
        const wp_segment *segment = &inner->segments.items[index];
        const wp_segment *other = &outer->segments.items[s->outer_crossings[end].items[i].item];
        if (segment->layer != other->layer ||
            !is_near(other, clip_to_frame(segment, s->frame).at[end])) {
            return WP_GEOMETRY_FAILED;
        }
        wp_segment *joined = &s->result->segments.items[index];
        if (end == ENTERING) {
            joined->from = other->from;
        } else {
            joined->to = other->to;
        }
    }
    return WP_OK;
}

static bool is_degenerate(const wp_segment *segment)
{
    return wp_fixed_equal(segment->from, segment->to);
}

/* The segment that goes straight on from this one, or NULL. */
static wp_segment *continuation_of(const splicing *s, const wp_segment *segment)
{
    uint64_t key = wp_fixed_hash(segment->to, segment->layer);
    WP_KEYED_EACH (place, &s->starts, key) {
        wp_segment *next = &s->result->segments.items[s->starts.items[place].item];
        if (next->layer == segment->layer && wp_fixed_equal(next->from, segment->to) &&
            wp_goes_straight(segment->from, segment->to, next->to)) {
            return next;
        }
    }
    return NULL;
}

/* Merges collinear segments. Otherwise each obstacle that once touched a wall would leave a vertex
 * on it. */
static wp_status join_straight_runs(splicing *s)
{
    wp_segment *segments = s->result->segments.items;
    size_t count = s->result->segments.count;
    for (uint32_t i = 0; i < count; i++) {
        WP_TRY_ALLOC(
            WP_PUSH(&s->starts, (wp_keyed){wp_fixed_hash(segments[i].from, segments[i].layer), i}));
    }
    wp_sort_keyed(s->starts.items, s->starts.count);
    for (size_t i = 0; i < count; i++) {
        for (wp_segment *next; (next = continuation_of(s, &segments[i]));) {
            segments[i].to = next->to;
            next->to = next->from;
        }
    }
    s->result->segments.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_degenerate(&segments[i])) {
            segments[s->result->segments.count++] = segments[i];
        }
    }
    return WP_OK;
}

static wp_status splice(splicing *s, const wp_outline *outer, const wp_outline *inner)
{
    wp_outline *result = s->result;
    WP_TRY(wp_outline_add_layers(result, inner, 0, UINT32_MAX));
    WP_TRY(wp_outline_allow_paint(result, outer->paints.count));
    WP_TRY(find_crossings(s, outer, s->outer_crossings));
    WP_TRY(find_crossings(s, inner, s->inner_crossings));
    WP_TRY(pair_off(s, outer, inner, ENTERING));
    WP_TRY(pair_off(s, outer, inner, LEAVING));
    for (size_t i = 0; i < inner->segments.count; i++) {
        if (!clip_to_frame(&inner->segments.items[i], s->frame).meets) {
            result->segments.items[i].to = result->segments.items[i].from;
        }
    }
    for (size_t i = 0; i < outer->segments.count; i++) {
        const wp_segment *segment = &outer->segments.items[i];
        if (!clip_to_frame(segment, s->frame).meets) {
            WP_TRY_ALLOC(WP_PUSH(&result->segments, *segment));
        }
    }
    return join_straight_runs(s);
}

wp_status wp_outline_splice(wp_outline *result, const wp_outline *outer, const wp_outline *inner,
                            const wp_box *frame)
{
    splicing s = {.frame = frame, .result = result};
    wp_status status = splice(&s, outer, inner);
    for (size_t end = 0; end < 2; end++) {
        WP_ARRAY_FREE(&s.outer_crossings[end]);
        WP_ARRAY_FREE(&s.inner_crossings[end]);
    }
    WP_ARRAY_FREE(&s.starts);
    return status;
}
