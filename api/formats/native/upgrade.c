#include "formats/native/upgrade.h"

#include "json/shapes.h"

typedef struct upgrade {
    wp_writer *out;
    wp_arena arena;
    wp_problem problem;
    bool is_changed;
} upgrade;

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

static void write_feature(upgrade *self, json_t *feature)
{
    if (!needs_opens(feature)) {
        wp_write_json(self->out, feature);
        return;
    }
    begin_without(self->out, feature, "opens");
    wp_write_flag(wp_write_key(self->out, "opens"), true);
    wp_write(self->out, "}");
    self->is_changed = true;
}

static bool finish(upgrade *self)
{
    bool had_memory = self->problem.code != WP_OVERLOADED && self->out->fault == WP_WRITER_SOUND;
    if (!self->is_changed) {
        wp_writer_free(self->out);
    }
    wp_arena_free(&self->arena);
    return had_memory;
}

static void write_grid(upgrade *self, json_t *grid)
{
    size_t index = 0;
    json_t *region = NULL;
    begin_without(self->out, grid, "regions");
    wp_write(wp_write_key(self->out, "regions"), "[");
    json_array_foreach (json_object_get(grid, "regions"), index, region) {
        wp_write_separator(self->out);
        write_feature(self, region);
    }
    wp_write(self->out, "]}");
}

bool wp_upgrade_base(wp_text base, wp_writer *out)
{
    if (!mentions(base, "\"rows\"") || !mentions(base, "\"terrain\"")) {
        return true;
    }
    upgrade self = {out};
    json_t *map = wp_json_parse(&self.arena, base, SIZE_MAX, &self.problem);
    if (json_object_get(map, "rows")) {
        write_grid(&self, map);
    }
    return finish(&self);
}

static void write_edit(upgrade *self, json_t *edit)
{
    json_t *added = json_object_get(edit, "add");
    wp_write_separator(self->out);
    if (!added) {
        wp_write_json(self->out, edit);
        return;
    }
    begin_without(self->out, edit, "add");
    wp_write_key(self->out, "add");
    write_feature(self, added);
    wp_write(self->out, "}");
}

static void write_edits(upgrade *self, wp_text edits)
{
    wp_writer text = {0};
    wp_write(&text, "[");
    wp_write_text(&text, edits);
    wp_write(&text, "]");
    json_t *list = wp_json_parse_written(&self->arena, &text, SIZE_MAX, &self->problem);
    for (size_t i = 0; i < json_array_size(list); i++) {
        write_edit(self, json_array_get(list, i));
    }
}

bool wp_upgrade_edits(wp_text edits, wp_text summary, wp_writer *out)
{
    if (!mentions(edits, "\"terrain\"")) {
        return true;
    }
    upgrade self = {out};
    json_t *facts = wp_json_parse(&self.arena, summary, SIZE_MAX, &self.problem);
    const char *kind = json_string_value(json_object_get(facts, "kind"));
    if (kind && strcmp(kind, "grid") == 0) {
        write_edits(&self, edits);
    }
    return finish(&self);
}
