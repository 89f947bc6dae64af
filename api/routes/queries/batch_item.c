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

static bool suits(const wp_route *route, const wp_field *field, json_t *value,
                  const wp_limits *limits, wp_problem *problem)
{
    void *request = wp_allocate_zeroed(1, route->request_size);
    bool ok = wp_check_memory(problem, request) && wp_field_read(field, request, value, problem) &&
              wp_check_quotas(&route->fields, request, limits, problem);
    wp_free(request);
    return ok;
}

/* A default must suit at least one of the routes that have a field of its name. */
static bool check_default(const char *name, json_t *value, const wp_route *usual,
                          const wp_limits *limits, wp_problem *problem)
{
    wp_problem refusal = {0};
    WP_ROUTES_EACH (route) {
        wp_fields fields = item_fields(route);
        const wp_field *field = wp_route_is_batchable(route) ? wp_fields_find(&fields, name) : NULL;
        if (field && suits(route, field, value, limits, &refusal)) {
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

static bool check_version(const wp_call *call)
{
    return wp_call_options(call)->min_version.number <= (double)call->job->version ||
           wp_fail_field(call->problem, "min_version", WP_UNSUPPORTED,
                         "a batch is answered on one version, here %llu: to wait for a later one, "
                         "give min_version beside \"queries\"",
                         (unsigned long long)call->job->version);
}

size_t wp_batch_request_size(void)
{
    size_t most = 0;
    WP_ROUTES_EACH (route) {
        if (wp_route_is_batchable(route) && route->request_size > most) {
            most = route->request_size;
        }
    }
    return most;
}

bool wp_batch_read_item(wp_call *call, json_t *item, json_t *defaults)
{
    void *request = call->request;
    wp_problem *problem = call->problem;
    json_t *op = json_object_get(item, "op");
    const wp_route *route = find_route(op ? op : json_object_get(defaults, "op"), problem);
    if (!route) {
        return false;
    }
    wp_fields fields = item_fields(route);
    memset(request, 0, route->request_size);
    return wp_fields_read(&fields, request, item, problem) &&
           wp_fields_inherit(&fields, request, defaults, problem) &&
           wp_fields_complete(&fields, request, problem) &&
           wp_check_quotas(&fields, request, &call->job->api->limits, problem) &&
           check_version(call) && wp_call_prepare(call, route, defaults);
}
