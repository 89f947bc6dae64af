#include "formats/tiled/loading.h"

#include <stdio.h>

#include "formats/reading/grid_reader.h"
#include "formats/tiled/data.h"
#include "formats/tiled/objects.h"
#include "formats/tiled/tilesets.h"

enum {
    MOST_DEPTH = 64, /* of groups */
    LARGEST_TILE = 1 << 20,
    FARTHEST_CELL = 1 << 28
};

static bool read_orientation(wp_tiled *map, wp_part root)
{
    static const char *const names[] = {"orthogonal", "isometric", "oblique", "staggered",
                                        "hexagonal"};
    const char *name = wp_part_text(root, "orientation", names[0]);
    for (size_t i = 0; i < WP_COUNT(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            map->orientation = (wp_tiled_orientation)i;
            return true;
        }
    }
    return wp_part_fail(root, map->problem,
                        "expected the orientation orthogonal, isometric, oblique, staggered or "
                        "hexagonal, found \"%.40s\"",
                        name);
}

static bool read_header(wp_tiled *map, wp_part root)
{
    wp_problem *problem = map->problem;
    const char *kind = root.xml ? root.xml->name : wp_part_text(root, "type", "map");
    if (strcmp(kind, "map") != 0) {
        return wp_part_fail(root, problem,
                            "expected a Tiled map, found a %.40s: send it in one tar or zip with "
                            "the map that uses it",
                            kind);
    }
    map->is_infinite = json_is_true(json_object_get(root.json, "infinite")) ||
                       wp_has_word("1 true", wp_part_text(root, "infinite", "0"));
    map->size.x = (int32_t)wp_part_integer(root, "width", 0, INT32_MAX, -1, problem);
    map->size.y = (int32_t)wp_part_integer(root, "height", 0, INT32_MAX, -1, problem);
    map->tile_size.x = (double)wp_part_integer(root, "tilewidth", 1, LARGEST_TILE, 0, problem);
    map->tile_size.y = (double)wp_part_integer(root, "tileheight", 1, LARGEST_TILE, 0, problem);
    map->skew = wp_part_point(root, "skewx", "skewy", (wp_point){0, 0}, problem);
    map->shifts_columns = strcmp(wp_part_text(root, "staggeraxis", "y"), "x") == 0;
    map->shifts_even = strcmp(wp_part_text(root, "staggerindex", "odd"), "even") == 0;
    if (read_orientation(map, root) && map->orientation == WP_TILED_HEXAGONAL) {
        map->hex_side = (double)wp_part_integer(root, "hexsidelength", 0, LARGEST_TILE, 0, problem);
    }
    return wp_tiled_is_ok(map) &&
           (map->is_infinite ||
            wp_check_grid_size(map->import, (size_t)map->size.x, (size_t)map->size.y));
}

/* The part `place` says where the chunk lies, and `data` says how its tiles are encoded. */
static bool read_chunk(wp_tiled *map, wp_part place, wp_part data, wp_tiled_chunk *chunk)
{
    wp_problem *problem = map->problem;
    chunk->first.x =
        (int32_t)wp_part_integer(place, "x", -FARTHEST_CELL, FARTHEST_CELL, 0, problem);
    chunk->first.y =
        (int32_t)wp_part_integer(place, "y", -FARTHEST_CELL, FARTHEST_CELL, 0, problem);
    chunk->width = (size_t)wp_part_integer(place, "width", 0, INT32_MAX, map->size.x, problem);
    chunk->height = (size_t)wp_part_integer(place, "height", 0, INT32_MAX, map->size.y, problem);
    chunk->encoding = wp_part_text(data, "encoding", "");
    chunk->compression = wp_part_text(data, "compression", "");
    return wp_tiled_is_ok(map) && (chunk->width + chunk->height == 0 ||
                                   wp_check_grid_size(map->import, chunk->width, chunk->height));
}

static bool is_blank(wp_part data)
{
    return data.xml ? !data.xml->first_child && wp_trim_start(data.xml->text).length == 0
                    : !wp_part_has(data, "data");
}

static bool read_chunks(wp_tiled *map, wp_part part, wp_tiled_layer *layer)
{
    wp_part data = part.xml ? wp_part_child(part, "data") : part;
    wp_parts chunks = wp_parts_of(data, "chunks", "chunk");
    size_t count = wp_parts_count(chunks);
    bool is_one_chunk = count == 0 && !(map->is_infinite && is_blank(data));
    layer->chunk_count = is_one_chunk ? 1 : count;
    layer->chunks = wp_tiled_allocate(map, layer->chunk_count, sizeof *layer->chunks);
    for (size_t i = 0; wp_tiled_is_ok(map) && i < layer->chunk_count; i++) {
        bool is_whole = !wp_parts_next(&chunks);
        layer->chunks[i].source = is_whole ? data : chunks.item;
        read_chunk(map, is_whole ? part : chunks.item, data, &layer->chunks[i]);
    }
    return wp_tiled_is_ok(map);
}

