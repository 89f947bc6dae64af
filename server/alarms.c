#include "alarms.h"

#include "base/compiler.h"

static wp_alarm *alarm_at(wp_link *link)
{
    return WP_CONTAINER(link, wp_alarm, link);
}

static void ring_due(uv_timer_t *timer);

/* Never for 0 ms: a timer that re-arms itself so would starve the loop. */
static void arm(wp_alarms *alarms)
{
    if (!wp_list_is_empty(&alarms->list)) {
        uint64_t due_ns = alarm_at(alarms->list.next)->due_ns;
        uint64_t now_ns = uv_hrtime();
        uint64_t wait_ns = due_ns > now_ns ? due_ns - now_ns : 0;
        uv_timer_start(&alarms->timer, ring_due, wait_ns / WP_NS_PER_MS + 1, 0);
    }
}

static void ring_due(uv_timer_t *timer)
{
    wp_alarms *alarms = WP_CONTAINER(timer, wp_alarms, timer);
    uint64_t now_ns = uv_hrtime();
    while (!wp_list_is_empty(&alarms->list) && alarm_at(alarms->list.next)->due_ns <= now_ns) {
        wp_alarm *alarm = alarm_at(wp_list_take(&alarms->list));
        alarm->ring(alarm);
    }
    arm(alarms);
}

void wp_alarms_init(wp_alarms *alarms, uv_loop_t *loop)
{
    *alarms = (wp_alarms){0};
    wp_list_init(&alarms->list);
    uv_timer_init(loop, &alarms->timer);
    uv_unref((uv_handle_t *)&alarms->timer); /* its alarms may all have been called off */
}

void wp_alarms_set(wp_alarms *alarms, wp_alarm *alarm)
{
    if (alarms->is_hurried && alarm->is_idle) {
        alarm->due_ns = 0;
    }
    /* A new alarm is usually the latest, so its place is sought from the end. */
    wp_link *place = &alarms->list;
    while (place->previous != &alarms->list && alarm_at(place->previous)->due_ns > alarm->due_ns) {
        place = place->previous;
    }
    wp_list_insert(place, &alarm->link);
    if (alarms->list.next == &alarm->link) {
        arm(alarms);
    }
}

void wp_alarms_hurry(wp_alarms *alarms)
{
    alarms->is_hurried = true;
    wp_link all;
    wp_list_move(&all, &alarms->list);
    for (wp_link *link = wp_list_take(&all); link; link = wp_list_take(&all)) {
        /* They come in order, so each belongs at one end. */
        wp_alarm *alarm = alarm_at(link);
        alarm->due_ns = alarm->is_idle ? 0 : alarm->due_ns;
        wp_list_insert(alarm->is_idle ? alarms->list.next : &alarms->list, link);
    }
    arm(alarms);
}
