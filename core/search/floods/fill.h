/* A list of what a forward flood has reached, and a flood fill through that list, by queue or by
 * stack. A zeroed fill is empty. */
#pragma once

#include "base/containers/sort.h"
#include "search/floods/flood.h"

typedef struct wp_fill {
    wp_reaches reaches; /* the cheapest first */
    size_t filled_count;

    wp_keyed *by_index;
    bool *is_found;
    wp_indices pending; /* places in `reaches` */
    size_t first_pending;
    size_t first_unfound;
    wp_indices moves;
} wp_fill;

/* Lists what the flood, which is done, has reached. */
wp_status wp_fill_list(wp_fill *fill, const wp_flood *flood);

/* Fills one more place. There must be one left. */
wp_status wp_fill_step(wp_fill *fill, const wp_flood *flood, bool by_stack, wp_observer *observer);

void wp_fill_free(wp_fill *fill);
