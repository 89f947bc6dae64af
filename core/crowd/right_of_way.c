#include "crowd/right_of_way.h"

#include "base/assert.h"

#define HELD_UP_SHARE 0.8 /* an agent is held up below this share of its preferred speed */
#define TOUCH_SHARE 1.2   /* agents touch within this multiple of their summed radii */
#define LEAVING_SHARE 0.3 /* an agent is leaving above this share of its greatest speed */
/* The least cosine of the angle from an agent's course to one that is in its way. It is negative
 * because agents at its sides wedge it. */
#define IN_THE_WAY (-0.2)
#define THERE_RADII 4.0

static bool has_goal(const wp_crowd_agent *agent)
{
    return agent->behavior != WP_STAND && agent->behavior != WP_FLEE;
}

static wp_point goal_of(const wp_crowd_agent *agent)
{
    return agent->path[agent->path_count - 1].point;
}

static bool is_nearly_there(const wp_crowd_agent *agent)
{
    return has_goal(agent) &&
           wp_distance(agent->at.point, goal_of(agent)) < THERE_RADII * agent->radius;
}

static bool is_held_up(const wp_crowd_agent *agent, const wp_intent *intent)
{
    return wp_inner(intent->velocity, intent->wanted) <
               HELD_UP_SHARE * wp_inner(intent->wanted, intent->wanted) &&
           (intent->is_overlapping || !wp_crowd_agent_has_arrived(agent));
}

/* Of two agents with the same goal, the nearer one keeps it. */
static bool has_come_first(const wp_crowd_agent *agent, const wp_crowd_agent *rival)
{
    return has_goal(agent) && has_goal(rival) &&
           wp_distance(goal_of(agent), goal_of(rival)) < agent->radius &&
           wp_distance(agent->at.point, goal_of(agent)) <
               wp_distance(rival->at.point, goal_of(rival));
}

/* Makes the other agent give way if it must, and returns whether it did. */
static bool push(wp_crowd *crowd, uint32_t self, uint32_t other)
{
    const wp_crowd_agent *pusher = &crowd->agents[self];
    const wp_crowd_agent *agent = &crowd->agents[other];
    wp_intent *intent = &crowd->intents[other];
    wp_point offset = wp_minus(agent->at.point, pusher->at.point);
    double touch = (pusher->radius + agent->radius) * TOUCH_SHARE;
    if (intent->has_turn || wp_inner(offset, offset) > touch * touch) {
        return false;
    }
    wp_point away = wp_unit(offset);
    wp_point course = wp_unit(crowd->intents[self].wanted);
    if (wp_inner(away, course) < IN_THE_WAY) {
        return false;
    }
    bool is_leaving = wp_inner(intent->wanted, away) > LEAVING_SHARE * agent->max_speed;
    if (!is_leaving && !has_come_first(agent, pusher)) {
        wp_point aside = wp_left_of(course);
        away = wp_unit(wp_plus(away, aside, wp_inner(away, aside) < 0 ? -0.5 : 0.5));
        intent->wanted = wp_times(away, agent->max_speed);
    }
    intent->has_turn = intent->is_jammed = crowd->intents[self].is_jammed = true;
    return true;
}

/* If any agents give way to the leader, appends them and then the leader to the order of moves,
 * which has `count` so far. Returns its new count. */
static size_t clear_way(wp_crowd *crowd, uint32_t leader, size_t count)
{
    struct {
        uint32_t *items;
        size_t count;
    } chain = {crowd->order + count, 1};
    chain.items[0] = leader;
    crowd->intents[leader].has_turn = true;
    bool pushes = is_held_up(&crowd->agents[leader], &crowd->intents[leader]);
    for (size_t next = 0; pushes && next < chain.count; next++) {
        const wp_neighbours *neighbours = &crowd->intents[chain.items[next]].neighbours;
        for (size_t i = 0; i < neighbours->count; i++) {
            if (push(crowd, chain.items[next], neighbours->items[i])) {
                chain.items[chain.count++] = neighbours->items[i];
            }
        }
    }
    WP_REVERSE(&chain);
    return chain.count > 1 ? count + chain.count : count;
}

/* The agent with the least key goes first. On the way that is the one furthest along, which then
 * gets further ahead and keeps its priority. Near the goals it is the one furthest from its goal,
 * so that agents that were nudged off theirs wait for it to pass. */
static uint64_t priority_of(const wp_crowd_agent *agent)
{
    enum {
        DISTANCE_BITS = 40,
        LEG_BITS = 23
    };
    if (!has_goal(agent)) {
        return agent->behavior == WP_FLEE ? 0 : UINT64_MAX;
    }
    if (is_nearly_there(agent)) {
        return ~wp_key_of(wp_distance(agent->at.point, goal_of(agent)));
    }
    size_t next = agent->behavior == WP_FOLLOW ? agent->waypoint : 0;
    uint64_t legs = (uint64_t)wp_min((double)(agent->path_count - next), (1 << LEG_BITS) - 1);
    return legs << DISTANCE_BITS |
           wp_key_of(wp_distance(agent->at.point, agent->path[next].point)) >> (64 - DISTANCE_BITS);
}

void wp_settle_right_of_way(wp_crowd *crowd)
{
    for (uint32_t i = 0; i < crowd->count; i++) {
        crowd->ranking[i] =
            (wp_keyed){crowd->intents[i].is_overlapping ? 0 : priority_of(&crowd->agents[i]), i};
    }
    wp_sort_keyed(crowd->ranking, crowd->count);
    size_t count = 0;
    for (size_t i = 0; i < crowd->count; i++) {
        uint32_t leader = crowd->ranking[i].item;
        count = crowd->intents[leader].has_turn ? count : clear_way(crowd, leader, count);
    }
    /* The other agents move in the order of the tree, which is cache-friendly. */
    for (size_t i = 0; i < crowd->count; i++) {
        uint32_t self = crowd->tree.discs[i].item;
        if (!crowd->intents[self].is_jammed) {
            crowd->order[count++] = self;
        }
    }
    WP_ASSERT(count == crowd->count);
}
