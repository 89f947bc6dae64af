#include "resident.h"

#include <malloc.h>

#include "base/compiler.h"
#include "base/memory.h"

enum {
    CHECK_EVERY_MS = 10,
    REST_PER_TRIM = 10, /* times as long as the trim took */
    SLACK_SHARE = 32,   /* of the cache */
    LEAST_TOP_BYTES = 256 << 10,
    MOST_TOP_BYTES = 64 << 20
};

static size_t resident_bytes(void)
{
    size_t bytes = 0;
    uv_resident_set_memory(&bytes);
    return bytes;
}

/* The part of the process that Waypost's own code does not hold. */
static size_t unused_bytes(size_t process_bytes)
{
    size_t held = wp_memory_held_bytes();
    return process_bytes > held ? process_bytes - held : 0;
}

static bool trim(wp_task *task, const wp_slice *slice)
{
    (void)slice;
    wp_memory_trim();
    WP_CONTAINER(task, wp_resident, trim)->least_unused_bytes = unused_bytes(resident_bytes());
    return true;
}

static void after_trimming(wp_task *task)
{
    wp_resident *resident = WP_CONTAINER(task, wp_resident, trim);
    resident->next_check_ms =
        uv_now(resident->pool->loop) + REST_PER_TRIM * task->worked_ns / WP_NS_PER_MS;
}

/* This runs after each turn of the loop, so a daemon with nothing to do is not woken for it. */
static void check_for_trim(uv_check_t *check)
{
    wp_resident *resident = WP_CONTAINER(check, wp_resident, check);
    uint64_t now_ms = uv_now(check->loop);
    if (now_ms < resident->next_check_ms || wp_memory_held_bytes() < resident->cache_bytes / 4) {
        return;
    }
    resident->next_check_ms = now_ms + CHECK_EVERY_MS;
    size_t process_bytes = resident_bytes();
    size_t unused = unused_bytes(process_bytes);
    if (unused < resident->least_unused_bytes) {
        resident->least_unused_bytes = unused;
    }
    if (process_bytes > resident->idle_bytes + resident->cache_bytes &&
        unused - resident->least_unused_bytes > resident->cache_bytes / SLACK_SHARE) {
        resident->next_check_ms = UINT64_MAX;
        wp_pool_submit(resident->pool, &resident->trim);
    }
}

/* malloc_trim does not release the free memory at the top of a thread's heap, which glibc lets grow
 * to 64 MiB. That is too much beside a small cache, so the limit is lowered. As in glibc's default
 * rule, blocks of half the limit or more are mapped separately. */
static void limit_heap_tops(size_t bytes)
{
#ifdef __GLIBC__
    if (bytes < MOST_TOP_BYTES) {
        int top_bytes = bytes < LEAST_TOP_BYTES ? LEAST_TOP_BYTES : (int)bytes;
        mallopt(M_TRIM_THRESHOLD, top_bytes);
        mallopt(M_MMAP_THRESHOLD, top_bytes / 2);
    }
#else
    (void)bytes;
#endif
}

void wp_resident_watch(wp_resident *resident, wp_pool *pool, size_t cache_bytes)
{
    size_t idle_bytes = resident_bytes();
    *resident = (wp_resident){.pool = pool,
                              .cache_bytes = cache_bytes,
                              .idle_bytes = idle_bytes,
                              .least_unused_bytes = unused_bytes(idle_bytes),
                              .trim = {.work = trim, .then = after_trimming}};
    /* The loop and the idle thread have heaps too. All the tops together get twice the slack. */
    limit_heap_tops(2 * (cache_bytes / SLACK_SHARE) / (pool->worker_count + 2));
    uv_check_init(pool->loop, &resident->check);
    uv_check_start(&resident->check, check_for_trim);
    uv_unref((uv_handle_t *)&resident->check);
}
