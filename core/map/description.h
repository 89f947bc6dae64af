/* A map in the plainest form, as a file's reader leaves it. */
#pragma once

#include "base/containers/arena.h"
#include "geometry/shape.h"
#include "grid/frame.h"
#include "level/bake.h"
#include "map/terrains.h"
#include "navmesh/build/import.h"
#include "network/network.h"

typedef enum wp_map_kind {
    WP_MAP_GRID,
    WP_MAP_MESH,
    WP_MAP_GRAPH,
} wp_map_kind;

/* A zeroed description is empty. */
typedef struct wp_description {
    wp_map_kind kind;
    wp_terrains terrains;
    wp_arena arena; /* holds the points and ids of its shapes */
    wp_shapes obstacles;
    wp_shapes regions; /* a later one lies over an earlier */
    wp_shapes links;

    int32_t width;
    int32_t height;
    wp_terrain *cells; /* by rows */
    wp_frame frame;    /* in world units; a cell size of 0 stands for 1 */
    wp_shapes under;   /* the ground beneath obstacles and regions, which `cells` hides */

    bool has_faces; /* a mesh has either these or a boundary */
    wp_faces faces;
    wp_shape boundary;
    bool is_box;

    /* A level is a mesh that has faces, or else a model. */
    wp_up up;
    wp_model model;
    WP_ARRAY(double)
    link_reaches; /* for each of the first links, how far its ends may lie from the faces */

    wp_points nodes; /* a node whose x is NAN has been removed */
    wp_network_edges edges;
    bool is_directed;

    /* What wp_map_create had to repair, or found amiss. */
    size_t stray_link_count;    /* links that were dropped because an end was out of reach */
    size_t repeated_node_count; /* nodes at the place of an earlier one */
    wp_face_flaws face_flaws;
    wp_bake_report bake_report;
    uint8_t *shape_flaws; /* wp_flaw bits: the boundary's, each obstacle's, each region's */
} wp_description;

void wp_description_free(wp_description *description);
