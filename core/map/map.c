#include "map/map.h"

#include <math.h>

void wp_description_free(wp_description *description)
{
    wp_terrains_free(&description->terrains);
    wp_free(description->cells);
    *description = (wp_description){0};
}

static wp_status fill(wp_map *map, const wp_description *description)
{
    map->terrain_uses = wp_allocate_zeroed(map->terrains.count, sizeof(size_t));
    if (!map->terrain_uses) {
        return WP_NO_MEMORY;
    }
    size_t cell_count = (size_t)description->width * (size_t)description->height;
    for (size_t i = 0; i < cell_count; i++) {
        map->terrain_uses[description->cells[i]]++;
    }
    map->bounds = (wp_box){.high = {description->width, description->height}};
    WP_TRY(
        wp_cells_create(&map->cells, description->width, description->height, description->cells));
    map->held_bytes = sizeof *map + map->cells.tiles.held_bytes;
    return WP_OK;
}

wp_status wp_map_create(wp_map **created, wp_description *description)
{
    wp_map *map = WP_NEW(wp_map);
    if (!map) {
        return WP_NO_MEMORY;
    }
    map->terrains = description->terrains;
    description->terrains = (wp_terrains){0};
    wp_status status = fill(map, description);
    if (status != WP_OK) {
        wp_map_destroy(map);
        return status;
    }
    *created = map;
    return WP_OK;
}

void wp_map_destroy(wp_map *map)
{
    if (map) {
        wp_terrains_free(&map->terrains);
        wp_free(map->terrain_uses);
        wp_cells_destroy(&map->cells);
        wp_free(map);
    }
}

wp_prices wp_map_prices(const wp_map *map, const double *of_terrain)
{
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < map->terrains.count; i++) {
        if (map->terrain_uses[i] > 0 && isfinite(of_terrain[i])) {
            least = of_terrain[i] < least ? of_terrain[i] : least;
            most = of_terrain[i] > most ? of_terrain[i] : most;
        }
    }
    if (most == 0) {
        least = most = 1; /* nothing is walkable */
    }
    return (wp_prices){
        .of_terrain = of_terrain, .least = least, .most = most, .uniform = most == least};
}

size_t wp_map_walkable_cells(const wp_map *map)
{
    size_t count = 0;
    for (size_t i = 0; i < map->terrains.count; i++) {
        count += isfinite(map->terrains.prices.items[i]) ? map->terrain_uses[i] : 0;
    }
    return count;
}
