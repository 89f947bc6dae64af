/* Finds the map file in a body that may be compressed, or an archive, or both. */
#pragma once

#include "formats/reader.h"

/* Sets the import's `content` and `path`, and its bundle. */
bool wp_unpack(wp_import *import);

/* Packs a map from the --maps folder. Sets `archive` to a tar of the map and of the `neighbours`
 * that its reader asks for, or leaves `archive` empty if it asks for none. Succeeds even if the map
 * is invalid. */
bool wp_pack_with_companions(wp_file map, const wp_file *neighbours, size_t count,
                             const wp_limits *limits, wp_writer *archive, wp_problem *problem);
