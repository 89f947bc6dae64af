#include "map/terrains.h"

#include <string.h>

#include "base/containers/sort.h"
#include "base/ref.h"

/* The place in `by_name` where `name` is, or belongs. */
static size_t place_of(const wp_terrains *terrains, const char *name)
{
    const wp_terrain *order = terrains->by_name.items;
    size_t place = 0;
    WP_LOWER_BOUND(place, terrains->count, strcmp(terrains->names.items[order[place]], name) < 0);
    return place;
}

bool wp_terrains_find(const wp_terrains *terrains, const char *name, wp_terrain *terrain)
{
    size_t place = place_of(terrains, name);
    if (place == terrains->count) {
        return false;
    }
    *terrain = terrains->by_name.items[place];
    return strcmp(terrains->names.items[*terrain], name) == 0;
}

wp_status wp_terrains_set(wp_terrains *terrains, const char *name, double price)
{
    wp_terrain terrain = 0;
    if (wp_terrains_find(terrains, name, &terrain)) {
        terrains->prices.items[terrain] = price;
        return WP_OK;
    }
    if (terrains->count == WP_MAX_TERRAINS) {
        return WP_TOO_MANY_TERRAINS;
    }
    char *copy = wp_copy_text(name, strlen(name));
    if (!copy || !WP_RESERVE(&terrains->names, 1) || !WP_RESERVE(&terrains->prices, 1) ||
        !WP_RESERVE(&terrains->by_name, 1)) {
        wp_free(copy);
        return WP_NO_MEMORY;
    }
    size_t place = place_of(terrains, name);
    wp_terrain *order = terrains->by_name.items;
    memmove(order + place + 1, order + place, (terrains->count - place) * sizeof *order);
    order[place] = (wp_terrain)terrains->count;
    terrains->names.items[terrains->count] = copy;
    terrains->prices.items[terrains->count] = price;
    terrains->names.count = terrains->prices.count = terrains->by_name.count = ++terrains->count;
    return WP_OK;
}

static void destroy_terrains(void *object)
{
    wp_terrains_free(object);
}

wp_terrains *wp_terrains_copy(const wp_terrains *terrains)
{
    wp_terrains *copy = wp_ref_create(sizeof *copy, destroy_terrains);
    size_t bytes = 0;
    for (size_t i = 0; copy && i < terrains->count; i++) {
        if (wp_terrains_set(copy, terrains->names.items[i], terrains->prices.items[i]) != WP_OK) {
            wp_ref_release(copy);
            return NULL;
        }
        bytes += wp_memory_size(copy->names.items[i]);
    }
    if (copy) {
        wp_ref_add_bytes(copy, bytes + WP_ARRAY_BYTES(&copy->names) +
                                   WP_ARRAY_BYTES(&copy->prices) + WP_ARRAY_BYTES(&copy->by_name));
    }
    return copy;
}

void wp_terrains_free(wp_terrains *terrains)
{
    for (size_t i = 0; i < terrains->count; i++) {
        wp_free(terrains->names.items[i]);
    }
    WP_ARRAY_FREE(&terrains->names);
    WP_ARRAY_FREE(&terrains->prices);
    WP_ARRAY_FREE(&terrains->by_name);
    terrains->count = 0;
}
