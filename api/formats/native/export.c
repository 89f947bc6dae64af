#include "formats/native/export.h"

#include <stdlib.h>

#include "base/assert.h"
#include "formats/dumps/mesh.h"
#include "formats/dumps/network.h"
#include "formats/native/placement.h"
#include "json/number.h"
#include "json/positions.h"
#include "json/shapes.h"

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

/* What stands for each terrain in a row. */
typedef struct legend {
    char characters[WP_MAX_TERRAINS][5];
    bool is_needed;
} legend;

/* Letters come first, and then the characters that take two bytes. */
static void nth_character(unsigned nth, char *character)
{
    enum {
        LETTERS = 26
    };
    unsigned code = 0x100 + nth;
    if (nth < 2 * LETTERS) {
        code = (nth < LETTERS ? 'a' : 'A') + nth % LETTERS;
    }
    character[0] = (char)(code < 0x80 ? code : 0xC0 | code >> 6);
    character[1] = (char)(code < 0x80 ? 0 : 0x80 | (code & 0x3F));
}

static void choose_characters(legend *key, const wp_map *map)
{
    const wp_terrains *terrains = map->terrains;
    unsigned nth = 0;
    for (size_t i = 0; i < terrains->count; i++) {
        wp_terrain terrain = terrains->by_name.items[i];
        const char *name = terrains->names.items[terrain];
        char *character = key->characters[terrain];
        wp_text text = {name, strlen(name)};
        if (wp_utf8_length(name, text.length) == text.length && wp_selectors_length(text) == 0) {
            memcpy(character, name, text.length + 1);
        } else if (map->terrain_uses[terrain] > 0) {
            wp_terrain existing = 0;
            do {
                nth_character(nth++, character);
            } while (wp_terrains_find(terrains, character, &existing));
            key->is_needed = true;
        }
    }
}

static void write_legend(wp_writer *writer, const legend *key, const wp_terrains *terrains)
{
    wp_write(writer, "{");
    for (size_t i = 0; i < terrains->count; i++) {
        const char *character = key->characters[terrains->by_name.items[i]];
        const char *name = terrains->names.items[terrains->by_name.items[i]];
        if (character[0] != '\0' && strcmp(character, name) != 0) {
            wp_write_string(wp_write_key(writer, character), name);
        }
    }
    wp_write(writer, "}");
}

static wp_terrain terrain_at(const wp_map *map, int32_t x, int32_t y)
{
    return wp_cells_terrain(&map->cells, wp_cell_index(&map->cells.layout, (wp_cell){x, y}));
}

