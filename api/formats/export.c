#include "formats/export.h"

#include <stdlib.h>

#include "formats/mesh_dump.h"
#include "formats/network_dump.h"
#include "formats/shapes.h"
#include "wire/number.h"

void wp_write_costs(wp_writer *writer, const wp_terrains *terrains)
{
    wp_write(writer, "{");
    for (size_t i = 0; i < terrains->count; i++) {
        wp_terrain terrain = terrains->by_name.items[i];
        wp_write_number(wp_write_key(writer, terrains->names.items[terrain]),
                        terrains->prices.items[terrain]);
    }
    wp_write(writer, "}");
}

static bool fits_in_rows(const wp_map *map)
{
    for (size_t i = 0; i < map->terrains->count; i++) {
        const char *name = map->terrains->names.items[i];
        if (map->terrain_uses[i] > 0 && wp_utf8_length(name, strlen(name)) != strlen(name)) {
            return false;
        }
    }
    return true;
}

static const char *name_at(const wp_map *map, int32_t x, int32_t y)
{
    uint32_t index = wp_cell_index(&map->cells.layout, (wp_cell){x, y});
    return map->terrains->names.items[wp_cells_terrain(&map->cells, index)];
}

static void write_row(wp_writer *writer, const wp_map *map, int32_t y)
{
    char row[4 * WP_MAX_GRID_SIDE];
    size_t length = 0;
    for (int32_t x = 0; x < map->cells.layout.width; x++) {
        for (const char *name = name_at(map, x, y); *name != '\0'; name++) {
            row[length++] = *name;
        }
    }
    wp_write_quoted(writer, (wp_text){row, length});
}

static bool is_whole_number(const char *name)
{
    char printed[WP_NUMBER_BYTES + 1];
    *wp_print_integer(printed, (int32_t)strtol(name, NULL, 10)) = '\0';
    return strcmp(printed, name) == 0;
}

static void write_cells(wp_writer *writer, const wp_map *map, int32_t y)
{
    wp_write(writer, "[");
    for (int32_t x = 0; x < map->cells.layout.width; x++) {
        const char *name = name_at(map, x, y);
        wp_write_separator(writer);
        if (is_whole_number(name)) {
            wp_write(writer, name);
        } else {
            wp_write_string(writer, name);
        }
    }
    wp_write(writer, "]");
}

static void write_grid(wp_writer *writer, const wp_map *map)
{
    bool as_rows = fits_in_rows(map);
    wp_write(wp_write_key(writer, as_rows ? "rows" : "cells"), "[");
    for (int32_t y = 0; y < map->cells.layout.height && writer->fault == WP_WRITER_SOUND; y++) {
        wp_write_separator(writer);
        (as_rows ? write_row : write_cells)(writer, map, y);
    }
    wp_write(writer, "]");
}

static void write_features(wp_writer *writer, const wp_map *map, wp_feature_kind kind)
{
    wp_feature_list list = {0};
    if (wp_features_within(&map->features, NULL, &list) != WP_OK) {
        writer->fault = WP_WRITER_NO_MEMORY;
    }
    wp_write(writer, "[");
    for (size_t i = 0; i < list.count; i++) {
        const wp_shape *shape = &list.items[i]->shape;
        if (list.items[i]->kind == kind) {
            wp_write_separator(writer);
            wp_write_shape(writer, shape,
                           kind == WP_FEATURE_REGION ? map->terrains->names.items[shape->terrain]
                                                     : NULL);
        }
    }
    wp_write(writer, "]");
    WP_ARRAY_FREE(&list);
}

static void write_world(wp_writer *writer, const wp_map *map)
{
    if (map->world->is_box) {
        wp_write_box(wp_write_key(writer, "bounds"), map->bounds);
    } else {
        wp_write_shape(wp_write_key(writer, "boundary"), &map->world->boundary, NULL);
    }
    write_features(wp_write_key(writer, "obstacles"), map, WP_FEATURE_OBSTACLE);
    write_features(wp_write_key(writer, "regions"), map, WP_FEATURE_REGION);
}

void wp_write_map(wp_writer *writer, const wp_map *map, json_t *profiles)
{
    wp_write(writer, "{");
    if (map->kind == WP_MAP_GRID) {
        write_grid(writer, map);
    } else if (map->kind == WP_MAP_GRAPH) {
        wp_write_network(writer, map->ready, NULL);
    } else if (map->ready) {
        wp_write_mesh(writer, (const wp_mesh *)map->ready, NULL);
    } else {
        write_world(writer, map);
    }
    if (map->kind != WP_MAP_GRAPH) {
        wp_write_costs(wp_write_key(writer, "costs"), map->terrains);
    }
    if (json_object_size(profiles) > 0) {
        wp_write_json(wp_write_key(writer, "profiles"), profiles);
    }
    wp_write(writer, "}");
}
