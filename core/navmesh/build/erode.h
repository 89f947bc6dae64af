/* Moving the walls of a level in by an agent's radius, floor by floor. */
#pragma once

#include "base/build.h"
#include "navmesh/navmesh.h"

/* `level` is a mesh with a detail mesh, as it was baked or uploaded, and becomes the `uneroded`
 * mesh of the result. `open` says which of its terrains are walkable. No point of the result is
 * nearer to a wall of its own floor than the radius. A point is kept if it is further from them by
 * a twentieth of the radius, or by a fortieth of the agent's height. */
wp_status wp_navmesh_erode_level(wp_navmesh **eroded, const wp_navmesh *level, const bool *open,
                                 double radius, const wp_build *build);
