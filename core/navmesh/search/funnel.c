/* Two taut chains lead from an apex to the two ends of the latest portal. A new end shortens its
 * own chain. If it then crosses the other chain, the path wraps around that chain's first points,
 * and the apex moves on. (Lee and Preparata, 1984.) */
#include "navmesh/search/funnel.h"

#include "base/assert.h"

enum {
    LEFT,
    RIGHT
};

typedef struct funnel {
    wp_poly_point *chains; /* the left one grows down from the apex, and the right one up */
    ptrdiff_t apex;
    ptrdiff_t ends[2];
    wp_poly_points *turns; /* has room */
} funnel;

static void add(funnel *f, wp_poly_point point, int side)
{
    wp_fixed_point at = point.at;
    const wp_poly_point *chains = f->chains;
    int outward = side == LEFT ? -1 : 1;
    ptrdiff_t end = f->ends[side];
    if (wp_fixed_equal(at, chains[end].at)) {
        return;
    }
    while (end != f->apex &&
           outward * wp_orient(chains[end - outward].at, chains[end].at, at) >= 0) {
        end -= outward;
    }
    while (end == f->apex && f->apex != f->ends[!side] &&
           outward * wp_orient(chains[f->apex].at, chains[f->apex - outward].at, at) > 0) {
        end = f->apex -= outward;
        f->turns->items[f->turns->count++] = chains[f->apex];
    }
    f->ends[side] = end + outward;
    f->chains[end + outward] = point;
}

wp_status wp_funnel(const wp_navmesh *mesh, wp_poly_point from, const uint32_t *entries,
                    size_t count, wp_poly_point to, wp_poly_points *turns)
{
    ptrdiff_t middle = 2 * (ptrdiff_t)count + 2;
    funnel f = {wp_allocate(2 * (size_t)middle + 1, sizeof(wp_poly_point)),
                middle,
                {middle, middle},
                turns};
    if (!f.chains || !WP_RESERVE(turns, 2 * count + 2)) {
        wp_free(f.chains);
        return WP_NO_MEMORY;
    }
    f.chains[middle] = from;
    for (size_t i = 0; i < count; i++) {
        const wp_half_edge *half_edge = wp_half_edge_at(mesh, entries[i]);
        WP_ASSERT(half_edge->twin != WP_NONE);
        add(&f, (wp_poly_point){half_edge->at, half_edge->polygon}, LEFT);
        add(&f, (wp_poly_point){wp_half_edge_end(mesh, half_edge), half_edge->polygon}, RIGHT);
    }
    add(&f, to, LEFT);
    for (ptrdiff_t i = f.apex - 1; i > f.ends[LEFT]; i--) {
        turns->items[turns->count++] = f.chains[i];
    }
    turns->items[turns->count++] = to;
    wp_free(f.chains);
    return WP_OK;
}
