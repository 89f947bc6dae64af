/* The table of map formats. A new format needs one row here. */
#pragma once

#include "formats/reader.h"

/* Formats are tried in this order. `native` takes any JSON that no other format recognises, and
 * `text` takes anything else. Each row has a `wp_NAME_format`, in a file or a folder of that
 * name. */
/* clang-format off */
#define WP_FORMATS(X) \
    X(png) \
    X(pnm) \
    X(geojson) \
    X(tiled) \
    X(ldtk) \
    X(native) \
    X(movingai) \
    X(polyanya) \
    X(obj) \
    X(detour) \
    X(ros) \
    X(csv) \
    X(text)
/* clang-format on */

#define WP_DECLARE_FORMAT(name) extern const wp_format wp_##name##_format;
WP_FORMATS(WP_DECLARE_FORMAT)
#undef WP_DECLARE_FORMAT

/* The formats' names, in that order, and then NULL. */
extern const char *const wp_format_names[];

/* The format whose files have this extension, dot included; NULL if there is none. */
const wp_format *wp_format_of_extension(const char *extension);

/* Whether an extension is among any format's `companion_extensions`. */
bool wp_is_companion_extension(const char *extension);

/* The format at a place in WP_FORMATS; NULL past the last. */
const wp_format *wp_format_at(size_t index);
