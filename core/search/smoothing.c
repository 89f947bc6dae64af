#include "search/smoothing.h"

typedef struct smoothing {
    const wp_space *space;
    const wp_movement *movement;
    const wp_point *points;
    const double *heights;
    const wp_cancel *cancel;
    const wp_passages *passages;
    wp_path piece;
} smoothing;

static wp_status smooth_piece(smoothing *work, size_t first, size_t count, size_t *blocked_at)
{
    wp_path_clear(&work->piece, WP_DETAIL_TURNS);
    for (size_t i = first; i < first + count; i++) {
        WP_TRY(wp_path_add(&work->piece, wp_position_at(work->points, work->heights, i),
                           work->heights != NULL));
    }
    return work->space->methods->surface->smooth(work->space, work->movement, &work->piece,
                                                 blocked_at, work->cancel);
}

/* Sets `taken` to the passage that the segment from this point is, or to NULL. */
static wp_status find_passage(smoothing *work, size_t first, const wp_passage **taken)
{
    const wp_passages *passages = work->passages;
    const wp_space *space = work->space;
    wp_location from =
        wp_locate(space, wp_position_at(work->points, work->heights, first), WP_ANY_COMPONENT);
    wp_location to =
        wp_locate(space, wp_position_at(work->points, work->heights, first + 1), WP_ANY_COMPONENT);
    double allowance = wp_allowance(space, from.point);
    double least = INFINITY;
    *taken = NULL;
    WP_TRY(wp_cancel_poll(work->cancel));
    /* A point that has been rounded off a link's end may be in another polygon. */
    for (uint32_t end = 0; end < passages->end_count; end++) {
        if (!wp_is_rounded_from(&from, wp_position_of(&passages->ends[end]), allowance)) {
            continue;
        }
        WP_PASSAGES_EACH (passage, passages, end, WP_FORWARD) {
            double cost = wp_passage_cost(passage, &work->movement->prices);
            if (cost < least &&
                wp_is_rounded_from(&to, wp_position_of(&passages->ends[passage->to]),
                                   wp_allowance(space, to.point))) {
                least = cost;
                *taken = passage;
            }
        }
    }
    size_t blocked_at = 0;
    WP_TRY(*taken ? smooth_piece(work, first, 2, &blocked_at) : WP_OK);
    *taken = blocked_at == SIZE_MAX && work->piece.cost <= least ? NULL : *taken;
    return WP_OK;
}

static wp_status smooth_all(smoothing *work, size_t count, wp_path *path, size_t *blocked_at)
{
    for (size_t first = 0, end = 1; end <= count; end++) {
        const wp_passage *taken = NULL;
        WP_TRY(end < count && work->passages ? find_passage(work, end - 1, &taken) : WP_OK);
        if (!taken && end < count) {
            continue;
        }
        WP_TRY(smooth_piece(work, first, end - first, blocked_at));
        if (*blocked_at != SIZE_MAX) {
            *blocked_at += first;
            return WP_OK;
        }
        WP_TRY(wp_path_append(path, &work->piece));
        WP_TRY(taken ? wp_path_take_link(path, taken->link->id, taken->length,
                                         wp_passage_cost(taken, &work->movement->prices))
                     : WP_OK);
        first = end;
    }
    return WP_OK;
}

wp_status wp_smooth_path(const wp_space *space, const wp_movement *movement, const wp_point *points,
                         const double *heights, size_t count, wp_path *path, size_t *blocked_at,
                         const wp_cancel *cancel)
{
    smoothing work = {space, movement, points, heights, cancel};
    WP_TRY(wp_passages_on(&work.passages, movement->passages, space));
    wp_status status = smooth_all(&work, count, path, blocked_at);
    wp_shared_release(work.passages);
    wp_path_free(&work.piece);
    return status;
}
