/* Moving the walls of a level in by an agent's radius, floor by floor. */
#pragma once

#include "base/build.h"
#include "mesh/mesh.h"

/* `level` is a mesh with a relief, as it was baked or uploaded, and becomes the `bare` mesh of the
 * result. `open` says which of its terrains are. No point of the result is nearer to a wall of its
 * own floor than the radius. A point is kept if it is further from them by a twentieth of the
 * radius, or by a fortieth of the agent's height. */
wp_status wp_mesh_erode(wp_mesh **eroded, const wp_mesh *level, const bool *open, double radius,
                        const wp_build *build);
