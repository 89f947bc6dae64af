/* Indexes as artifacts. A root has one such artifact, with an index for each of its profiles that
 * can have one. The root's descendants borrow them for as long as their edits only make the map
 * stricter, since an index's costs are then lower bounds, and its untouched paths stand. */
#pragma once

#include "engine/catalog/snapshot.h"
#include "engine/queries/filter.h"
#include "search/index.h"

/* The indexes of one root. A reference-counted object, which does not change once it is built. */
typedef struct wp_indexes wp_indexes;

/* NULL unless the snapshot itself has indexes that are built. On the loop. */
const wp_indexes *wp_indexes_of(const wp_snapshot *snapshot);

/* The indexes that a request may use. A zeroed one has none. */
typedef struct wp_index_ref {
    const wp_indexes *indexes;      /* a reference */
    wp_monotone_diff monotone_diff; /* from their map to the request's */
} wp_index_ref;

/* The snapshot's indexes, or else its origin's if those can serve it. On the loop. */
wp_index_ref wp_indexes_borrow(wp_snapshot *snapshot);

/* Sets the options' `index` and `is_stricter` for a query on `space`. Any thread. */
void wp_indexes_choose(const wp_index_ref *index_ref, const wp_query_filter *filter,
                       const wp_space *space, wp_path_options *options);

/* The functions below build the artifact, and are for the loop. */

/* The absent artifact of a root that has no indexes. NULL when memory runs out. */
wp_artifact *wp_indexes_plan(wp_snapshot *root);

/* Adds a profile to those that are to be indexed. Takes over `filter`, even on failure. */
wp_status wp_indexes_add_profile(wp_artifact *artifact, wp_snapshot *root, wp_query_filter *filter);

/* Builds as many of the indexes as fit in `budget_bytes` together. The requester is woken with
 * WP_NOT_INDEXED if that is none. */
void wp_indexes_build(wp_artifact *artifact, wp_cache *cache, wp_snapshot *root,
                      size_t budget_bytes, const wp_requester *requester);

/* The memory that a running build may yet take, beyond what is counted already. */
size_t wp_indexes_promised_bytes(const wp_artifact *artifact);
