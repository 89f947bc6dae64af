/* The routes that ask about points: locate, nearest and random. */
#include "query/flooding.h"
#include "search/components/linked_components.h"

enum {
    BRIEF_COUNT = 10000
};

static const wp_field locate_fields[] = {
    {WP_ARGUMENT(point, WP_POINT, "The point to ask about."), .takes_height = true,
     .required = true},
    {0},
};

static const wp_field nearest_fields[] = {
    {WP_ARGUMENT(max_distance, WP_NUMBER, "Look no further than this.")},
    {WP_ARGUMENT(reachable_from, WP_POINT, "Take only what is connected to this point."),
     .takes_height = true},
    {0},
};

static const wp_field random_fields[] = {
    {WP_ARGUMENT(count, WP_INTEGER, "How many points."), WP_DEFAULT(1), .quota = WP_QUOTA_POINTS},
    {WP_ARGUMENT(around, WP_POINT, "The centre of a disc to keep to."), .takes_height = true},
    {WP_ARGUMENT(within, WP_NUMBER, "The radius of that disc."), .is_above_least = true},
    {WP_ARGUMENT(reachable_from, WP_POINT, "Take only what is connected to this point."),
     .takes_height = true},
    {0},
};

static bool check_locate(wp_query *query)
{
    /* On open ground, the nearest wall may be far. */
    bool looks_far =
        (query->agent.setting & WP_ON_GRID) || query->job->snapshot->map->links.count > 0;
    query->effort = looks_far ? WP_EFFORT_SLICED : WP_EFFORT_SMALL;
    query->needs_components = true;
    return true;
}

static wp_progress locate(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const wp_space *ground = wp_query_ground(query);
    const wp_surface_methods *surface = ground->methods->surface;
    wp_position position = wp_query_position(query, &query->arguments->point);
    wp_location found = wp_locate(ground, position, WP_ANY_COMPONENT);
    bool is_walkable = found.ground == WP_GROUND_WALKABLE;
    wp_linked_components joined;
    bool ok = wp_check(query->problem, wp_join_components(&joined, ground, &query->agent.movement));
    wp_write_flag(wp_write_key(out, "walkable"), is_walkable);
    wp_write_integer(
        wp_write_key(out, "component"),
        ok && is_walkable ? (int64_t)wp_linked_components_number(&joined, found.component) : -1);
    wp_linked_components_free(&joined);
    if (!(query->agent.setting & WP_ON_GRID)) {
        wp_write_integer(wp_write_key(out, surface ? "polygon" : "node"),
                         is_walkable ? (int64_t)found.index : -1);
    }
    if (surface && is_walkable) {
        wp_write_string(wp_write_key(out, "terrain"),
                        query->job->snapshot->map->terrains->names.items[found.terrain]);
    } else {
        wp_write(wp_write_key(out, "terrain"), "null");
    }
    wp_write_real(wp_write_key(out, "clearance"),
                  !surface      ? NAN
                  : is_walkable ? surface->clearance(ground, position.point, &found)
                                : 0);
    if (!is_walkable) {
        wp_query_write_miss(query, out);
    } else if (ground->is_level) {
        wp_write_real(wp_write_key(out, "height"), found.height + 0.0 /* not -0 */);
    }
    return ok ? WP_ANSWERED : WP_FAILED;
}

static const wp_operation locate_operation = {.check = check_locate, .advance = locate};

