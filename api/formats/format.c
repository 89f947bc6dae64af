#include "formats/format.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#include "catalog/agent.h"
#include "formats/encoding.h"

#define NAME(name) #name,
const char *const wp_format_names[] = {WP_FORMATS(NAME) NULL};
#undef NAME

#define ADDRESS(name) &wp_##name##_format,
static const wp_format *const formats[] = {WP_FORMATS(ADDRESS)};
#undef ADDRESS

bool wp_is_map_extension(const char *extension)
{
    for (size_t i = 0; i < WP_COUNT(formats); i++) {
        if (strcasecmp(formats[i]->extension, extension) == 0) {
            return true;
        }
    }
    return false;
}

bool wp_import_read(wp_import *import)
{
    if (!wp_decode_text(&import->content, import->arena, import->problem)) {
        return false;
    }
    const wp_argument *named = &import->options->format;
    size_t index = named->json ? (size_t)named->choice : 0;
    while (!named->json && index + 1 < WP_COUNT(formats) &&
           !formats[index]->recognises(import->content)) {
        index++;
    }
    import->format = wp_format_names[index];
    return formats[index]->read(import);
}

void wp_import_free(wp_import *import)
{
    wp_description_free(&import->description);
    wp_writer_free(&import->warnings);
}

void wp_import_warn(wp_import *import, const char *format, ...)
{
    char text[256];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    wp_write_separator(&import->warnings);
    wp_write_string(&import->warnings, text);
}

bool wp_import_costs(wp_import *import)
{
    const char *name = NULL;
    json_t *price = NULL;
    json_object_foreach (import->options->costs.json, name, price) {
        wp_status status = wp_terrains_set(&import->description.terrains, name, wp_price_of(price));
        if (!wp_check(import->problem, status)) {
            return wp_fail_within(import->problem, "costs");
        }
    }
    return true;
}
