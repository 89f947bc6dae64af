#include "map/spaces/changes.h"

#include "navmesh/query/floors.h"

#define ROUNDING_STEPS 4.0

wp_status wp_changes_add_box(wp_changes *changes, wp_box box, const wp_navmesh *mesh)
{
    wp_box bounds = wp_lattice_box(&mesh->lattice, mesh->bounds);
    box = wp_lattice_box(&mesh->lattice, wp_box_grown(box, wp_baked_reach(mesh)));
    box = wp_box_grown(box, ROUNDING_STEPS);
    if (!wp_boxes_meet(&box, &bounds)) {
        return WP_OK;
    }
    WP_TRY_ALLOC(
        WP_PUSH(&changes->boxes, wp_box_common(box, wp_box_grown(bounds, ROUNDING_STEPS))));
    return changes->boxes.count > changes->most_boxes ? WP_TOO_MANY_VERTICES : WP_OK;
}

wp_status wp_changes_add(wp_changes *changes, const wp_feature_list *features,
                         const wp_navmesh *mesh)
{
    for (size_t i = 0; i < features->count; i++) {
        changes->vertex_count += wp_shape_vertex_count(&features->items[i]->shape);
        WP_TRY(wp_changes_add_box(changes, features->items[i]->box, mesh));
    }
    return WP_OK;
}

/* `open` is only meaningful for the terrains that the map still uses. */
static bool is_blocked(const wp_map *map, const bool *open, wp_terrain terrain)
{
    return open && !open[terrain] && map->terrain_uses[terrain] > 0;
}

/* The cells fill the mesh's bounds, whichever units those are in. */
static wp_point corner_of(const wp_navmesh *mesh, const wp_layout *layout, wp_point cell)
{
    const wp_box *bounds = &mesh->bounds;
    return (wp_point){wp_between(bounds->low, bounds->high, cell.x / layout->width).x,
                      wp_between(bounds->low, bounds->high, cell.y / layout->height).y};
}

static wp_status compare_cells(wp_changes *changes, const wp_cells *before, const wp_map *map,
                               const wp_navmesh *mesh, const bool *open)
{
    const wp_cells *after = &map->cells;
    WP_EACH_UNSHARED_TILE (tile, before, after) {
        uint32_t changed[WP_TILE_CELLS];
        size_t count = wp_cells_list_changes(before, after, tile, changed);
        wp_box box = WP_EMPTY_BOX;
        for (size_t i = 0; i < count; i++) {
            if (!is_blocked(map, open, wp_cells_terrain(before, changed[i])) ||
                !is_blocked(map, open, wp_cells_terrain(after, changed[i]))) {
                wp_cell cell = wp_cell_at(&after->layout, changed[i]);
                box = wp_box_with(box, (wp_point){cell.x, cell.y});
                changes->vertex_count++;
            }
        }
        if (!wp_box_is_empty(&box)) {
            wp_point end = {box.high.x + 1, box.high.y + 1};
            box = (wp_box){corner_of(mesh, &after->layout, box.low),
                           corner_of(mesh, &after->layout, end)};
            WP_TRY(wp_changes_add_box(changes, box, mesh));
        }
    }
    return WP_OK;
}

wp_status wp_changes_find(wp_changes *changes, const wp_map *before, const wp_map *map,
                          const wp_navmesh *mesh, const bool *open)
{
    if (map->kind == WP_MAP_GRID) {
        return compare_cells(changes, &before->cells, map, mesh, open);
    }
    wp_feature_list changed = {0};
    wp_status status = wp_features_compare(&before->features, &map->features, &changed, &changed);
    if (status == WP_OK) {
        status = wp_changes_add(changes, &changed, mesh);
    }
    WP_ARRAY_FREE(&changed);
    return status;
}
