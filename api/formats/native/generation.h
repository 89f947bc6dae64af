/* The "generate" field of a native body, which asks for a map to be made.
 *
 * Reading the body only checks the field. Making the map is a separate step, because it is slow and
 * may need another map as its mask. */
#pragma once

#include "formats/reader.h"

extern const wp_field wp_generation_fields[];

/* A reader of native JSON. */
bool wp_read_native_generation(wp_import *import);

/* The id of the mask that a generated map needs, or NULL. */
const char *wp_generation_mask(const wp_import *import);

/* Generates the import's description. `mask` is the map that wp_generation_mask named, or NULL. */
bool wp_import_generate(wp_import *import, const wp_map *mask, const wp_cancel *cancel);
