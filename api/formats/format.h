/* Reading a map file. A caller fills in a wp_import, and takes it through three steps:
 *
 *   1. wp_import_open unpacks the content (packing/), and finds its format (recognition.h) among
 *      those of registry.h.
 *   2. wp_import_read has that format's reader (reader.h) make a plain description.
 *   3. wp_import_create_map builds a map from the description.
 */
#pragma once

#include "formats/reader.h"
#include "formats/registry.h"

/* Unpacks the content, and finds its format: the one that the options name, or else the one that
 * it is recognised as. */
bool wp_import_open(wp_import *import);

/* Whether opening this content may be long work, however small it is. */
bool wp_is_packed(wp_text content);

/* Reads the content, opening it first if that has not been done. */
bool wp_import_read(wp_import *import);

/* Builds the map that was read, and adds a warning for each thing that had to be repaired. */
bool wp_import_create_map(wp_import *import, const wp_cancel *cancel, wp_map **map);

void wp_import_free(wp_import *import);
