#include "team.h"

#include <uv.h>

#include "base/assert.h"
#include "base/compiler.h"

enum {
    MOST_HELPERS = 64
};

static size_t borrow(wp_thread_team *threads, size_t wanted)
{
    size_t spare = atomic_load(&threads->spare_count);
    size_t count = 0;
    do {
        count = spare < wanted ? spare : wanted;
    } while (!atomic_compare_exchange_weak(&threads->spare_count, &spare, spare - count));
    return count;
}

/* A helper that cannot be started leaves its share to the others. */
static void run(const wp_team *team, size_t most_helpers, void (*work)(void *context),
                void *context)
{
    wp_thread_team *threads = WP_CONTAINER(team, wp_thread_team, team);
    uv_thread_t helpers[MOST_HELPERS];
    size_t borrowed = borrow(threads, most_helpers < MOST_HELPERS ? most_helpers : MOST_HELPERS);
    size_t started = 0;
    while (started < borrowed && uv_thread_create(&helpers[started], work, context) == 0) {
        started++;
    }
    work(context);
    for (size_t i = 0; i < started; i++) {
        uv_thread_join(&helpers[i]);
    }
    atomic_fetch_add(&threads->spare_count, borrowed);
}

void wp_thread_team_init(wp_thread_team *threads, size_t worker_count)
{
    WP_ASSERT(worker_count > 0);
    threads->team.run = run;
    atomic_init(&threads->spare_count, worker_count - 1);
}
