#include "crowd/crowd.h"

#include "crowd/heading.h"
#include "crowd/orca.h"
#include "crowd/right_of_way.h"
#include "navmesh/navmesh.h"

enum {
    MOST_SUBSTEPS = 8,
    WORK_PER_TURN = 6
};

wp_status wp_crowd_start(wp_crowd *crowd, const wp_crowd_options *options, wp_crowd_agent *agents,
                         size_t count, wp_arena *arena)
{
    bool is_grid = options->ground->methods->type == WP_TYPE_GRID;
    *crowd = (wp_crowd){.options = *options,
                        .agents = agents,
                        .count = count,
                        .nav_surface = is_grid ? &wp_grid_nav_surface : &wp_navmesh_nav_surface,
                        .intents = wp_arena_allocate(arena, count, sizeof(wp_intent)),
                        .ranking = wp_arena_allocate(arena, count, sizeof(wp_keyed)),
                        .order = wp_arena_allocate(arena, count, sizeof(uint32_t))};
    WP_TRY_ALLOC(crowd->intents && crowd->ranking && crowd->order);
    double substeps = 1;
    for (wp_crowd_agent *agent = agents; agent < agents + count; agent++) {
        agent->height = options->ground->is_level
                            ? ((const wp_navmesh *)options->ground)->detail_mesh->agent.height
                            : 0;
        double stride = agent->max_speed * options->step_s;
        substeps = agent->radius > 0 ? wp_max(substeps, ceil(stride / agent->radius)) : substeps;
        crowd->top_speed = wp_max(crowd->top_speed, agent->max_speed);
    }
    crowd->substeps_a_step = (size_t)wp_min(substeps, MOST_SUBSTEPS);
    crowd->substep_s = options->step_s / (double)crowd->substeps_a_step;
    crowd->options.horizon_s = wp_max(options->horizon_s, crowd->substep_s);
    return wp_disc_tree_create(&crowd->tree, count, arena);
}

bool wp_crowd_agent_has_arrived(const wp_crowd_agent *agent)
{
    if (agent->behavior == WP_STAND || agent->behavior == WP_FLEE) {
        return agent->behavior == WP_STAND;
    }
    /* An agent with no radius arrives within the distance that it covers in a millisecond. */
    double reach = agent->radius > 0 ? agent->radius * (1 + 1e-6) : agent->max_speed * 1e-3;
    size_t last = agent->path_count - 1;
    return (last == 0 || agent->waypoint == last) &&
           wp_distance(agent->at.point, agent->path[last].point) <= reach &&
           wp_crowd_agent_is_on_floor(agent, &agent->at, agent->path[last].height);
}

static void begin_substep(wp_crowd *crowd)
{
    for (uint32_t i = 0; i < crowd->count; i++) {
        const wp_crowd_agent *agent = &crowd->agents[i];
        crowd->tree.discs[i] = (wp_disc){agent->at.point, agent->radius, i};
    }
    wp_disc_tree_build(&crowd->tree);
}

typedef struct neighbour_query {
    const wp_crowd *crowd;
    uint32_t self;
} neighbour_query;

static bool could_touch(const void *context, uint32_t other)
{
    const neighbour_query *look = context;
    const wp_crowd *crowd = look->crowd;
    return other != look->self &&
           (!crowd->nav_surface->share_floor ||
            crowd->nav_surface->share_floor(crowd->options.ground, &crowd->agents[look->self].at,
                                            &crowd->agents[other].at));
}

static void look_around(wp_crowd *crowd, uint32_t self)
{
    wp_crowd_agent *agent = &crowd->agents[self];
    wp_intent *intent = &crowd->intents[self];
    double sight = (agent->max_speed + crowd->top_speed) * crowd->options.horizon_s;
    *intent = (wp_intent){.start = agent->at.point,
                          .velocity = wp_capped(agent->velocity, agent->max_speed),

                          .neighbours.reach = 2 * agent->radius + sight};
    wp_disc_tree_search(&crowd->tree, agent->at.point, could_touch, &(neighbour_query){crowd, self},
                        &intent->neighbours);
    intent->wanted = wp_choose_heading(crowd, self);
}

static void move_to_exit(wp_crowd_agent *agent, double substep_s)
{
    wp_point offset = wp_minus(agent->exit, agent->at.point);
    agent->velocity = wp_capped(wp_times(offset, 1 / substep_s), agent->max_speed);
    agent->is_leaving = wp_distance(agent->exit, agent->at.point) > agent->max_speed * substep_s;
    agent->at.point =
        agent->is_leaving ? wp_plus(agent->at.point, agent->velocity, substep_s) : agent->exit;
}

static void move(wp_crowd *crowd, uint32_t self)
{
    wp_crowd_agent *agent = &crowd->agents[self];
    if (agent->is_leaving) {
        move_to_exit(agent, crowd->substep_s);
        return;
    }
    wp_point start = agent->at.point;
    agent->velocity = wp_avoid_all(crowd, self);
    wp_point end = wp_plus(start, agent->velocity, crowd->substep_s);
    if (!wp_points_equal(start, end) &&
        !crowd->nav_surface->walk(crowd->options.ground, &agent->at, end, &crowd->work)) {
        agent->velocity = wp_capped(
            wp_times(wp_minus(agent->at.point, start), 1 / crowd->substep_s), agent->max_speed);
    }
}

static void take_turn(wp_crowd *crowd)
{
    size_t turn = crowd->turn++;
    if (turn == 0) {
        begin_substep(crowd);
    } else if (turn == crowd->count) {
        wp_settle_right_of_way(crowd);
    }
    if (turn < crowd->count) {
        look_around(crowd, crowd->tree.discs[turn].item); /* tree order is cache-friendly */
    } else {
        move(crowd, crowd->order[turn - crowd->count]);
    }
}

void wp_crowd_advance(wp_crowd *crowd, int64_t work)
{
    for (crowd->work = 0; crowd->work < work; crowd->work += WORK_PER_TURN) {
        if (crowd->turn < 2 * crowd->count) {
            take_turn(crowd);
            continue;
        }
        crowd->turn = 0;
        crowd->substep = (crowd->substep + 1) % crowd->substeps_a_step;
        if (crowd->substep == 0) {
            crowd->step_count++;
            return;
        }
    }
}
