/* Moving a point onto a mesh without taking it through a wall. */
#pragma once

#include "navmesh/navmesh.h"

/* A method of the space, and of a network on it. */
bool wp_navmesh_keep_in_sight(const wp_space *space, wp_position position, double distance,
                              wp_location *location);
