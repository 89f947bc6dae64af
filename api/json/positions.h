/* A level's points in JSON: three coordinates, of which `up` says which is the height. With
 * WP_FLAT, the writers give a point of two. */
#pragma once

#include "geometry/position.h"
#include "json/fields.h"

/* By wp_up. */
extern const char *const wp_up_names[];

/* Whether a value is [x, y, z] or {"x": x, "y": y, "z": z}; if so, sets the coordinates. */
bool wp_is_spatial(json_t *value, double coordinates[3]);

/* Reads such a value, and refuses coordinates too large to compute with. */
bool wp_read_spatial(json_t *value, wp_up up, wp_position *position, wp_problem *problem);

void wp_write_position(wp_writer *writer, wp_position position, wp_up up);
void wp_write_position_or_null(wp_writer *writer, const wp_position *position, wp_up up);
void wp_write_positions(wp_writer *writer, const wp_positions *points, wp_up up);

/* The least coordinates, and then the greatest. */
void wp_write_volume(wp_writer *writer, wp_volume volume, wp_up up);
