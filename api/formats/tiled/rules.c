#include "formats/tiled/rules.h"

#include <stdio.h>

#include "formats/options.h"
#include "formats/packing/companions.h"
#include "formats/tiled/objects.h"

/* Everything in the map that a rule could be based on. */
typedef struct survey {
    wp_name_list blocking_layers;
    wp_name_list walkable_layers;
    wp_name_list blockers; /* the properties that block something */
    wp_name_list one_ways;
    bool has_deciding_tiles;   /* tiles that block, or are walkable */
    bool has_deciding_objects; /* objects that block, or are walkable */
    bool has_other_shapes;     /* on tiles that nothing else makes block */
    bool has_costs;
    size_t bad_cost_count;
    size_t marker_count; /* objects that would decide, if they had an area */
    size_t shaped_count; /* of the tiles in layers */
    size_t tile_count;

    /* One of each kind of file that is used but was not sent. */
    const wp_file *tileset_of_cells;
    const wp_file *tileset_of_objects;
    const wp_file *other_template;
    const wp_file *needed_template; /* of an object in a layer that has a role */
    wp_name_list missing_files;
} survey;

static void note_missing(survey *found, const wp_file **first, const wp_file *file)
{
    if (file && file != *first) {
        wp_name_list_add(&found->missing_files, file->path);
        *first = file;
    }
}

static void note_traits(survey *found, const char *blocker, const char *one_way)
{
    if (blocker) {
        wp_name_list_add(&found->blockers, blocker);
    }
    if (one_way) {
        wp_name_list_add(&found->one_ways, one_way);
    }
}

static void note_cost(survey *found, wp_tiled_traits *traits)
{
    bool is_price = traits->cost >= 1e-100 && traits->cost <= 1e100;
    found->bad_cost_count += traits->has_cost && !is_price;
    traits->has_cost &= is_price;
    found->has_costs |= traits->has_cost;
}

static void survey_tiles(survey *found, const wp_tiled *map, const wp_tiled_layer *layer)
{
    for (wp_tiled_cursor cursor = {map, layer}; wp_tiled_next_tile(&cursor);) {
        wp_tiled_tile *tile = cursor.picture.tile;
        bool fills_cell = wp_tiled_fills_cell(&cursor);
        found->has_deciding_tiles |= fills_cell || layer->role == WP_LAYER_WALKABLE;
        found->has_other_shapes |= !fills_cell && wp_tiled_has_shapes(cursor.picture);
        found->shaped_count += wp_tiled_has_shapes(cursor.picture);
        found->tile_count++;
        if (cursor.picture.tileset && layer->role != WP_LAYER_BLOCKS) {
            note_missing(found, &found->tileset_of_cells, cursor.picture.tileset->missing);
        }
        if (tile && !tile->is_noted) {
            note_traits(found, tile->traits.blocker, tile->traits.one_way);
            note_cost(found, &tile->traits);
            tile->is_noted = true;
        }
    }
}

static void survey_object(survey *found, const wp_tiled_layer *layer, const wp_tiled_object *object)
{
    wp_tiled_picture picture = object->picture;
    bool decides = layer->role != WP_LAYER_PLAIN || wp_tiled_blocker_of(object);
    bool has_area = picture.gid != 0 || wp_tiled_is_shape(object);
    found->has_deciding_objects |= decides && has_area;
    found->marker_count += decides && !has_area;
    found->has_other_shapes |= !decides && wp_tiled_has_shapes(picture);
    note_traits(found, wp_tiled_blocker_of(object),
                object->traits.one_way || !picture.tile ? object->traits.one_way
                                                        : picture.tile->traits.one_way);
    note_missing(found, &found->tileset_of_objects,
                 picture.tileset ? picture.tileset->missing : NULL);
    note_missing(found, decides ? &found->needed_template : &found->other_template,
                 object->missing_template);
}

