/* The readers of native JSON, one for each form. The body's fields are in the import's options. */
#pragma once

#include "formats/format.h"

/* All that a body may have. */
extern const wp_fields wp_native_body_fields;

bool wp_read_native_rows(wp_import *import);
bool wp_read_native_cells(wp_import *import);
bool wp_read_native_world(wp_import *import);
bool wp_read_native_faces(wp_import *import);
bool wp_read_native_graph(wp_import *import);

/* Makes a box the boundary of a mesh. */
bool wp_import_set_bounds(wp_import *import, wp_box box);

/* Reads [from, to] or [from, to, cost], whose nodes are below `node_count`. With no cost, that is
 * NAN. */
bool wp_read_edge(json_t *list, size_t node_count, wp_network_edge *edge, wp_problem *problem);

/* Whether native JSON with `vertices` is a level. */
bool wp_is_native_level(const wp_upload_request *body);

/* Reads the vertices of one, and all of it if it has `triangles`. If not, it is a ready mesh whose
 * polygons the caller reads, between these two. */
bool wp_read_native_level(wp_import *import);
bool wp_read_native_detail(wp_import *import);

/* Refuses what only a level has a use for. */
bool wp_check_flat_import(wp_import *import);
