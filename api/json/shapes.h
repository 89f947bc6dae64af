/* Reads and writes shapes and links as JSON. */
#pragma once

#include "geometry/shape.h"
#include "json/fields.h"

/* A shape may always be an object with a polygon, a rect or a circle. These bits say what else is
 * allowed. */
typedef enum wp_shape_form {
    WP_FORM_POINT = 1,
    WP_FORM_LIST = 2, /* a polygon as a bare list of points */
    WP_FORM_ID = 4,
    WP_FORM_TERRAIN = 8,
    WP_FORM_CELLS = 16,  /* points and rects name cells, so are in whole numbers */
    WP_FORM_UNITS = 32,  /* it may say which units it is in: see `wp_shape_forms_on_grid` */
    WP_FORM_ZONE = 64,   /* with `extra_cost` or `stop` */
    WP_FORM_OPENS = 128, /* with a terrain it is a region, which on a grid may have `opens` */
    WP_FORM_Y_UP = 256,  /* it is on a level: see `wp_shape_forms_on_level` */
    WP_FORM_Z_UP = 512,
} wp_shape_form;

/* For a shape of a grid map. It is in cells or in world units, unless it says otherwise. */
static inline unsigned wp_shape_forms_on_grid(bool is_in_world)
{
    return WP_FORM_POINT | WP_FORM_UNITS | (is_in_world ? 0 : WP_FORM_CELLS);
}

/* For a shape of any other map. On a level a point has three coordinates, and an area may have
 * `heights`. */
static inline unsigned wp_shape_forms_on_level(wp_up up)
{
    return (unsigned)up * WP_FORM_Y_UP;
}

/* Reads a shape into `arena`; its id stays in the JSON. `terrain`, unless it is NULL, is set to
 * the name that it gives, or to NULL. */
bool wp_read_shape(json_t *value, unsigned forms, wp_arena *arena, wp_shape *shape,
                   const char **terrain, wp_problem *problem);

/* Reads a link, as wp_read_shape reads a shape. Of `forms`, only the units and the up axis
 * matter. */
bool wp_read_link(json_t *value, unsigned forms, wp_arena *arena, wp_shape *link,
                  const char **terrain, wp_problem *problem);

/* `terrain` may be NULL. */
void wp_write_shape(wp_writer *writer, const wp_shape *shape, const char *terrain);
void wp_write_link(wp_writer *writer, const wp_shape *link, const char *terrain, wp_up up);

/* As wp_write_shape, with `opens` unless the terrain implies it. */
void wp_write_grid_region(wp_writer *writer, const wp_shape *region, const char *terrain);

/* Whether a grid's region of this terrain covers walls, unless it says otherwise. */
static inline bool wp_opens_by_default(const char *terrain)
{
    return strcmp(terrain, ".") == 0;
}

/* Refuses a coordinate too large to compute with. */
bool wp_check_coordinate(double value, wp_problem *problem);

/* Reads a point, and refuses coordinates too large to compute with. */
bool wp_read_position(json_t *value, wp_point *point, wp_problem *problem);

/* Reads `count` coordinates, which is what `expected` describes. */
bool wp_read_coordinates(json_t *list, size_t count, const char *expected, double *numbers,
                         wp_problem *problem);

/* Refuses fractions among numbers that name cells. They were read from `value`. */
bool wp_check_whole(const double *numbers, size_t count, json_t *value, wp_problem *problem);

static inline bool wp_check_cell(wp_point point, json_t *value, wp_problem *problem)
{
    return wp_check_whole((double[]){point.x, point.y}, 2, value, problem);
}