static void assign_role(survey *found, const wp_tiled *map, wp_tiled_layer *layer)
{
    bool is_suggested =
        wp_tiled_has_no_rule(map->import->options) && wp_name_suggests_blocking(layer->name.leaf);
    layer->role = is_suggested ? WP_LAYER_BLOCKS : wp_given_role(map->import, layer->name);
    if (layer->role != WP_LAYER_PLAIN) {
        wp_name_list_add(layer->role == WP_LAYER_BLOCKS ? &found->blocking_layers
                                                        : &found->walkable_layers,
                         layer->name.path);
    } else if (layer->group != SIZE_MAX) {
        layer->role = map->layers.items[layer->group].role;
    }
    layer->role = layer->traits.blocker ? WP_LAYER_BLOCKS : layer->role;
    note_traits(found, layer->traits.blocker, layer->traits.one_way);
}

static void survey_map(survey *found, const wp_tiled *map)
{
    for (size_t i = 0; i < map->layers.count; i++) {
        wp_tiled_layer *layer = &map->layers.items[i];
        assign_role(found, map, layer);
        survey_tiles(found, map, layer);
        for (size_t j = 0; j < layer->object_count; j++) {
            survey_object(found, layer, &layer->objects[j]);
        }
    }
}

/* A missing file matters if it holds a shape that counts, or if the rules use what it says about
 * tiles. If nothing else says what blocks, any missing file may matter. */
static bool check_companions(const wp_tiled *map, const survey *found, bool needs_tilesets,
                             bool lacks_rule)
{
    wp_import *import = map->import;
    const wp_file *tileset = needs_tilesets || lacks_rule ? found->tileset_of_cells : NULL;
    const wp_file *template = found->needed_template;
    if (lacks_rule && !tileset) {
        tileset = found->tileset_of_objects;
    }
    if (lacks_rule && !tileset && !template) {
        template = found->other_template;
    }
    if (template || tileset) {
        wp_fail_missing_companion(import, template ? "the template" : "the tileset",
                                  template ? template : tileset);
        size_t length = strlen(map->problem->detail);
        snprintf(map->problem->detail + length, sizeof map->problem->detail - length, "%s",
                 lacks_rule && !found->needed_template
                     ? " (or else say which layers block, with ?blocking_layers=NAME)"
                     : "");
        return false;
    }
    if (found->missing_files.count > 0) {
        wp_import_warn(import,
                       "not sent, so their properties and shapes were not read: %s. To send them, "
                       "put them in one tar or zip with the map",
                       found->missing_files.text);
    }
    return true;
}

static bool refuse_as_ambiguous(const wp_tiled *map, const wp_layer_name *names)
{
    wp_name_list layers = wp_offer_layers(map->import, names, map->layers.count);
    return wp_import_fail_ambiguous(
        map->import, "blocking_layers",
        "nothing in the map is marked as blocking. Say which layers block (?blocking_layers=NAME), "
        "which are walkable (?walkable_layers=NAME) or which tile property blocks "
        "(?blocking_property=NAME). The layers: %s%s%s",
        layers.text, map->flags.count > 0 ? ". The properties that are true: " : "",
        map->flags.text);
}

static bool check_options(const wp_tiled *map)
{
    const wp_upload_request *given = map->import->options;
    if (!given->blocking_property.json || map->has_blocking_property) {
        return true;
    }
    const char *name = given->blocking_property.string;
    return wp_fail_field(map->problem, "blocking_property", WP_INVALID,
                         "nothing in the map has the property \"%.100s\"%s%s", name,
                         map->flags.count > 0 ? "; those that are true: " : "", map->flags.text);
}

static void state_rule(wp_import *import, const survey *found, const wp_tiled_rules *rules)
{
    wp_add_to_rule(import, "walkable: only the layers", &found->walkable_layers);
    wp_add_to_rule(import, "blocking: the layers", &found->blocking_layers);
    wp_add_to_rule(import, "blocking: the properties", &found->blockers);
    if (rules->uses_tile_shapes) {
        wp_add_to_rule(import, "blocking: the tiles' collision shapes", NULL);
    }
    if (rules->blocks_empty_cells) {
        wp_add_to_rule(import, "blocking: cells with no tile", NULL);
    }
    if (import->rule[0] == '\0') {
        wp_add_to_rule(import, "nothing blocks", NULL);
    }
    if (found->has_costs) {
        wp_add_to_rule(import, "terrains: the tiles' costs", NULL);
    }
}

