#include "search/floods/flood.h"

static void destroy_flood(void *object)
{
    wp_flood *flood = object;
    flood->methods->destroy(flood);
    wp_ref_release(flood->options.movement.offmesh_links);
    wp_ref_release(flood->options.sources);
    wp_space_release(flood->space);
}

void *wp_flood_create(size_t bytes, const wp_flood_methods *methods, const wp_space *space,
                      const wp_flood_options *options)
{
    const wp_prices *prices = &options->movement.prices;
    const wp_offmesh_links *offmesh_links = NULL;
    size_t extra_bytes =
        prices->count * sizeof(double) + options->wanted_count * sizeof(wp_position);
    wp_flood *flood =
        wp_offmesh_links_on(&offmesh_links, options->movement.offmesh_links, space) == WP_OK
            ? wp_ref_create(bytes + extra_bytes, destroy_flood)
            : NULL;
    if (!flood) {
        wp_ref_release(offmesh_links);
        return NULL;
    }
    *flood = (wp_flood){methods, wp_space_retain(space), *options, .is_exact = true};
    double *of_terrain = (double *)(void *)((char *)flood + bytes);
    wp_position *wanted = (wp_position *)(of_terrain + prices->count);

    for (size_t i = 0; i < options->wanted_count; i++) {
        wanted[i] = options->wanted[i];
    }
    flood->options.movement.prices = wp_prices_copy(prices, of_terrain);
    flood->options.movement.offmesh_links = offmesh_links;
    flood->options.wanted = wanted;
    wp_ref_retain(options->sources);
    return flood;
}
