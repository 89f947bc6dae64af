/* Making a snapshot that is ready to publish, on any thread: from a file, or by edits of another.
 */
#pragma once

#include "catalog/spaces.h"
#include "formats/format.h"

/* Makes a root of what was read. `summary` is NULL, unless it was read from the store. Returns NULL
 * on failure. */
wp_snapshot *wp_snapshot_import(wp_import *import, const wp_writer *summary,
                                const wp_cancel *cancel);

typedef struct wp_revision {
    /* Set by the caller, on the loop. It releases the two snapshots. */
    wp_snapshot *parent;
    wp_snapshot *snapshot; /* a branch of that */
    json_t *edits;
    bool is_in_world;
    bool is_of_upload; /* see wp_editing */
    bool is_replay;    /* the edits were accepted once, so no budget is held against them */
    const wp_limits *limits;
    const wp_cancel *cancel;
    wp_arena *arena;
    wp_problem *problem;

    bool is_changed; /* if not, `snapshot` is of no use */
    bool is_weighed; /* see exportable.h */
    bool has_new_profiles;
    size_t profiles_edit;
    wp_box touched;
    size_t first_node; /* the graph's nodes from here to `end_node` were added */
    size_t end_node;
} wp_revision;

/* Goes as far as it can without a step that takes longer than `patience`. Returns false if it
 * should be called again with more; true once it is done, or its problem is set. */
bool wp_revision_advance(wp_revision *revision, wp_duration patience);
