#include "catalog/demand.h"

#include "jobs/job.h"

enum {
    MOST_ASKED_AGAIN = 16,
    MOST_ASKED_ONCE = 2
};

/* How long after its deadline a query is still expected back. */
#define RETRY_NS (30000 * WP_NS_PER_MS)

/* How many rivals of each kind have been kept. */
typedef struct tally {
    size_t asked_again;
    size_t asked_once;
} tally;

static wp_demand *demand_at(const wp_list_node *link)
{
    return WP_CONTAINER(link, wp_demand, link);
}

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

void wp_demand_begin(wp_demand *demand, wp_list_node *running, const wp_snapshot *snapshot,
                     const wp_continuation *continuation)
{
    const wp_entry *asker = continuation->job->entry;
    uint64_t now_ns = continuation->job->api->host->now_ns();
    tally kept = {0};
    WP_LIST_EACH (link, running) {
        wp_demand *other = demand_at(link);
        bool is_rival = other->snapshot == snapshot || other->asker == asker;
        if (is_rival && is_unattended(other) && !may_go_on(other, now_ns, &kept)) {
            wp_cancel_set(&other->cancel);
        }
    }
    atomic_store(&demand->cancel.is_set, false);
    demand->snapshot = snapshot;
    demand->asker = asker;
    wp_list_init(&demand->waiters);
    wp_list_insert(running, &demand->link);
}

void wp_demand_await(wp_demand *demand, wp_continuation *continuation, wp_stage *next)
{
    if (demand->due_ns != 0 && wp_list_is_empty(&demand->waiters)) {
        demand->is_asked_again = true;
    }
    if (demand->asker != continuation->job->entry) {
        demand->asker = NULL;
    }
    demand->due_ns = continuation->deadline_ns;
    wp_continuation_park(continuation, &demand->waiters, next);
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

void wp_demands_withdraw(wp_list_node *running, const wp_entry *asker, bool is_edit)
{
    WP_LIST_EACH (link, running) {
        wp_demand *demand = demand_at(link);
        bool is_still_of_use = is_edit && demand->serves_later_versions;
        if (demand->asker == asker && is_unattended(demand) && !is_still_of_use) {
            wp_cancel_set(&demand->cancel);
        }
    }
}

void wp_demands_cancel_all(wp_list_node *running)
{
    WP_LIST_EACH (link, running) {
        wp_cancel_set(&demand_at(link)->cancel);
    }
}
