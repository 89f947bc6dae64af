#include "routes/queries/batch_item.h"

#include "json/quotas.h"
#include "json/suggest.h"

/* The route that `op` names, or the default if it is NULL. */
static const wp_route *find_route(json_t *op, wp_problem *problem)
{
    const char *name = op && !json_is_null(op) ? json_string_value(op) : "path";
    if (!name) {
        wp_fail_expected(problem, "a route's name, such as \"path\"", op);
        wp_fail_within(problem, "op");
        return NULL;
    }
    WP_ROUTES_EACH (route) {
        if (wp_route_is_batchable(route) && strcmp(route->name, name) == 0) {
            return route;
        }
    }
    wp_nearest_name nearest = {.typed = name};
    WP_ROUTES_EACH (route) {
        if (wp_route_is_batchable(route)) {
            wp_nearest_name_offer(&nearest, route->name);
        }
    }
    wp_fail_field(problem, "op", WP_INVALID, "a batch has no op \"%.80s\"; the nearest is \"%s\"",
                  name, nearest.best);
    return NULL;
}

static wp_fields item_fields(const wp_route *route)
{
    wp_fields fields = route->fields;
    size_t count = 0;
    while (fields.tables[count]) {
        count++;
    }
    fields.tables[count] = wp_batch_item_fields;
    return fields;
}

/* A default must suit at least one of the routes that have a field of its name. */
static bool check_default(const char *name, json_t *value, const wp_route *usual,
                          const wp_limits *limits, wp_problem *problem)
{
    wp_problem refusal = {0};
    WP_ROUTES_EACH (route) {
        wp_fields fields = item_fields(route);
        const wp_field *field = wp_route_is_batchable(route) ? wp_fields_find(&fields, name) : NULL;
        wp_arguments arguments = {0};
        if (field && wp_field_read(field, &arguments, value, &refusal) &&
            wp_check_quotas(&fields, &arguments, limits, &refusal)) {
            return true;
        }
    }
    *problem = refusal;
    wp_fields fields = item_fields(usual);
    return refusal.code == WP_NO_PROBLEM && wp_fields_refuse(&fields, name, problem);
}

bool wp_batch_check_defaults(json_t *defaults, const wp_map *map, const wp_limits *limits,
                             wp_problem *problem)
{
    const wp_route *usual = find_route(json_object_get(defaults, "op"), problem);
    if (!usual) {
        return wp_fail_within(problem, "defaults");
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (defaults, name, value) {
        if (!check_default(name, value, usual, limits, problem)) {
            return wp_fail_within(problem, "defaults");
        }
    }
    return wp_check_terrains(map, json_object_get(defaults, "costs"), problem) ||
           wp_fail_within(problem, "defaults");
}

static bool check_version(const wp_query *query)
{
    return query->arguments->min_version.number <= (double)query->job->version ||
           wp_fail_field(query->problem, "min_version", WP_UNSUPPORTED,
                         "a batch is answered on one version, here %llu: to wait for a later one, "
                         "give min_version beside \"queries\"",
                         (unsigned long long)query->job->version);
}

bool wp_batch_read_item(wp_query *query, json_t *item, json_t *defaults)
{
    wp_arguments *arguments = query->arguments;
    wp_problem *problem = query->problem;
    json_t *op = json_object_get(item, "op");
    const wp_route *route = find_route(op ? op : json_object_get(defaults, "op"), problem);
    if (!route) {
        return false;
    }
    wp_fields fields = item_fields(route);
    *arguments = (wp_arguments){0};
    return wp_fields_read(&fields, arguments, item, problem) &&
           wp_fields_inherit(&fields, arguments, defaults, problem) &&
           wp_fields_complete(&fields, arguments, problem) &&
           wp_check_quotas(&fields, arguments, &query->job->api->limits, problem) &&
           check_version(query) && wp_query_prepare(query, route, defaults);
}
