/* LDtk's projects and levels. A level is read (model.h) and a rule is found for what blocks
 * (rules.c). Its layers are then laid, from the bottom up, on the finest grid among those that
 * decide. */
#include <stdio.h>

#include "formats/ldtk/model.h"
#include "formats/options.h"
#include "formats/packing/inflate.h"
#include "formats/reading/cell_shapes.h"
#include "formats/reading/grid_reader.h"
#include "json/shapes.h"

/* The flags of a cell. */
enum {
    IS_FILLED = 1,
    IS_WALKABLE = 2
};

/* What kind of value has taken a terrain's name. */
enum {
    UNCLAIMED,
    CLAIMED_OPEN,
    CLAIMED_BLOCKING
};

static bool recognises(const wp_sample *sample)
{
    json_t *json = sample->json;
    return json_is_array(json_object_get(json, "layerInstances")) ||
           (json_object_get(json, "defs") &&
            (json_object_get(json, "levels") || json_object_get(json, "worlds")));
}

/* The layer of the highest rank gives the grid its size. A role counts for more than cells. */
static int rank_of(const wp_ldtk_layer *layer)
{
    if (layer->has_entities) {
        return 0;
    }
    return (layer->role != WP_LAYER_PLAIN ? 2 : 0) + (layer->cells ? 1 : 0);
}

static wp_frame frame_of(const wp_ldtk_level *level, const wp_ldtk_layer *layer)
{
    return (wp_frame){{level->origin.x + layer->offset.x, level->origin.y + layer->offset.y},
                      {layer->cell_size, layer->cell_size}};
}

static bool lay_out(const wp_ldtk_level *level)
{
    const wp_ldtk_layer *best = &level->layers[0];
    for (size_t i = 1; i < level->layer_count; i++) {
        const wp_ldtk_layer *layer = &level->layers[i];
        int lead = rank_of(layer) - rank_of(best);
        best = lead > 0 || (lead == 0 && layer->cell_size < best->cell_size) ? layer : best;
    }
    wp_description *grid = &level->import->description;
    size_t width = (size_t)best->size.width;
    size_t height = (size_t)best->size.height;
    if (!wp_import_begin_grid(level->import, width, height, "", "")) {
        return false;
    }
    memset(grid->cells, WP_TERRAIN_OPEN, width * height * sizeof *grid->cells);
    grid->frame = frame_of(level, best);
    return true;
}

/* A value's terrain is named after the value, or after its number if it has no name. If a blocking
 * value and an open one would share a terrain, the later one gets its layer's name as a prefix.
 * `claims` is indexed by terrain. */
static bool find_terrain(wp_import *import, const wp_ldtk_layer *layer, wp_ldtk_value *value,
                         uint8_t *claims)
{
    if (value->number == 0 || !layer->is_int_grid) {
        value->terrain = value->blocks ? WP_TERRAIN_WALL : WP_TERRAIN_OPEN;
        return true;
    }
    char number[16];
    char longer[WP_MAX_NAME_BYTES + 1];
    snprintf(number, sizeof number, "%u", value->number);
    const char *name = value->name[0] != '\0' ? value->name : number;
    if (wp_terrains_find(&import->description.terrains, name, &value->terrain) &&
        claims[value->terrain] == (value->blocks ? CLAIMED_OPEN : CLAIMED_BLOCKING)) {
        snprintf(longer, sizeof longer, "%.60s.%.60s", layer->name, name);
        name = longer;
    }
    bool ok = wp_import_terrain(import, name, value->blocks ? INFINITY : 1, &value->terrain);
    claims[value->terrain] = value->blocks ? CLAIMED_BLOCKING : CLAIMED_OPEN;
    return ok;
}

/* Each of the grid's cells takes the value at its centre, unless it is blocked already. */
static void lay_cells(const wp_ldtk_level *level, const wp_ldtk_layer *layer, uint8_t *flags)
{
    const wp_description *grid = &level->import->description;
    const double *prices = grid->terrains.prices.items;
    wp_frame layer_frame = frame_of(level, layer);
    uint8_t flag = IS_FILLED | (layer->role == WP_LAYER_WALKABLE ? IS_WALKABLE : 0);
    size_t index = 0;
    for (wp_cell cell = {0, 0}; cell.y < grid->height; cell.y++) {
        for (cell.x = 0; cell.x < grid->width; cell.x++, index++) {
            wp_cell at = wp_frame_cell(&layer_frame, wp_cell_centre(&grid->frame, cell));
            bool is_inside =
                at.x >= 0 && at.y >= 0 && at.x < layer->size.width && at.y < layer->size.height;
            const wp_ldtk_value *value =
                &layer->values[is_inside ? layer->cells[at.y * layer->size.width + at.x] : 0];
            flags[index] |= value->number != 0 ? flag : 0;
            if (value->terrain != WP_TERRAIN_OPEN && isfinite(prices[grid->cells[index]])) {
                grid->cells[index] = value->terrain;
            }
        }
    }
}

