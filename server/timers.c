#include "timers.h"

#include "base/compiler.h"

static wp_timer *timer_at(wp_list_node *link)
{
    return WP_CONTAINER(link, wp_timer, link);
}

static void fire_due(uv_timer_t *handle);

/* The wait is at least 1 ms, since a timer that re-arms itself for 0 ms would starve the loop. */
static void arm(wp_timers *timers)
{
    if (!wp_list_is_empty(&timers->list)) {
        uint64_t due_ns = timer_at(timers->list.next)->due_ns;
        uint64_t now_ns = uv_hrtime();
        uint64_t wait_ns = due_ns > now_ns ? due_ns - now_ns : 0;
        uv_timer_start(&timers->handle, fire_due, wait_ns / WP_NS_PER_MS + 1, 0);
    }
}

static void fire_due(uv_timer_t *handle)
{
    wp_timers *timers = WP_CONTAINER(handle, wp_timers, handle);
    uint64_t now_ns = uv_hrtime();
    while (!wp_list_is_empty(&timers->list) && timer_at(timers->list.next)->due_ns <= now_ns) {
        wp_timer *timer = timer_at(wp_list_take(&timers->list));
        timer->fire(timer);
    }
    arm(timers);
}

void wp_timers_init(wp_timers *timers, uv_loop_t *loop)
{
    *timers = (wp_timers){0};
    wp_list_init(&timers->list);
    uv_timer_init(loop, &timers->handle);
    /* timers can be cancelled without notice, so the handle must not keep the loop alive */
    uv_unref((uv_handle_t *)&timers->handle);
}

void wp_timers_set(wp_timers *timers, wp_timer *timer)
{
    if (timers->is_hurried && timer->is_idle) {
        timer->due_ns = 0;
    }
    /* A new timer is usually the latest, so its place is sought from the end. */
    wp_list_node *place = &timers->list;
    while (place->previous != &timers->list && timer_at(place->previous)->due_ns > timer->due_ns) {
        place = place->previous;
    }
    wp_list_insert(place, &timer->link);
    if (timers->list.next == &timer->link) {
        arm(timers);
    }
}

void wp_timers_hurry(wp_timers *timers)
{
    timers->is_hurried = true;
    wp_list_node all;
    wp_list_move(&all, &timers->list);
    for (wp_list_node *link = wp_list_take(&all); link; link = wp_list_take(&all)) {
        /* The timers come in order, so each belongs at one end of the list. */
        wp_timer *timer = timer_at(link);
        timer->due_ns = timer->is_idle ? 0 : timer->due_ns;
        wp_list_insert(timer->is_idle ? timers->list.next : &timers->list, link);
    }
    arm(timers);
}
