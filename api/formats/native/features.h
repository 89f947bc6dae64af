/* Reading what lies on a map: obstacles, regions and links. */
#pragma once

#include "formats/reader.h"

/* Reads the features in an upload's fields. The map itself must have been read. */
bool wp_read_features(wp_import *import);

/* Reads a link, and finds its terrain. */
bool wp_read_map_link(json_t *value, unsigned forms, const wp_terrains *terrains, wp_arena *arena,
                      wp_shape *link, wp_problem *problem);

/* Refuses a point or a link that is outside a grid. */
bool wp_check_on_grid(const wp_shape *shape, const wp_layout *layout, const wp_frame *world,
                      wp_problem *problem);
