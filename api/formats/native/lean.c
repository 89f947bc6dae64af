#include "formats/native/lean.h"

#include "formats/dumps/network.h"

/* The uses of a terrain are counted on the cells, not on the ground, so each gets a character. */
static void write_grid(wp_writer *writer, const wp_map *map, json_t *profiles)
{
    size_t uses[WP_MAX_TERRAINS];
    for (size_t i = 0; i < map->terrains->count; i++) {
        uses[i] = 1;
    }
    wp_map unpainted = *map;
    unpainted.cells = map->ground;
    unpainted.terrain_uses = uses;
    wp_write_map(writer, &unpainted, profiles, true);
}

static void write_links(wp_writer *writer, const wp_map *map)
{
    wp_feature_list links = {0};
    if (wp_features_within(&map->links, NULL, &links) != WP_OK) {
        writer->fault = WP_WRITER_NO_MEMORY;
    }
    wp_write(writer, "[");
    for (size_t i = 0; i < links.count; i++) {
        wp_write_separator(writer);
        wp_write_feature(writer, links.items[i], map);
    }
    wp_write(writer, "]");
    WP_ARRAY_FREE(&links);
}

static void write_graph(wp_writer *writer, const wp_map *map, json_t *profiles)
{
    wp_write(writer, "{");
    wp_write_lean_graph(writer, map->ready);
    if (map->links.count > 0) {
        write_links(wp_write_key(writer, "links"), map);
    }
    if (json_object_size(profiles) > 0) {
        wp_write_json(wp_write_key(writer, "profiles"), profiles);
    }
    wp_write(writer, "}");
}

void wp_write_lean_map(wp_writer *writer, const wp_map *map, json_t *profiles)
{
    if (map->kind == WP_MAP_GRID) {
        write_grid(writer, map, profiles);
    } else if (map->kind == WP_MAP_GRAPH) {
        write_graph(writer, map, profiles);
    } else {
        wp_write_map(writer, map, profiles, true);
    }
}
