/* A map's links. */
#pragma once

#include "map/map.h"
#include "search/links/offmesh_links.h"

/* The box around a link's ends, in the units of the map's bounds. */
wp_box wp_link_box(const wp_map *map, const wp_shape *link);

/* Adds a link to a map that nothing else holds yet. */
wp_status wp_map_add_link(wp_map *map, const wp_shape *link);

/* Places the links on one of the map's spaces. The result is NULL if the map has none. On a grid
 * map, `frame` is that of the space. Each end is moved to walkable ground within `snap`.
 * `blocked` has a bit for each terrain that blocks on the space. */
wp_status wp_map_offmesh_links(const wp_offmesh_links **offmesh_links, const wp_map *map,
                               const wp_space *space, const wp_frame *frame,
                               const uint64_t *blocked, double snap);
