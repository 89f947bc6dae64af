/* --maps: uploads a folder's map files as a client would, but with a fingerprint of each. A file
 * replaces a stored map only if that loses no write. Where a stored map differs from the folder,
 * the log and the map's summary say so. */
#pragma once

#include <uv.h>

#include "api.h"

/* Runs the loop until all files are loaded or `is_stopping` is set. A file that fails is logged and
 * skipped. Returns false only if the folder cannot be read. `store` may be NULL. */
bool wp_preload(wp_api *api, wp_store *store, uv_loop_t *loop, const char *folder,
                const wp_limits *limits, const bool *is_stopping);
