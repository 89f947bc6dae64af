/* A map's links. */
#pragma once

#include "map/map.h"
#include "search/links/offmesh_links.h"

/* Around its ends, in the units of the map's bounds. */
wp_box wp_link_box(const wp_map *map, const wp_shape *link);

/* For a map that nobody else holds yet. */
wp_status wp_map_add_link(wp_map *map, const wp_shape *link);

/* Lays the links on one of the map's spaces; NULL if it has none. On a grid map, `frame` is that of
 * the space. An end is moved to walkable ground within `snap`. */
wp_status wp_map_offmesh_links(const wp_offmesh_links **offmesh_links, const wp_map *map,
                               const wp_space *space, const wp_frame *frame, double snap);
