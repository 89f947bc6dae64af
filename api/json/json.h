/* Reading JSON with jansson, into an arena and within a budget.
 *
 * A small body can parse into a large tree (1 MiB of "{}," takes 82 MB), so the tree is bounded
 * too. Trees are never changed, and never given to json_decref: they end with their arena. Any
 * thread may parse, and many may read one tree. */
#pragma once

#include <jansson.h>

#include "base/containers/arena.h"
#include "json/problem.h"

/* Call once, before any other thread exists. */
void wp_json_setup(void);

/* Any JSON value, after an optional BOM. `limit_bytes` bounds the whole arena. NULL on failure. */
json_t *wp_json_parse(wp_arena *arena, wp_text text, size_t limit_bytes, wp_problem *problem);

/* Parses what a writer holds, unless the writer has a fault. Frees the writer. */
json_t *wp_json_parse_written(wp_arena *arena, wp_writer *text, size_t limit_bytes,
                              wp_problem *problem);

/* The list [x, y], as if it had been parsed. NULL on failure. */
json_t *wp_json_pair(wp_arena *arena, wp_point pair, wp_problem *problem);

void wp_write_json(wp_writer *writer, json_t *value);

/* A short excerpt of a value, for a message. Use it as `wp_json_show(value).text`, within the call
 * that takes it. A NULL value stands for a missing member. */
typedef struct wp_shown {
    char text[80];
} wp_shown;

wp_shown wp_json_show(json_t *value);
