/* The files that came with a map: tilesets, templates, levels.
 *
 * A name inside a file is only ever compared with the names of those that were sent. It never
 * reaches the disk or the network. */
#pragma once

#include "formats/reader.h"

/* Looks for the companion that the file at `from` refers to as `name`. For the map itself, `from`
 * is import->path.
 *
 * Returns false only on failure. If the companion was not sent, `found->content.bytes` is NULL, and
 * the reader decides whether that matters. `found->path` is always set, and is the `from` for names
 * inside the companion. Text is decoded to UTF-8. The result lasts as long as the import. */
bool wp_find_companion(wp_import *import, const char *from, const char *name, wp_file *found);

/* Says that a file that was not found is needed, and gives the command that packs the map with
 * all that has been looked for. `role` is a phrase such as "the tileset". Returns false. */
bool wp_fail_missing_companion(wp_import *import, const char *role, const wp_file *missing);

/* Says that the problem, and its line, are in this file. Returns false. */
bool wp_fail_in_file(wp_import *import, const char *path);

/* A path's base name: what follows its last "/". */
const char *wp_last_name(const char *path);

/* The end of a path's base name, from its last dot. It is empty if there is no dot. */
const char *wp_extension(const char *path);

/* A bundle holds the files of an archive. */

typedef struct wp_bundle wp_bundle;

/* Adds a file, whose content must last as long as the import. Its name is tidied into a path. */
bool wp_bundle_add(wp_import *import, const char *name, wp_text content);

/* The files in the order that they were added; NULL past the last. */
const wp_file *wp_bundle_file(const wp_import *import, size_t index);

/* Whether the file at that index has been asked for. */
bool wp_bundle_is_used(const wp_import *import, size_t index);

/* Accepts NULL. */
void wp_bundle_destroy(wp_bundle *bundle);
