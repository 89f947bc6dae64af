/* Canonical Dijkstra: flooding squares of one price, a run of cells at a time. */
#pragma once

#include "grid/move_model.h"
#include "grid/search/distance_field.h"
#include "search/floods/buckets.h"

/* Takes cells from the queue, none of which is a source, and floods on from them until `work` is
 * used up. If some work is left, the queue is empty. The move model must be plain and able to
 * prune. */
wp_status wp_canonical_dijkstra(wp_grid_field *field, const wp_move_model *move_model,
                                wp_buckets *queue, int64_t *work);
