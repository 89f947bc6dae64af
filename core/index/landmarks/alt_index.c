#include "index/landmarks/alt_index.h"

#include "index/landmarks/alt_search.h"

typedef struct landmark_index {
    wp_index index;
    wp_landmarks landmarks;
    wp_successor_masks *masks; /* may be NULL */
} landmark_index;

static wp_status start(const wp_index *index, wp_search *search)
{
    const landmark_index *alt = (const landmark_index *)index;
    const wp_grid *grid = (const wp_grid *)search->space;
    /* The online search tries all the hexes that are equally near to a goal at once. */
    if (grid->frame.topology != WP_SQUARES && search->ties.count > 1) {
        return wp_search_go_online(search);
    }
    bool is_same = search->space == index->space && !search->options.is_stricter;
    return wp_landmarks_start(&alt->landmarks, is_same ? alt->masks : NULL, search);
}

static void destroy(wp_index *index)
{
    landmark_index *alt = (landmark_index *)index;
    wp_landmarks_destroy(&alt->landmarks);
    wp_free(alt->masks);
}

static wp_status fill(landmark_index *alt, const wp_grid *grid, wp_index_budget *budget)
{
    /* Landmarks would use all the work, so reserve some for the successor masks. The scratch memory
     * that placing landmarks frees is enough for the masks. */
    uint64_t reserved = budget->work / 4;
    budget->work -= reserved;
    WP_TRY(wp_landmarks_create(&alt->landmarks, grid, &alt->index.movement, budget));
    budget->work += reserved;
    return wp_successor_masks_create(&alt->masks, grid, &alt->index.movement, budget);
}

wp_status wp_landmark_index_build(wp_index **index, const wp_space *space,
                                  const wp_movement *movement, const wp_index_budget *budget)
{
    static const wp_index_methods methods = {.start = start, .destroy = destroy};
    const wp_grid *grid = (const wp_grid *)space;
    /* A path may end in a zone that stops it, but cannot go on from there to a landmark, so the
     * triangle inequality fails on a grid with zones. */
    if (space->methods->type != WP_TYPE_GRID || grid->zones) {
        return WP_NOT_INDEXED;
    }
    landmark_index *alt = wp_index_create(sizeof *alt, &methods, space, movement);
    WP_TRY_ALLOC(alt);
    wp_index_budget left = *budget;
    wp_status status = fill(alt, grid, &left);
    wp_ref_add_bytes(alt, status == WP_OK ? budget->bytes - left.bytes : 0);
    return wp_index_deliver(index, &alt->index, status);
}
