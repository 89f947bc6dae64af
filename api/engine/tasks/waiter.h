/* A waiter stands in a list until the thing that it waits for has happened. For the loop.
 *
 * The engine parks and wakes waiters without knowing what they are part of. A job's continuation
 * embeds one. A waiter gives up by removing its own link from the list. */
#pragma once

#include "base/containers/list.h"
#include "base/status.h"

typedef struct wp_waiter wp_waiter;

struct wp_waiter {
    wp_list_node link;
    /* Called once the waiter has left its list, with the status of the work that it waited for.
     * It may park the waiter again. */
    void (*wake)(wp_waiter *waiter, wp_status status);
};

/* Puts the waiter, which must be in no list, at the end of `waiters`. */
void wp_waiter_park(wp_waiter *waiter, wp_list_node *waiters);

/* Wakes the waiter that has waited longest. Returns false if there is none. */
bool wp_wake_first(wp_list_node *waiters, wp_status status);

/* Wakes every waiter that is in the list at the time of the call, in order. */
void wp_wake(wp_list_node *waiters, wp_status status);
