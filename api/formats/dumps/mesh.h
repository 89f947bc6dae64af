/* Writes a mesh that has not been patched by edits. All forms but OBJ are written as members of an
 * open JSON object. */
#pragma once

#include "map/map.h"
#include "json/writer.h"

/* `vertices`, `polygons`, `neighbors`, `terrains` unless that is NULL, and a level's `up` and
 * `detail`. */
void wp_write_mesh(wp_writer *writer, const wp_navmesh *mesh, const wp_terrains *terrains,
                   wp_up up);
void wp_write_mesh_geojson(wp_writer *writer, const wp_navmesh *mesh, const wp_terrains *terrains,
                           wp_up up);

/* Writes OBJ whose faces face up. A flat mesh gives its polygons, in the plane y = 0. A level gives
 * its surface: each detail triangle, clipped to each polygon. */
void wp_write_mesh_obj(wp_writer *writer, const wp_navmesh *mesh, wp_up up);