static bool read_objects(wp_tiled *map, wp_part part, wp_tiled_layer *layer)
{
    wp_parts list = wp_parts_of(part, "objects", "object");
    layer->objects = wp_tiled_allocate(map, wp_parts_count(list), sizeof *layer->objects);
    while (layer->objects && wp_parts_next(&list)) {
        wp_tiled_object *object = &layer->objects[layer->object_count++];
        const char *name = wp_part_text(list.item, "template", "");
        const wp_tiled_object *base = name[0] != '\0' ? wp_tiled_find_template(map, name) : object;
        if (!base) {
            return false;
        }
        *object = *base;
        if (!wp_tiled_read_object(map, list.item, object)) {
            return false;
        }
        if (wp_part_has(list.item, "gid")) {
            object->picture = wp_tiled_picture_of(map, object->picture.gid);
        }
    }
    return layer->objects != NULL;
}

static bool add_layer(wp_tiled *map, wp_part part, const char *type, size_t group)
{
    if (!wp_check_layer_count(map->layers.count + 1, map->problem)) {
        return false;
    }
    wp_tiled_layer outer = group != SIZE_MAX ? map->layers.items[group] : (wp_tiled_layer){0};
    wp_point offset = wp_part_point(part, "offsetx", "offsety", (wp_point){0, 0}, map->problem);
    char *path = wp_tiled_allocate(map, 1, WP_LAYER_PATH_BYTES);
    wp_tiled_layer layer = {.name = {wp_part_text(part, "name", ""), path},
                            .is_group = strcmp(type, "group") == 0,
                            .group = group,
                            .offset = {outer.offset.x + offset.x, outer.offset.y + offset.y},
                            .traits = outer.traits};
    if (!wp_tiled_is_ok(map)) {
        return false;
    }
    snprintf(path, WP_LAYER_PATH_BYTES, "%s%s%s", outer.is_group ? outer.name.path : "",
             outer.is_group ? "/" : "", layer.name.leaf);
    wp_tiled_read_traits(map, wp_tiled_properties_of(part), &layer.traits);
    bool is_read = true;
    if (strcmp(type, "objectgroup") == 0) {
        is_read = read_objects(map, part, &layer);
    } else if (!layer.is_group) {
        is_read = read_chunks(map, part, &layer);
    }
    return is_read && wp_check_memory(map->problem, WP_PUSH(&map->layers, layer));
}

static bool read_layers(wp_tiled *map, wp_part root)
{
    struct {
        wp_parts list;
        size_t group;
    } open[MOST_DEPTH + 1] = {{wp_parts_of(root, "layers", NULL), SIZE_MAX}};
    for (size_t depth = 1; depth > 0;) {
        if (!wp_parts_next(&open[depth - 1].list)) {
            depth--;
            continue;
        }
        wp_part part = open[depth - 1].list.item;
        const char *type = part.xml ? part.xml->name : wp_part_text(part, "type", "tilelayer");
        bool is_layer = wp_has_word("layer tilelayer objectgroup group", type);
        if (is_layer && !add_layer(map, part, type, open[depth - 1].group)) {
            return false;
        }
        if (!is_layer && part.json && strcmp(type, "imagelayer") != 0) {
            return wp_part_fail(part, map->problem,
                                "expected a layer's type to be tilelayer, objectgroup, imagelayer "
                                "or group, found \"%.40s\"",
                                type);
        }
        if (strcmp(type, "group") == 0) {
            if (depth > MOST_DEPTH) {
                return wp_part_fail(part, map->problem, "groups are nested over %d deep",
                                    MOST_DEPTH);
            }
            open[depth].list = wp_parts_of(part, "layers", NULL);
            open[depth++].group = map->layers.count - 1;
        }
    }
    return true;
}

bool wp_tiled_read(wp_tiled *map, wp_import *import)
{
    *map = (wp_tiled){import, import->problem};
    wp_part root = {.json = import->json};
    if (!root.json) {
        root.xml = wp_xml_parse(&map->arena, import->content, import->limits->max_json_bytes,
                                map->problem);
    }
    return wp_part_exists(root) && read_header(map, root) && wp_tiled_read_tilesets(map, root) &&
           read_layers(map, root) && wp_tiled_decode(map);
}
