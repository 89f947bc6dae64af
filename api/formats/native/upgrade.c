#include "formats/native/upgrade.h"

#include "json/shapes.h"

typedef struct upgrader {
    wp_writer *out;
    wp_arena arena;
    wp_problem problem;
    bool is_changed;
} upgrader;

/* Most texts have no region of a grid, and are not worth parsing. */
static bool mentions(wp_text text, const char *word)
{
    return memmem(text.bytes, text.length, word, strlen(word)) != NULL;
}

/* Opens an object, and writes the members of `object` but the one named. */
static void begin_without(wp_writer *out, json_t *object, const char *left_out)
{
    const char *name = NULL;
    json_t *value = NULL;
    wp_write(out, "{");
    json_object_foreach (object, name, value) {
        if (strcmp(name, left_out) != 0) {
            wp_write_json(wp_write_key(out, name), value);
        }
    }
}

static bool needs_opens(json_t *feature)
{
    const char *terrain = json_string_value(json_object_get(feature, "terrain"));
    bool is_link = json_object_get(feature, "from") != NULL;
    return terrain && !is_link && !wp_opens_by_default(terrain);
}

static void write_feature(upgrader *upgrade, json_t *feature)
{
    if (!needs_opens(feature)) {
        wp_write_json(upgrade->out, feature);
        return;
    }
    begin_without(upgrade->out, feature, "opens");
    wp_write_flag(wp_write_key(upgrade->out, "opens"), true);
    wp_write(upgrade->out, "}");
    upgrade->is_changed = true;
}

static bool finish(upgrader *upgrade)
{
    bool had_memory =
        upgrade->problem.code != WP_OVERLOADED && upgrade->out->fault == WP_WRITER_SOUND;
    if (!upgrade->is_changed) {
        wp_writer_free(upgrade->out);
    }
    wp_arena_free(&upgrade->arena);
    return had_memory;
}

static void write_grid(upgrader *upgrade, json_t *grid)
{
    size_t index = 0;
    json_t *region = NULL;
    begin_without(upgrade->out, grid, "regions");
    wp_write(wp_write_key(upgrade->out, "regions"), "[");
    json_array_foreach (json_object_get(grid, "regions"), index, region) {
        wp_write_separator(upgrade->out);
        write_feature(upgrade, region);
    }
    wp_write(upgrade->out, "]}");
}

bool wp_upgrade_base(wp_text base, wp_writer *out)
{
    if (!mentions(base, "\"rows\"") || !mentions(base, "\"terrain\"")) {
        return true;
    }
    upgrader upgrade = {out};
    json_t *map = wp_json_parse(&upgrade.arena, base, SIZE_MAX, &upgrade.problem);
    if (json_object_get(map, "rows")) {
        write_grid(&upgrade, map);
    }
    return finish(&upgrade);
}

static void write_edit(upgrader *upgrade, json_t *edit)
{
    json_t *added = json_object_get(edit, "add");
    wp_write_separator(upgrade->out);
    if (!added) {
        wp_write_json(upgrade->out, edit);
        return;
    }
    begin_without(upgrade->out, edit, "add");
    wp_write_key(upgrade->out, "add");
    write_feature(upgrade, added);
    wp_write(upgrade->out, "}");
}

static void write_edits(upgrader *upgrade, wp_text edits)
{
    wp_writer text = {0};
    wp_write(&text, "[");
    wp_write_text(&text, edits);
    wp_write(&text, "]");
    json_t *list = wp_json_parse_written(&upgrade->arena, &text, SIZE_MAX, &upgrade->problem);
    for (size_t i = 0; i < json_array_size(list); i++) {
        write_edit(upgrade, json_array_get(list, i));
    }
}

bool wp_upgrade_edits(wp_text edits, wp_text summary, wp_writer *out)
{
    if (!mentions(edits, "\"terrain\"")) {
        return true;
    }
    upgrader upgrade = {out};
    json_t *facts = wp_json_parse(&upgrade.arena, summary, SIZE_MAX, &upgrade.problem);
    const char *kind = json_string_value(json_object_get(facts, "kind"));
    if (kind && strcmp(kind, "grid") == 0) {
        write_edits(&upgrade, edits);
    }
    return finish(&upgrade);
}
