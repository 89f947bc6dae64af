/* Who wants an artifact that is being built, and when that build is cancelled. For the loop.
 *
 * A game asks with a short timeout, and asks again on its next tick, so a build must go on while no
 * query waits for it. But a client that tries a hundred radii and leaves must not keep the workers
 * busy. So when a build begins, its rivals are reviewed: the other builds of the same kind on that
 * snapshot, or for that map. A rival that no query waits for goes on only if it has been asked for
 * again, or if its one query ran out of time, and only a few of each sort do. The oldest are kept,
 * so some always finish. */
#pragma once

#include <stdint.h>

#include "base/cancel.h"
#include "engine/tasks/waiter.h"

struct wp_entry;
struct wp_snapshot;

/* Who asks for an artifact. */
typedef struct wp_requester {
    wp_waiter *waiter;            /* parked until the build ends */
    const struct wp_entry *entry; /* the map that was asked about; only compared */
    uint64_t deadline_ns;         /* when the requester will give up */
} wp_requester;

typedef struct wp_demand {
    wp_list_node link; /* in a list of running builds, the oldest first */
    wp_list_node waiters;
    wp_cancel cancel; /* the worker polls it */
    /* These two are only compared, and may have been freed. */
    const struct wp_snapshot *snapshot;
    const struct wp_entry *entry; /* NULL once several maps have asked */
    uint64_t due_ns;              /* the deadline of the last requester; 0 if none has asked */
    bool is_asked_again;          /* after all who waited had given up */
    bool serves_later_versions;   /* the next version can repair the result, so edits spare it */
} wp_demand;

/* Lists a build that is about to begin in `running`, and cancels the rivals that must give way. */
void wp_demand_begin(wp_demand *demand, wp_list_node *running, const struct wp_snapshot *snapshot,
                     const struct wp_entry *entry, uint64_t now_ns);

/* Parks the requester's waiter until the build ends. */
void wp_demand_await(wp_demand *demand, const wp_requester *requester);

/* Takes the build off its list, and moves its waiters to `waiters`. The demand for a build that was
 * cancelled is remembered, so that the next query counts as asking again. */
void wp_demand_end(wp_demand *demand, bool was_cancelled, wp_list_node *waiters);

/* Cancels the build if only this map asked for it, and no query waits for it. With `is_edit` the
 * map has a new version; without, it is gone or replaced. */
void wp_demand_withdraw(wp_demand *demand, const struct wp_entry *entry, bool is_edit);
