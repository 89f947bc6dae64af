#include "formats/options.h"

#include <stdio.h>

#include "formats/registry.h"

const wp_field wp_file_fields[] = {
    {WP_UPLOAD(main, WP_STRING, "The map's path in an archive that holds several.")},
    {WP_UPLOAD(blocking_layers, WP_STRING,
               "The layers that block: names or * patterns, with commas between.")},
    {WP_UPLOAD(blocking_property, WP_STRING, "A tile property that blocks when it is true.")},
    {WP_UPLOAD(walkable_layers, WP_STRING,
               "The layers that draw where one may walk. All else blocks.")},
    {WP_UPLOAD(tile_shapes, WP_FLAG,
               "Whether tiles' collision shapes block. By default, only if nothing else does.")},
    {WP_UPLOAD(empty, WP_CHOICE, "What a cell with nothing in it is."),
     WP_ONE_OF("open", "blocked"), WP_DEFAULT(WP_EMPTY_OPEN)},
    {WP_UPLOAD(kind, WP_CHOICE,
               "For a file that can be either. By default a grid, unless only shapes block."),
     WP_ONE_OF("grid", "mesh")},
    {WP_UPLOAD(level, WP_STRING, "The level to read, of a project that has several.")},
    {WP_UPLOAD(blocked, WP_STRING, "The values that block, with commas between.")},
    {WP_UPLOAD(heading_lines, WP_INTEGER,
               "How many lines of a table are above its rows. By default, those unlike a row.")},
    {WP_UPLOAD(threshold, WP_NUMBER,
               "A pixel darker than this blocks, with transparency seen over white."),
     .most = 256, WP_DEFAULT(128)},
    {WP_UPLOAD(invert, WP_FLAG,
               "Light pixels block, not dark ones; GeoJSON's areas are obstacles."),
     WP_DEFAULT(false)},
    {0},
};

static bool takes(const wp_format *format, const char *option)
{
    return format->options && wp_has_word(format->options, option);
}

static bool refuse(wp_import *import, const char *option)
{
    char takers[128] = "";
    for (size_t i = 0; wp_format_at(i); i++) {
        size_t length = strlen(takers);
        if (takes(wp_format_at(i), option)) {
            snprintf(takers + length, sizeof takers - length, "%s%s", length > 0 ? ", " : "",
                     wp_format_names[i]);
        }
    }
    return wp_fail_field(import->problem, option, WP_UNSUPPORTED,
                         "%s has no meaning for the format %s: leave it out. It is for %s", option,
                         import->format->name, takers[0] != '\0' ? takers : "archives");
}

bool wp_check_file_options(wp_import *import)
{
    static const wp_fields fields = {{WP_FILE_FIELDS}};
    WP_FIELDS_EACH (field, &fields) {
        const wp_argument *argument = wp_field_argument(field, import->options);
        bool applies = argument == &import->options->main ? import->path[0] != '\0'
                                                          : takes(import->format, field->name);
        if (argument->json && !applies) {
            return refuse(import, field->name);
        }
    }
    return true;
}
