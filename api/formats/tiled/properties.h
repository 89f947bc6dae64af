/* What the custom properties of a Tiled map say about movement. */
#pragma once

#include "formats/tiled/model.h"

/* The properties of a tile, an object or a layer. */
wp_parts wp_tiled_properties_of(wp_part owner);

/* Reads properties, and the members of those that are classes, overriding what `traits` has
 * inherited. */
void wp_tiled_read_traits(wp_tiled *map, wp_parts properties, wp_tiled_traits *traits);
