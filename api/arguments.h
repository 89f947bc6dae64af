/* Every field that a request can have. A route's own rows are in its file; arguments.c has the
 * tables that several share. */
#pragma once

#include "json/fields.h"

typedef struct wp_arguments {
    wp_argument profile, space, units, diagonal, diagonal_cost, costs, size, avoid, zones;
    wp_argument radius, raster_size, node_rule, edge_rule, sample_count, seed;
    wp_argument min_version, timeout_ms;
    wp_argument from, to, algorithm, heuristic, weight, detail, max_cost, max_expansions;
    wp_argument snap, partial, smooth, targets, via, range, flee;
    wp_argument max_steps, escape, attraction, rejection, tilt, step;
    wp_argument sources, window, flow, order, show, width;
    wp_argument point, points, path, max_distance, reachable_from, count, around, within;
    wp_argument every, interval_ms;
    wp_argument agents, improve_ms, dt, steps, horizon;
    wp_argument queries, defaults, op, id;
    wp_argument format, profiles, wait, persist, ttl_s, fork, edits, rows, legend, cells, under;
    wp_argument bounds, boundary, obstacles, regions, vertices, polygons, neighbors;
    wp_argument nodes, edges, directed, links, origin, cell_size, topology, generate;
    wp_argument main, blocking_layers, blocking_property, walkable_layers, tile_shapes, empty, kind;
    wp_argument level, blocked, heading_lines, threshold, invert;
    wp_argument up, agent_height, max_climb, max_slope, voxel_size;
    wp_argument triangles, terrains, baked_radius;
    wp_argument after, limit, form, packed;
} wp_arguments;

/* Begins the row of one of those. Choices are listed in the order of their enums. */
#define WP_ARGUMENT(member, kind, text) WP_FIELD(wp_arguments, member, kind), .help = (text)

/* The fields of one edit. */
typedef struct wp_edit_arguments {
    wp_argument set, shapes, add, remove, costs, profiles, units;
    wp_argument add_node, remove_node, add_edge, remove_edge;
} wp_edit_arguments;

/* What a query runs on, as bits: a kind of space, on a kind of map where that matters. */
typedef enum wp_setting {
    WP_ON_CELLS = 1,  /* a grid map's own grid, of squares */
    WP_ON_RASTER = 2, /* a mesh map's */
    WP_ON_MESH = 4,
    WP_ON_NETWORK = 8, /* over a mesh */
    WP_ON_GRAPH = 16,
    WP_ON_HEXES = 32,
    WP_ON_SQUARES = WP_ON_CELLS | WP_ON_RASTER,
    WP_ON_GRID = WP_ON_SQUARES | WP_ON_HEXES,
    WP_ON_POLYGONS = WP_ON_MESH | WP_ON_NETWORK,
} wp_setting;

enum {
    WP_FIELD_JSON,
    WP_FIELD_BINARY
};

enum {
    WP_UNITS_CELLS,
    WP_UNITS_WORLD
};

enum {
    WP_DEFAULT_TIMEOUT_MS = 5000
};

extern const char *const wp_topology_names[];

extern const wp_field wp_movement_fields[];
extern const wp_field wp_query_fields[];
extern const wp_field wp_stream_fields[];
extern const wp_field wp_batch_item_fields[];
extern const wp_field wp_edit_item_fields[];
extern const wp_field wp_upload_fields[];
extern const wp_field wp_native_fields[];
extern const wp_field wp_summary_fields[];
extern const wp_field wp_version_fields[];
