/* The stated limits. Each is a flag of the daemon and a member of GET /v1/limits. */
#pragma once

#include <stddef.h>

#include "base/build.h"
#include "grid/layout.h"

#define WP_MIB ((size_t)1 << 20)

/* The name, the default, the most that it may be set to, and what it limits. */
#define WP_LIMITS(X)                                                                               \
    X(max_body_bytes, 64 * WP_MIB, 2047 * WP_MIB, "a request's body")                              \
    X(max_unpacked_bytes, 256 * WP_MIB, 2047 * WP_MIB, "all that one upload unpacks to")           \
    X(max_json_bytes, 1024 * WP_MIB, 65536 * WP_MIB, "the memory to read one body's JSON")         \
    X(max_reply_bytes, 256 * WP_MIB, 65536 * WP_MIB, "a reply, or one event of a stream")          \
    X(max_grid_cells, 16 * WP_MIB, 1024 * WP_MIB, "a grid's cells")                                \
    X(max_grid_side, WP_MAX_GRID_SIDE, WP_MAX_GRID_SIDE, "a grid's width or height")               \
    X(max_mesh_vertices, 1000000, 100000000, "a mesh's vertices, or a graph's nodes")              \
    X(max_level_voxels, 64 * WP_MIB, 16384 * WP_MIB, "the cells of work that a bake may take")     \
    X(max_network_edges, 4000000, 1000000000, "a network's edges")                                 \
    X(max_random_points, 1000000, 100000000, "random points, and sample_count")                    \
    X(max_matrix_pairs, 1000000, 100000000, "the sources of a matrix times its targets")           \
    X(max_image_pixels, 16 * WP_MIB, 256 * WP_MIB, "a picture's pixels")                           \
    X(max_query_shapes, 100000, 100000000, "each of targets, via, avoid, zones and path")          \
    X(max_agents, 10000, 65535, "the agents of a plan, or of a crowd to steer")                    \
    X(max_profiles, 32, 1024, "a map's profiles")                                                  \
    X(max_batch_queries, 10000, 10000000, "the queries of a batch")                                \
    X(max_edits, 10000, 10000000, "the edits of a request")                                        \
    X(max_timeout_ms, 60000, 86400000, "timeout_ms and interval_ms")                               \
    X(max_streams, 2048, 1000000, "streams open at once; a map may have half")

#define WP_LIMIT_MEMBER(name, fallback, most, help) size_t name;
typedef struct wp_limits {
    WP_LIMITS(WP_LIMIT_MEMBER)
    size_t request_bytes; /* --requests-mb, which also bounds one request; 0 if nothing does */
    const struct wp_team *team; /* the threads that a long build may borrow; may be NULL */
} wp_limits;
#undef WP_LIMIT_MEMBER

static inline wp_limits wp_default_limits(void)
{
#define WP_LIMIT_DEFAULT(name, fallback, most, help) .name = (fallback),
    return (wp_limits){WP_LIMITS(WP_LIMIT_DEFAULT)};
#undef WP_LIMIT_DEFAULT
}

/* For what was stored, which must open whatever the flags are now. */
static inline wp_limits wp_widest_limits(void)
{
#define WP_LIMIT_MOST(name, fallback, most, help) .name = (most),
    return (wp_limits){WP_LIMITS(WP_LIMIT_MOST)};
#undef WP_LIMIT_MOST
}

static inline wp_build wp_build_within(const wp_limits *limits, const wp_cancel *cancel)
{
    return (wp_build){cancel,
                      limits->max_grid_cells,
                      limits->max_mesh_vertices,
                      limits->max_network_edges,
                      limits->max_level_voxels,
                      limits->team};
}
