#include "catalog/agent.h"

#include <math.h>

#include "wire/nearest.h"

static const wp_fields movement_fields = {{wp_movement_fields}};

double wp_price_of(json_t *value)
{
    return json_is_null(value) ? INFINITY : json_number_value(value);
}

/* Sets `profile` to NULL if none applies. */
static bool find_profile(const wp_snapshot *snapshot, const wp_argument *name, json_t **profile,
                         wp_problem *problem)
{
    *profile = json_object_get(snapshot->profiles, name->json ? name->string : "default");
    if (*profile || !name->json || strcmp(name->string, "default") == 0) {
        return true;
    }
    wp_nearest_name nearest = {.typed = name->string};
    wp_nearest_name_offer(&nearest, "default");
    const char *known = NULL;
    json_t *options = NULL;
    json_object_foreach (snapshot->profiles, known, options) {
        wp_nearest_name_offer(&nearest, known);
    }
    return wp_fail_field(problem, "profile", WP_INVALID,
                         "the map has no profile \"%.128s\"; the nearest is \"%s\"", name->string,
                         nearest.best);
}

static bool refuse_terrain(const wp_terrains *terrains, const char *name, wp_problem *problem)
{
    wp_nearest_name nearest = {.typed = name};
    for (size_t i = 0; i < terrains->count; i++) {
        wp_nearest_name_offer(&nearest, terrains->names.items[i]);
    }
    wp_fail_field(problem, name, WP_INVALID,
                  "the map has no terrain \"%s\"; the nearest in its costs is \"%s\"", name,
                  nearest.best);
    return wp_fail_within(problem, "costs");
}

/* A terrain that the map lacks is refused if `is_given`, and otherwise has no meaning here. */
static bool merge_prices(wp_agent *agent, const wp_terrains *terrains, json_t *costs, bool is_given,
                         wp_problem *problem)
{
    const char *name = NULL;
    json_t *price = NULL;
    json_object_foreach (costs, name, price) {
        wp_terrain terrain = 0;
        if (wp_terrains_find(terrains, name, &terrain)) {
            agent->prices.items[terrain] = wp_price_of(price);
        } else if (is_given) {
            return refuse_terrain(terrains, name, problem);
        }
    }
    return true;
}

static bool resolve_prices(wp_agent *agent, const wp_snapshot *snapshot, const wp_argument *costs,
                           json_t *profile, json_t *defaults, wp_problem *problem)
{
    const wp_terrains *terrains = &snapshot->map->terrains;
    agent->movement.prices = snapshot->prices;
    if (costs->origin == WP_UNSET) {
        return true;
    }
    if (!WP_RESERVE(&agent->prices, terrains->count)) {
        return wp_check(problem, WP_NO_MEMORY);
    }
    memcpy(agent->prices.items, terrains->prices.items, terrains->count * sizeof(double));
    merge_prices(agent, terrains, json_object_get(profile, "costs"), false, problem);
    merge_prices(agent, terrains, json_object_get(defaults, "costs"), false, problem);
    if (costs->origin == WP_GIVEN && !merge_prices(agent, terrains, costs->json, true, problem)) {
        return false;
    }
    agent->movement.prices = wp_map_prices(snapshot->map, agent->prices.items);
    return true;
}

static bool check_meaning(const wp_arguments *arguments, wp_problem *problem)
{
    if (arguments->units.choice == WP_UNITS_WORLD) {
        return wp_fail_field(problem, "units", WP_UNSUPPORTED,
                             "this map has no world units: use units=cells");
    }
    if (arguments->diagonal_cost.origin == WP_GIVEN &&
        arguments->diagonal.choice == WP_DIAGONAL_NEVER) {
        return wp_fail_field(problem, "diagonal_cost", WP_UNSUPPORTED,
                             "diagonal_cost has no meaning with diagonal=never: leave it out, or "
                             "use another diagonal rule");
    }
    return true;
}

bool wp_agent_resolve(wp_agent *agent, const wp_snapshot *snapshot, wp_arguments *arguments,
                      json_t *defaults, wp_problem *problem)
{
    json_t *profile = NULL;
    if (!find_profile(snapshot, &arguments->profile, &profile, problem) ||
        !wp_fields_inherit(&movement_fields, arguments, profile, problem) ||
        !wp_fields_complete(&movement_fields, arguments, problem) ||
        !check_meaning(arguments, problem) ||
        !resolve_prices(agent, snapshot, &arguments->costs, profile, defaults, problem)) {
        return false;
    }
    agent->movement.diagonal = (wp_diagonal)arguments->diagonal.choice;
    agent->movement.diagonal_cost = arguments->diagonal_cost.number;
    agent->recipe = wp_recipe_for(snapshot->map, &agent->movement);
    return true;
}

void wp_agent_free(wp_agent *agent)
{
    WP_ARRAY_FREE(&agent->prices);
}
