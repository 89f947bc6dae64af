/* A map's summary is the JSON that describes it in replies and in the store. The members that a
 * version never changes are written once, on a worker, and kept with its snapshot. */
#pragma once

#include "engine/catalog/catalog.h"
#include "formats/format.h"

/* Gives an unpublished snapshot its notes: the format, rule and warnings of its upload. */
bool wp_summary_take_notes(wp_snapshot *snapshot, const wp_import *import, wp_problem *problem);

/* Takes the notes from the stored summary of the snapshot, or of one of its descendants. */
bool wp_summary_restore_notes(wp_snapshot *snapshot, const wp_writer *summary, wp_problem *problem);

/* Fills in the `facts` of an unpublished snapshot, so that the loop has only to copy them. */
bool wp_summary_prepare(wp_snapshot *snapshot, wp_problem *problem);

/* Writes the summary's members, without braces. A stored summary shows no index and no memory. */
void wp_write_summary(wp_writer *writer, const char *id, const wp_version *version,
                      bool is_for_store);

/* Adds the id's notice, if it has one, to the summary that the writer holds from `start` on. */
void wp_summary_add_notice(const wp_notices *notices, const char *id, wp_writer *writer,
                           size_t start);
