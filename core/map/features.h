/* The obstacles, regions or links that lie on a map, in the order in which they were added.
 *
 * The list is copied on write, a page at a time. A zeroed list is empty. Any thread may read or
 * share a list that is not being written. */
#pragma once

#include "base/ref.h"
#include "base/status.h"
#include "geometry/shape.h"

typedef enum wp_feature_kind {
    WP_FEATURE_OBSTACLE, /* lies over all regions */
    WP_FEATURE_REGION,   /* lies over earlier regions */
    WP_FEATURE_LINK,     /* kept in a list of its own */
} wp_feature_kind;

/* A reference-counted object. */
typedef struct wp_feature {
    wp_feature_kind kind;
    wp_shape shape;
    wp_box box;      /* around all that it may cover, in the units of the map's bounds */
    uint64_t serial; /* greater than that of any feature the list or its ancestors had before */
} wp_feature;

typedef WP_ARRAY(const wp_feature *) wp_feature_list;

typedef struct wp_features {
    struct wp_feature_table *table;
    size_t count;
    size_t vertex_count;
    size_t paint_cost; /* the cost of painting them all on a new grid; painting.c maintains it */
} wp_features;

/* Puts a copy of the shape at the end. Its id, if it has one, must be new. */
wp_status wp_features_add(wp_features *features, wp_feature_kind kind, const wp_shape *shape,
                          wp_box box);

/* Returns the feature with that id, or NULL. */
const wp_feature *wp_features_find(const wp_features *features, const char *id);

/* `feature` must be in the list. */
wp_status wp_features_remove(wp_features *features, const wp_feature *feature);

/* Appends the features whose boxes meet `box`, in order. A NULL box takes them all. */
wp_status wp_features_within(const wp_features *features, const wp_box *box,
                             wp_feature_list *found);

/* Appends the features that edits have removed from `before`, and added, to make `after`. */
wp_status wp_features_compare(const wp_features *before, const wp_features *after,
                              wp_feature_list *removed, wp_feature_list *added);

/* Returns a copy in constant time. Writing to either leaves the other unchanged. */
wp_features wp_features_share(const wp_features *features);

static inline bool wp_features_are_shared(const wp_features *a, const wp_features *b)
{
    return a->table == b->table;
}

wp_footprint wp_features_footprint(const wp_features *features);

void wp_features_destroy(wp_features *features);
