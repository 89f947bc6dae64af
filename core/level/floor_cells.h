/* The ground of one tile, as small triangles that are joined where an agent can step across.
 *
 * All of a tile's footprints are laid over one another and triangulated, which gives its cells.
 * Within a cell no face begins, ends or passes through another, so its floors can be read off at
 * one point. All floors have the same cells, so those that meet at a step share their vertices. */
#pragma once

#include "geometry/polygon/arrangement.h"
#include "level/footprints.h"

#define WP_NO_FLOOR UINT32_MAX

/* A cell, on one of the faces that an agent can stand on there. Its three half-edges have the
 * numbers from three times its own. */
typedef struct wp_floor_cell {
    uint32_t edges[3]; /* the half-edges of the triangulation */
    uint32_t twins[3]; /* the half-edges that those are joined to, or WP_NO_FLOOR */
    uint32_t face;
    bool is_stacked; /* the cell has another floor */
} wp_floor_cell;

/* A zeroed one is empty. */
typedef struct wp_floor_cells {
    wp_arrangement arrangement;
    WP_ARRAY(wp_floor_cell) items; /* those of one cell lie together, the highest first */
} wp_floor_cells;

/* Free the cells even after a failure. */
wp_status wp_floor_cells_find(wp_floor_cells *cells, const wp_footprints *footprints,
                              wp_bake_plan *plan);

void wp_floor_cells_free(wp_floor_cells *cells);

/* The height of a face at a fixed point that lies on it, give or take rounding. */
double wp_face_height_at(const wp_face *face, const wp_bake_plan *plan, wp_point steps);
