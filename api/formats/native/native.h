/* The readers of native JSON, one for each form. The body's fields are in the import's options. */
#pragma once

#include "formats/reader.h"

/* Every field that a native body may have. */
extern const wp_fields wp_native_body_fields;

bool wp_read_native_rows(wp_import *import);
bool wp_read_native_cells(wp_import *import);
bool wp_read_native_world(wp_import *import);
bool wp_read_native_faces(wp_import *import);
bool wp_read_native_graph(wp_import *import);

/* Reads [from, to] or [from, to, cost], whose nodes are below `node_count`. With no cost, that is
 * NAN. */
bool wp_read_edge(json_t *list, size_t node_count, wp_network_edge *edge, wp_problem *problem);

/* Whether native JSON with `vertices` is a level. */
bool wp_is_native_level(const wp_upload_request *body);

/* Reads a level's vertices and, if it has `triangles`, all the rest of it. Otherwise the level is a
 * ready mesh: the caller reads its polygons, and then calls wp_read_native_detail. */
bool wp_read_native_level(wp_import *import);
bool wp_read_native_detail(wp_import *import);

/* Refuses the fields that apply only to a level. */
bool wp_check_flat_import(wp_import *import);
