#include "maps/revision.h"

#include "formats/native/edits.h"
#include "maps/document.h"
#include "maps/exportable.h"
#include "maps/profiles.h"
#include "maps/summary.h"

wp_snapshot *wp_snapshot_import(wp_import *import, const wp_writer *summary,
                                const wp_cancel *cancel)
{
    wp_problem *problem = import->problem;
    wp_snapshot *snapshot = wp_snapshot_create();
    wp_map *map = NULL;
    if (!wp_check_memory(problem, snapshot) || !wp_import_create_map(import, cancel, &map)) {
        wp_snapshot_release(snapshot);
        return NULL;
    }
    wp_snapshot_set_map(snapshot, map);
    wp_measure_faces(snapshot);
    wp_preparation how = {wp_build_within(import->limits, cancel), WP_LENGTHY, summary != NULL};
    bool is_unfinished = false;
    if (!wp_profiles_set(snapshot, import->options, import->limits, problem) ||
        (!summary && !wp_check_exportable(snapshot, import->limits, problem)) ||
        !wp_profiles_prepare(snapshot, &how, import->limits, &is_unfinished, problem) ||
        !(summary ? wp_summary_restore_notes(snapshot, summary, problem)
                  : wp_summary_take_notes(snapshot, import, problem)) ||
        !wp_summary_prepare(snapshot, problem)) {
        wp_snapshot_release(snapshot);
        return NULL;
    }
    return snapshot;
}

static size_t budget_for(const wp_revision *revision, wp_duration longest)
{
    enum {
        INSTANT_CELLS = 1 << 12,
        BRIEF_CELLS = 1 << 20,
        MOST_GRIDS = 8
    };
    if (longest == WP_INSTANT) {
        return INSTANT_CELLS;
    }
    if (longest == WP_BRIEF) {
        return BRIEF_CELLS;
    }
    return revision->is_replay ? SIZE_MAX / 2
                               : MOST_GRIDS * revision->limits->max_grid_cells + BRIEF_CELLS;
}

static bool blame_profiles_edit(const wp_revision *revision)
{
    return !revision->is_of_upload &&
           wp_fail_within(revision->problem, "edits[%zu]", revision->profiles_edit);
}

static bool apply_to_draft(wp_revision *revision, wp_editing *editing, wp_duration longest)
{
    wp_draft *draft = &editing->draft;
    wp_snapshot *snapshot = revision->snapshot;
    const wp_map *before = revision->parent->map;
    bool is_graph = before->kind == WP_MAP_GRAPH;
    if (!wp_editing_check(editing, wp_draft_begin(draft, before, budget_for(revision, longest)))) {
        return false;
    }
    revision->first_node = is_graph ? wp_draft_node_span(draft) : 0;
    if (!wp_apply_edits(editing, revision->edits)) {
        return false;
    }
    revision->end_node = is_graph ? wp_draft_node_span(draft) : 0;
    revision->is_changed = draft->is_changed;
    revision->touched = draft->touched;
    revision->has_new_profiles = editing->profiles != wp_snapshot_profiles(revision->parent);
    revision->profiles_edit = editing->profiles_edit;
    const wp_map *map = NULL;
    if (!wp_editing_check(editing, wp_draft_finish(draft, &map))) {
        return false;
    }
    wp_snapshot_set_map(snapshot, map);
    snapshot->faces_bytes = revision->parent->faces_bytes;
    snapshot->shape_count += editing->shape_count;
    wp_upload_request profiles = {.profiles = {.json = editing->profiles}};
    return !revision->has_new_profiles ||
           wp_profiles_set(snapshot, &profiles, revision->limits, editing->problem) ||
           blame_profiles_edit(revision);
}

/* Returns false if the edits need more time than `longest` allows. */
static bool apply(wp_revision *revision, wp_duration longest)
{
    wp_editing editing = {.profiles = wp_snapshot_profiles(revision->parent),
                          .is_in_world = revision->is_in_world,
                          .is_of_upload = revision->is_of_upload,
                          .arena = revision->arena,
                          .limits = revision->limits,
                          .problem = revision->problem};
    bool is_done = apply_to_draft(revision, &editing, longest) || !editing.is_over_budget ||
                   longest == WP_LENGTHY;
    wp_draft_free(&editing.draft);
    if (!is_done) {
        revision->problem->code = WP_NO_PROBLEM;
    }
    return is_done;
}

bool wp_revision_advance(wp_revision *revision, wp_duration longest)
{
    wp_snapshot *snapshot = revision->snapshot;
    wp_problem *problem = revision->problem;
    if (!snapshot->map && !apply(revision, longest)) {
        return false;
    }
    if (problem->code != WP_NO_PROBLEM || !revision->is_changed) {
        return true;
    }
    if (!revision->is_replay && !revision->is_export_checked) {
        revision->is_export_checked = wp_check_still_exportable(snapshot, revision->parent,
                                                                revision->limits, longest, problem);
        if (!revision->is_export_checked || problem->code != WP_NO_PROBLEM) {
            return revision->is_export_checked;
        }
    }
    /* A new profile is tried in full, so that an impossible one is refused now and not at a query.
     */
    wp_preparation how = {wp_build_within(revision->limits, revision->cancel), longest,
                          revision->is_replay || !revision->has_new_profiles};
    bool is_unfinished = false;
    if (!wp_profiles_prepare(snapshot, &how, revision->limits, &is_unfinished, problem)) {
        if (revision->has_new_profiles) {
            blame_profiles_edit(revision);
        }
        return true;
    }
    if (!is_unfinished) {
        wp_summary_prepare(snapshot, problem);
    }
    return !is_unfinished;
}
