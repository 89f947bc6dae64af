#include "motion/crowd/crowd.h"

#include "grid/surface.h"
#include "mesh/mesh.h"
#include "motion/crowd/avoidance.h"
#include "motion/crowd/heading.h"
#include "motion/crowd/right_of_way.h"

enum {
    MOST_BEATS = 8,
    WORK_A_TURN = 6
};

wp_status wp_crowd_start(wp_crowd *crowd, const wp_crowd_options *options, wp_mover *movers,
                         size_t count, wp_arena *arena)
{
    bool is_grid = options->ground->methods->surface == &wp_grid_surface;
    *crowd = (wp_crowd){.options = *options,
                        .movers = movers,
                        .count = count,
                        .footing = is_grid ? &wp_grid_footing : &wp_mesh_footing,
                        .intents = wp_arena_allocate(arena, count, sizeof(wp_intent)),
                        .ranking = wp_arena_allocate(arena, count, sizeof(wp_keyed)),
                        .order = wp_arena_allocate(arena, count, sizeof(uint32_t))};
    WP_NEED(crowd->intents && crowd->ranking && crowd->order);
    double beats = 1;
    for (wp_mover *mover = movers; mover < movers + count; mover++) {
        mover->stature =
            options->ground->floors ? ((const wp_mesh *)options->ground)->relief->agent.height : 0;
        double stride = mover->max_speed * options->step_s;
        beats = mover->radius > 0 ? wp_max(beats, ceil(stride / mover->radius)) : beats;
        crowd->top_speed = wp_max(crowd->top_speed, mover->max_speed);
    }
    crowd->beats_a_step = (size_t)wp_min(beats, MOST_BEATS);
    crowd->beat_s = options->step_s / (double)crowd->beats_a_step;
    crowd->options.horizon_s = wp_max(options->horizon_s, crowd->beat_s);
    return wp_disc_tree_create(&crowd->tree, count, arena);
}

bool wp_mover_has_arrived(const wp_mover *mover)
{
    if (mover->behavior == WP_STAND || mover->behavior == WP_FLEE) {
        return mover->behavior == WP_STAND;
    }
    /* One with no radius has a millisecond's way. */
    double reach = mover->radius > 0 ? mover->radius * (1 + 1e-6) : mover->max_speed * 1e-3;
    size_t last = mover->path_count - 1;
    return (last == 0 || mover->waypoint == last) &&
           wp_distance(mover->at.point, mover->path[last]) <= reach &&
           wp_mover_is_on_floor(mover, &mover->at,
                                wp_position_at(mover->path, mover->heights, last).height);
}

static void begin_beat(wp_crowd *crowd)
{
    for (uint32_t i = 0; i < crowd->count; i++) {
        const wp_mover *mover = &crowd->movers[i];
        crowd->tree.discs[i] = (wp_disc){mover->at.point, mover->radius, i};
    }
    wp_disc_tree_build(&crowd->tree);
}

typedef struct looking {
    const wp_crowd *crowd;
    uint32_t own;
} looking;

static bool could_touch(const void *context, uint32_t other)
{
    const looking *look = context;
    const wp_crowd *crowd = look->crowd;
    return other != look->own &&
           (!crowd->footing->share_floor ||
            crowd->footing->share_floor(crowd->options.ground, &crowd->movers[look->own].at,
                                        &crowd->movers[other].at));
}

static void look_around(wp_crowd *crowd, uint32_t own)
{
    wp_mover *mover = &crowd->movers[own];
    wp_intent *intent = &crowd->intents[own];
    double sight = (mover->max_speed + crowd->top_speed) * crowd->options.horizon_s;
    *intent = (wp_intent){.start = mover->at.point,
                          .velocity = wp_capped(mover->velocity, mover->max_speed),

                          .neighbours.reach = 2 * mover->radius + sight};
    wp_disc_tree_search(&crowd->tree, mover->at.point, could_touch, &(looking){crowd, own},
                        &intent->neighbours);
    intent->wanted = wp_choose_heading(crowd, own);
}

static void leave(wp_mover *mover, double beat_s)
{
    wp_point way = wp_minus(mover->exit, mover->at.point);
    mover->velocity = wp_capped(wp_times(way, 1 / beat_s), mover->max_speed);
    mover->is_leaving = wp_distance(mover->exit, mover->at.point) > mover->max_speed * beat_s;
    mover->at.point =
        mover->is_leaving ? wp_plus(mover->at.point, mover->velocity, beat_s) : mover->exit;
}

static void move(wp_crowd *crowd, uint32_t own)
{
    wp_mover *mover = &crowd->movers[own];
    if (mover->is_leaving) {
        leave(mover, crowd->beat_s);
        return;
    }
    wp_point start = mover->at.point;
    mover->velocity = wp_avoid_all(crowd, own);
    wp_point end = wp_plus(start, mover->velocity, crowd->beat_s);
    if (!wp_points_equal(start, end) &&
        !crowd->footing->walk(crowd->options.ground, &mover->at, end, &crowd->work)) {
        mover->velocity = wp_capped(wp_times(wp_minus(mover->at.point, start), 1 / crowd->beat_s),
                                    mover->max_speed);
    }
}

static void take_turn(wp_crowd *crowd)
{
    size_t turn = crowd->turn++;
    if (turn == 0) {
        begin_beat(crowd);
    } else if (turn == crowd->count) {
        wp_settle_right_of_way(crowd);
    }
    if (turn < crowd->count) {
        look_around(crowd, crowd->tree.discs[turn].item); /* in that order, for the cache's sake */
    } else {
        move(crowd, crowd->order[turn - crowd->count]);
    }
}

void wp_crowd_advance(wp_crowd *crowd, int64_t work)
{
    for (crowd->work = 0; crowd->work < work; crowd->work += WORK_A_TURN) {
        if (crowd->turn < 2 * crowd->count) {
            take_turn(crowd);
            continue;
        }
        crowd->turn = 0;
        crowd->beat = (crowd->beat + 1) % crowd->beats_a_step;
        if (crowd->beat == 0) {
            crowd->step_count++;
            return;
        }
    }
}
