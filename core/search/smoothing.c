#include "search/smoothing.h"

typedef struct smoothing {
    const wp_space *space;
    const wp_movement *movement;
    const wp_position *points;
    const wp_cancel *cancel;
    const wp_offmesh_links *offmesh_links;
    wp_path piece;
    wp_keyed_list nearby;
} smoothing;

static wp_status smooth_piece(smoothing *work, size_t first, size_t count, size_t *blocked_at)
{
    wp_path_clear(&work->piece, WP_DETAIL_TURNS);
    for (size_t i = first; i < first + count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&work->piece.points, work->points[i]));
    }
    return work->space->methods->surface->smooth(work->space, work->movement, &work->piece,
                                                 blocked_at, work->cancel);
}

/* Lists the places that may hold a link's end at a location: its cell or, since rounding may
 * have taken the location across an edge, the polygons around it. */
static wp_status list_nearby(smoothing *work, const wp_location *location)
{
    double allowance = wp_allowance(work->space, location->point);
    work->nearby.count = 0;
    if (allowance == 0) {
        WP_TRY_ALLOC(WP_PUSH(&work->nearby, (wp_keyed){location->index}));
        return WP_OK;
    }
    return work->space->methods->surface->list_nearby(work->space, location, allowance,
                                                      &work->nearby);
}

static bool is_at_end(const smoothing *work, const wp_location *location, uint32_t end)
{
    return wp_is_rounded_from(location, wp_position_of(&work->offmesh_links->ends[end]),
                              wp_allowance(work->space, location->point));
}

/* The cheapest off-mesh link from one location to another, among those that start nearby; or NULL.
 */
static const wp_offmesh_link *find_cheapest(const smoothing *work, const wp_location *from,
                                            const wp_location *to)
{
    const wp_offmesh_links *offmesh_links = work->offmesh_links;
    const wp_offmesh_link *cheapest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < work->nearby.count; i++) {
        uint32_t index = wp_set_member(&work->nearby, i);
        for (uint32_t end = wp_offmesh_links_first_end(offmesh_links, index);
             end < offmesh_links->end_count && offmesh_links->ends[end].index == index; end++) {
            WP_OFFMESH_LINKS_EACH(offmesh_link, offmesh_links, end, WP_FORWARD)
            {
                double cost = wp_offmesh_link_cost(offmesh_link, &work->movement->prices);
                if (cost < least && is_at_end(work, from, end) &&
                    is_at_end(work, to, offmesh_link->to)) {
                    least = cost;
                    cheapest = offmesh_link;
                }
            }
        }
    }
    return cheapest;
}

/* Sets `taken` to the off-mesh link that the segment from this point is, or to NULL. */
static wp_status find_offmesh_link(smoothing *work, size_t first, const wp_offmesh_link **taken)
{
    const wp_space *space = work->space;
    wp_location from = wp_locate(space, work->points[first], WP_ANY_COMPONENT);
    wp_location to = wp_locate(space, work->points[first + 1], WP_ANY_COMPONENT);
    WP_TRY(list_nearby(work, &from));
    *taken = find_cheapest(work, &from, &to);
    if (!*taken) {
        return WP_OK;
    }
    size_t blocked_at = 0;
    WP_TRY(smooth_piece(work, first, 2, &blocked_at));
    if (blocked_at == SIZE_MAX &&
        work->piece.cost <= wp_offmesh_link_cost(*taken, &work->movement->prices)) {
        *taken = NULL;
    }
    return WP_OK;
}

static wp_status smooth_all(smoothing *work, size_t count, wp_path *path, size_t *blocked_at)
{
    for (size_t first = 0, end = 1; end <= count; end++) {
        const wp_offmesh_link *taken = NULL;
        if (end < count && work->offmesh_links) {
            WP_TRY(find_offmesh_link(work, end - 1, &taken));
        }
        if (!taken && end < count) {
            continue;
        }
        WP_TRY(smooth_piece(work, first, end - first, blocked_at));
        if (*blocked_at != SIZE_MAX) {
            *blocked_at += first;
            return WP_OK;
        }
        WP_TRY(wp_path_append(path, &work->piece));
        if (taken) {
            double cost = wp_offmesh_link_cost(taken, &work->movement->prices);
            WP_TRY(wp_path_take_link(path, taken->link->id, taken->length, cost));
        }
        first = end;
    }
    return WP_OK;
}

wp_status wp_smooth_path(const wp_space *space, const wp_movement *movement,
                         const wp_position *points, size_t count, wp_path *path, size_t *blocked_at,
                         const wp_cancel *cancel)
{
    smoothing work = {space, movement, points, cancel};
    WP_TRY(wp_offmesh_links_on(&work.offmesh_links, movement->offmesh_links, space));
    wp_status status = smooth_all(&work, count, path, blocked_at);
    wp_ref_release(work.offmesh_links);
    wp_path_free(&work.piece);
    WP_ARRAY_FREE(&work.nearby);
    return status;
}
