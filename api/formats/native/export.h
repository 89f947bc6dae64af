/* A map as native JSON, which the native reader takes back. Equal maps give equal text. */
#pragma once

#include "map/difference.h"
#include "json/json.h"

/* If `is_compact`, a grid is always written as `rows`, with a `legend` where it needs one. */
void wp_write_map(wp_writer *writer, const wp_map *map, json_t *profiles, bool is_compact);

/* The lean form, which is the shortest native JSON for a map. A grid's `rows` show its ground, so
 * it needs no `under`. A graph's edge has no cost if that equals its length. A mesh is unchanged.
 */
void wp_write_lean_map(wp_writer *writer, const wp_map *map, json_t *profiles);

/* The object of each terrain's price. */
void wp_write_costs(wp_writer *writer, const wp_terrains *terrains);

void wp_write_feature(wp_writer *writer, const wp_feature *feature, const wp_map *map);

/* A run as a shape. `terrain` may be NULL. */
void wp_write_run(wp_writer *writer, wp_run run, const char *terrain);

/* These write members of an open object. */

/* `bounds` and, for a level, `up`. */
void wp_write_extent(wp_writer *writer, const wp_map *map);

/* The options that a level is baked with or, for a ready mesh, was baked with. */
void wp_write_level_options(wp_writer *writer, const wp_map *level);
