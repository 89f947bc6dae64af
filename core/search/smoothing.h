/* Checking and shortening a path that may take links. */
#pragma once

#include "search/links/offmesh_links.h"

/* Like the surface's `smooth`, for at least one point and an empty `path`. A segment between the
 * two ends of a link is taken as that link, unless walking it is clear and costs no more. */
wp_status wp_smooth_path(const wp_space *space, const wp_movement *movement,
                         const wp_position *points, size_t count, wp_path *path, size_t *blocked_at,
                         const wp_cancel *cancel);
