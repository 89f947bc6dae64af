/* One level of an LDtk project: its layers, and what each of their values is. */
#pragma once

#include "formats/reading/layers.h"
#include "formats/reading/parts.h"

/* A value that some cell of an IntGrid layer has. In other layers, any tile counts as the value
 * 1. */
typedef struct wp_ldtk_value {
    uint32_t number;
    const char *name; /* "" if it has none */
    bool blocks;      /* see rules.c */
    wp_terrain terrain;
} wp_ldtk_value;

typedef struct wp_ldtk_layer {
    wp_part source;
    const char *name;
    bool is_int_grid;
    bool has_entities; /* and so no cells */
    wp_layout size;
    double cell_size;
    wp_point offset;
    wp_parts defined; /* the project's list of its values */

    /* Set by wp_ldtk_read_cells. */
    uint16_t *cells;       /* by rows: indices into `values` */
    wp_ldtk_value *values; /* the first is 0, the empty cell */
    size_t value_count;

    wp_layer_role role; /* see rules.c */
} wp_ldtk_layer;

/* All of it is in the import's scratch memory. */
typedef struct wp_ldtk_level {
    wp_import *import;
    const char *name;
    wp_point origin;       /* in its world */
    wp_ldtk_layer *layers; /* the top one first */
    wp_layer_name *layer_names;
    size_t layer_count;
} wp_ldtk_level;

bool wp_ldtk_read_level(wp_ldtk_level *level, wp_import *import);

/* Reads the cells of a layer that does not hold entities. */
bool wp_ldtk_read_cells(wp_import *import, wp_ldtk_layer *layer);

/* The number of an item of a layer's `defined`. */
int64_t wp_ldtk_number_of(const wp_parts *defined);

/* Sets each layer's role, reads the cells of those that matter, marks the values that block, and
 * says what the rule is. */
bool wp_ldtk_decide(wp_ldtk_level *level);
