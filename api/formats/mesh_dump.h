/* A mesh that is not coarse, as text. All but OBJ are written as members of an open JSON object. */
#pragma once

#include "map/map.h"
#include "wire/writer.h"

/* `vertices`, `polygons`, `neighbors` and, unless that is NULL, `terrains`. */
void wp_write_mesh(wp_writer *writer, const wp_mesh *mesh, const wp_terrains *terrains);
void wp_write_mesh_geojson(wp_writer *writer, const wp_mesh *mesh, const wp_terrains *terrains);

/* In the plane y = 0, facing up. */
void wp_write_mesh_obj(wp_writer *writer, const wp_mesh *mesh);
