#include "formats/tiled/tilesets.h"

#include <stdlib.h>

#include "base/containers/sort.h"
#include "formats/packing/companions.h"
#include "formats/tiled/objects.h"

enum {
    MOST_REFERENCES = 4096 /* of tilesets, and of templates */
};

static wp_point read_anchor(const wp_tiled *map, wp_part part)
{
    static const char *const names[3][3] = {{"topleft", "top", "topright"},
                                            {"left", "center", "right"},
                                            {"bottomleft", "bottom", "bottomright"}};
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 3; column++) {
            if (strcmp(wp_part_text(part, "objectalignment", ""), names[row][column]) == 0) {
                return (wp_point){(double)column / 2, (double)row / 2};
            }
        }
    }
    return wp_tiled_default_anchor(map);
}

static bool read_shapes(wp_tiled *map, wp_part part, wp_tiled_tile *tile)
{
    wp_parts objects = wp_parts_of(wp_part_child(part, "objectgroup"), "objects", "object");
    wp_tiled_object *shapes = wp_tiled_allocate(map, wp_parts_count(objects), sizeof *shapes);
    tile->shapes = shapes;
    while (shapes && wp_parts_next(&objects)) {
        wp_tiled_object shape = {0};
        if (!wp_tiled_read_object(map, objects.item, &shape)) {
            return false;
        }
        tile->traits.one_way = shape.traits.one_way ? shape.traits.one_way : tile->traits.one_way;
        if (wp_tiled_is_shape(&shape)) {
            shapes[tile->shape_count++] = shape;
        }
    }
    return shapes != NULL;
}

/* Before Tiled 1.2, JSON has tiles as members named by their ids, and their properties apart. */
static bool read_tile(wp_tiled *map, const wp_parts *list, wp_part tileset, wp_tiled_tile *tile)
{
    wp_problem *problem = map->problem;
    wp_part part = list->item;
    tile->id = list->key ? (uint32_t)strtoul(list->key, NULL, 10)
                         : (uint32_t)wp_part_integer(part, "id", 0, WP_TILED_ID, -1, problem);
    tile->class_name = wp_part_text(part, "type", wp_part_text(part, "class", ""));
    tile->size = part.xml ? wp_part_point(wp_part_child(part, "image"), "width", "height",
                                          tile->size, problem)
                          : wp_part_point(part, "imagewidth", "imageheight", tile->size, problem);
    tile->size = wp_part_point(part, "width", "height", tile->size, problem);
    wp_tiled_read_traits(
        map,
        list->key ? wp_parts_of(wp_part_child(tileset, "tileproperties"), list->key, NULL)
                  : wp_tiled_properties_of(part),
        &tile->traits);
    return wp_tiled_is_ok(map) && read_shapes(map, part, tile);
}

static bool read_tiles(wp_tiled *map, wp_part part, wp_tileset *tileset)
{
    wp_parts described = wp_parts_of(part, "tiles", "tile");
    wp_parts others = wp_parts_in(wp_part_child(part, "tileproperties").json);
    wp_tiled_tile *tiles =
        wp_tiled_allocate(map, wp_parts_count(described) + wp_parts_count(others), sizeof *tiles);
    size_t count = 0;
    while (wp_tiled_is_ok(map) && wp_parts_next(&described)) {
        tiles[count].size = tileset->tile_size;
        read_tile(map, &described, part, &tiles[count++]);
    }
    while (wp_tiled_is_ok(map) && wp_parts_next(&others) && others.key) {
        others.item = (wp_part){0};
        if (!json_object_get(described.container, others.key)) {
            tiles[count].size = tileset->tile_size;
            read_tile(map, &others, part, &tiles[count++]);
        }
    }
    if (!wp_tiled_is_ok(map)) {
        return false;
    }
    qsort(tiles, count, sizeof *tiles, wp_tiled_compare_tiles);
    tileset->tiles = tiles;
    tileset->tile_count = count;
    return true;
}

/* NULL on failure. */
static wp_tileset *read_tileset(wp_tiled *map, wp_part part)
{
    wp_problem *problem = map->problem;
    wp_tileset *tileset = wp_tiled_allocate(map, 1, sizeof *tileset);
    if (!tileset) {
        return NULL;
    }
    wp_part grid = wp_part_child(part, "grid");
    tileset->tile_size = wp_part_point(part, "tilewidth", "tileheight", map->tile_size, problem);
    tileset->offset =
        wp_part_point(wp_part_child(part, "tileoffset"), "x", "y", (wp_point){0, 0}, problem);
    tileset->anchor = read_anchor(map, part);
    if (strcmp(wp_part_text(grid, "orientation", ""), "isometric") == 0) {
        tileset->isometric_grid = wp_part_point(grid, "width", "height", map->tile_size, problem);
    }
    tileset->fills_cell = strcmp(wp_part_text(part, "tilerendersize", ""), "grid") == 0;
    tileset->keeps_aspect = strcmp(wp_part_text(part, "fillmode", ""), "preserve-aspect-fit") == 0;
    return read_tiles(map, part, tileset) ? tileset : NULL;
}

/* Finds the file that `from` calls `name`. NULL on failure. */
static wp_file *find_file(wp_tiled *map, const char *from, const char *name)
{
    wp_file *file = wp_tiled_allocate(map, 1, sizeof *file);
    return file && wp_find_companion(map->import, from, name, file) ? file : NULL;
}

