/* A grid's answers to the questions about straight lines: see space.h.
 *
 * The outside is a wall. A point that they return is one that `locate` finds walkable, and so, in a
 * frame that is in cells, a whole cell. Only `smooth` minds zones. It and `slide` are not for
 * hexes.
 *
 * `clearance` goes by where the agent may stand, so for that of the map itself, ask a grid of size
 * 1 that has not been narrowed. */
#pragma once

#include "search/space.h"

extern const wp_surface_methods wp_grid_surface;
