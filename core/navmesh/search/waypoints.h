/* Turns the points where a route across a mesh bends into a finished path. */
#pragma once

#include "navmesh/navmesh.h"
#include "search/search.h"

/* Sets the search's path, which is empty, from its `turns`. The turns lead by clear lines from
 * `from` towards `to`, which may be NULL. An end of the path that is at either location takes that
 * location's `point`. The turns are smoothed if the options ask for it.
 *
 * If the detail is `cells`, the path lists every crossing of a polygon's edge when
 * `cells_are_polygons`, and otherwise every turn.
 *
 * A turn's polygon says which floor it is on. It may be WP_NONE if a ray that is aimed at no floor
 * would find the way. */
wp_status wp_navmesh_finish_path(const wp_navmesh *mesh, wp_search *search, const wp_location *from,
                                 const wp_location *to, bool cells_are_polygons);

/* The `smooth` method of a mesh. */
wp_status wp_navmesh_smooth(const wp_space *space, const wp_movement *movement, wp_path *path,
                            size_t *blocked_at, const wp_cancel *cancel);
