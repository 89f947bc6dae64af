/* The obstacles, regions or links that lie on a map, in the order that they were put there.
 *
 * The list is copied on write, a page at a time. A zeroed one is empty. One that is not being
 * written may be read, and shared, from any thread. */
#pragma once

#include "base/ref.h"
#include "base/status.h"
#include "geometry/shape.h"

typedef enum wp_feature_kind {
    WP_FEATURE_OBSTACLE, /* lies over all regions */
    WP_FEATURE_REGION,   /* lies over earlier ones */
    WP_FEATURE_LINK,     /* kept in a list of its own */
} wp_feature_kind;

/* A reference-counted object. */
typedef struct wp_feature {
    wp_feature_kind kind;
    wp_shape shape;
    wp_box box;      /* around all that it may cover, in the units of the map's bounds */
    uint64_t serial; /* greater than those of all that the list, or its ancestors, had before */
} wp_feature;

typedef WP_ARRAY(const wp_feature *) wp_feature_list;

typedef struct wp_features {
    struct wp_feature_book *book;
    size_t count;
    size_t vertex_count;
    size_t paint_cost; /* of painting them all on a new grid; painting.h keeps it */
} wp_features;

/* Puts a copy of the shape at the end. Its id, if it has one, must be new. */
wp_status wp_features_add(wp_features *features, wp_feature_kind kind, const wp_shape *shape,
                          wp_box box);

/* NULL if there is none. */
const wp_feature *wp_features_find(const wp_features *features, const char *id);

/* `feature` is one of the list's. */
wp_status wp_features_remove(wp_features *features, const wp_feature *feature);

/* Appends those whose boxes meet `box`, in their order; with NULL, all. */
wp_status wp_features_within(const wp_features *features, const wp_box *box,
                             wp_feature_list *found);

/* Appends what edits have taken out of `before`, and put in, to make `after`. */
wp_status wp_features_compare(const wp_features *before, const wp_features *after,
                              wp_feature_list *removed, wp_feature_list *added);

/* The same list, in constant time. Writing to either leaves the other alone. */
wp_features wp_features_share(const wp_features *features);

static inline bool wp_features_are_shared(const wp_features *a, const wp_features *b)
{
    return a->book == b->book;
}

wp_footprint wp_features_footprint(const wp_features *features);

void wp_features_destroy(wp_features *features);
