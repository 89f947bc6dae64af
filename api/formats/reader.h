/* What a format's reader is given, and the helpers that all readers use. A reader turns bytes into
 * a plain description (wp_description), and builds nothing. See format.h for the steps around
 * it. */
#pragma once

#include "engine/tasks/limits.h"
#include "formats/upload_fields.h"
#include "map/map.h"
#include "json/text.h"

typedef struct wp_format wp_format;

/* A file of an upload. Its path has "/" between folders, and is empty for a body sent by itself. */
typedef struct wp_file {
    const char *path;
    wp_text content;
} wp_file;

typedef struct wp_import {
    /* Set by the caller. */
    wp_text content;            /* the reader's file: unpacked and, unless binary, as UTF-8 */
    wp_upload_request *options; /* the native reader adds the body's fields */
    wp_arena *arena;            /* holds what `options` points to, and outlives the reading */
    const wp_limits *limits;
    wp_problem *problem;
    const wp_cancel *cancel; /* may be NULL */

    /* Set by wp_import_open. The caller frees all from here on with wp_import_free. */
    const wp_format *format;
    const char *path;             /* of `content`, as in wp_file */
    json_t *json;                 /* `content`, if that is JSON; else NULL */
    wp_arena scratch;             /* readers may use it; it lasts until the map is made */
    wp_arena packed_json;         /* see native/packed.h */
    struct wp_bundle *bundle;     /* see packing/companions.h */
    const struct wp_ros_map *ros; /* of an image that was found by its .yaml */
    size_t unpacked_bytes;

    /* Set by the reader. */
    wp_description description;
    char rule[256];
    wp_writer warnings;               /* JSON strings, with commas between */
    wp_writer choices;                /* in the same form; see wp_import_offer */
    bool is_in_file[WP_MAX_TERRAINS]; /* by terrain: wp_import_terrain has found it */
    size_t notch_count;               /* obstacles that only shape the edge of the map */
    bool is_problem_placed;           /* the problem already names its file */
} wp_import;

/* The bits of a format's `syntax`. With none it is lines of text. */
enum {
    WP_SYNTAX_BINARY = 1,
    WP_SYNTAX_JSON = 2,
    WP_SYNTAX_XML = 4, /* UTF-16 has become UTF-8, whatever its declaration still says */
};

/* What a file is recognised by. A format is shown only files of its own syntax. */
typedef struct wp_sample {
    wp_text content;
    json_t *json;     /* NULL unless it is JSON */
    wp_text xml_root; /* the name of its first element; empty unless it is XML */
    json_t *costs;    /* the upload's; may be NULL */
} wp_sample;

struct wp_format {
    const char *name;
    const char *extensions;           /* of the files that --maps serves, with spaces between */
    const char *companion_extensions; /* the same for files that are never maps; may be NULL */
    unsigned syntax;
    const char *options; /* the WP_FILE_FIELDS that it takes, with spaces between */
    bool may_expand;     /* a small file may take long to read */
    bool has_companions; /* its reader may ask for other files */
    bool is_general;     /* most files of this format are not maps */
    bool (*recognises)(const wp_sample *sample);
    bool (*read)(wp_import *import);
};

WP_PRINTF(2, 3) void wp_import_warn(wp_import *import, const char *format, ...);

/* Says, for the summary, how the file was read: "tiles with the property collides block". */
WP_PRINTF(2, 3) void wp_import_set_rule(wp_import *import, const char *format, ...);

/* To refuse a file that can be read in several ways, a reader offers each value that `option` could
 * take, and then fails. The message should show how to use the option. Returns false. */
void wp_import_offer(wp_import *import, const char *choice);
WP_PRINTF(3, 4)
bool wp_import_fail_ambiguous(wp_import *import, const char *option, const char *format, ...);

/* Parses JSON within the limit that all of an upload's JSON shares. NULL on failure. */
json_t *wp_import_parse_json(wp_import *import, wp_text text);

/* Defines the terrains "." and "#", then one for each character of `open` and of `blocked`. The
 * upload's `costs` then add to these or override them. */
bool wp_import_terrains(wp_import *import, const char *open, const char *blocked);

/* Finds or adds a terrain that the file names, at `price` unless `costs` gave it one. Call
 * wp_import_terrains first. */
bool wp_import_terrain(wp_import *import, const char *name, double price, wp_terrain *terrain);

/* Says that a value inside the map is not what was `expected`. Returns false. */
bool wp_import_fail_expected(wp_import *import, const char *expected, json_t *value);

/* Changes an "invalid" problem into an "invalid_map" one. Returns false. */
bool wp_import_fail_inside(wp_import *import);

/* Does the same, and says which field the problem is in, as wp_fail_within does. */
#define WP_IMPORT_FAIL_WITHIN(import, ...)                                                         \
    (wp_import_fail_inside(import), wp_fail_within((import)->problem, __VA_ARGS__))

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

/* A polygon of a copy of these points, in the description's arena. */
bool wp_make_polygon(wp_import *import, const wp_point *points, size_t count, wp_shape *polygon);

/* Makes a box the boundary of a mesh. */
bool wp_import_set_bounds(wp_import *import, wp_box box);
