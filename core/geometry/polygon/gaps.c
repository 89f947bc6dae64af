#include "geometry/polygon/gaps.h"

#include "geometry/polygon/clipping.h"

static wp_status add_polygons(const wp_outline *outline, const wp_lattice *lattice, wp_arena *arena,
                              wp_shapes *gaps)
{
    size_t count = outline->segments.count;
    wp_point *points = wp_arena_allocate(arena, count, sizeof *points);
    wp_ring *ring = wp_arena_allocate(arena, count / 3, sizeof *ring);
    WP_TRY_ALLOC(points && ring);
    wp_int128 twice_area = 0;
    for (size_t i = 0, first = 0; i < count; i++) {
        const wp_segment *segment = &outline->segments.items[i];
        points[i] = wp_lattice_point(lattice, segment->from);
        twice_area += wp_cross(segment->from, segment->to);
        if (segment->ends_ring) {
            bool is_hole = twice_area < 0;
            if (!is_hole) {
                WP_TRY_ALLOC(WP_PUSH(gaps, (wp_shape){.kind = WP_SHAPE_POLYGON, .rings = ring}));
            }
            WP_LAST(gaps).ring_count++;
            *ring++ = (wp_ring){points + first, i + 1 - first};
            first = i + 1;
            twice_area = 0;
        }
    }
    return WP_OK;
}

wp_status wp_find_gaps(const wp_shapes *shapes, wp_box bounds, const wp_build *build,
                       wp_arena *arena, wp_shapes *gaps, uint8_t *flaws)
{
    wp_lattice lattice = wp_lattice_for(bounds);
    wp_outline outline = {0};
    wp_clipping clipping = {&lattice, bounds, build, &outline};
    wp_status status = wp_clip_shapes(&clipping, shapes->items, shapes->count, WP_ROLE_GAPS, flaws);
    if (status == WP_OK) {
        status = add_polygons(&outline, &lattice, arena, gaps);
    }
    wp_outline_free(&outline);
    return status;
}
