/* A mesh that is not coarse, as text. All but OBJ are written as members of an open JSON object. */
#pragma once

#include "map/map.h"
#include "json/writer.h"

/* `vertices`, `polygons`, `neighbors`, `terrains` unless that is NULL, and a level's `up` and
 * `detail`. */
void wp_write_mesh(wp_writer *writer, const wp_navmesh *mesh, const wp_terrains *terrains,
                   wp_up up);
void wp_write_mesh_geojson(wp_writer *writer, const wp_navmesh *mesh, const wp_terrains *terrains,
                           wp_up up);

/* Its faces face up. A flat mesh's are its polygons, in the plane y = 0. A level's are its
 * surface: the part of each detail triangle that is in each polygon. */
void wp_write_mesh_obj(wp_writer *writer, const wp_navmesh *mesh, wp_up up);
