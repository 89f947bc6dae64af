/* Imports a navmesh from polygons that another tool has made. */
#pragma once

#include "navmesh/navmesh.h"

typedef struct wp_face_corner {
    uint32_t vertex;
    /* The face across the edge that starts here: WP_NONE for a wall, or WP_ANY_FACE if the file
     * does not say. */
    uint32_t neighbour;
} wp_face_corner;

#define WP_ANY_FACE (UINT32_MAX - 1)

/* The faces as a file gives them. Their indices have been checked, and nothing else has. A zeroed
 * one is empty. */
typedef struct wp_faces {
    wp_points vertices;
    WP_ARRAY(wp_face_corner) corners;
    wp_indices ends;               /* where each face's corners end; an empty face is skipped */
    WP_ARRAY(wp_terrain) terrains; /* of each face, or empty */

    /* These are for a level, whose agent has a height. It needs the height of each vertex, or
     * detail triangles, or both. */
    wp_agent_params agent;
    wp_heights heights;
    wp_detail_triangles detail_triangles;
    wp_indices detail_triangle_ends; /* by face, or empty; a face with none uses `heights` */
} wp_faces;

typedef struct wp_face_flaws {
    size_t flat_count;     /* dropped */
    size_t concave_count;  /* cut up */
    size_t unjoined_count; /* edges that the named neighbour does not have */
    size_t abutting_count; /* walls with a polygon right behind, if no face names neighbours */
    size_t tangled_face;   /* after WP_TANGLED_POLYGON */
} wp_face_flaws;

void wp_faces_free(wp_faces *faces);

/* Faces may wind in either direction. A face with no terrain gets `terrain`. If the faces name no
 * neighbours, they are joined wherever their edges lie against each other. The mesh takes over the
 * detail triangles. */
wp_status wp_navmesh_from_faces(wp_space **space, wp_faces *faces, wp_terrain terrain,
                                wp_face_flaws *flaws);
