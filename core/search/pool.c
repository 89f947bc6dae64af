#include "search/pool.h"

/* An idle search keeps at most enough memory for every node of a 1024 x 1024 grid. What it keeps
 * counts against its next user, so it is also held well within the pool's bound. */
enum {
    KEPT_BYTES = 32 << 20
};

struct wp_search_pool {
    size_t limit_bytes;
    atomic_size_t borrowed_bytes;
    size_t idle_count;
    _Atomic(wp_search *) idle[];
};

static size_t held_bytes(const wp_search *search)
{
    return search->arena.total_bytes + wp_ref_bytes(search->retained) +
           wp_nodes_held_bytes(&search->nodes) + WP_ARRAY_BYTES(&search->open.heap) +
           WP_ARRAY_BYTES(&search->scratch) + WP_ARRAY_BYTES(&search->chain) +
           WP_ARRAY_BYTES(&search->turns) + WP_ARRAY_BYTES(&search->path.points) +
           WP_ARRAY_BYTES(&search->joined.points) +
           WP_ARRAY_BYTES(&search->earlier_legs.path.points);
}

static void destroy_search(wp_search *search)
{
    if (search) {
        wp_arena_free(&search->arena);
        wp_nodes_free(&search->nodes);
        WP_ARRAY_FREE(&search->open.heap);
        WP_ARRAY_FREE(&search->scratch);
        WP_ARRAY_FREE(&search->chain);
        WP_ARRAY_FREE(&search->turns);
        WP_ARRAY_FREE(&search->components);
        wp_path_free(&search->path);
        wp_path_free(&search->joined);
        wp_path_free(&search->earlier_legs.path);
        wp_free(search);
    }
}

wp_search_pool *wp_search_pool_create(size_t idle_count, size_t limit_bytes)
{
    wp_search_pool *pool = wp_allocate_zeroed(1, sizeof *pool + idle_count * sizeof pool->idle[0]);
    if (pool) {
        pool->limit_bytes = limit_bytes;
        pool->idle_count = idle_count;
    }
    return pool;
}

void wp_search_pool_destroy(wp_search_pool *pool)
{
    for (size_t i = 0; pool && i < pool->idle_count; i++) {
        destroy_search(atomic_load(&pool->idle[i]));
    }
    wp_free(pool);
}

wp_search *wp_search_borrow(wp_search_pool *pool)
{
    for (size_t i = 0; i < pool->idle_count; i++) {
        wp_search *search = atomic_exchange(&pool->idle[i], NULL);
        if (search) {
            return search;
        }
    }
    wp_search *search = WP_NEW(wp_search);
    if (search) {
        search->pool = pool;
    }
    return search;
}

void wp_search_return(wp_search *search)
{
    if (!search) {
        return;
    }
    wp_search_pool *pool = search->pool;
    wp_search_end(search);
    if (search->counted_bytes > 0) {
        atomic_fetch_sub(&pool->borrowed_bytes, search->counted_bytes);
        search->counted_bytes = 0;
    }
    size_t bytes = held_bytes(search);
    bool is_kept = bytes <= KEPT_BYTES && bytes <= pool->limit_bytes / pool->idle_count / 2;
    for (size_t i = 0; is_kept && i < pool->idle_count; i++) {
        wp_search *none = NULL;
        if (atomic_compare_exchange_strong(&pool->idle[i], &none, search)) {
            return;
        }
    }
    destroy_search(search);
}

wp_status wp_search_pool_count(wp_search *search)
{
    size_t bytes = held_bytes(search);
    if (bytes <= search->counted_bytes) {
        return WP_OK;
    }
    size_t growth = bytes - search->counted_bytes;
    search->counted_bytes = bytes;
    size_t total = atomic_fetch_add(&search->pool->borrowed_bytes, growth) + growth;
    return total > search->pool->limit_bytes ? WP_SCRATCH_FULL : WP_OK;
}
