#include "routes/queries/walking.h"

static bool check_options(const wp_query *query, wp_algorithm algorithm)
{
    const wp_arguments *given = query->arguments;
    wp_problem *problem = query->problem;
    const char *unless_gravity = "for this algorithm: leave it out, or use algorithm=gravity";
    bool has_samples =
        query->agent.setting == WP_ON_NETWORK && (given->node_rule.choice & WP_NODES_SAMPLES);
    return (wp_is_walker(algorithm) ||
            wp_check_unused("max_steps", &given->max_steps,
                            "but for a walker: leave it out, or use max_expansions", problem)) &&
           (wp_algorithm_defs[algorithm]->is_random || has_samples ||
            wp_check_unused("seed", &given->seed,
                            "for this algorithm: leave it out, or use a random walker, or a "
                            "node_rule with samples",
                            problem)) &&
           (algorithm == WP_ALGORITHM_BIASED_WALK ||
            wp_check_unused("escape", &given->escape,
                            "for this algorithm: leave it out, or use algorithm=biased-walk",
                            problem)) &&
           (algorithm == WP_ALGORITHM_GRAVITY ||
            (wp_check_unused("attraction", &given->attraction, unless_gravity, problem) &&
             wp_check_unused("rejection", &given->rejection, unless_gravity, problem) &&
             wp_check_unused("tilt", &given->tilt, unless_gravity, problem) &&
             wp_check_unused("step", &given->step, unless_gravity, problem)));
}

/* The walkers that steer by a direction need one point to head for. An inherited one gives way to
 * `auto`. */
static bool check_aim(wp_query *query)
{
    wp_arguments *given = query->arguments;
    wp_algorithm algorithm = (wp_algorithm)given->algorithm.choice;
    bool flees = given->flee.flag && given->range.number > 0;
    if (!wp_algorithm_defs[algorithm]->needs_one_aim || (!given->targets.json && !flees)) {
        return true;
    }
    if (given->algorithm.origin == WP_INHERITED) {
        given->algorithm.choice = WP_ALGORITHM_AUTO;
        return true;
    }
    return wp_fail_field(query->problem, flees ? "flee" : "targets", WP_UNSUPPORTED,
                         "%s heads for one point: give just \"to\", or use another algorithm",
                         wp_algorithm_names[algorithm]);
}

bool wp_walk_check(wp_query *query)
{
    if (!check_aim(query)) {
        return false;
    }
    wp_algorithm algorithm = (wp_algorithm)query->arguments->algorithm.choice;
    /* Gathering the obstacles cannot be done in slices. */
    query->effort = algorithm == WP_ALGORITHM_GRAVITY ? WP_EFFORT_SLICED : query->effort;
    return check_options(query, algorithm);
}

wp_walk_options wp_walk_options_of(const wp_query *query)
{
    const wp_arguments *given = query->arguments;
    const wp_map *map = query->job->snapshot->map;
    bool hops = given->algorithm.choice == WP_ALGORITHM_RANDOM_WALK &&
                (query->agent.setting & (WP_ON_NETWORK | WP_ON_GRAPH));
    bool avoids = json_array_size(given->avoid.json) > 0;
    return (wp_walk_options){
        .seed = (uint64_t)given->seed.number,
        .max_steps = given->max_steps.json ? (uint64_t)given->max_steps.number
                     : hops                ? WP_DEFAULT_NETWORK_STEPS
                                           : WP_DEFAULT_MAX_STEPS,
        .escape = given->escape.number,
        .attraction = given->attraction.number,
        .rejection = given->rejection.number,
        .tilt = given->tilt.number,
        .step = given->step.number,
        .features = map->world ? &map->features : NULL,
        .avoid = avoids ? query->view.overlay.avoid : NULL,
        .avoid_count = avoids ? query->view.overlay.avoid_count : 0,
        .radius = query->agent.space_key.radius,
    };
}
