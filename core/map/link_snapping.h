/* Moves the end of a mesh map's link to where an agent can stand.
 *
 * An end on open ground is snapped as any point is. One that is buried, in an obstacle or off the
 * map, may come out of what buries it, and passes no other wall. Otherwise a crate that is put on
 * a ladder could open the room behind the nearest wall. */
#pragma once

#include "map/map.h"
#include "search/space.h"

/* `blocked` has a bit for each terrain that blocks on the space. The end stays as it is if it is
 * walkable, or if no ground within `snap` will do. */
wp_status wp_snap_link_end(wp_position *end, const wp_map *map, const wp_space *space,
                           const uint64_t *blocked, double snap);
