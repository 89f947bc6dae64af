/* The upload options that only some formats take. Each format lists those it takes in `options`. */
#pragma once

#include "formats/reader.h"
#include "formats/reading/level.h"

extern const wp_field wp_file_fields[];

/* The tables of all such options, with commas between. */
#define WP_FILE_FIELDS wp_file_fields, wp_level_fields

/* The choices of `empty`. The choices of `kind` are those of wp_map_kind. */
enum {
    WP_EMPTY_OPEN,
    WP_EMPTY_BLOCKED
};

/* Refuses any option that is given but that the import's format does not take. */
bool wp_check_file_options(wp_import *import);
