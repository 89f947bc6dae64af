/* The engine moves a stored map's texts to and from the store, but cannot read or write them. The
 * layer above gives it these functions for that. */
#pragma once

#include "base/cancel.h"
#include "engine/base/problem.h"
#include "engine/catalog/catalog.h"
#include "engine/tasks/limits.h"

/* Stored edits that are being applied to a snapshot. One worker at a time uses it. */
typedef struct wp_replay {
    const wp_writer *edits;
    wp_snapshot *parent;
    wp_snapshot *snapshot; /* A branch of `parent`, which gets the result. */
    const wp_limits *limits;
    const wp_cancel *cancel;
    wp_problem *problem;
    wp_arena arena;
    void *progress; /* The codec's state between calls, in the arena. */

    bool is_changed; /* If it is false, `snapshot` is of no use. */
    wp_box touched;
} wp_replay;

typedef struct wp_map_codec {
    /* Makes a root from a stored base, on a worker. Returns NULL, with the problem set, if it
     * cannot. */
    wp_snapshot *(*read_base)(wp_text base, const wp_writer *summary, const wp_limits *limits,
                              const wp_cancel *cancel, wp_problem *problem);
    /* Returns false if a step would take longer than `longest`, and must then be called again.
     * Returns true once the replay is done or its problem is set. */
    bool (*replay)(wp_replay *replay, wp_duration longest);
    /* Writes the summary that is stored with a version, on the loop. */
    void (*write_summary)(wp_writer *writer, const char *id, const wp_version *version);
} wp_map_codec;
