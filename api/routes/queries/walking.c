#include "routes/queries/walking.h"

#include "engine/queries/path.h"

static bool check_options(const wp_call *call, wp_algorithm algorithm)
{
    const wp_path_request *request = call->request;
    wp_problem *problem = call->problem;
    const char *unless_gravity = "for this algorithm: leave it out, or use algorithm=gravity";
    bool has_samples = call->query.filter.space_mask == WP_ON_NETWORK &&
                       (request->common.movement.node_rule.choice & WP_NODES_SAMPLES);
    return (wp_is_walker(algorithm) ||
            wp_check_unused("max_steps", &request->max_steps,
                            "but for a walker: leave it out, or use max_expansions", problem)) &&
           (wp_algorithm_defs[algorithm]->is_random || has_samples ||
            wp_check_unused("seed", &request->common.movement.seed,
                            "for this algorithm: leave it out, or use a random walker, or a "
                            "node_rule with samples",
                            problem)) &&
           (algorithm == WP_ALGORITHM_BIASED_WALK ||
            wp_check_unused("escape", &request->escape,
                            "for this algorithm: leave it out, or use algorithm=biased-walk",
                            problem)) &&
           (algorithm == WP_ALGORITHM_GRAVITY ||
            (wp_check_unused("attraction", &request->attraction, unless_gravity, problem) &&
             wp_check_unused("rejection", &request->rejection, unless_gravity, problem) &&
             wp_check_unused("tilt", &request->tilt, unless_gravity, problem) &&
             wp_check_unused("step", &request->step, unless_gravity, problem)));
}

/* The walkers that steer by a direction need one point to head for. An inherited one gives way to
 * `auto`. */
static bool check_aim(wp_call *call)
{
    wp_path_request *request = call->request;
    wp_algorithm algorithm = (wp_algorithm)request->algorithm.choice;
    bool flees = request->flee.flag && request->range.number > 0;
    if (!wp_algorithm_defs[algorithm]->needs_one_aim || (!wp_is_set(&request->targets) && !flees)) {
        return true;
    }
    if (request->algorithm.origin == WP_INHERITED) {
        request->algorithm.choice = WP_ALGORITHM_AUTO;
        return true;
    }
    return wp_fail_field(call->problem, flees ? "flee" : "targets", WP_UNSUPPORTED,
                         "%s heads for one point: give just \"to\", or use another algorithm",
                         wp_algorithm_names[algorithm]);
}

bool wp_walk_check(wp_call *call)
{
    const wp_path_request *request = call->request;
    if (!check_aim(call)) {
        return false;
    }
    wp_algorithm algorithm = (wp_algorithm)request->algorithm.choice;
    /* Gathering the obstacles cannot be done in slices. */
    if (algorithm == WP_ALGORITHM_GRAVITY) {
        call->effort = WP_EFFORT_SLICED;
    }
    return check_options(call, algorithm);
}
