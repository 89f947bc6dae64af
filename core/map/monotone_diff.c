#include "map/monotone_diff.h"

#include "base/build.h"
#include "graph/node_graph.h"
#include "map/difference.h"

enum {
    MOST_BLOCKS = 512
};

static bool note_repaint(wp_monotone_diff *monotone_diff, wp_terrain was, wp_terrain is)
{
    for (size_t i = 0; i < monotone_diff->repaint_count; i++) {
        if (monotone_diff->repaints[i][0] == was && monotone_diff->repaints[i][1] == is) {
            return true;
        }
    }
    if (monotone_diff->repaint_count == WP_MOST_REPAINTS) {
        return false;
    }
    monotone_diff->repaints[monotone_diff->repaint_count][0] = was;
    monotone_diff->repaints[monotone_diff->repaint_count++][1] = is;
    return true;
}

static bool list_repaints(wp_monotone_diff *monotone_diff, const wp_cells *before,
                          const wp_cells *after)
{
    size_t left = (size_t)MOST_BLOCKS * WP_TILE_SIDE;
    WP_EACH_UNSHARED_TILE (tile, before, after) {
        uint32_t changed[WP_TILE_CELLS];
        size_t count = wp_cells_list_changes(before, after, tile, changed);
        if (wp_spend(&left, WP_TILE_SIDE + count) != WP_OK) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            if (!note_repaint(monotone_diff, wp_cells_terrain(before, changed[i]),
                              wp_cells_terrain(after, changed[i]))) {
                return false;
            }
        }
    }
    return true;
}

static bool has_kind(const wp_feature_list *list, unsigned kinds)
{
    for (size_t i = 0; i < list->count; i++) {
        if (kinds & 1U << list->items[i]->kind) {
            return true;
        }
    }
    return false;
}

/* A grid's features show in its cells. */
static bool has_only_gained_obstacles(const wp_map *before, const wp_map *after)
{
    wp_feature_list removed = {0};
    wp_feature_list added = {0};
    bool has =
        wp_features_compare(&before->links, &after->links, &removed, &added) == WP_OK &&
        (after->kind != WP_MAP_MESH ||
         wp_features_compare(&before->features, &after->features, &removed, &added) == WP_OK) &&
        !has_kind(&removed, 1U << WP_FEATURE_OBSTACLE | 1U << WP_FEATURE_REGION) &&
        !has_kind(&added, 1U << WP_FEATURE_LINK | 1U << WP_FEATURE_REGION);
    WP_ARRAY_FREE(&removed);
    WP_ARRAY_FREE(&added);
    return has;
}

static bool has_only_lost_edges(const wp_map *before, const wp_map *after)
{
    const wp_node_graph *old = (const wp_node_graph *)before->ready;
    const wp_node_graph *now = (const wp_node_graph *)after->ready;
    size_t count = 0;
    WP_EACH_UNSHARED_BLOCK (page, &old->pages, &now->pages) {
        if (++count > MOST_BLOCKS / 4) {
            return false;
        }
    }
    wp_difference difference = {0};
    bool has = wp_difference_find(&difference, before, after) == WP_OK &&
               difference.added_nodes.count == 0;
    for (size_t i = 0; has && i < difference.added_edges.count; i++) {
        wp_network_edge edge = difference.added_edges.items[i];
        const wp_edge *was = wp_edge_to(wp_node_graph_edges(old, edge.from, WP_FORWARD), edge.to);
        has = was && was->cost <= edge.cost;
    }
    wp_difference_free(&difference);
    return has;
}

wp_monotone_diff wp_monotone_diff_between(const wp_map *before, const wp_map *after)
{
    wp_monotone_diff monotone_diff = {0};
    /* A link's end moves to where an agent can stand, so it may come to lie somewhere better. */
    monotone_diff.may_be_stricter =
        (after->links.count == 0 || after->kind == WP_MAP_GRID) &&
        has_only_gained_obstacles(before, after) &&
        (after->kind != WP_MAP_GRID ||
         list_repaints(&monotone_diff, &before->cells, &after->cells)) &&
        (after->kind != WP_MAP_GRAPH || has_only_lost_edges(before, after));
    return monotone_diff;
}

bool wp_monotone_diff_is_stricter(const wp_monotone_diff *monotone_diff, const wp_map *before,
                                  const wp_prices *then, const wp_prices *now)
{
    bool is = monotone_diff->may_be_stricter;
    for (size_t i = 0; is && i < monotone_diff->repaint_count; i++) {
        is = now->of_terrain[monotone_diff->repaints[i][1]] >=
             then->of_terrain[monotone_diff->repaints[i][0]];
    }
    for (size_t i = 0; is && i < then->count; i++) {
        is = now->of_terrain[i] >= then->of_terrain[i] ||
             (before->terrain_uses[i] == 0 && before->links.count == 0);
    }
    return is;
}
