/* What the API needs of the process that it runs in: a clock, workers, timers and a store.
 *
 * One thread is "the loop". It makes every call into the API and runs every callback, except a
 * task's `work`. The catalog belongs to the loop and workers see only what never changes, so
 * nothing takes a lock. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "base/containers/list.h"
#include "base/meter.h"

#define WP_NS_PER_MS UINT64_C(1000000)

struct wp_store;
struct wp_writer;

/* A time slice: one turn of a task on a thread. */
typedef struct wp_slice {
    uint64_t (*now_ns)(void);
    uint64_t end_ns;
    /* How many tasks wait for a worker. While none does, the slice may go on past `end_ns`. NULL on
     * the loop. */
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
    /* Runs on a worker. Returns true when finished, or false to be given another slice. */
    bool (*work)(wp_task *task, const wp_slice *slice);
    /* Runs on the loop, once the work has finished. */
    void (*then)(wp_task *task);
    bool is_long; /* the work cannot stop at the end of a slice */
    /* These belong to the host. */
    wp_list_node link;
    wp_list_node by_age;
    uint64_t worked_ns;
};

typedef struct wp_timer wp_timer;

struct wp_timer {
    void (*fire)(wp_timer *timer);
    uint64_t due_ns;
    bool is_idle;      /* no work is being waited for, so it may fire early if the process stops */
    wp_list_node link; /* in the host's list; remove it to cancel the timer */
};

typedef struct wp_host wp_host;

struct wp_host {
    uint64_t (*now_ns)(void);               /* any thread */
    size_t (*waiting_count)(wp_host *host); /* of tasks that no worker has yet */
    bool (*is_full)(wp_host *host);         /* if so, new requests that need a worker are refused */
    /* None of these fails, or calls back before it returns. */
    void (*submit)(wp_host *host, wp_task *task);
    /* Takes one task at a time, which runs in one slice and only when nothing else would. */
    void (*submit_idle)(wp_host *host, wp_task *task);
    void (*set_timer)(wp_host *host, wp_timer *timer);
    void (*write_metrics)(wp_host *host, struct wp_writer *out);
    size_t worker_count;
    size_t max_connections;  /* 0 if there is no such bound */
    wp_meter *request_meter; /* of the bodies, JSON and replies of all requests in flight */
    uint64_t inline_ns;      /* how long a small request may run on the loop */
    size_t search_bytes;     /* the bound on the memory of all running searches */
    size_t cache_bytes;      /* the bound on the memory of maps and their artifacts */
    size_t index_bytes;      /* the bound on the indexes of one map; with 0, none is built */

    struct wp_store *store;    /* NULL if maps are kept in memory alone */
    uint64_t (*date_ms)(void); /* since 1970 */
    uint64_t seed;             /* differs from that of any other process on the store */
};

/* Makes the timer fire by `due_ns`: it is set, unless it is due sooner already. */
static inline void wp_timer_set_by(wp_host *host, wp_timer *timer, void (*fire)(wp_timer *timer),
                                   uint64_t due_ns)
{
    if (!wp_list_node_is_listed(&timer->link) || timer->due_ns > due_ns) {
        wp_list_remove(&timer->link);
        *timer = (wp_timer){.fire = fire, .due_ns = due_ns};
        host->set_timer(host, timer);
    }
}
