#include "search/index.h"

static void destroy_index(void *object)
{
    wp_index *index = object;
    index->methods->destroy(index);
    wp_ref_release(index->movement.offmesh_links);
    wp_space_release(index->space);
}

void *wp_index_create(size_t bytes, const wp_index_methods *methods, const wp_space *space,
                      const wp_movement *movement)
{
    const wp_offmesh_links *offmesh_links = NULL;
    wp_index *index =
        wp_offmesh_links_on(&offmesh_links, movement->offmesh_links, space) == WP_OK
            ? wp_ref_create(bytes + movement->prices.count * sizeof(double), destroy_index)
            : NULL;
    if (!index) {
        wp_ref_release(offmesh_links);
        return NULL;
    }
    *index = (wp_index){methods, wp_space_retain(space), *movement};
    index->movement.offmesh_links = offmesh_links;
    index->movement.prices =
        wp_prices_copy(&movement->prices, (double *)(void *)((char *)index + bytes));
    return index;
}
