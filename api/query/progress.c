#include "query/progress.h"

/* An event lists no more expansions than this, whatever `every` says. */
#define MOST_EXPANSIONS 1e6

void wp_open_event(wp_writer *out, const char *name)
{
    wp_write(out, name);
    wp_write(out, "\ndata: {");
}

uint64_t wp_expansions_per_event(const wp_call *call)
{
    return (uint64_t)wp_min(wp_call_options(call)->every.number, MOST_EXPANSIONS);
}

static void write_forces(const wp_force_list *list, wp_writer *out)
{
    wp_write(out, "[");
    for (size_t i = 0; i < list->count; i++) {
        wp_write_separator(out);
        wp_write(out, "{");
        wp_write_point(wp_write_key(out, "at"), list->items[i].at);
        wp_write_point(wp_write_key(out, "attraction"), list->items[i].attraction);
        wp_write_point(wp_write_key(out, "repulsion"), list->items[i].repulsion);
        wp_write(out, "}");
    }
    wp_write(out, "]");
}

wp_progress wp_write_progress(wp_call *call, uint64_t expanded, const wp_path *best, wp_writer *out)
{
    wp_observer *seen = &call->query.observer;
    wp_up up = call->query.filter.up;
    wp_open_event(out, "progress");
    wp_write_integer(wp_write_key(out, "expanded"), (int64_t)expanded);
    wp_write_positions(wp_write_key(out, "closed"), &seen->closed, up);
    wp_write_positions(wp_write_key(out, "opened"), &seen->opened, up);
    wp_write_positions(wp_write_key(out, "best"), best ? &best->points : &(wp_positions){0}, up);
    if (seen->forces) {
        write_forces(seen->forces, wp_write_key(out, "forces"));
        seen->forces->count = 0;
    }
    wp_write(out, "}");
    seen->closed.count = seen->opened.count = 0;
    return WP_EVENT;
}

wp_progress wp_write_start(wp_call *call, const char *algorithm, const wp_argument *from,
                           const wp_argument *to, wp_writer *out)
{
    wp_open_event(out, "start");
    wp_write_string(wp_write_key(out, "algorithm"), algorithm);
    if (from && wp_is_set(from)) {
        wp_write_position(wp_write_key(out, "from"), from->position, call->query.filter.up);
    }
    if (to && wp_is_set(to)) {
        wp_write_position(wp_write_key(out, "to"), to->position, call->query.filter.up);
    }
    wp_call_close_reply(call, out);
    return WP_EVENT;
}
