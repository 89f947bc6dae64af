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
} wp_format;

/* Tried in this order. Each has a `wp_NAME_format` in a file of its name. */
#define WP_FORMATS(X) X(native) X(movingai) X(text)

#define WP_DECLARE_FORMAT(name) extern const wp_format wp_##name##_format;
WP_FORMATS(WP_DECLARE_FORMAT)
#undef WP_DECLARE_FORMAT

/* Ends with NULL. */
extern const char *const wp_format_names[];

/* Whether files with this extension, dot included, are maps. */
bool wp_is_map_extension(const char *extension);

/* Reads the content in the format that the options name, or else the one it is recognised as. */
bool wp_import_read(wp_import *import);

void wp_import_free(wp_import *import);

/* For readers. */

WP_PRINTF(2, 3) void wp_import_warn(wp_import *import, const char *format, ...);

/* Adds the terrains of `costs`, over those that the format has defined. */
bool wp_import_costs(wp_import *import);
