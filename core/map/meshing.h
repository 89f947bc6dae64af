/* A map's navigation mesh. */
#pragma once

#include "map/map.h"

/* Builds it whole. `open` says which terrains are. */
wp_status wp_mesh_of_map(wp_space **space, const wp_map *map, const bool *open, double radius,
                         const wp_build *build);
