/* Reading the files of the --maps folder. */
#pragma once

#include "formats/format.h"

/* The files in and below a folder that a map could name as its companions. They are found by
 * listing it, so that no name inside a map is ever opened. A zeroed one is empty. */
typedef struct wp_folder {
    WP_ARRAY(wp_file) files; /* their paths start from the folder */
    wp_arena arena;
} wp_folder;

/* Leaves out files that cannot be read, and those beyond the limit on an archive's size. */
void wp_folder_read(wp_folder *folder, const char *path, const wp_limits *limits);

void wp_folder_free(wp_folder *folder);

/* Appends a file, which must be within the limit for a body. */
bool wp_read_file(const char *path, const wp_limits *limits, wp_writer *content,
                  wp_problem *problem);
