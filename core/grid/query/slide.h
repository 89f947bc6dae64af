/* A move over squares that slides along the walls that it meets. */
#pragma once

#include "search/space.h"

/* A method of the space. The move heads for `to`. At a wall it follows that for as long as it gets
 * nearer, and from the wall's end heads for `to` again. It never travels further than the straight
 * move would have. In a frame that is in cells, the result is the cell where that ends.
 * It starts at the point of `from`, which may be moved to anywhere in its cell. */
wp_point wp_grid_slide(const wp_space *space, const wp_movement *movement, const wp_location *from,
                       wp_point to);
