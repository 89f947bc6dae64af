/* Meshes and networks as text. All but OBJ are written as members of an open JSON object. */
#pragma once

#include "map/map.h"
#include "wire/writer.h"

/* `vertices`, `polygons` and `neighbors`. */
void wp_write_mesh(wp_writer *writer, const wp_mesh *mesh);
void wp_write_mesh_geojson(wp_writer *writer, const wp_mesh *mesh, const wp_terrains *terrains);

/* In the plane y = 0, facing up. */
void wp_write_mesh_obj(wp_writer *writer, const wp_mesh *mesh);

/* `nodes`, `edges` and `directed`. Only a network over a mesh needs `prices`. */
void wp_write_network(wp_writer *writer, const wp_network *network, const wp_prices *prices);
void wp_write_network_geojson(wp_writer *writer, const wp_network *network,
                              const wp_prices *prices);
