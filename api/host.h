/* What the API needs of the process that it runs in: a clock, workers, timers, a store.
 *
 * One thread is "the loop". It makes every call into the API and runs every callback, except a
 * task's `work`. The catalog belongs to the loop and workers see only what never changes, so
 * nothing takes a lock. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "base/containers/list.h"
#include "base/meter.h"
#include "store.h"

#define WP_NS_PER_MS UINT64_C(1000000)

/* One turn of a task on a thread. */
typedef struct wp_slice {
    uint64_t (*now_ns)(void);
    uint64_t end_ns;
    /* How many tasks wait for a worker; with none, the turn may go on. NULL on the loop. */
    const atomic_size_t *waiting;
    /* On the loop: work that does not finish in this slice will have to queue. */
    bool is_backlogged;
} wp_slice;

static inline bool wp_slice_is_over(const wp_slice *slice, uint64_t now_ns)
{
    return now_ns >= slice->end_ns &&
           (!slice->waiting || atomic_load_explicit(slice->waiting, memory_order_relaxed) > 0);
}

static inline bool wp_slice_is_on_loop(const wp_slice *slice)
{
    return slice->waiting == NULL;
}

typedef struct wp_task wp_task;

struct wp_task {
    /* On a worker. Returns true when finished, or false to be given another slice. */
    bool (*work)(wp_task *task, const wp_slice *slice);
    /* On the loop, once it has finished. */
    void (*then)(wp_task *task);
    bool is_long; /* it cannot stop at the end of a slice */
    /* The host's. */
    wp_list_node link;
    wp_list_node by_age;
    uint64_t worked_ns;
};

typedef struct wp_timer wp_timer;

struct wp_timer {
    void (*fire)(wp_timer *timer);
    uint64_t due_ns;
    bool is_idle; /* nothing is being done meanwhile, so it may ring early if the process stops */
    wp_list_node link; /* the host's; remove it to call the timer off */
};

typedef struct wp_host wp_host;

struct wp_host {
    uint64_t (*now_ns)(void);               /* any thread */
    size_t (*waiting_count)(wp_host *host); /* of tasks that no worker has yet */
    bool (*is_full)(wp_host *host);         /* so new requests that need a worker are turned away */
    /* None of these fails, or calls back before it returns. */
    void (*submit)(wp_host *host, wp_task *task);
    /* For one task at a time, which runs in one slice and only when nothing else would. */
    void (*submit_idle)(wp_host *host, wp_task *task);
    void (*set_timer)(wp_host *host, wp_timer *timer);
    void (*write_metrics)(wp_host *host, wp_writer *out);
    size_t worker_count;
    size_t max_connections;  /* 0 if there is no such bound */
    wp_meter *request_meter; /* of the bodies, JSON and replies of all requests in flight */
    uint64_t inline_ns;      /* how long a small request may run on the loop */
    size_t search_bytes;     /* the bound on the memory of all running searches */
    size_t cache_bytes;      /* and on that of maps and their spaces */

    size_t index_bytes; /* the most for the indexes of one map; with 0, none is built */

    wp_store *store;           /* NULL if maps are kept in memory alone */
    uint64_t (*date_ms)(void); /* since 1970 */
    uint64_t seed;             /* differs from that of any other process on the store */
};
