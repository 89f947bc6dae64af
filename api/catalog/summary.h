/* A map's summary. */
#pragma once

#include "catalog/catalog.h"
#include "formats/format.h"

/* Gives an unpublished snapshot the notes of its upload. */
bool wp_summary_take_notes(wp_snapshot *snapshot, const wp_import *import, wp_problem *problem);

/* The same, from a summary that was written of it or of a descendant. */
bool wp_summary_restore_notes(wp_snapshot *snapshot, const wp_writer *summary, wp_problem *problem);

/* Fills in the `facts` of an unpublished snapshot, so that the loop has only to copy them. */
bool wp_summary_prepare(wp_snapshot *snapshot, wp_problem *problem);

/* Writes the members. As the store has it, a map takes no memory. */
void wp_write_summary(wp_writer *writer, const char *id, const wp_version *version,
                      bool is_for_store);
