/* A mesh from polygons that someone else has made. */
#pragma once

#include "navmesh/navmesh.h"

typedef struct wp_face_corner {
    uint32_t vertex;
    /* The face across the side that starts here: WP_NONE for a wall, or WP_ANY_FACE. */
    uint32_t neighbour;
} wp_face_corner;

#define WP_ANY_FACE (UINT32_MAX - 1)

/* The indices have been checked; nothing else has. A zeroed one is empty. */
typedef struct wp_faces {
    wp_points vertices;
    WP_ARRAY(wp_face_corner) corners;
    wp_indices ends;               /* of each face's corners; a face with none is left out */
    WP_ARRAY(wp_terrain) terrains; /* of each face, or empty */

    /* For a level, whose agent has a height: each vertex's height, or detail triangles, or both. */
    wp_agent_params agent;
    wp_heights heights;
    wp_detail_triangles detail_triangles;
    wp_indices detail_triangle_ends; /* of each face's, or empty; one with none needs `heights` */
} wp_faces;

typedef struct wp_face_flaws {
    size_t flat_count;     /* dropped */
    size_t concave_count;  /* cut up */
    size_t unjoined_count; /* sides whose neighbour does not have them */
    size_t abutting_count; /* walls with another polygon right behind them, where no face names its
                              neighbours */
    size_t tangled_face;   /* after WP_TANGLED_POLYGON */
} wp_face_flaws;

void wp_faces_free(wp_faces *faces);

/* Faces may wind either way. Those with no terrain get `terrain`. If they name no neighbours,
 * they are joined wherever their sides lie against each other. It takes the detail triangles. */
wp_status wp_navmesh_from_faces(wp_space **space, wp_faces *faces, wp_terrain terrain,
                                wp_face_flaws *flaws);
