#include "map/draft.h"

#include <string.h>

#include "base/build.h"
#include "map/links.h"
#include "map/painting.h"

/* Prices, in the units of wp_spend. */
enum {
    VERTEX_PRICE = 4,
    FEATURE_PRICE = 64,
    TERRAIN_PRICE = 16,
    IDS_A_CELL = 4 /* how many ids can be searched in the time of one cell */
};

wp_status wp_draft_begin(wp_draft *draft, const wp_map *map, size_t budget)
{
    *draft = (wp_draft){.map = wp_map_copy(map), .budget = budget, .touched = WP_EMPTY_BOX};
    return draft->map ? WP_OK : WP_NO_MEMORY;
}

wp_status wp_draft_finish(wp_draft *draft, const wp_map **map)
{
    wp_node_graph *graph = draft->editor.graph;
    if (graph) {
        WP_TRY(wp_graph_editor_finish(&draft->editor, &draft->budget));
        wp_space_release(draft->map->source_space);
        draft->map->source_space = wp_space_retain(&graph->space);
        draft->map->bounds = wp_node_graph_bounds(graph);
        wp_graph_editor_free(&draft->editor);
    }
    *map = draft->map;
    draft->map = NULL;
    return WP_OK;
}

void wp_draft_free(wp_draft *draft)
{
    wp_graph_editor_free(&draft->editor);
    wp_map_release(draft->map);
    draft->map = NULL;
}

static void touch(wp_draft *draft, wp_box box)
{
    draft->is_changed = true;
    draft->touched = wp_box_union(draft->touched, wp_map_clip(draft->map, box));
}

static wp_status unshare_terrains(wp_draft *draft)
{
    wp_map *map = draft->map;
    if (!wp_ref_is_sole(map->terrains)) {
        WP_TRY(wp_spend(&draft->budget, map->terrains->count * TERRAIN_PRICE));
        wp_terrains *copy = wp_terrains_copy(map->terrains);
        WP_TRY_ALLOC(copy);
        wp_ref_mark_edited(copy);
        wp_ref_release(map->terrains);
        map->terrains = copy;
    }
    return WP_OK;
}

static wp_status count_one_more_terrain(wp_draft *draft)
{
    wp_map *map = draft->map;
    size_t count = map->terrains->count;
    WP_TRY(wp_spend(&draft->budget, count / IDS_A_CELL));
    size_t *uses = wp_ref_create((count + 1) * sizeof *uses, NULL);
    WP_TRY_ALLOC(uses);
    wp_ref_mark_edited(uses);
    memcpy(uses, map->terrain_uses, count * sizeof *uses);
    wp_ref_release(map->terrain_uses);
    map->terrain_uses = uses;
    return WP_OK;
}

wp_status wp_draft_set_price(wp_draft *draft, const char *terrain, double price)
{
    wp_map *map = draft->map;
    wp_terrain known = 0;
    wp_terrain flipped = WP_NO_TERRAIN;
    draft->is_changed = true;
    if (!wp_terrains_find(map->terrains, terrain, &known)) {
        WP_TRY(count_one_more_terrain(draft));
    } else if (map->terrains->prices.items[known] != price) {
        touch(draft, map->bounds);
        if (isinf(price) || isinf(map->terrains->prices.items[known])) {
            flipped = known;
        }
    } else {
        return WP_OK;
    }
    wp_walls old_walls = wp_find_walls(map->terrains);
    WP_TRY(unshare_terrains(draft));
    WP_TRY(wp_terrains_set((wp_terrains *)map->terrains, terrain, price));
    if (map->kind != WP_MAP_GRID) {
        return WP_OK;
    }
    if (!wp_walls_equal(old_walls, wp_find_walls(map->terrains))) {
        touch(draft, map->bounds);
    }
    return wp_paint_repriced(map, flipped, old_walls, &draft->budget);
}

wp_status wp_draft_paint(wp_draft *draft, const wp_shape *shape)
{
    WP_TRY(wp_paint_ground(draft->map, shape, &draft->budget));
    touch(draft, wp_map_shape_box(draft->map, shape));
    return WP_OK;
}

/* Removes any feature with this id. It hands over a reference to an obstacle or a region, even
 * on failure, since the cells that it covers must still be repainted. */
static wp_status remove_feature(wp_draft *draft, const char *id, const wp_feature **taken)
{
    wp_features *links = &draft->map->links;
    WP_TRY(wp_spend(&draft->budget, (draft->map->features.count + links->count) / IDS_A_CELL));
    const wp_feature *link = wp_features_find(links, id);
    if (link) {
        touch(draft, link->box);
        return wp_features_remove(links, link);
    }
    *taken = wp_ref_retain(wp_features_find(&draft->map->features, id));
    if (!*taken) {
        return WP_OK;
    }
    touch(draft, (*taken)->box);
    return wp_map_remove_feature(draft->map, *taken);
}

static wp_status add_feature(wp_draft *draft, wp_feature_kind kind, const wp_shape *shape)
{
    wp_map *map = draft->map;
    WP_TRY(wp_spend(&draft->budget, FEATURE_PRICE + wp_shape_vertex_count(shape) * VERTEX_PRICE));
    if (kind == WP_FEATURE_LINK) {
        touch(draft, wp_link_box(map, shape));
        return wp_map_add_link(map, shape);
    }
    WP_TRY(wp_map_add_feature(map, kind, shape));
    touch(draft, wp_map_shape_box(map, shape));
    return map->kind == WP_MAP_GRID ? wp_paint_feature(map, kind, shape, &draft->budget) : WP_OK;
}

/* Removes the feature with `id` and adds `shape`; either may be NULL. The old feature is painted
 * out last, so that cells which both cover do not change and change back. */
static wp_status replace(wp_draft *draft, const char *id, wp_feature_kind kind,
                         const wp_shape *shape)
{
    const wp_feature *old = NULL;
    wp_status status = id ? remove_feature(draft, id, &old) : WP_OK;
    if (status == WP_OK && shape) {
        status = add_feature(draft, kind, shape);
    }
    if (status == WP_OK && old && draft->map->kind == WP_MAP_GRID) {
        status = wp_paint_again(draft->map, &old->shape, &draft->budget);
    }
    wp_ref_release(old);
    return status;
}

wp_status wp_draft_add(wp_draft *draft, wp_feature_kind kind, const wp_shape *shape)
{
    return replace(draft, shape->id, kind, shape);
}

wp_status wp_draft_remove(wp_draft *draft, const char *id)
{
    return replace(draft, id, WP_FEATURE_OBSTACLE, NULL);
}
