#include "map/monotone_diff.h"

#include "base/build.h"
#include "graph/node_graph.h"
#include "map/difference.h"

enum {
    MOST_BLOCKS = 512
};

static bool note_repaint(wp_monotone_diff *diff, wp_terrain was, wp_terrain now)
{
    for (size_t i = 0; i < diff->repaint_count; i++) {
        if (diff->repaints[i][0] == was && diff->repaints[i][1] == now) {
            return true;
        }
    }
    if (diff->repaint_count == WP_MOST_REPAINTS) {
        return false;
    }
    diff->repaints[diff->repaint_count][0] = was;
    diff->repaints[diff->repaint_count++][1] = now;
    return true;
}

static bool list_repaints(wp_monotone_diff *diff, const wp_cells *before, const wp_cells *after)
{
    size_t left = (size_t)MOST_BLOCKS * WP_TILE_SIDE;
    WP_EACH_UNSHARED_TILE (tile, before, after) {
        uint32_t changed[WP_TILE_CELLS];
        size_t count = wp_cells_list_changes(before, after, tile, changed);
        if (wp_spend(&left, WP_TILE_SIDE + count) != WP_OK) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            if (!note_repaint(diff, wp_cells_terrain(before, changed[i]),
                              wp_cells_terrain(after, changed[i]))) {
                return false;
            }
        }
    }
    return true;
}

static bool are_all_of_kind(const wp_feature_list *list, wp_feature_kind kind)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i]->kind != kind) {
            return false;
        }
    }
    return true;
}

/* Whether a difference only removes links, nodes and edges, adds obstacles, and raises costs. */
static bool only_restricts(const wp_difference *difference, const wp_map *before)
{
    const wp_node_graph *graph = (const wp_node_graph *)before->source_space;
    if (difference->added_nodes.count > 0) {
        return false;
    }
    for (size_t i = 0; i < difference->added_edges.count; i++) {
        wp_network_edge edge = difference->added_edges.items[i];
        const wp_edge *old = wp_edge_to(wp_node_graph_edges(graph, edge.from, WP_FORWARD), edge.to);
        if (!old || old->cost > edge.cost) {
            return false;
        }
    }
    return are_all_of_kind(&difference->removed, WP_FEATURE_LINK) &&
           are_all_of_kind(&difference->added, WP_FEATURE_OBSTACLE);
}

static bool has_many_edited_pages(const wp_node_graph *before, const wp_node_graph *after)
{
    size_t count = 0;
    WP_EACH_UNSHARED_BLOCK (page, &before->pages, &after->pages) {
        if (++count > MOST_BLOCKS / 4) {
            return true;
        }
    }
    return false;
}

wp_monotone_diff wp_monotone_diff_between(const wp_map *before, const wp_map *after)
{
    wp_monotone_diff diff = {0};
    bool is_grid = after->kind == WP_MAP_GRID;
    /* A link's end moves to where an agent can stand, so it may come to lie somewhere better. */
    if (!is_grid && after->links.count > 0) {
        return diff;
    }
    if (after->kind == WP_MAP_GRAPH &&
        has_many_edited_pages((const wp_node_graph *)before->source_space,
                              (const wp_node_graph *)after->source_space)) {
        return diff;
    }
    /* A grid's obstacles and regions show in its cells, so only its links are compared here. */
    wp_difference difference = {0};
    wp_status status = is_grid ? wp_features_compare(&before->links, &after->links,
                                                     &difference.removed, &difference.added)
                               : wp_difference_find(&difference, before, after);
    diff.may_be_stricter = status == WP_OK && only_restricts(&difference, before) &&
                           (!is_grid || list_repaints(&diff, &before->cells, &after->cells));
    wp_difference_free(&difference);
    return diff;
}

bool wp_monotone_diff_is_stricter(const wp_monotone_diff *diff, const wp_map *before,
                                  const wp_prices *then, const wp_prices *now)
{
    bool is_stricter = diff->may_be_stricter;
    for (size_t i = 0; is_stricter && i < diff->repaint_count; i++) {
        is_stricter =
            now->of_terrain[diff->repaints[i][1]] >= then->of_terrain[diff->repaints[i][0]];
    }
    for (size_t i = 0; is_stricter && i < then->count; i++) {
        is_stricter = now->of_terrain[i] >= then->of_terrain[i] ||
                      (before->terrain_uses[i] == 0 && before->links.count == 0);
    }
    return is_stricter;
}
