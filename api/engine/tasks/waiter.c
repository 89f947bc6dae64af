#include "engine/tasks/waiter.h"

#include "base/assert.h"
#include "base/compiler.h"

void wp_waiter_park(wp_waiter *waiter, wp_list_node *waiters)
{
    WP_ASSERT(!wp_list_node_is_listed(&waiter->link));
    wp_list_insert(waiters, &waiter->link);
}

bool wp_wake_first(wp_list_node *waiters, wp_status status)
{
    wp_list_node *link = wp_list_take(waiters);
    if (!link) {
        return false;
    }
    wp_waiter *waiter = WP_CONTAINER(link, wp_waiter, link);
    waiter->wake(waiter, status);
    return true;
}

void wp_wake(wp_list_node *waiters, wp_status status)
{
    /* A woken waiter may park in the same list again, so they are all moved out first. */
    wp_list_node woken;
    wp_list_move(&woken, waiters);
    while (!wp_list_is_empty(&woken)) {
        wp_wake_first(&woken, status);
    }
}
