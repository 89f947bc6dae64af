/* From the places that a way across a mesh turns at to a finished path. */
#pragma once

#include "navmesh/navmesh.h"
#include "search/search.h"

/* Sets the search's path, which is empty, from its `turns`. They lead by clear lines from `from`
 * towards `to`, which may be NULL; an end that is at one of those is given as that one's `point`.
 * It smooths them if the options ask. Where `cells` are asked for, it lists every crossing of a
 * polygon's side if `cells_are_polygons`, and otherwise just every turn. A turn's polygon says
 * which floor it is on. It may be WP_NONE where a ray that is aimed at no floor finds the way. */
wp_status wp_navmesh_finish_path(const wp_navmesh *mesh, wp_search *search, const wp_location *from,
                                 const wp_location *to, bool cells_are_polygons);

/* A method of the space. */
wp_status wp_navmesh_smooth(const wp_space *space, const wp_movement *movement, wp_path *path,
                            size_t *blocked_at, const wp_cancel *cancel);
