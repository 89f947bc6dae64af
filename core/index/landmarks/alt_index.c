#include "index/landmarks/alt_index.h"

#include "grid/search/searches.h"
#include "index/landmarks/alt_search.h"

typedef struct landmark_index {
    wp_index index;
    wp_landmarks landmarks;
    wp_onward *onward; /* may be NULL */
} landmark_index;

static wp_status start(const wp_index *index, wp_search *search)
{
    const landmark_index *own = (const landmark_index *)index;
    const wp_grid *grid = (const wp_grid *)search->space;
    /* The online search tries all the hexes that are equally near to a goal at once. */
    if (grid->frame.topology != WP_SQUARES && search->ties.count > 1) {
        return wp_search_go_online(search);
    }
    bool is_same = search->space == index->space && !search->options.is_stricter;
    return wp_landmarks_start(&own->landmarks, is_same ? own->onward : NULL, search);
}

static void destroy(wp_index *index)
{
    landmark_index *own = (landmark_index *)index;
    wp_landmarks_destroy(&own->landmarks);
    wp_free(own->onward);
}

static wp_status fill(landmark_index *own, const wp_grid *grid, wp_index_budget *budget)
{
    /* Landmarks would take all the work. The memory that placing them needs is enough for the rest.
     */
    uint64_t spared = budget->work / 4;
    budget->work -= spared;
    WP_TRY(wp_landmarks_create(&own->landmarks, grid, &own->index.movement, budget));
    budget->work += spared;
    return wp_onward_create(&own->onward, grid, &own->index.movement, budget);
}

wp_status wp_landmark_index_build(wp_index **index, const wp_space *space,
                                  const wp_movement *movement, const wp_index_budget *budget)
{
    static const wp_index_methods methods = {.start = start, .destroy = destroy};
    const wp_grid *grid = (const wp_grid *)space;
    /* A path may end in a zone that stops, but not go on from there to a landmark. */
    WP_TRY(space->methods->start == wp_grid_start && !grid->zones ? WP_OK : WP_NOT_INDEXED);
    landmark_index *own = wp_index_create(sizeof *own, &methods, space, movement);
    WP_TRY_ALLOC(own);
    wp_index_budget left = *budget;
    wp_status status = fill(own, grid, &left);
    wp_ref_add_bytes(own, status == WP_OK ? budget->bytes - left.bytes : 0);
    return wp_index_deliver(index, &own->index, status);
}
