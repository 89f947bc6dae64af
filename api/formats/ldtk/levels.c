#include "formats/ldtk/levels.h"

#include <stdio.h>
#include <strings.h>

#include "formats/packing/companions.h"
#include "formats/reading/layers.h"

/* A cursor over the levels of all worlds. */
typedef struct level_cursor {
    wp_parts worlds;
    wp_parts levels;
    bool has_several_worlds;
    wp_part level;
    const char *name;
    char path[WP_LAYER_PATH_BYTES]; /* with its world's name, if there are several */
} level_cursor;

static level_cursor begin_levels(const wp_import *import)
{
    wp_part project = {.json = import->json};
    level_cursor cursor = {wp_parts_of(project, "worlds", NULL),
                           wp_parts_of(project, "levels", NULL)};
    cursor.has_several_worlds = wp_parts_count(cursor.worlds) > 1;
    return cursor;
}

static bool next_level(level_cursor *cursor)
{
    while (!wp_parts_next(&cursor->levels)) {
        if (!wp_parts_next(&cursor->worlds)) {
            return false;
        }
        cursor->levels = wp_parts_of(cursor->worlds.item, "levels", NULL);
    }
    cursor->level = cursor->levels.item;
    cursor->name = wp_part_text(cursor->level, "identifier", "");
    snprintf(cursor->path, sizeof cursor->path, "%.100s%s%.128s",
             cursor->has_several_worlds ? wp_part_text(cursor->worlds.item, "identifier", "") : "",
             cursor->has_several_worlds ? "/" : "", cursor->name);
    return true;
}

static bool is_called(wp_part level, const char *name)
{
    return strcasecmp(name, wp_part_text(level, "identifier", "")) == 0 ||
           strcasecmp(name, wp_part_text(level, "iid", "")) == 0;
}

static bool is_asked_for(const wp_import *import, const level_cursor *cursor)
{
    const wp_argument *asked = &import->options->level;
    return !asked->json || is_called(cursor->level, asked->string) ||
           strcasecmp(asked->string, cursor->path) == 0;
}

static bool refuse_choice(wp_import *import, size_t count)
{
    const wp_argument *asked = &import->options->level;
    wp_name_list names = {0};
    for (level_cursor cursor = begin_levels(import); next_level(&cursor);) {
        if (count == 0 || is_asked_for(import, &cursor)) {
            wp_import_offer(import, cursor.path);
            wp_name_list_add(&names, cursor.path);
        }
    }
    if (names.count == 0) {
        return wp_fail(import->problem, WP_INVALID_MAP, "the project has no levels");
    }
    return count == 0
               ? wp_fail_not_offered(import, "level", "level", wp_text_of(asked->string), &names)
               : wp_import_fail_ambiguous(
                     import, "level",
                     "the project has %zu levels: say which with ?level=NAME. They are %s", count,
                     names.text);
}

static wp_part load_level(wp_import *import, const char *name)
{
    wp_file file;
    if (!wp_find_companion(import, import->path, name, &file) ||
        (!file.content.bytes && !wp_fail_missing_companion(import, "the level's file", &file))) {
        return (wp_part){0};
    }
    wp_part level = {.json = wp_import_parse_json(import, file.content)};
    if (!wp_part_has(level, "layerInstances")) {
        wp_part_fail(level, import->problem, "expected an LDtk level, with \"layerInstances\"");
        wp_fail_in_file(import, file.path);
        return (wp_part){0};
    }
    return level;
}

static wp_part check_lone_level(wp_import *import, wp_part level)
{
    const wp_argument *asked = &import->options->level;
    if (!asked->json || is_called(level, asked->string)) {
        return level;
    }
    wp_name_list names = {0};
    wp_name_list_add(&names, wp_part_text(level, "identifier", ""));
    wp_import_offer(import, wp_part_text(level, "identifier", ""));
    wp_fail_not_offered(import, "level", "level", wp_text_of(asked->string), &names);
    return (wp_part){0};
}

wp_part wp_ldtk_find_level(wp_import *import)
{
    wp_part level = {.json = import->json};
    if (wp_part_has(level, "layerInstances")) {
        return check_lone_level(import, level);
    }
    size_t count = 0;
    for (level_cursor cursor = begin_levels(import); next_level(&cursor);) {
        if (is_asked_for(import, &cursor)) {
            level = cursor.level;
            count++;
        }
    }
    if (count != 1) {
        refuse_choice(import, count);
        return (wp_part){0};
    }
    const char *file = wp_part_text(level, "externalRelPath", NULL);
    return file && !wp_part_has(level, "layerInstances") ? load_level(import, file) : level;
}
