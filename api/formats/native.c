/* Native JSON: an object whose fields say what kind of map it is. */
#include "formats/native.h"

#include "formats/encoding.h"

/* A form is known by its first field or, if it has two names for that, by either. */
static const struct {
    const char *fields[5];
    size_t key_count;
    bool (*read)(wp_import *import);
} forms[] = {
    {{"rows"}, 1, wp_read_native_rows},
    {{"cells"}, 1, wp_read_native_cells},
    {{"bounds", "boundary", "obstacles", "regions"}, 2, wp_read_native_world},
    {{"vertices", "polygons", "neighbors"}, 1, wp_read_native_faces},
    {{"nodes", "edges", "directed"}, 1, wp_read_native_graph},
};

static const wp_fields body_fields = {{wp_native_fields, wp_upload_fields, wp_movement_fields}};

static bool recognises(wp_text content)
{
    wp_text text = wp_trim_start(content);
    return text.length > 0 && (text.bytes[0] == '{' || text.bytes[0] == '[');
}

/* The first of the form's fields that the body gives, or NULL. */
static const char *const *first_given(wp_import *import, size_t form)
{
    for (const char *const *name = forms[form].fields; *name; name++) {
        if (wp_field_argument(wp_fields_find(&body_fields, *name), import->options)->json) {
            return name;
        }
    }
    return NULL;
}

static bool read_form(wp_import *import)
{
    size_t chosen = 0;
    const char *const *key = NULL;
    for (size_t form = 0; form < WP_COUNT(forms); form++) {
        const char *const *given = first_given(import, form);
        if (given && key) {
            return wp_fail_field(import->problem, *given, WP_INVALID_MAP,
                                 "expected one kind of map, found both \"%s\" and \"%s\"", *key,
                                 *given);
        }
        chosen = given ? form : chosen;
        key = given ? given : key;
    }
    if (!key) {
        return wp_fail(
            import->problem, WP_INVALID_MAP,
            "expected a grid (\"rows\" or \"cells\"), a mesh (\"bounds\", \"boundary\" or "
            "\"vertices\") or a graph (\"nodes\"), found none");
    }
    if (key >= forms[chosen].fields + forms[chosen].key_count) {
        return wp_fail_field(import->problem, forms[chosen].fields[0], WP_INVALID_MAP,
                             "\"%s\" needs \"%s\" beside it", *key, forms[chosen].fields[0]);
    }
    return forms[chosen].read(import);
}

static bool read_native(wp_import *import)
{
    json_t *object = wp_json_parse(import->arena, import->content, import->limits->max_json_bytes,
                                   import->problem);
    if (object && !json_is_object(object)) {
        return wp_import_fail_expected(import, "an object such as {\"rows\": [\"..#\"]}", object);
    }
    return object && wp_fields_read(&body_fields, import->options, object, import->problem) &&
           read_form(import);
}

const wp_format wp_native_format = {".json", recognises, read_native,
                                    "If the body is not meant as JSON, say so with ?format=text"};
