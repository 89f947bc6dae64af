#include "engine/artifacts/demand.h"

#include "base/assert.h"
#include "base/compiler.h"
#include "engine/tasks/host.h"

enum {
    MOST_ASKED_AGAIN = 16,
    MOST_ASKED_ONCE = 2
};

/* How long after its deadline a query is still expected back. */
#define RETRY_NS (30000 * WP_NS_PER_MS)

/* How many rivals of each sort have been kept. */
typedef struct tally {
    size_t asked_again;
    size_t asked_once;
} tally;

static bool is_unattended(const wp_demand *demand)
{
    return wp_list_is_empty(&demand->waiters) && wp_cancel_poll(&demand->cancel) == WP_OK;
}

static bool may_go_on(const wp_demand *rival, uint64_t now_ns, tally *kept)
{
    if (now_ns > rival->due_ns + RETRY_NS) {
        return false;
    }
    if (rival->is_asked_again) {
        return ++kept->asked_again <= MOST_ASKED_AGAIN;
    }
    bool has_left_early = now_ns < rival->due_ns;
    return !has_left_early && ++kept->asked_once <= MOST_ASKED_ONCE;
}

void wp_demand_begin(wp_demand *demand, wp_list_node *running, const struct wp_snapshot *snapshot,
                     const struct wp_entry *entry, uint64_t now_ns)
{
    WP_ASSERT(!wp_list_node_is_listed(&demand->link));
    tally kept = {0};
    WP_LIST_EACH (link, running) {
        wp_demand *other = WP_CONTAINER(link, wp_demand, link);
        bool is_rival = other->snapshot == snapshot || other->entry == entry;
        if (is_rival && is_unattended(other) && !may_go_on(other, now_ns, &kept)) {
            wp_cancel_set(&other->cancel);
        }
    }
    atomic_store(&demand->cancel.is_set, false);
    demand->snapshot = snapshot;
    demand->entry = entry;
    wp_list_init(&demand->waiters);
    wp_list_insert(running, &demand->link);
}

void wp_demand_await(wp_demand *demand, const wp_requester *requester)
{
    WP_ASSERT(wp_list_node_is_listed(&demand->link));
    if (demand->due_ns != 0 && wp_list_is_empty(&demand->waiters)) {
        demand->is_asked_again = true;
    }
    if (demand->entry != requester->entry) {
        demand->entry = NULL;
    }
    demand->due_ns = requester->deadline_ns;
    wp_waiter_park(requester->waiter, &demand->waiters);
}

void wp_demand_end(wp_demand *demand, bool was_cancelled, wp_list_node *waiters)
{
    wp_list_remove(&demand->link);
    wp_list_move(waiters, &demand->waiters);
    if (!was_cancelled) {
        demand->due_ns = 0;
        demand->is_asked_again = false;
    }
}

void wp_demand_withdraw(wp_demand *demand, const struct wp_entry *entry, bool is_edit)
{
    bool is_still_of_use = is_edit && demand->serves_later_versions;
    if (demand->entry == entry && is_unattended(demand) && !is_still_of_use) {
        wp_cancel_set(&demand->cancel);
    }
}
