/* The fields of an upload, from its URL or from a body in native JSON. */
#pragma once

#include "json/query_fields.h"

typedef struct wp_upload_request {
    /* These make the profile called "default", except that `costs` are the map's own. */
    wp_movement_options movement;
    /* wp_upload_fields, and the route's own. */
    wp_argument format, profiles, links, origin, cell_size, topology, persist, ttl_s, wait;
    /* wp_file_fields. */
    wp_argument main, blocking_layers, blocking_property, walkable_layers, tile_shapes, empty, kind;
    wp_argument level, blocked, heading_lines, threshold, invert;
    /* wp_level_fields. */
    wp_argument up, agent_height, max_climb, max_slope, voxel_size;
    /* wp_native_fields. */
    wp_argument rows, legend, cells, bounds, boundary, obstacles, regions, under;
    wp_argument vertices, polygons, neighbors, terrains, detail, baked_radius, triangles;
    wp_argument nodes, edges, directed, packed, fork, generate;
} wp_upload_request;

/* Begins the row of a field that is a member of wp_upload_request. */
#define WP_UPLOAD(...) WP_ROW(wp_upload_request, __VA_ARGS__)

/* By wp_topology, then NULL. */
extern const char *const wp_topology_names[];

/* The fields that every format takes, and those that describe a map in native JSON. */
extern const wp_field wp_upload_fields[];
extern const wp_field wp_native_fields[];
