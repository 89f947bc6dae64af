/* A map as the least native JSON that means it.
 *
 * A grid has `rows` that show its ground, so it needs no `under`. An edge of a graph has no cost
 * where that is its length. A mesh is as export.h writes it. */
#pragma once

#include "formats/native/export.h"

void wp_write_lean_map(wp_writer *writer, const wp_map *map, json_t *profiles);
