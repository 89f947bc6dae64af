/* Makes a snapshot that is ready to publish, either from a file or by editing another snapshot. Any
 * thread may call these functions. */
#pragma once

#include "engine/artifacts/spaces.h"
#include "formats/format.h"

/* Makes a root from a map that has been read. `summary` is NULL unless the map came from the store.
 * Returns NULL on failure. */
wp_snapshot *wp_snapshot_import(wp_import *import, const wp_writer *summary,
                                const wp_cancel *cancel);

/* A revision is a list of edits that is being applied to a snapshot. */
typedef struct wp_revision {
    /* The caller sets these members on the loop, and releases the two snapshots afterwards. */
    wp_snapshot *parent;
    wp_snapshot *snapshot; /* A branch of `parent`, which gets the result. */
    json_t *edits;
    bool is_in_world;
    bool is_of_upload; /* See wp_editing. */
    bool is_replay;    /* The edits were accepted once, so no budget is held against them. */
    const wp_limits *limits;
    const wp_cancel *cancel;
    wp_arena *arena;
    wp_problem *problem;

    bool is_changed;        /* If it is false, `snapshot` is of no use. */
    bool is_export_checked; /* See exportable.h. */
    bool has_new_profiles;
    size_t profiles_edit;
    wp_box touched;
    size_t first_node; /* The edits added a graph's nodes from this one up to `end_node`. */
    size_t end_node;
} wp_revision;

/* Returns false if the next step would take longer than `longest`, and must then be called again.
 * Returns true once the revision is done or its problem is set. */
bool wp_revision_advance(wp_revision *revision, wp_duration longest);
