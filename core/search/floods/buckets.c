#include "search/floods/buckets.h"

/* Moves the buckets' range on, so that it begins with the cheapest item in the heap. */
static void refill(wp_buckets *queue)
{
    queue->base = wp_heap_cost(queue->later.items[0]);
    queue->current = 0;
    for (double bucket = 0; bucket < WP_BUCKET_COUNT;) {
        wp_heap_key key = wp_heap_pop(&queue->later);
        wp_buckets_put(queue, (uint32_t)bucket, wp_heap_cost(key), (uint32_t)key);
        if (queue->later.count == 0) {
            return;
        }
        bucket = (wp_heap_cost(queue->later.items[0]) - queue->base) * queue->density;
    }
}

bool wp_buckets_advance(wp_buckets *queue)
{
    queue->filled[queue->current / 64] &= ~(UINT64_C(1) << queue->current % 64);
    for (uint32_t word = queue->current / 64; word < WP_COUNT(queue->filled); word++) {
        if (queue->filled[word] != 0) {
            queue->current = 64 * word + (uint32_t)__builtin_ctzll(queue->filled[word]);
            return true;
        }
    }
    if (queue->later.count == 0) {
        return false;
    }
    refill(queue);
    return true;
}

void wp_buckets_free(wp_buckets *queue)
{
    WP_ARRAY_FREE(&queue->entries);
    WP_ARRAY_FREE(&queue->later);
}
