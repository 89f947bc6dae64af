/* What the formats of 3D levels have in common: their options, and their limits. */
#pragma once

#include "formats/reader.h"

/* Each of these fields is both a file option and a field of native JSON. */
extern const wp_field wp_level_fields[];

#define WP_LEVEL_OPTIONS "up agent_height max_climb max_slope voxel_size"

/* The height of the agent, unless the options or the file say otherwise. */
#define WP_DEFAULT_AGENT_HEIGHT 2.0

/* Makes the description a level's, with the up axis of the options. */
void wp_import_begin_level(wp_import *import);

/* Sets the bake options of the description's model. Call it once the model has its triangles. */
bool wp_import_finish_model(wp_import *import);

/* Warns of any faults that baking the model found. */
void wp_import_warn_of_bake(wp_import *import, const wp_model *model);

/* Refuses more triangles than a model may have. */
bool wp_import_check_triangle_count(wp_import *import, size_t count);
