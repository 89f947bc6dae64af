/* Reads the objects and the custom properties of a Tiled map, its tilesets and its templates. */
#pragma once

#include "formats/tiled/model.h"

/* Reads an object, overriding what `object` already has from its template. The caller looks up its
 * tile, by the id in `object->picture`. */
bool wp_tiled_read_object(wp_tiled *map, wp_part part, wp_tiled_object *object);

/* Whether an object has an area, or is a line. */
bool wp_tiled_is_shape(const wp_tiled_object *object);

/* The properties of a tile, an object or a layer. */
wp_parts wp_tiled_properties_of(wp_part owner);

/* Reads properties, and the members of those that are classes, overriding what `traits` has
 * inherited. */
void wp_tiled_read_traits(wp_tiled *map, wp_parts properties, wp_tiled_traits *traits);
