#include "base/parallel.h"

typedef struct shared_work {
    const wp_cancel *cancel;
    size_t count;
    wp_part_work *work;
    void *context;
    atomic_size_t next_part;
    atomic_int status; /* that of the first part to fail */
} shared_work;

static void take_parts(void *context)
{
    shared_work *shared = context;
    while (atomic_load(&shared->status) == WP_OK) {
        size_t part = atomic_fetch_add(&shared->next_part, 1);
        if (part >= shared->count) {
            return;
        }
        wp_status status = wp_cancel_poll(shared->cancel);
        if (status == WP_OK) {
            status = shared->work(shared->context, part);
        }
        int no_failure = WP_OK;
        atomic_compare_exchange_strong(&shared->status, &no_failure, (int)status);
    }
}

wp_status wp_for_each_part(const wp_build *build, size_t count, wp_part_work *work, void *context)
{
    shared_work shared = {build->cancel, count, work, context};
    if (build->team && count > 1) {
        build->team->run(build->team, count - 1, take_parts, &shared);
    } else {
        take_parts(&shared);
    }
    return (wp_status)atomic_load(&shared.status);
}
