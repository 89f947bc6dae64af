/* Edits in JSON. */
#pragma once

#include "engine/tasks/limits.h"
#include "map/draft.h"
#include "json/fields.h"
#include "json/json.h"

typedef struct wp_editing {
    wp_draft draft;
    bool is_in_world;  /* on a grid, unless an edit or a shape says otherwise */
    bool is_of_upload; /* they stand for its costs, profiles and links, which problems then name */
    size_t added_count;
    json_t *profiles; /* the map's; after an edit of them, those that it should have, unchecked */
    size_t profiles_edit; /* the index of the last such edit */
    wp_arena *arena;
    const wp_limits *limits;
    wp_problem *problem;
    bool is_over_budget; /* that is what the problem is */
    size_t shape_count;  /* an edit without shapes counts as one */
} wp_editing;

/* wp_check, for what is done to the draft. */
bool wp_editing_check(wp_editing *editing, wp_status status);

/* Applies a list of edits to the draft. */
bool wp_apply_edits(wp_editing *editing, json_t *edits);

/* Writes the fewest edits that make `after` of its ancestor `before`, with commas between. */
void wp_write_edits(wp_writer *writer, const wp_map *before, json_t *profiles_before,
                    const wp_map *after, json_t *profiles_after);

/* The fields of one edit. */
extern const wp_field wp_edit_item_fields[];
