#include "formats/recognition.h"

#include <ctype.h>

#include "formats/reading/encoding.h"
#include "formats/registry.h"

/* `syntax` is one bit, or 0 for lines of text. */
static const wp_format *find_format(const wp_sample *sample, unsigned syntax)
{
    for (size_t i = 0; wp_format_at(i); i++) {
        const wp_format *format = wp_format_at(i);
        if ((format->syntax == syntax || (format->syntax & syntax)) && format->recognises &&
            format->recognises(sample)) {
            return format;
        }
    }
    return NULL;
}

static wp_text skip_past(wp_text text, const char *end)
{
    const char *found = memmem(text.bytes, text.length, end, strlen(end));
    return wp_text_after(text, found ? (size_t)(found - text.bytes) + strlen(end) : text.length);
}

/* A doctype's inner declarations are skipped one by one, up to the "]>" that closes them. */
static wp_text xml_root_of(wp_text text)
{
    text = wp_trim_start(text);
    for (bool is_first = true; wp_starts_with(text, "<?") || wp_starts_with(text, "<!") ||
                               (!is_first && wp_starts_with(text, "]"));
         is_first = false) {
        text = wp_trim_start(skip_past(text, wp_starts_with(text, "<!--") ? "-->" : ">"));
    }
    wp_text name = wp_text_after(text, wp_starts_with(text, "<") ? 1 : text.length);
    size_t length = 0;
    while (length < name.length && isalnum((unsigned char)name.bytes[length])) {
        length++;
    }
    return (wp_text){name.bytes, length};
}

static bool looks_like_json(wp_text content)
{
    wp_text text = wp_trim_start(content);
    return wp_starts_with(text, "{") || wp_starts_with(text, "[");
}

static bool parse(wp_import *import)
{
    import->json = wp_import_parse_json(import, import->content);
    return import->json != NULL;
}

bool wp_has_native_field(json_t *object)
{
    for (const wp_field *field = wp_native_fields; field->name; field++) {
        if (json_object_get(object, field->name)) {
            return true;
        }
    }
    return false;
}

/* Editors mark their other files, such as tilesets, with a type. */
static bool recognise_json(wp_import *import, wp_sample sample)
{
    import->format = &wp_native_format;
    if (!parse(import)) {
        return false;
    }
    sample.json = import->json;
    const wp_format *found = find_format(&sample, WP_SYNTAX_JSON);
    const char *type = json_string_value(json_object_get(sample.json, "type"));
    import->format = found ? found : import->format;
    return found || !type || wp_has_native_field(sample.json) ||
           wp_fail(import->problem, WP_INVALID_MAP,
                   "found JSON of the type \"%.40s\", expected a map", type);
}

static bool recognise_text(wp_import *import)
{
    wp_sample sample = {import->content, NULL, xml_root_of(import->content),
                        import->options->movement.costs.json};
    wp_line_cursor lines = {.rest = sample.content};
    if (wp_starts_with(lines.rest, "--") && wp_next_line(&lines) &&
        wp_starts_with(lines.rest, "Content-Disposition:")) {
        return wp_fail(import->problem, WP_INVALID_MAP,
                       "found a form (curl -F): send the file as it is (curl -T FILE)");
    }
    if (wp_starts_with(sample.content, "version https://git-lfs")) {
        return wp_fail(import->problem, WP_INVALID_MAP,
                       "found a Git LFS pointer, not the file itself: run git lfs pull");
    }
    if (looks_like_json(sample.content)) {
        return recognise_json(import, sample);
    }
    const wp_format *found =
        sample.xml_root.length > 0 ? find_format(&sample, WP_SYNTAX_XML) : NULL;
    bool is_xml = wp_starts_with(wp_trim_start(sample.content), "<?xml") ||
                  (sample.xml_root.length > 1 && !json_object_get(sample.costs, "<"));
    if (!found && is_xml) {
        return wp_fail(import->problem, WP_INVALID_MAP,
                       "found XML whose first element is <%.*s>, expected a Tiled <map>",
                       wp_shown_length(sample.xml_root), sample.xml_root.bytes);
    }
    found = found ? found : find_format(&sample, 0);
    import->format = found ? found : &wp_text_format;
    return true;
}

bool wp_recognise(wp_import *import)
{
    const wp_argument *named = &import->options->format;
    const wp_format *format =
        named->json ? wp_format_at((size_t)named->choice)
                    : find_format(&(wp_sample){.content = import->content}, WP_SYNTAX_BINARY);
    import->format = format;
    if (format && format->syntax == WP_SYNTAX_BINARY) {
        return true;
    }
    if (!wp_decode_text(&import->content, &import->scratch, import->problem)) {
        return false;
    }
    if (!format) {
        /* Some binary formats have a form in text, which may have had a BOM. */
        import->format = find_format(&(wp_sample){.content = import->content}, WP_SYNTAX_BINARY);
        return import->format || recognise_text(import);
    }
    bool is_json = format->syntax == WP_SYNTAX_JSON ||
                   ((format->syntax & WP_SYNTAX_JSON) && looks_like_json(import->content));
    return !is_json || parse(import);
}

const char *wp_recognition_doubt(const wp_import *import)
{
    wp_text content = import->content;
    if (import->options->format.json) {
        return NULL;
    }
    if (import->format == &wp_native_format) {
        return "If the body is not meant as JSON, say so with ?format=text";
    }
    if (import->format == &wp_text_format && memchr(content.bytes, '{', content.length)) {
        return "The body was read as plain text: JSON must start with \"{\"";
    }
    return NULL;
}
