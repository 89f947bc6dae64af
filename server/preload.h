/* --maps: uploads a folder's map files, as a client would, but with a fingerprint of each. A file
 * replaces a stored map only where that loses no write, and the log and the map's summary tell of
 * each that is not what the folder has. */
#pragma once

#include <uv.h>

#include "api.h"

/* Runs the loop until they are all in, or until it sets `is_stopping`. A file that fails is logged
 * and skipped; the result is false only if the folder cannot be read. `store` may be NULL. */
bool wp_preload(wp_api *api, wp_store *store, uv_loop_t *loop, const char *folder,
                const wp_limits *limits, const bool *is_stopping);
