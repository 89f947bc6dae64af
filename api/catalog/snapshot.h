/* One version of a map with all that the API keeps beside it.
 *
 * A job holds a reference for as long as it runs, so it finishes on the version that it began
 * with. Derived spaces are cached here, not under an id and version, so a map that is deleted and
 * made again can never meet those of its namesake. */
#pragma once

#include "base/list.h"
#include "base/references.h"
#include "map/recipe.h"
#include "wire/json.h"

typedef struct wp_snapshot {
    /* Any thread, once published. */
    wp_references references;
    wp_map *map;
    wp_prices prices; /* the map's own */
    json_t *profiles; /* an object, in `arena` */
    wp_recipe default_recipe;
    wp_arena arena;
    wp_writer facts; /* the members of the summary that never change */

    /* The loop alone, once published. See spaces.h. */
    wp_link spaces;
} wp_snapshot;

/* Takes over `map`, even on failure. NULL when memory runs out. */
wp_snapshot *wp_snapshot_create(wp_map *map);

wp_snapshot *wp_snapshot_retain(wp_snapshot *snapshot);

/* Any thread. Accepts NULL. */
void wp_snapshot_release(wp_snapshot *snapshot);

size_t wp_snapshot_held_bytes(const wp_snapshot *snapshot);
