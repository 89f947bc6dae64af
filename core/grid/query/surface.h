/* A grid's answers to the questions about straight lines: see search/space.h.
 *
 * The outside of the map is a wall. Any point that the methods return is one that `locate` finds
 * walkable; in a frame that is in cells, it is a whole cell. Only `smooth` takes zones into
 * account. `smooth` and `slide` are not for hexes.
 *
 * `clearance` goes by where the agent may stand. For the clearance of the map itself, ask a grid
 * of size 1 that has no overlay. */
#pragma once

#include "search/space.h"

extern const wp_surface_methods wp_grid_surface;
