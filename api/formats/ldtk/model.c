#include "formats/ldtk/model.h"

#include "base/assert.h"
#include "formats/ldtk/levels.h"
#include "formats/packing/inflate.h"
#include "formats/reading/grid_reader.h"

static void *allocate(wp_import *import, size_t count, size_t size)
{
    void *memory = wp_arena_allocate(&import->scratch, count, size);
    wp_check_memory(import->problem, memory);
    return memory ? memset(memory, 0, count * size) : NULL;
}

static wp_parts defined_values(const wp_import *import, wp_part layer)
{
    wp_part definitions = wp_part_child((wp_part){.json = import->json}, "defs");
    wp_parts list = wp_parts_of(definitions, "layers", NULL);
    while (wp_parts_next(&list) && list.next_index <= WP_MOST_LAYERS) {
        if (json_equal(json_object_get(list.item.json, "uid"),
                       json_object_get(layer.json, "layerDefUid"))) {
            return wp_parts_of(list.item, "intGridValues", NULL);
        }
    }
    return (wp_parts){0};
}

static bool read_layer(wp_import *import, wp_part part, wp_ldtk_layer *layer)
{
    wp_problem *problem = import->problem;
    const char *type = wp_part_text(part, "__type", "");
    *layer =
        (wp_ldtk_layer){part, wp_part_text(part, "__identifier", ""), strcmp(type, "IntGrid") == 0,
                        strcmp(type, "Entities") == 0, .defined = defined_values(import, part)};
    layer->size.width = (int32_t)wp_part_integer(part, "__cWid", 0, INT32_MAX, -1, problem);
    layer->size.height = (int32_t)wp_part_integer(part, "__cHei", 0, INT32_MAX, -1, problem);
    layer->cell_size = (double)wp_part_integer(part, "__gridSize", 1, INT32_MAX, 0, problem);
    layer->offset =
        wp_part_point(part, "__pxTotalOffsetX", "__pxTotalOffsetY", (wp_point){0, 0}, problem);
    return problem->code == WP_NO_PROBLEM || wp_fail_in_layer(problem, layer->name);
}

bool wp_ldtk_read_level(wp_ldtk_level *level, wp_import *import)
{
    wp_part part = wp_ldtk_find_level(import);
    if (!wp_part_exists(part)) {
        return false;
    }
    wp_parts list = wp_parts_of(part, "layerInstances", NULL);
    size_t count = wp_parts_count(list);
    if (!wp_check_layer_count(count, import->problem)) {
        return false;
    }
    *level =
        (wp_ldtk_level){import,
                        wp_part_text(part, "identifier", ""),
                        wp_part_point(part, "worldX", "worldY", (wp_point){0, 0}, import->problem),
                        allocate(import, count, sizeof *level->layers),
                        allocate(import, count, sizeof *level->layer_names),
                        count};
    /* LDtk puts every level at (-1, -1) in a world that is just a row or a column of levels. */
    if (wp_points_equal(level->origin, (wp_point){-1, -1})) {
        level->origin = (wp_point){0, 0};
    }
    for (size_t i = 0; import->problem->code == WP_NO_PROBLEM && wp_parts_next(&list); i++) {
        read_layer(import, list.item, &level->layers[i]);
        level->layer_names[i] = (wp_layer_name){level->layers[i].name, level->layers[i].name};
    }
    return import->problem->code == WP_NO_PROBLEM;
}

/* Before LDtk 0.8, values were numbered by their positions in the list. */
int64_t wp_ldtk_number_of(const wp_parts *defined)
{
    json_t *number = json_object_get(defined->item.json, "value");
    return json_is_integer(number) ? json_integer_value(number) : (int64_t)defined->next_index;
}

static const char *name_of(const wp_ldtk_layer *layer, uint32_t number)
{
    for (wp_parts list = layer->defined;
         wp_parts_next(&list) && list.next_index <= WP_MAX_TERRAINS;) {
        if (wp_ldtk_number_of(&list) == number) {
            return wp_part_text(list.item, "identifier", "");
        }
    }
    return "";
}

