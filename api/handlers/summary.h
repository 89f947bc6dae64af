/* A map's summary. */
#pragma once

#include "catalog/catalog.h"
#include "formats/format.h"

/* Fills in the `facts` of an unpublished snapshot, so that the loop has only to copy them. */
void wp_summary_prepare(wp_snapshot *snapshot, wp_import *import);

void wp_write_summary(wp_writer *writer, const wp_entry *entry);
