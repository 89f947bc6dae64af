/* Native JSON: an object whose fields say what kind of map it is. */
#include "formats/native/native.h"

#include "formats/native/generation.h"
#include "formats/native/packed.h"
#include "formats/reading/level.h"

/* A fork has nothing to read: the handler finds the map that it names. */
static bool read_fork(wp_import *import)
{
    (void)import;
    return true;
}

/* The forms of a native body, and the fields that each may have. A form is recognised by any of its
 * first `key_count` fields. */
static const struct form {
    const char *fields[10];
    size_t key_count;
    bool (*read)(wp_import *import);
} forms[] = {
    {{"rows", "legend", "under", "obstacles", "regions"}, 1, wp_read_native_rows},
    {{"cells", "under", "obstacles", "regions"}, 1, wp_read_native_cells},
    {{"bounds", "boundary", "obstacles", "regions"}, 2, wp_read_native_world},
    {{"vertices", "polygons", "neighbors", "terrains", "detail", "baked_radius", "triangles",
      "obstacles", "regions"},
     1,
     wp_read_native_faces},
    {{"nodes", "edges", "directed"}, 1, wp_read_native_graph},
    {{"fork"}, 1, read_fork},
    {{"generate", "obstacles", "regions"}, 1, wp_read_native_generation},
};

const wp_fields wp_native_body_fields = {
    {wp_native_fields, wp_upload_fields, wp_level_fields, wp_movement_fields}};

/* The place of a field among the form's, or SIZE_MAX. */
static size_t place_in(const struct form *form, const char *name)
{
    for (size_t i = 0; form->fields[i]; i++) {
        if (strcmp(form->fields[i], name) == 0) {
            return i;
        }
    }
    return SIZE_MAX;
}

/* The last form that has a field or, with `is_key`, is recognised by it. NULL if there is none. */
static const struct form *form_of(const char *name, bool is_key)
{
    for (size_t i = WP_COUNT(forms); i-- > 0;) {
        if (place_in(&forms[i], name) < (is_key ? forms[i].key_count : SIZE_MAX)) {
            return &forms[i];
        }
    }
    return NULL;
}

static bool refuse_lack_of_form(wp_import *import, const char *given)
{
    if (!given) {
        return wp_fail(
            import->problem, WP_INVALID_MAP,
            "expected a grid (\"rows\" or \"cells\"), a mesh (\"bounds\", \"boundary\" or "
            "\"vertices\"), a graph (\"nodes\"), a \"fork\" or \"generate\", found none");
    }
    const struct form *world = form_of("bounds", true);
    const char *key =
        (place_in(world, given) != SIZE_MAX ? world : form_of(given, false))->fields[0];
    return wp_fail_field(import->problem, key, WP_INVALID_MAP, "\"%s\" needs \"%s\" beside it",
                         given, key);
}

static bool read_form(wp_import *import)
{
    const char *key = NULL;
    const char *given = NULL;
    for (const wp_field *field = wp_native_fields; field->name && !key; field++) {
        if (wp_field_argument(field, import->options)->json) {
            given = given ? given : field->name;
            key = form_of(field->name, true) ? field->name : NULL;
        }
    }
    if (!key) {
        return refuse_lack_of_form(import, given);
    }
    const struct form *form = form_of(key, true);
    for (const wp_field *field = wp_native_fields; field->name; field++) {
        if (wp_field_argument(field, import->options)->json &&
            place_in(form, field->name) == SIZE_MAX) {
            return wp_fail_field(import->problem, field->name, WP_INVALID_MAP,
                                 "expected one kind of map, found both \"%s\" and \"%s\"", key,
                                 field->name);
        }
    }
    return (wp_is_native_level(import->options) || wp_check_flat_import(import)) &&
           form->read(import);
}

/* The fields of the map inside join those beside it, such as `ttl_s`. */
static bool read_packed(wp_import *import)
{
    json_t *map = wp_unpack_map(import);
    import->options->packed = (wp_argument){0};
    return map && wp_fields_read(&wp_native_body_fields, import->options, map, import->problem);
}

static bool read_native(wp_import *import)
{
    json_t *object = import->json;
    if (!json_is_object(object)) {
        return wp_import_fail_expected(import, "an object such as {\"rows\": [\"..#\"]}", object);
    }
    return wp_fields_read(&wp_native_body_fields, import->options, object, import->problem) &&
           (!import->options->packed.json || read_packed(import)) && read_form(import);
}

const wp_format wp_native_format = {
    .name = "native",
    .extensions = ".json",
    .syntax = WP_SYNTAX_JSON,
    .options = WP_LEVEL_OPTIONS,
    .read = read_native,
};
