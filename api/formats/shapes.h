/* Shapes in JSON. */
#pragma once

#include "formats/format.h"

/* Reads a shape into `arena`. A region must be an object, with a `terrain` that has a price;
 * anything else may also be a bare list of points. */
bool wp_read_shape(wp_import *import, json_t *value, bool is_region, wp_arena *arena,
                   wp_shape *shape);

/* `terrain` may be NULL. */
void wp_write_shape(wp_writer *writer, const wp_shape *shape, const char *terrain);

/* Reads `count` coordinates, which is what `expected` describes. */
bool wp_read_coordinates(wp_import *import, json_t *list, size_t count, const char *expected,
                         double *numbers);

/* Appends the points of a list, within the limits on their number and size. */
bool wp_read_map_points(wp_import *import, json_t *list, wp_points *points);
