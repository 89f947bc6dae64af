/* Writing a GeoJSON feature collection, as members of an open object. */
#pragma once

#include "json/writer.h"

/* The features come next, and then "]". */
void wp_geojson_begin(wp_writer *writer);

/* The coordinates come next, then `wp_geojson_begin_properties`, the properties and "}}". */
void wp_geojson_begin_feature(wp_writer *writer, const char *type);
void wp_geojson_begin_properties(wp_writer *writer);
