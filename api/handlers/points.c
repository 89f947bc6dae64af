/* The routes that ask about points: locate, nearest and random. */
#include "handlers/handlers.h"
#include "handlers/query.h"

enum {
    BRIEF_COUNT = 10000
};

static bool check_locate(wp_query *query)
{
    query->needs_components = true;
    return wp_query_check_setting(query, WP_ON_POLYGONS | WP_ON_GRAPH, "space", "this route");
}

static wp_progress locate(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const wp_space *ground = wp_query_ground(query);
    const wp_surface_methods *surface = ground->methods->surface;
    wp_point point = query->arguments->point.point;
    wp_location found = ground->methods->locate(ground, point, WP_ANY_COMPONENT);
    bool is_walkable = found.ground == WP_GROUND_WALKABLE;
    wp_write_flag(wp_write_key(out, "walkable"), is_walkable);
    wp_write_integer(wp_write_key(out, "component"), is_walkable ? (int64_t)found.component : -1);
    wp_write_integer(wp_write_key(out, surface ? "polygon" : "node"),
                     is_walkable ? (int64_t)found.index : -1);
    if (surface && is_walkable) {
        wp_write_string(wp_write_key(out, "terrain"),
                        query->job->snapshot->map->terrains->names.items[found.terrain]);
    } else {
        wp_write(wp_write_key(out, "terrain"), "null");
    }
    wp_write_real(wp_write_key(out, "clearance"), !surface      ? NAN
                                                  : is_walkable ? surface->clearance(ground, point)
                                                                : 0);
    return WP_ANSWERED;
}

const wp_operation wp_locate_operation = {.check = check_locate, .advance = locate};

/* False if `reachable_from` is given and nothing is reachable from it. It is snapped as the start
 * of a path would be. */
static bool find_component(const wp_query *query, uint32_t *component)
{
    const wp_argument *from = &query->arguments->reachable_from;
    *component = WP_ANY_COMPONENT;
    if (!from->json) {
        return true;
    }
    const wp_space *ground = wp_query_ground(query);
    wp_location found = ground->methods->locate(ground, from->point, WP_ANY_COMPONENT);
    wp_snap(ground, from->point, wp_query_default_snap(query), &found);
    *component = found.component;
    return found.ground == WP_GROUND_WALKABLE;
}

static bool check_nearest(wp_query *query)
{
    const wp_map *map = query->job->snapshot->map;
    if (wp_map_is_directed(map) && query->arguments->reachable_from.json) {
        return wp_fail_field(query->problem, "reachable_from", WP_UNSUPPORTED,
                             "on a directed graph this takes a search: use path with partial=true");
    }
    query->needs_components = query->arguments->reachable_from.json != NULL;
    query->effort = query->agent.setting == WP_ON_MESH && !query->arguments->reachable_from.json
                        ? WP_EFFORT_SMALL
                        : WP_EFFORT_SLICED;
    return query->agent.setting != WP_ON_CELLS ||
           wp_query_check_setting(query, WP_ON_POLYGONS, "space", "this route");
}

static wp_progress nearest(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const wp_space *space = wp_space_best_known(query->space);
    const wp_arguments *arguments = query->arguments;
    wp_point point = arguments->point.point;
    double allowed = arguments->max_distance.json ? arguments->max_distance.number : INFINITY;
    wp_nearest found = {.distance = allowed};
    uint32_t component = 0;
    if (find_component(query, &component)) {
        space->methods->nearest(space, point, component, &found);
    }
    wp_location *best = &found.ties[0];
    if (found.count > 0 && space->methods->nearest_node) {
        wp_location on_ground = *best;
        if (!wp_check(query->problem, space->methods->nearest_node(space, &on_ground, best))) {
            return WP_FAILED;
        }
        found.distance = wp_distance(point, best->point);
        found.count = found.distance <= allowed;
    }
    wp_write_point_or_null(wp_write_key(out, "point"), found.count > 0 ? &best->point : NULL);
    wp_write_real(wp_write_key(out, "distance"), found.count > 0 ? found.distance : NAN);
    if (query->agent.recipe.space == WP_SPACE_NETWORK) {
        wp_write_number(wp_write_key(out, "node"), found.count > 0 ? (double)best->index : NAN);
    }
    return WP_ANSWERED;
}

const wp_operation wp_nearest_operation = {.check = check_nearest, .advance = nearest};

static bool check_random(wp_query *query)
{
    const wp_arguments *arguments = query->arguments;
    query->needs_components = true;
    query->effort = arguments->count.number > BRIEF_COUNT ? WP_EFFORT_LONG : WP_EFFORT_SLICED;
    if (!arguments->around.json != !arguments->within.json) {
        return wp_fail_field(query->problem, arguments->around.json ? "within" : "around",
                             WP_INVALID,
                             "\"around\" and \"within\" go together: a disc's centre and radius");
    }
    return wp_query_check_setting(query, WP_ON_POLYGONS, "space", "this route");
}

static wp_progress draw(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    const wp_space *ground = wp_query_ground(query);
    const wp_arguments *arguments = query->arguments;
    wp_sampling sampling = {.count = (size_t)arguments->count.number,
                            .seed = arguments->seed.json ? (uint64_t)arguments->seed.number
                                                         : slice->now_ns(),
                            .around = arguments->around.point,
                            .within = arguments->within.json ? arguments->within.number : INFINITY};
    wp_points points = {0};
    bool ok =
        !find_component(query, &sampling.component) ||
        wp_check(query->problem, ground->methods->surface->sample(ground, &sampling, &points));
    wp_write_points(wp_write_key(out, "points"), &points);
    WP_ARRAY_FREE(&points);
    return ok ? WP_ANSWERED : WP_FAILED;
}

const wp_operation wp_random_operation = {{.takes_seed = true}, check_random, draw};
