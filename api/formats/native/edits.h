/* Reads edits from JSON and applies them to a draft, and writes the difference between two maps as
 * edits. */
#pragma once

#include "engine/tasks/limits.h"
#include "map/draft.h"
#include "json/fields.h"
#include "json/json.h"

typedef struct wp_editing {
    wp_draft draft;
    bool is_in_world;  /* on a grid, unless an edit or a shape says otherwise */
    bool is_of_upload; /* the edits stand for an upload's fields, which problems then name */
    size_t added_count;
    json_t *profiles;     /* the map's profiles, with any edits applied but not yet checked */
    size_t profiles_edit; /* the index of the last edit of the profiles */
    wp_arena *arena;
    const wp_limits *limits;
    wp_problem *problem;
    bool is_over_budget; /* the problem is that the work budget ran out */
    size_t shape_count;  /* an edit without shapes counts as one */
} wp_editing;

/* As wp_check, for an operation on the draft. Also sets `is_over_budget`. */
bool wp_editing_check(wp_editing *editing, wp_status status);

/* Applies a list of edits to the draft. */
bool wp_apply_edits(wp_editing *editing, json_t *edits);

/* Writes the fewest edits that turn `before` into its descendant `after`, with commas between. */
void wp_write_edits(wp_writer *writer, const wp_map *before, json_t *profiles_before,
                    const wp_map *after, json_t *profiles_after);

/* The fields of one edit. */
extern const wp_field wp_edit_item_fields[];