static void write_row(wp_writer *writer, const wp_map *map, const legend *key, int32_t y)
{
    char row[4 * WP_MAX_GRID_SIDE];
    size_t length = 0;
    for (int32_t x = 0; x < map->cells.layout.width; x++) {
        for (const char *byte = key->characters[terrain_at(map, x, y)]; *byte != '\0'; byte++) {
            row[length++] = *byte;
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
        const char *name = map->terrains->names.items[terrain_at(map, x, y)];
        wp_write_separator(writer);
        if (is_whole_number(name)) {
            wp_write(writer, name);
        } else {
            wp_write_string(writer, name);
        }
    }
    wp_write(writer, "]");
}

void wp_write_run(wp_writer *writer, wp_run run, const char *terrain)
{
    wp_shape shape = {.kind = run.length > 1 ? WP_SHAPE_RECT : WP_SHAPE_POINT,
                      .numbers = {run.first.x, run.first.y, run.length, 1}};
    if (run.length == 1 && !terrain) {
        wp_write_numbers(writer, shape.numbers, 2);
    } else {
        wp_write_shape(writer, &shape, terrain);
    }
}

/* Writes the ground under a grid's features. It is ordered by terrain name, because terrain indices
 * depend on the history of edits. */
static void write_hidden_ground(wp_writer *writer, const wp_map *map)
{
    wp_runs runs = {0};
    size_t firsts[WP_MAX_TERRAINS] = {0};
    if (wp_map_hidden_ground(map, &runs) != WP_OK) {
        writer->fault = WP_WRITER_NO_MEMORY;
    }
    for (size_t i = runs.count; i-- > 0;) {
        firsts[runs.items[i].terrain] = i;
    }
    wp_write(writer, "[");
    for (size_t place = 0; place < map->terrains->count; place++) {
        wp_terrain terrain = map->terrains->by_name.items[place];
        for (size_t i = firsts[terrain]; i < runs.count && runs.items[i].terrain == terrain; i++) {
            wp_write_separator(writer);
            wp_write_run(writer, runs.items[i], map->terrains->names.items[terrain]);
        }
    }
    wp_write(writer, "]");
    WP_ARRAY_FREE(&runs);
}

static void write_grid(wp_writer *writer, const wp_map *map, bool is_compact)
{
    legend key = {0};
    choose_characters(&key, map);
    bool as_rows = is_compact || !key.is_needed;
    wp_write(wp_write_key(writer, as_rows ? "rows" : "cells"), "[");
    for (int32_t y = 0; y < map->cells.layout.height && writer->fault == WP_WRITER_SOUND; y++) {
        wp_write_separator(writer);
        if (as_rows) {
            write_row(writer, map, &key, y);
        } else {
            write_cells(writer, map, y);
        }
    }
    wp_write(writer, "]");
    wp_write_placement(writer, &map->frame);
    if (as_rows && key.is_needed) {
        write_legend(wp_write_key(writer, "legend"), &key, map->terrains);
    }
    if (map->features.count > 0) {
        write_hidden_ground(wp_write_key(writer, "under"), map);
    }
}

void wp_write_feature(wp_writer *writer, const wp_feature *feature, const wp_map *map)
{
    const wp_shape *shape = &feature->shape;
    bool has_terrain = feature->kind != WP_FEATURE_OBSTACLE && shape->terrain != WP_NO_TERRAIN;
    const char *terrain = has_terrain ? map->terrains->names.items[shape->terrain] : NULL;
    if (feature->kind == WP_FEATURE_LINK) {
        wp_write_link(writer, shape, terrain, map->up);
    } else if (terrain && map->kind == WP_MAP_GRID) {
        wp_write_grid_region(writer, shape, terrain);
    } else {
        wp_write_shape(writer, shape, terrain);
    }
}

static void write_features(wp_writer *writer, const wp_map *map, wp_feature_kind kind)
{
    wp_feature_list list = {0};
    if (wp_features_within(kind == WP_FEATURE_LINK ? &map->links : &map->features, NULL, &list) !=
        WP_OK) {
        writer->fault = WP_WRITER_NO_MEMORY;
    }
    wp_write(writer, "[");
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i]->kind == kind) {
            wp_write_separator(writer);
            wp_write_feature(writer, list.items[i], map);
        }
    }
    wp_write(writer, "]");
    WP_ARRAY_FREE(&list);
}

void wp_write_extent(wp_writer *writer, const wp_map *map)
{
    wp_write_volume(wp_write_key(writer, "bounds"), (wp_volume){map->bounds, map->band}, map->up);
    if (map->up != WP_FLAT) {
        wp_write_string(wp_write_key(writer, "up"), wp_up_names[map->up]);
    }
}

void wp_write_level_options(wp_writer *writer, const wp_map *level)
{
    if (!level->scenery) {
        WP_ASSERT(level->source_space);
        const wp_agent_params *agent =
            &((const wp_navmesh *)level->source_space)->detail_mesh->agent;
        wp_write_number(wp_write_key(writer, "agent_height"), agent->height);
        wp_write_number(wp_write_key(writer, "baked_radius"), agent->radius);
        return;
    }
    const wp_bake_options *options = &level->scenery->model.options;
    wp_write_number(wp_write_key(writer, "agent_height"), options->agent_height);
    wp_write_number(wp_write_key(writer, "max_climb"), options->max_climb);
    wp_write_number(wp_write_key(writer, "max_slope"), options->max_slope_degrees);
    wp_write_number(wp_write_key(writer, "voxel_size"), options->voxel_size);
}

