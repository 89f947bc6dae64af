#include "geometry/position.h"

/* Adds what is kept of one edge, but for its end. Returns how many corners that is. */
static size_t clip_edge(wp_position from, wp_position to, double from_depth, double to_depth,
                        wp_position *part)
{
    size_t kept = 0;
    if (from_depth >= 0) {
        part[kept++] = from;
    }
    if ((from_depth > 0 && to_depth < 0) || (from_depth < 0 && to_depth > 0)) {
        part[kept++] = wp_position_between(from, to, from_depth / (from_depth - to_depth));
    }
    return kept;
}

size_t wp_clip_positions(const wp_position *whole, size_t count, wp_point at, wp_point inward,
                         wp_position *part)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        wp_position next = whole[(i + 1) % count];
        kept += clip_edge(whole[i], next, wp_depth(whole[i].point, at, inward),
                          wp_depth(next.point, at, inward), part + kept);
    }
    return kept;
}

size_t wp_clip_positions_by(const wp_position *whole, const double *measures, size_t count,
                            wp_position *part)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        size_t next = i + 1 < count ? i + 1 : 0;
        kept += clip_edge(whole[i], whole[next], measures[i], measures[next], part + kept);
    }
    return kept;
}
