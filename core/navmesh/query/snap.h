/* Snaps a point onto a mesh without taking it through a wall. */
#pragma once

#include "navmesh/navmesh.h"

/* The `keep_in_sight` method of a mesh, and of a network on one. */
bool wp_navmesh_keep_in_sight(const wp_space *space, wp_position position, double distance,
                              wp_location *location);