static void write_model(wp_writer *writer, const wp_model *model)
{
    wp_write(wp_write_key(writer, "vertices"), "[");
    for (size_t i = 0; i < model->vertices.count; i++) {
        wp_write_separator(writer);
        wp_write_position(writer, model->vertices.items[i], model->up);
    }
    wp_write(writer, "],\"triangles\":[");
    for (size_t i = 0; i < model->corners.count; i += 3) {
        const uint32_t *corners = &model->corners.items[i];
        wp_write_separator(writer);
        wp_write_numbers(writer, (double[]){corners[0], corners[1], corners[2]}, 3);
    }
    wp_write(writer, "]");
}

static void write_ready_mesh(wp_writer *writer, const wp_map *map)
{
    const wp_navmesh *mesh = (const wp_navmesh *)map->source_space;
    bool is_plain = mesh->terrains.count == 1 && mesh->terrains.items[0] == WP_TERRAIN_OPEN;
    wp_write_mesh(writer, mesh, is_plain ? NULL : map->terrains, map->up);
}

void wp_write_map(wp_writer *writer, const wp_map *map, json_t *profiles, bool is_compact)
{
    wp_write(writer, "{");
    if (map->kind == WP_MAP_GRID) {
        write_grid(writer, map, is_compact);
    } else if (map->kind == WP_MAP_GRAPH) {
        wp_write_network(writer, map->source_space, NULL);
    } else if (map->scenery) {
        write_model(writer, &map->scenery->model);
        wp_write_string(wp_write_key(writer, "up"), wp_up_names[map->up]);
    } else if (map->source_space) {
        write_ready_mesh(writer, map);
    } else if (map->world->is_box) {
        wp_write_box(wp_write_key(writer, "bounds"), map->bounds);
    } else {
        wp_write_shape(wp_write_key(writer, "boundary"), &map->world->boundary, NULL);
    }
    if (map->up != WP_FLAT) {
        wp_write_level_options(writer, map);
    }
    if (map->world || map->features.count > 0) {
        write_features(wp_write_key(writer, "obstacles"), map, WP_FEATURE_OBSTACLE);
        write_features(wp_write_key(writer, "regions"), map, WP_FEATURE_REGION);
    }
    if (map->links.count > 0) {
        write_features(wp_write_key(writer, "links"), map, WP_FEATURE_LINK);
    }
    if (map->kind != WP_MAP_GRAPH) {
        wp_write_costs(wp_write_key(writer, "costs"), map->terrains);
    }
    if (json_object_size(profiles) > 0) {
        wp_write_json(wp_write_key(writer, "profiles"), profiles);
    }
    wp_write(writer, "}");
}

/* `terrain_uses` counts the cells and not the ground, so every terrain is treated as used. */
static void write_lean_grid(wp_writer *writer, const wp_map *map, json_t *profiles)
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

static void write_lean_graph(wp_writer *writer, const wp_map *map, json_t *profiles)
{
    wp_write(writer, "{");
    wp_write_lean_graph(writer, map->source_space);
    if (map->links.count > 0) {
        write_features(wp_write_key(writer, "links"), map, WP_FEATURE_LINK);
    }
    if (json_object_size(profiles) > 0) {
        wp_write_json(wp_write_key(writer, "profiles"), profiles);
    }
    wp_write(writer, "}");
}

void wp_write_lean_map(wp_writer *writer, const wp_map *map, json_t *profiles)
{
    if (map->kind == WP_MAP_GRID) {
        write_lean_grid(writer, map, profiles);
    } else if (map->kind == WP_MAP_GRAPH) {
        write_lean_graph(writer, map, profiles);
    } else {
        wp_write_map(writer, map, profiles, true);
    }
}
