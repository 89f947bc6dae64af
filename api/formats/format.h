/* Map formats. A reader takes bytes and leaves a plain description; it builds nothing. */
#pragma once

#include "arguments.h"
#include "map/map.h"
#include "request_limits.h"

typedef struct wp_import {
    /* Set by the caller. */
    wp_text content;
    wp_arguments *options; /* the native reader adds the body's fields */
    wp_arena *arena;       /* for what `options` must outlive the reading with */
    const wp_limits *limits;
    wp_problem *problem;

    /* Set by the reader. The caller frees them with wp_import_free. */
    const char *format;
    wp_description description;
    wp_writer warnings; /* JSON strings, with commas between */
} wp_import;

typedef struct wp_format {
    const char *extension;
    bool (*recognises)(wp_text content);
    bool (*read)(wp_import *import);
    /* Said of a problem on the first line, which may mean that the format was mistaken. */
    const char *doubt;
} wp_format;

/* Tried in this order. Each has a `wp_NAME_format` in a file of its name. */
#define WP_FORMATS(X) X(native) X(movingai) X(polyanya) X(text)

#define WP_DECLARE_FORMAT(name) extern const wp_format wp_##name##_format;
WP_FORMATS(WP_DECLARE_FORMAT)
#undef WP_DECLARE_FORMAT

/* Ends with NULL. */
extern const char *const wp_format_names[];

/* Whether files with this extension, dot included, are maps. */
bool wp_is_map_extension(const char *extension);

/* Reads the content in the format that the options name, or else the one it is recognised as. */
bool wp_import_read(wp_import *import);

/* Makes the map of what was read, and adds a warning for each thing that had to be repaired. */
bool wp_import_create_map(wp_import *import, const wp_cancel *cancel, wp_map **map);

void wp_import_free(wp_import *import);

/* For readers. */

WP_PRINTF(2, 3) void wp_import_warn(wp_import *import, const char *format, ...);

/* Defines "." and "#", then a terrain for each character of `open` and of `blocked`, and then
 * those of `costs` over them. */
bool wp_import_terrains(wp_import *import, const char *open, const char *blocked);

/* Says that a value inside the map is not what was `expected`. Returns false. */
bool wp_import_fail_expected(wp_import *import, const char *expected, json_t *value);

/* Makes a problem with a value one with the map. Returns false. */
bool wp_import_fail_inside(wp_import *import);

/* Finds the terrain that a shape or an edit names, or says that it needs a price. */
bool wp_find_priced_terrain(const wp_terrains *terrains, const char *name, wp_terrain *terrain,
                            wp_problem *problem);

/* Refuses more vertices or nodes than the limit. */
bool wp_check_vertex_count(size_t count, const wp_limits *limits, wp_problem *problem);

static inline bool wp_import_check_vertex_count(wp_import *import, size_t count)
{
    return wp_check_vertex_count(count, import->limits, import->problem);
}

/* Refuses a coordinate too large to compute with. */
bool wp_import_check_coordinate(wp_import *import, double value);

/* Refuses text that has lost its line breaks on the way. */
bool wp_check_line_breaks(wp_import *import);
