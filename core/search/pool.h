/* A pool of searches whose scratch memory is kept between uses, with a bound on the memory that
 * they hold together. Any thread may borrow and return. */
#pragma once

#include "search/search.h"

typedef struct wp_search_pool wp_search_pool;

/* Keeps up to `idle_count` searches between uses. NULL when memory runs out. */
wp_search_pool *wp_search_pool_create(size_t idle_count, size_t limit_bytes);

/* Every search must have been returned. Accepts NULL. */
void wp_search_pool_destroy(wp_search_pool *pool);

/* NULL when memory runs out. */
wp_search *wp_search_borrow(wp_search_pool *pool);

/* Accepts NULL. */
void wp_search_return(wp_search *search);

/* Counts the memory that a borrowed search has grown to. Returns WP_SCRATCH_FULL if that breaks
 * the bound. */
wp_status wp_search_pool_count(wp_search *search);
