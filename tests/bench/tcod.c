#include "tcod.h"

TCOD_map_t copy_for_tcod(const wp_map *map)
{
    const wp_layout *layout = &map->cells.layout;
    TCOD_map_t copy = TCOD_map_new(layout->width, layout->height);
    for (int32_t y = 0; y < layout->height; y++) {
        for (int32_t x = 0; x < layout->width; x++) {
            wp_terrain terrain =
                wp_cells_terrain(&map->cells, wp_cell_index(layout, (wp_cell){x, y}));
            TCOD_map_set_properties(copy, x, y, true,
                                    isfinite(map->terrains->prices.items[terrain]));
        }
    }
    return copy;
}