static bool read_entity(const wp_ldtk_level *level, const wp_ldtk_layer *layer, wp_part entity,
                        wp_shape *shape)
{
    wp_import *import = level->import;
    wp_point origin = frame_of(level, layer).origin;
    wp_point size = wp_part_point(entity, "width", "height",
                                  (wp_point){layer->cell_size, layer->cell_size}, import->problem);
    json_t *shares = json_object_get(entity.json, "__pivot");
    wp_point at;
    wp_point pivot = {0, 0};
    if (import->problem->code != WP_NO_PROBLEM ||
        !wp_read_position(json_object_get(entity.json, "px"), &at, import->problem) ||
        (shares && !wp_read_position(shares, &pivot, import->problem))) {
        return wp_import_fail_inside(import);
    }
    size = (wp_point){fabs(size.x), fabs(size.y)};
    wp_text id = wp_start_of_name(wp_part_text(entity, "iid", ""), WP_MAX_NAME_BYTES);
    *shape = (wp_shape){WP_SHAPE_RECT,
                        {origin.x + at.x - wp_clamp(pivot.x, 0, 1) * size.x,
                         origin.y + at.y - wp_clamp(pivot.y, 0, 1) * size.y, size.x, size.y}};
    return id.length == 0 ||
           (shape->id = wp_keep_text(&import->description.arena, id, import->problem));
}

static bool add_entities(const wp_ldtk_level *level, const wp_ldtk_layer *layer,
                         size_t *vertex_count)
{
    wp_import *import = level->import;
    if (layer->role == WP_LAYER_WALKABLE) {
        return wp_fail_field(import->problem, "walkable_layers", WP_UNSUPPORTED,
                             "the layer \"%.100s\" has entities, which can only block",
                             layer->name);
    }
    wp_parts list = wp_parts_of(layer->source, "entityInstances", NULL);
    while (layer->role == WP_LAYER_BLOCKS && wp_parts_next(&list)) {
        wp_shape shape = {0};
        if (!read_entity(level, layer, list.item, &shape) ||
            !wp_add_shape(import, &import->description.obstacles, shape, vertex_count)) {
            return wp_fail_in_layer(import->problem, layer->name);
        }
    }
    return true;
}

static bool lay_layers(const wp_ldtk_level *level, uint8_t *flags, size_t *vertex_count)
{
    wp_import *import = level->import;
    wp_description *grid = &import->description;
    size_t cell_count = (size_t)grid->width * (size_t)grid->height;
    uint8_t claims[WP_MAX_TERRAINS] = {
        [WP_TERRAIN_OPEN] = CLAIMED_OPEN, [WP_TERRAIN_WALL] = CLAIMED_BLOCKING};
    for (size_t i = level->layer_count; i-- > 0;) {
        wp_ldtk_layer *layer = &level->layers[i];
        /* A small layer takes as long to lay as a large one, so each counts as the whole grid. */
        bool ok = layer->has_entities ? add_entities(level, layer, vertex_count)
                                      : !layer->cells || wp_count_unpacked(import, cell_count);
        for (size_t j = 0; ok && j < layer->value_count; j++) {
            ok = find_terrain(import, layer, &layer->values[j], claims);
        }
        if (!ok) {
            return false;
        }
        if (layer->cells) {
            lay_cells(level, layer, flags);
        }
    }
    uint8_t needs = (import->options->walkable_layers.json ? IS_WALKABLE : 0) |
                    (import->options->empty.choice == WP_EMPTY_BLOCKED ? IS_FILLED : 0);
    for (size_t i = 0; i < cell_count; i++) {
        grid->cells[i] = (flags[i] & needs) == needs ? grid->cells[i] : WP_TERRAIN_WALL;
    }
    return true;
}

static bool describe(const wp_ldtk_level *level)
{
    wp_import *import = level->import;
    const wp_description *grid = &import->description;
    size_t vertex_count = 0;
    uint8_t *flags = wp_allocate_zeroed((size_t)grid->width, (size_t)grid->height);
    bool ok =
        flags ? lay_layers(level, flags, &vertex_count) : wp_check(import->problem, WP_NO_MEMORY);
    wp_free(flags);
    wp_warn_of_unused_costs(import, "A value that has an identifier goes by that");
    return ok && (import->options->kind.choice == WP_MAP_MESH
                      ? wp_turn_cells_into_mesh(import, &(wp_cell_outline){0}, &vertex_count)
                      : wp_place_with_obstacles(import));
}

static bool read_ldtk(wp_import *import)
{
    wp_ldtk_level level;
    return wp_ldtk_read_level(&level, import) &&
           (level.layer_count > 0 ||
            wp_fail(import->problem, WP_INVALID_MAP, "the level has no layers")) &&
           wp_ldtk_decide(&level) && lay_out(&level) && describe(&level);
}

const wp_format wp_ldtk_format = {
    .name = "ldtk",
    .extensions = ".ldtk",
    .companion_extensions = ".ldtkl",
    .syntax = WP_SYNTAX_JSON,
    .options = "level blocked blocking_layers walkable_layers empty kind",
    .may_expand = true,
    .has_companions = true,
    .recognises = recognises,
    .read = read_ldtk,
};
