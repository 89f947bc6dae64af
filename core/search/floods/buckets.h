/* A bucket queue, which gives items out in the order of their costs, to within the width of a
 * bucket.
 *
 * That is all the order that Dijkstra's algorithm needs if no edge is cheaper than the width,
 * since nothing in a bucket can then improve on anything else in it. (Dinitz, 1978.) The buckets
 * span a limited range of costs, and whatever lies beyond waits in a heap, so edges may be
 * arbitrarily expensive. */
#pragma once

#include "base/containers/heap.h"

enum {
    WP_BUCKET_COUNT = 1024
};

typedef struct wp_queued {
    double cost;
    uint32_t item;
    uint32_t next; /* in its bucket, or among the spare entries; 0 after the last */
} wp_queued;

/* A zeroed queue is empty. Set its `density` before use. */
typedef struct wp_buckets {
    double density; /* buckets for each unit of cost; INFINITY gives the exact order */
    double base;    /* the cost at which the first bucket begins */
    uint32_t current;
    uint32_t spare;
    WP_ARRAY(wp_queued) entries; /* entries 1 to `count` have been used; entry 0 never is */
    wp_heap later;
    uint64_t filled[WP_BUCKET_COUNT / 64];
    uint32_t firsts[WP_BUCKET_COUNT];
} wp_buckets;

/* Makes room for `extra` pushes, and for any takes. */
WP_INLINE bool wp_buckets_reserve(wp_buckets *queue, size_t extra)
{
    return WP_RESERVE(&queue->entries, queue->later.count + extra + 1) &&
           wp_heap_reserve(&queue->later, extra);
}

WP_INLINE void wp_buckets_put(wp_buckets *queue, uint32_t bucket, double cost, uint32_t item)
{
    uint32_t place = queue->spare;
    if (place != 0) {
        queue->spare = queue->entries.items[place].next;
    } else {
        place = (uint32_t)++queue->entries.count;
    }
    queue->entries.items[place] = (wp_queued){cost, item, queue->firsts[bucket]};
    queue->firsts[bucket] = place;
    queue->filled[bucket / 64] |= UINT64_C(1) << bucket % 64;
}

/* The cost must be no less than that of the last item taken. */
WP_INLINE void wp_buckets_push(wp_buckets *queue, double cost, uint32_t item)
{
    double bucket = (cost - queue->base) * queue->density;
    if (bucket < WP_BUCKET_COUNT) {
        wp_buckets_put(queue, (uint32_t)bucket, cost, item);
    } else {
        wp_heap_push(&queue->later, wp_heap_key_of(cost, item));
    }
}

/* For wp_buckets_take alone. */
bool wp_buckets_advance(wp_buckets *queue);

/* Returns false if the queue is empty. */
WP_INLINE bool wp_buckets_take(wp_buckets *queue, wp_queued *taken)
{
    if (queue->firsts[queue->current] == 0 && !wp_buckets_advance(queue)) {
        return false;
    }
    uint32_t place = queue->firsts[queue->current];
    *taken = queue->entries.items[place];
    queue->firsts[queue->current] = taken->next;
    queue->entries.items[place].next = queue->spare;
    queue->spare = place;
    return true;
}

/* A lower bound on the costs in the queue. */
static inline double wp_buckets_floor(const wp_buckets *queue)
{
    return queue->base + queue->current / queue->density;
}

void wp_buckets_free(wp_buckets *queue);
