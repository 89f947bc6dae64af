/* A network or a graph as text, written as members of an open JSON object. */
#pragma once

#include "search/space.h"
#include "json/writer.h"

/* `nodes`, `edges` and `directed`. Only a network over a mesh needs `prices`. */
void wp_write_network(wp_writer *writer, const wp_space *space, const wp_prices *prices);
void wp_write_network_geojson(wp_writer *writer, const wp_space *space, const wp_prices *prices);

/* As wp_write_network, but without the costs that are their edges' lengths. */
void wp_write_lean_graph(wp_writer *writer, const wp_space *graph);
