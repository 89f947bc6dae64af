/* tar and zip, in memory. */
#pragma once

#include "formats/reader.h"

bool wp_is_archive(wp_text content);

/* Puts the files of the archive that is the import's content in its bundle. Links, folders and
 * what macOS adds are left out. */
bool wp_read_archive(wp_import *import);

/* Writes a tar, whose bytes depend only on the files' paths and contents. */
bool wp_write_archive(wp_writer *out, const wp_file *files, size_t count, wp_problem *problem);
