/* Who wants a space or a field that is being computed, and when that work is cancelled. For the
 * loop.
 *
 * A game asks with a short timeout, and asks again on its next tick, so work must go on while no
 * query waits for it. But a client that tries a hundred radii and leaves must not keep the workers
 * busy. So when work begins, its rivals are reviewed: the other work on that snapshot, or for that
 * map. A rival that no query waits for goes on only if it has been asked for again, or if its one
 * query ran out of time, and only a few of each do. The eldest are kept, so some always finish. */
#pragma once

#include "base/cancel.h"
#include "catalog/catalog.h"
#include "jobs/continuation.h"

typedef struct wp_demand {
    wp_list_node link;    /* in a list of the catalog, the eldest first, while the work runs */
    wp_list_node waiters; /* continuations */
    wp_cancel cancel;     /* the worker reads it */
    /* These two are only compared, and may have been freed. */
    const wp_snapshot *snapshot;
    const wp_entry *asker; /* NULL once several maps have asked */
    uint64_t due_ns;       /* the deadline of the last query; 0 if none has asked */
    bool is_asked_again;   /* after all who waited had given up */
    bool serves_later_versions;
} wp_demand;

/* Lists the work that `continuation` is about to begin, and cancels the rivals that must give way.
 */
void wp_demand_begin(wp_demand *demand, wp_list_node *running, const wp_snapshot *snapshot,
                     const wp_continuation *continuation);

/* Parks the continuation until the work ends. */
void wp_demand_await(wp_demand *demand, wp_continuation *continuation, wp_stage *next);

/* Takes the work off its list, and moves its waiters to `waiters`. The demand for work that was
 * cancelled is remembered, so that the next query counts as asking again. */
void wp_demand_end(wp_demand *demand, bool was_cancelled, wp_list_node *waiters);

/* Cancels the work that only this map asked for, and that no query waits for. With `is_edit` the
 * map has a new version; without, it is gone or replaced. */
void wp_demands_withdraw(wp_list_node *running, const wp_entry *asker, bool is_edit);

void wp_demands_cancel_all(wp_list_node *running);
