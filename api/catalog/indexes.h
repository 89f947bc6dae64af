/* The indexes of one version of a map, one for each of its profiles that can have one. */
#pragma once

#include "catalog/query_filter.h"
#include "map/monotone_diff.h"
#include "search/index.h"

/* A reference-counted object, which does not change once it is built. */
typedef struct wp_indexes {
    const wp_map *map;
    size_t bytes;
    size_t count;
    struct wp_indexed {
        wp_space_key space_key;
        const wp_index *index;
    } items[];
} wp_indexes;

/* What a job may use of them. A zeroed one has none. */
typedef struct wp_index_ref {
    const wp_indexes *indexes;      /* a reference */
    wp_monotone_diff monotone_diff; /* from their map to the job's */
} wp_index_ref;

/* Those of the snapshot, or else of its origin if they can serve it. On the loop. */
wp_index_ref wp_indexes_borrow(wp_snapshot *snapshot);

/* Sets the options' `index` and `is_stricter` for an agent on `space`. Any thread. */
void wp_indexes_choose(const wp_index_ref *index_ref, const wp_query_filter *agent,
                       const wp_space *space, wp_path_options *options);

/* A snapshot's indexes while they are built. A zeroed one is empty. */
typedef struct wp_index_plan {
    WP_ARRAY(struct wp_index_subject) subjects;
    wp_indexes *indexes;
    atomic_size_t built_bytes; /* of those that are finished; any thread */
} wp_index_plan;

/* Finds what there is to index. On the loop. Free the plan even after a failure. */
wp_status wp_index_plan_create(wp_index_plan *plan, wp_snapshot *snapshot);

/* Builds as many as fit in the budget's bytes together. Any thread. */
void wp_index_plan_build(wp_index_plan *plan, wp_index_budget budget);

void wp_index_plan_free(wp_index_plan *plan);
