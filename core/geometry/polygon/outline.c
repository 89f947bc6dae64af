#include "geometry/polygon/outline.h"

wp_status wp_outline_add_ring(wp_outline *outline, const wp_fixed_point *points, size_t count,
                              uint32_t layer)
{
    WP_TRY_ALLOC(WP_RESERVE(&outline->segments, count));
    wp_segment *ring = outline->segments.items + outline->segments.count;
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        wp_segment next = {.from = points[i], .to = points[(i + 1) % count], .layer = layer};
        if (length > 0 && wp_goes_straight(ring[length - 1].from, next.from, next.to)) {
            ring[length - 1].to = next.to;
        } else if (!wp_fixed_equal(next.from, next.to)) {
            ring[length++] = next;
        }
    }
    if (length > 2 && wp_goes_straight(ring[length - 1].from, ring[0].from, ring[0].to)) {
        ring[0].from = ring[--length].from;
    }
    if (length > 0) {
        ring[length - 1].ends_ring = true;
    }
    outline->segments.count += length;
    return WP_OK;
}

wp_status wp_outline_pin(wp_outline *outline, wp_fixed_point point)
{
    return WP_PUSH(&outline->segments, (wp_segment){point, point}) ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_outline_allow_paint(wp_outline *borders, size_t paint)
{
    for (size_t layer = borders->paints.count; layer <= paint; layer++) {
        WP_TRY_ALLOC(WP_PUSH(&borders->paints, (uint16_t)layer));
    }
    return WP_OK;
}

wp_status wp_outline_add_border(wp_outline *borders, wp_fixed_point from, wp_fixed_point to,
                                uint16_t left, uint16_t right)
{
    if (left == WP_NO_PAINT || left == right) {
        return WP_OK;
    }
    if (right == WP_NO_PAINT) {
        WP_TRY_ALLOC(WP_PUSH(&borders->segments, (wp_segment){from, to, 0}));
    }
    if (left != 0) {
        WP_TRY_ALLOC(WP_PUSH(&borders->segments, (wp_segment){from, to, left}));
    }
    return wp_outline_allow_paint(borders, left);
}

wp_status wp_outline_add_layers(wp_outline *outline, const wp_outline *other, uint32_t first,
                                uint32_t last)
{
    outline->paints.count = 0;
    for (size_t i = 0; i < other->paints.count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&outline->paints, other->paints.items[i]));
    }
    for (size_t i = 0; i < other->segments.count; i++) {
        wp_segment segment = other->segments.items[i];
        if (segment.layer >= first && segment.layer <= last &&
            !WP_PUSH(&outline->segments, segment)) {
            return WP_NO_MEMORY;
        }
    }
    return WP_OK;
}

wp_box wp_segment_box(const void *outline, size_t index)
{
    const wp_segment *segment = &((const wp_outline *)outline)->segments.items[index];
    wp_point from = wp_fixed_to_point(segment->from);
    return wp_box_with((wp_box){from, from}, wp_fixed_to_point(segment->to));
}

void wp_outline_free(wp_outline *outline)
{
    WP_ARRAY_FREE(&outline->segments);
    WP_ARRAY_FREE(&outline->paints);
}