static void warn(wp_import *import, const survey *found, const wp_tiled_rules *rules)
{
    if (found->one_ways.count > 0) {
        wp_import_warn(import, "one-way properties are not read, so these do nothing: %s",
                       found->one_ways.text);
    }
    if (found->bad_cost_count > 0) {
        wp_import_warn(
            import, "tiles whose cost is not a number from 1e-100 to 1e100, and was not read: %zu",
            found->bad_cost_count);
    }
    if (found->marker_count > 0) {
        wp_import_warn(import, "points, texts and objects with no area, left out: %zu",
                       found->marker_count);
    }
    if (rules->uses_tile_shapes && !import->options->tile_shapes.json &&
        found->shaped_count < found->tile_count) {
        wp_import_warn(import,
                       "nothing blocks but collision shapes, which %zu of the %zu tiles have. Say "
                       "tile_shapes=true, or use blocking_layers",
                       found->shaped_count, found->tile_count);
    }
    if (found->has_other_shapes && !rules->uses_tile_shapes &&
        wp_tiled_has_no_rule(import->options) && !import->options->tile_shapes.json) {
        wp_import_warn(import, "other tiles have collision shapes, which do not block: to add "
                               "them, use tile_shapes=true");
    }
}

static bool decide(wp_tiled *map, const wp_layer_name *names, wp_tiled_rules *rules)
{
    const wp_upload_request *given = map->import->options;
    survey found = {0};
    survey_map(&found, map);
    bool is_given = !wp_tiled_has_no_rule(given) || given->tile_shapes.json;
    bool is_marked = found.has_deciding_tiles || found.has_deciding_objects;
    *rules =
        (wp_tiled_rules){.uses_tile_shapes = given->tile_shapes.json ? given->tile_shapes.flag
                                                                     : !is_given && !is_marked &&
                                                                           found.has_other_shapes,
                         .has_walkable_layers = given->walkable_layers.json != NULL,
                         .blocks_empty_cells = given->empty.choice == WP_EMPTY_BLOCKED};
    bool is_settled = is_given || is_marked || rules->blocks_empty_cells;
    bool needs_tilesets =
        rules->uses_tile_shapes || found.blockers.count > 0 || given->blocking_property.json;
    bool lacks_rule = given->blocking_property.json ? !map->has_blocking_property
                                                    : !is_settled && !rules->uses_tile_shapes;
    if (!check_companions(map, &found, needs_tilesets, lacks_rule) || !check_options(map)) {
        return false;
    }
    if (lacks_rule && found.blocking_layers.count == 0 && !found.has_costs) {
        return refuse_as_ambiguous(map, names);
    }
    bool has_shapes =
        found.has_deciding_objects || (rules->uses_tile_shapes && found.has_other_shapes);
    bool needs_cells = found.has_deciding_tiles || rules->blocks_empty_cells ||
                       given->origin.json || given->cell_size.json || given->topology.json;
    rules->kind = has_shapes && !needs_cells ? WP_MAP_MESH : WP_MAP_GRID;
    if (given->kind.json) {
        rules->kind = (wp_map_kind)given->kind.choice;
    }
    state_rule(map->import, &found, rules);
    warn(map->import, &found, rules);
    return true;
}

bool wp_tiled_decide(wp_tiled *map, wp_tiled_rules *rules)
{
    wp_layer_name *names = wp_tiled_allocate(map, map->layers.count, sizeof *names);
    for (size_t i = 0; names && i < map->layers.count; i++) {
        names[i] = map->layers.items[i].name;
    }
    return names && wp_check_given_layers(map->import, names, map->layers.count) &&
           decide(map, names, rules);
}

wp_layer_role wp_tiled_role_of(const wp_tiled_rules *rules, const wp_tiled_layer *layer,
                               const wp_tiled_object *object)
{
    bool has_shapes = rules->uses_tile_shapes && wp_tiled_has_shapes(object->picture);
    return wp_tiled_blocker_of(object) || has_shapes ? WP_LAYER_BLOCKS : layer->role;
}