/* Parses a file whose root must be a `kind`. The result lasts until the next call; NULL on failure.
 */
static wp_tiled_document *open_document(wp_tiled *map, const wp_file *file, const char *kind)
{
    size_t i = 0;
    while (i < map->documents.count && map->documents.items[i].bytes != file->content.bytes) {
        i++;
    }
    wp_part root = i < map->documents.count
                       ? map->documents.items[i].root
                       : wp_part_parse(&map->arena, file->content,
                                       map->import->limits->max_json_bytes, map->problem);
    const char *found = json_is_object(root.json) ? wp_part_text(root, "type", kind) : "other JSON";
    if (root.xml) {
        found = root.xml->name;
    }
    if (strcmp(found, kind) != 0) {
        wp_part_fail(root, map->problem, "expected a %s, found %.40s", kind, found);
        wp_import_fail_inside(map->import);
        wp_fail_in_file(map->import, file->path);
        return NULL;
    }
    if (i == map->documents.count &&
        !WP_PUSH(&map->documents, (wp_tiled_document){file->content.bytes, root})) {
        wp_check(map->problem, WP_NO_MEMORY);
        return NULL;
    }
    return &map->documents.items[i];
}

/* NULL on failure. */
static const wp_tileset *load_tileset(wp_tiled *map, const char *from, const char *name)
{
    const wp_file *file = find_file(map, from, name);
    if (file && !file->content.bytes) {
        wp_tileset *blank = read_tileset(map, (wp_part){0});
        if (blank) {
            blank->missing = file;
        }
        return blank;
    }
    wp_tiled_document *document = file ? open_document(map, file, "tileset") : NULL;
    if (document && !document->tileset &&
        !(document->tileset = read_tileset(map, document->root))) {
        wp_fail_in_file(map->import, file->path);
    }
    return document ? document->tileset : NULL;
}

/* A part of the file at `from` either is a tileset or names one. */
static bool read_use(wp_tiled *map, wp_part part, const char *from, wp_tileset_use *use)
{
    const char *source = wp_part_text(part, "source", "");
    use->first_gid = (uint32_t)wp_part_integer(part, "firstgid", 0, WP_TILED_ID, 1, map->problem);
    if (!wp_tiled_is_ok(map)) {
        return false;
    }
    use->tileset = source[0] != '\0' ? load_tileset(map, from, source) : read_tileset(map, part);
    return use->tileset != NULL;
}

static bool check_count(wp_tiled *map, size_t count, const char *what)
{
    return count < MOST_REFERENCES ||
           wp_fail(map->problem, WP_TOO_LARGE, "the map has over %d %s", MOST_REFERENCES, what);
}

bool wp_tiled_read_tilesets(wp_tiled *map, wp_part root)
{
    for (wp_parts list = wp_parts_of(root, "tilesets", "tileset"); wp_parts_next(&list);) {
        wp_tileset_use use;
        if (!check_count(map, map->tilesets.count, "tilesets") ||
            !read_use(map, list.item, map->import->path, &use)) {
            return false;
        }
        if (!WP_PUSH(&map->tilesets, use)) {
            return wp_check(map->problem, WP_NO_MEMORY);
        }
        wp_tileset_use *uses = map->tilesets.items;
        for (size_t i = map->tilesets.count - 1; i > 0 && uses[i - 1].first_gid > use.first_gid;
             i--) {
            uses[i] = uses[i - 1];
            uses[i - 1] = use;
        }
    }
    return true;
}

/* A template numbers its tile by a tileset of its own. */
static bool read_template(wp_tiled *map, const wp_file *file, wp_tiled_object *object)
{
    const wp_tiled_document *document = open_document(map, file, "template");
    if (!document) {
        return false;
    }
    wp_part tileset = wp_part_child(document->root, "tileset");
    wp_tileset_use use = {0};
    if (!wp_tiled_read_object(map, wp_part_child(document->root, "object"), object) ||
        (wp_part_exists(tileset) && !read_use(map, tileset, file->path, &use))) {
        return wp_fail_in_file(map->import, file->path);
    }
    object->picture = wp_tiled_picture_in(&use, use.tileset != NULL, object->picture.gid);
    return true;
}

const wp_tiled_object *wp_tiled_find_template(wp_tiled *map, const char *name)
{
    size_t low = 0;
    const wp_tiled_template *known = map->templates.items;
    WP_LOWER_BOUND(low, map->templates.count, strcmp(known[low].name, name) < 0);
    if (low < map->templates.count && strcmp(known[low].name, name) == 0) {
        return known[low].object;
    }
    const wp_file *file = check_count(map, map->templates.count, "templates")
                              ? find_file(map, map->import->path, name)
                              : NULL;
    wp_tiled_object *object = file ? wp_tiled_allocate(map, 1, sizeof *object) : NULL;
    if (!object || (file->content.bytes && !read_template(map, file, object)) ||
        !wp_check_memory(map->problem, WP_RESERVE(&map->templates, 1))) {
        return NULL;
    }
    object->missing_template = file->content.bytes ? NULL : file;
    wp_tiled_template *place = &map->templates.items[low];
    memmove(place + 1, place, (map->templates.count++ - low) * sizeof *place);
    *place = (wp_tiled_template){name, object};
    return object;
}