const wp_route wp_locate_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/locate",
    .name = "locate",
    .help = "Say what is at a point.",
    .fields = {{locate_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Location",
    .handle = wp_handle_query,
    .operation = &locate_operation,
};

/* The components that can be got to from `reachable_from`, which is snapped as the start of a path
 * would be; or without that, just WP_ANY_COMPONENT. The caller frees them, even after a failure. */
static wp_status find_components(const wp_query *query, wp_indices *components)
{
    const wp_argument *from = &query->arguments->reachable_from;
    const wp_movement *movement = &query->agent.movement;
    if (!from->json) {
        return WP_PUSH(components, WP_ANY_COMPONENT) ? WP_OK : WP_NO_MEMORY;
    }
    const wp_space *ground = wp_query_ground(query);
    wp_location found = wp_query_locate_start(query, ground, wp_query_position(query, from));
    if (found.ground != WP_GROUND_WALKABLE) {
        return WP_OK;
    }
    const wp_offmesh_links *offmesh_links = NULL;
    WP_TRY(wp_offmesh_links_on(&offmesh_links, movement->offmesh_links, ground));
    wp_status status = offmesh_links ? wp_offmesh_links_spread(offmesh_links, &movement->prices,
                                                               found.component, components)
                       : WP_PUSH(components, found.component) ? WP_OK
                                                              : WP_NO_MEMORY;
    wp_ref_release(offmesh_links);
    return status;
}

static bool check_nearest(wp_query *query)
{
    query->needs_components = query->arguments->reachable_from.json != NULL;
    query->effort = query->agent.setting == WP_ON_MESH && !query->needs_components
                        ? WP_EFFORT_SMALL
                        : WP_EFFORT_SLICED;
    return true;
}

static wp_status find_in_components(const wp_query *query, wp_nearest *nearest)
{
    const wp_space *ground = wp_query_ground(query);
    wp_indices components = {0};
    wp_status status = find_components(query, &components);
    for (size_t i = 0; status == WP_OK && i < components.count; i++) {
        wp_nearest found = {.distance = nearest->distance};
        wp_find_nearest(ground, wp_query_position(query, &query->arguments->point),
                        components.items[i], &found);
        if (found.count > 0 && (nearest->count == 0 || found.distance < nearest->distance)) {
            *nearest = found;
        }
    }
    WP_ARRAY_FREE(&components);
    return status;
}

/* Where edges lead one way, components do not say what can be reached. */
static wp_progress find_by_flood(wp_query *query, const wp_slice *slice, wp_nearest *nearest)
{
    wp_location from = wp_query_locate(query, query->space,
                                       wp_query_position(query, &query->arguments->reachable_from));
    if (from.ground != WP_GROUND_WALKABLE) {
        return WP_ANSWERED;
    }
    wp_progress progress =
        query->running.flood || wp_begin_flood_at(query, query->space, &from, WP_FORWARD, NULL)
            ? wp_run_flood(query, slice)
            : WP_FAILED;
    const wp_flood *flood = query->running.flood;
    wp_reaches reaches = {0};
    if (progress == WP_ANSWERED &&
        !wp_check(query->problem, flood->methods->list(flood, &reaches))) {
        progress = WP_FAILED;
    }
    for (size_t i = 0; i < reaches.count; i++) {
        wp_location node = {.point = reaches.items[i].point, .index = reaches.items[i].index};
        wp_nearest_offer(nearest, &node, wp_distance(node.point, query->arguments->point.point), 0);
    }
    WP_ARRAY_FREE(&reaches);
    return progress;
}

static wp_progress nearest(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    const wp_space *space = query->space;
    const wp_arguments *arguments = query->arguments;
    double allowed = wp_number_or(&arguments->max_distance, INFINITY);
    wp_nearest found = {.distance = allowed};
    wp_progress progress =
        arguments->reachable_from.json && wp_map_is_directed(query->job->snapshot->map)
            ? find_by_flood(query, slice, &found)
        : wp_check(query->problem, find_in_components(query, &found)) ? WP_ANSWERED
                                                                      : WP_FAILED;
    if (progress != WP_ANSWERED) {
        return progress;
    }
    wp_location *best = &found.ties[0];
    if (found.count > 0 && space->methods->nearest_node) {
        wp_location on_ground = wp_locate(space, (wp_position){best->point}, WP_ANY_COMPONENT);
        best->ground = WP_GROUND_BLOCKED;
        if (!wp_check(query->problem, space->methods->nearest_node(space, &on_ground, best))) {
            return WP_FAILED;
        }
        found.distance = wp_distance(arguments->point.point, best->point);
        found.count = best->ground == WP_GROUND_WALKABLE && found.distance <= allowed;
    }
    /* A level looks as far as it would snap, which is further up and down. */
    found.count = space->is_level && found.distance > wp_cost_ceiling(allowed) ? 0 : found.count;
    wp_position position = wp_position_of(best);
    if (found.count > 0 && query->agent.setting == WP_ON_MESH) {
        position = wp_query_secure(query, position);
    }
    wp_write_position_or_null(wp_write_key(out, "point"), found.count > 0 ? &position : NULL,
                              query->agent.up);
    if (found.count == 0) {
        wp_query_write_miss(query, out);
    }
    wp_write_real(wp_write_key(out, "distance"), found.count > 0 ? found.distance : NAN);
    if (query->agent.space_key.space == WP_SPACE_NETWORK) {
        wp_write_number(wp_write_key(out, "node"), found.count > 0 ? (double)best->index : NAN);
    }
    return WP_ANSWERED;
}

static const wp_operation nearest_operation = {.check = check_nearest, .advance = nearest};

const wp_route wp_nearest_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/nearest",
    .name = "nearest",
    .help = "Find the nearest walkable point, or node.",
    .fields = {{locate_fields, nearest_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Nearest",
    .handle = wp_handle_query,
    .operation = &nearest_operation,
};

static bool check_random(wp_query *query)
{
    const wp_arguments *arguments = query->arguments;
    /* A mesh is sampled through its dense form. */
    query->needs_components =
        arguments->reachable_from.json || (query->agent.setting & WP_ON_POLYGONS);
    query->effort = arguments->count.number > BRIEF_COUNT ? WP_EFFORT_LONG : WP_EFFORT_SLICED;
    if (!arguments->around.json != !arguments->within.json) {
        return wp_fail_field(query->problem, arguments->around.json ? "within" : "around",
                             WP_INVALID,
                             "\"around\" and \"within\" go together: a disc's centre and radius");
    }
    return wp_query_check_setting(query, WP_ON_GRID | WP_ON_POLYGONS, "space", "this route");
}

static wp_progress draw(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    const wp_space *ground = wp_query_ground(query);
    const wp_arguments *arguments = query->arguments;
    wp_indices components = {0};
    wp_positions points = {0};
    wp_status status = find_components(query, &components);
    if (status == WP_OK && components.count > 0) {
        wp_sampling sampling = {.count = (size_t)arguments->count.number,
                                .seed = arguments->seed.json ? (uint64_t)arguments->seed.number
                                                             : slice->now_ns(),
                                .component = components.items[0],
                                .within = wp_number_or(&arguments->within, INFINITY),
                                .linked = components.items + 1,
                                .linked_count = components.count - 1,
                                .around = wp_query_position(query, &arguments->around)};
        status = ground->methods->surface->sample(ground, &sampling, &points);
    }
    for (size_t i = 0; (query->agent.setting & WP_ON_GRID) && i < points.count; i++) {
        points.items[i] = wp_query_secure(query, points.items[i]);
    }
    wp_write_positions(wp_write_key(out, "points"), &points, query->agent.up);
    if (points.count == 0) {
        wp_query_write_miss(query, out);
    }
    WP_ARRAY_FREE(&points);
    WP_ARRAY_FREE(&components);
    return wp_check(query->problem, status) ? WP_ANSWERED : WP_FAILED;
}

static const wp_operation random_operation = {
    .needs = {.takes_seed = true}, .check = check_random, .advance = draw};

const wp_route wp_random_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/random",
    .name = "random",
    .help = "Draw walkable points at random.",
    .fields = {{random_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Random",
    .handle = wp_handle_query,
    .operation = &random_operation,
};
