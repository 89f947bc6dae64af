#include "search/index.h"

static void end_index(void *piece)
{
    wp_index *index = piece;
    index->methods->destroy(index);
    wp_shared_release(index->movement.passages);
    wp_space_release(index->space);
}

void *wp_index_create(size_t bytes, const wp_index_methods *methods, const wp_space *space,
                      const wp_movement *movement)
{
    const wp_passages *passages = NULL;
    wp_index *index =
        wp_passages_on(&passages, movement->passages, space) == WP_OK
            ? wp_shared_create(bytes + movement->prices.count * sizeof(double), end_index)
            : NULL;
    if (!index) {
        wp_shared_release(passages);
        return NULL;
    }
    *index = (wp_index){methods, wp_space_retain(space), *movement};
    index->movement.passages = passages;
    index->movement.prices =
        wp_prices_copy(&movement->prices, (double *)(void *)((char *)index + bytes));
    return index;
}