static bool set_cell(wp_import *import, wp_ldtk_layer *layer, size_t index, uint32_t number)
{
    size_t place = 0;
    while (place < layer->value_count && layer->values[place].number != number) {
        place++;
    }
    if (place == WP_MAX_TERRAINS) {
        return wp_check(import->problem, WP_TOO_MANY_TERRAINS);
    }
    if (place == layer->value_count) {
        layer->values[layer->value_count++] = (wp_ldtk_value){number, name_of(layer, number)};
    }
    layer->cells[index] = (uint16_t)place;
    return true;
}

static bool read_values(wp_import *import, wp_ldtk_layer *layer, json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *value = json_array_get(list, i);
        double number = json_is_number(value) ? json_number_value(value) : -1;
        if (number < 0 || number > UINT32_MAX || number != floor(number)) {
            return wp_import_fail_expected(import, "a value: a whole number, 0 or more", value);
        }
        if (!set_cell(import, layer, i, (uint32_t)number)) {
            return false;
        }
    }
    return true;
}

/* Before LDtk 0.8 only the cells that had a value were listed, and it counted from 0. */
static bool read_sparse_values(wp_import *import, wp_ldtk_layer *layer, size_t cell_count)
{
    wp_problem *problem = import->problem;
    for (wp_parts list = wp_parts_of(layer->source, "intGrid", NULL); wp_parts_next(&list);) {
        int64_t index =
            wp_part_integer(list.item, "coordId", 0, (int64_t)cell_count - 1, -1, problem);
        int64_t number = wp_part_integer(list.item, "v", -1, INT32_MAX, -2, problem) + 1;
        if (problem->code != WP_NO_PROBLEM ||
            !set_cell(import, layer, (size_t)index, (uint32_t)number)) {
            return false;
        }
    }
    return true;
}

static bool read_tiles(wp_import *import, wp_ldtk_layer *layer, const char *list_name)
{
    for (wp_parts list = wp_parts_of(layer->source, list_name, NULL); wp_parts_next(&list);) {
        wp_point corner;
        if (!wp_read_point(json_object_get(list.item.json, "px"), &corner, import->problem)) {
            return wp_import_fail_inside(import);
        }
        wp_point at = {corner.x / layer->cell_size + 0.5, corner.y / layer->cell_size + 0.5};
        if (at.x >= 0 && at.y >= 0 && at.x < layer->size.width && at.y < layer->size.height &&
            !set_cell(import, layer, (size_t)at.y * (size_t)layer->size.width + (size_t)at.x, 1)) {
            return false;
        }
    }
    return true;
}

static bool read_cells(wp_import *import, wp_ldtk_layer *layer)
{
    size_t count = (size_t)layer->size.width * (size_t)layer->size.height;
    json_t *list = json_object_get(layer->source.json, "intGridCsv");
    bool is_dense = layer->is_int_grid && (list || !wp_part_has(layer->source, "intGrid"));
    if (!wp_check_grid_size(import, (size_t)layer->size.width, (size_t)layer->size.height)) {
        return false;
    }
    if (is_dense && json_array_size(list) != count) {
        return wp_fail(import->problem, WP_INVALID_MAP,
                       "expected %d x %d values in \"intGridCsv\", found %zu", layer->size.width,
                       layer->size.height, json_array_size(list));
    }
    if (!is_dense && !wp_count_unpacked(import, count * sizeof *layer->cells)) {
        return false;
    }
    layer->cells = allocate(import, count, sizeof *layer->cells);
    layer->values = allocate(import, WP_MAX_TERRAINS, sizeof *layer->values);
    if (!layer->cells || !layer->values) {
        return false;
    }
    layer->values[layer->value_count++] = (wp_ldtk_value){0, ""};
    if (is_dense) {
        return read_values(import, layer, list);
    }
    if (layer->is_int_grid) {
        return read_sparse_values(import, layer, count);
    }
    return read_tiles(import, layer, "gridTiles") && read_tiles(import, layer, "autoLayerTiles");
}

bool wp_ldtk_read_cells(wp_import *import, wp_ldtk_layer *layer)
{
    WP_ASSERT(!layer->has_entities && !layer->cells);
    return read_cells(import, layer) || wp_fail_in_layer(import->problem, layer->name);
}
