#include "walkers/walk.h"

static wp_status arrive(wp_search *search, wp_walk *walk)
{
    wp_observer *observer = search->observer;
    if (observer) {
        WP_TRY_ALLOC(WP_PUSH(&observer->closed, (wp_position){walk->at}));
        if (walk->has_begun) {
            WP_TRY_ALLOC(WP_PUSH(&observer->opened, (wp_position){walk->at}));
        }
    }
    walk->has_begun = true;
    search->expanded++;
    WP_TRY(walk->look(search));
    /* The start of each leg is an expansion that took no step. */
    uint64_t steps = search->expanded - (search->leg + 1);
    if (search->outcome == WP_SEARCHING && steps >= search->options.walk.max_steps) {
        search->outcome = WP_GAVE_UP;
    }
    return WP_OK;
}

wp_status wp_walk_step(wp_search *search, wp_budget budget)
{
    wp_walk *walk = search->state;
    walk->work = 0;
    while (search->outcome == WP_SEARCHING && budget.expansions-- > 0 &&
           budget.work-- > walk->work) {
        if (walk->has_begun) {
            WP_TRY(walk->move(search));
        }
        if (search->outcome == WP_SEARCHING) {
            WP_TRY(arrive(search, walk));
        }
    }
    return WP_OK;
}

bool wp_walk_pay(wp_search *search, double cost)
{
    wp_walk *walk = search->state;
    if (!search->has_loose_costs && walk->cost + cost > wp_cost_ceiling(search->options.max_cost)) {
        search->outcome = WP_OVER_MAX_COST;
        return false;
    }
    walk->cost += cost;
    return true;
}

wp_point wp_walk_aim(const wp_search *search)
{
    const wp_goals *goals = search->options.goals;
    if (goals) {
        return wp_shape_anchor(&goals->targets[0].shape);
    }
    return search->shortfall == WP_FOUND ? search->goal.point : search->options.to.point;
}

bool wp_walk_has_one_aim(const wp_search *search)
{
    const wp_goals *goals = search->options.goals;
    return !goals || (goals->count == 1 && !goals->flees && !goals->has_terrains &&
                      goals->targets[0].shape.kind == WP_SHAPE_POINT);
}
