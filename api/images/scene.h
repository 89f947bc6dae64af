/* What a picture of a map shows, from the ground up. All of it is borrowed, and in one query's
 * units. */
#pragma once

#include "images/picture.h"
#include "images/viewport.h"
#include "map/spaces/space_key.h"
#include "search/components/linked_components.h"
#include "search/floods/flood.h"

typedef struct wp_scene {
    wp_picture *picture;
    wp_viewport viewport;
    const wp_map *map;
    const wp_movement *movement;
    const wp_space *ground; /* of the query's space: a grid, a mesh or a graph */
    bool is_grid;
    bool counts_cells;       /* its points are columns and rows */
    const wp_navmesh *floor; /* of a mesh map: all that is open at its own prices */

    /* Each of these may be NULL. */
    const wp_linked_components *components; /* of `ground` */
    const wp_flood *field;
    const wp_navmesh *mesh;
    const wp_network *network; /* over a mesh */
    const wp_point *from;
    const wp_goals *goals;
    const wp_path *path;
    const wp_position *via;
    size_t via_count;
} wp_scene;

/* Draws the map's cells, polygons or nodes, coloured by terrain, component or cost. */
void wp_draw_ground(const wp_scene *scene);

/* The mesh, the network, the links, the path and its ends. */
void wp_draw_overlays(const wp_scene *scene);

/* ground.c and overlays.c share the functions below. */

/* Sets `corners` to a polygon's, in pixels. False for a gap in its numbers, and after a failure. */
bool wp_scene_polygon(const wp_scene *scene, const wp_navmesh *mesh, uint32_t polygon,
                      wp_points *corners);

/* An arrowhead that points from `from`, with its tip `setback` short of `to`. */
void wp_add_arrowhead(wp_picture *picture, wp_point from, wp_point to, double setback, double size);
