/* Two taut chains lead from an apex to the two ends of the latest side. A new end shortens its own
 * chain; if it then passes the other chain, the way wraps around that one's first spots, and the
 * apex moves on. (Lee and Preparata, 1984.) */
#include "mesh/funnel.h"

enum {
    LEFT,
    RIGHT
};

typedef struct funnel {
    wp_spot *chains; /* the left one grows down from the apex, and the right one up */
    ptrdiff_t apex;
    ptrdiff_t ends[2];
    wp_spots *spots; /* has room */
} funnel;

static void add(funnel *f, wp_spot spot, int hand)
{
    const wp_spot *chains = f->chains;
    int outward = hand == LEFT ? -1 : 1;
    ptrdiff_t end = f->ends[hand];
    if (wp_spots_equal(spot, chains[end])) {
        return;
    }
    while (end != f->apex && (outward * wp_orient(chains[end - outward], chains[end], spot) > 0 ||
                              wp_goes_straight(chains[end - outward], chains[end], spot))) {
        end -= outward;
    }
    while (end == f->apex && f->apex != f->ends[!hand] &&
           outward * wp_orient(chains[f->apex], chains[f->apex - outward], spot) > 0) {
        end = f->apex -= outward;
        f->spots->items[f->spots->count++] = chains[f->apex];
    }
    f->ends[hand] = end + outward;
    f->chains[end + outward] = spot;
}

wp_status wp_funnel(const wp_mesh *mesh, wp_spot from, const uint32_t *entries, size_t count,
                    wp_spot to, wp_spots *spots)
{
    ptrdiff_t middle = 2 * (ptrdiff_t)count + 2;
    funnel f = {
        wp_allocate(2 * (size_t)middle + 1, sizeof(wp_spot)), middle, {middle, middle}, spots};
    if (!f.chains || !WP_RESERVE(spots, 2 * count + 2)) {
        wp_free(f.chains);
        return WP_NO_MEMORY;
    }
    f.chains[middle] = from;
    for (size_t i = 0; i < count; i++) {
        const wp_side *side = wp_side_at(mesh, entries[i]);
        add(&f, side->at, LEFT);
        add(&f, wp_side_end(mesh, side), RIGHT);
    }
    add(&f, to, LEFT);
    for (ptrdiff_t i = f.apex - 1; i > f.ends[LEFT]; i--) {
        spots->items[spots->count++] = f.chains[i];
    }
    spots->items[spots->count++] = to;
    wp_free(f.chains);
    return WP_OK;
}
