/* A map as native JSON, which the native reader takes back. Equal maps give equal text. */
#pragma once

#include "map/map.h"
#include "wire/json.h"

void wp_write_map(wp_writer *writer, const wp_map *map, json_t *profiles);

/* The object of each terrain's price. */
void wp_write_costs(wp_writer *writer, const wp_terrains *terrains);
