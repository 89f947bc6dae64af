/* A picture of a map: a query that may find a path and spread a field, and then draws them. */
#include "images/png_writer.h"
#include "images/raster.h"
#include "images/scene.h"
#include "images/svg.h"
#include "routes/queries/path.h"
#include "routes/queries/walking.h"
#include "json/shapes.h"

/* A window may be so many times smaller than the map, or larger. */
#define MOST_ZOOM 1e6

enum {
    SEARCHING,
    FLOODING
};

/* The spaces that a picture may need beside the query's own. */
enum {
    FLOOR,
    MESH,
    NETWORK,
    EXTRA_COUNT
};

enum {
    AS_PNG,
    AS_SVG
};

enum {
    SHOW_MESH = 1,
    SHOW_NETWORK = 2,
    SHOW_COMPONENTS = 4,
    SHOW_FIELD = 8
};

typedef struct image_request {
    wp_path_request path;
    wp_argument format, show, width, window;
} image_request;

static const wp_field image_fields[] = {
    {WP_ROW(image_request, format, WP_CHOICE, "The picture's format."), WP_ONE_OF("png", "svg"),
     WP_DEFAULT(AS_PNG)},
    {WP_ROW(image_request, show, WP_CHOICES, "What to draw on the map."),
     WP_ONE_OF("mesh", "network", "components", "field")},
    {WP_ROW(image_request, width, WP_INTEGER,
            "In pixels. By default the longer side is about 1,000."),
     .least = 1, .most = WP_MAX_GRID_SIDE},
    {WP_ROW(image_request, window, WP_NUMBERS, "Draw just this rect: x, y, width and height."),
     .schema = "Bounds"},
    {WP_ROW(wp_path_request, from, WP_POINT,
            "The point where the path starts or, with no goal, the field."),
     .takes_height = true},
    {0},
};

typedef struct image_state {
    wp_viewport viewport;
    bool has_path;
    bool is_wanted[EXTRA_COUNT];
    wp_linked_space extras[EXTRA_COUNT];
} image_state;

static void discard(void *state)
{
    for (size_t i = 0; i < EXTRA_COUNT; i++) {
        wp_linked_space_release(&((image_state *)state)->extras[i]);
    }
}

static bool shows(const image_request *request, int layers)
{
    return wp_is_set(&request->show) && (request->show.choice & layers);
}

static bool has_goal(const image_request *request)
{
    return wp_is_set(&request->path.to) || wp_is_set(&request->path.targets);
}

static bool check_layers(wp_call *call, image_state *image)
{
    const image_request *request = call->request;
    wp_space_mask space_mask = call->query.filter.space_mask;
    if (space_mask == WP_ON_HEXES && shows(request, SHOW_MESH | SHOW_NETWORK)) {
        return wp_fail_field(call->problem, "show", WP_UNSUPPORTED,
                             "no mesh or network is traced from hexes: leave them out");
    }
    if (space_mask == WP_ON_GRAPH && shows(request, SHOW_MESH)) {
        return wp_fail_field(call->problem, "show", WP_UNSUPPORTED,
                             "a graph has no polygons: leave mesh out, or show its network");
    }
    bool is_level = wp_filter_is_on_level(&call->query.filter);
    if (is_level && shows(request, SHOW_NETWORK | SHOW_FIELD)) {
        return wp_fail_field(call->problem, "show", WP_UNSUPPORTED,
                             "a 3D level is drawn with no network or field: leave them out");
    }
    image->is_wanted[FLOOR] = wp_filter_has_flat_polygons(&call->query.filter);
    image->is_wanted[MESH] = shows(request, SHOW_MESH) && (space_mask & WP_ON_SQUARES);
    image->is_wanted[NETWORK] =
        shows(request, SHOW_NETWORK) && (space_mask & (WP_ON_SQUARES | WP_ON_MESH));
    call->query.needs_components = shows(request, SHOW_COMPONENTS);
    return true;
}

/* With no path, only a field has a use for any of a path's fields. */
static bool check_pathless(wp_call *call)
{
    image_request *request = call->request;
    bool has_field = shows(request, SHOW_FIELD);
    if (has_field && !has_goal(request) && !wp_is_set(&request->path.from)) {
        return wp_fail_field(
            call->problem, "to", WP_INVALID,
            "a field needs somewhere to spread from: give \"to\", \"targets\" or \"from\"");
    }
    if (!has_field && has_goal(request)) {
        return wp_fail_field(
            call->problem, "from", WP_INVALID,
            "\"from\" is missing. Give the point where the path starts, or use show=field");
    }
    WP_FIELDS_EACH (field, &(wp_fields){{wp_path_fields}}) {
        const wp_argument *argument = wp_field_argument(field, request);
        bool is_of_goal = argument == &request->path.to || argument == &request->path.targets ||
                          argument == &request->path.range || argument == &request->path.flee;
        bool is_of_field = argument == &request->path.max_cost || argument == &request->path.snap;
        if (!(has_field && (is_of_field || (is_of_goal && has_goal(request)))) &&
            !wp_check_unused(field->name, argument, "without a path: give from and to",
                             call->problem)) {
            return false;
        }
    }
    return has_goal(request) ? wp_path_check(call) : wp_walk_check(call);
}

static bool check_size(wp_call *call, image_state *image)
{
    const image_request *request = call->request;
    const char *expected = "[x, y, width, height], within a factor of a million of the map's size";
    json_t *list = request->window.json;
    double window[4] = {0};
    if (list && (!wp_read_coordinates(list, 4, expected, window, call->problem) ||
                 (call->query.filter.has_whole_points &&
                  !wp_check_whole(window, 4, list, call->problem)))) {
        return wp_fail_within(call->problem, "window");
    }
    wp_viewport *viewport = &image->viewport;
    *viewport = wp_viewport_for(call->job->snapshot->map, call->query.filter.space_key.is_in_world,
                                list ? window : NULL, wp_number_or(&request->width, 0));
    double across = wp_distance(viewport->whole.low, viewport->whole.high);
    if (list && (wp_min(window[2], window[3]) * MOST_ZOOM < across ||
                 wp_max(window[2], window[3]) + wp_distance(viewport->corner, viewport->whole.low) >
                     across * MOST_ZOOM ||
                 !isfinite(viewport->scale))) {
        wp_fail_expected(call->problem, expected, list);
        return wp_fail_within(call->problem, "window");
    }
    size_t most = call->job->api->limits.max_image_pixels;
    return (viewport->width * viewport->height <= (double)most &&
            viewport->height <= WP_MAX_GRID_SIDE) ||
           wp_fail_field(
               call->problem, "width", WP_TOO_LARGE,
               "%.0f x %.0f pixels are over the limit of %zu (--max-image-pixels), or of %d a side",
               viewport->width, viewport->height, most, WP_MAX_GRID_SIDE);
}

static bool check(wp_call *call)
{
    const image_request *request = call->request;
    image_state *image = wp_query_create_state(&call->query, sizeof *image, discard);
    if (!wp_check_memory(call->problem, image)) {
        return false;
    }
    call->query.snap = wp_number_or(&request->path.snap, call->query.snap);
    call->start = wp_position_or_null(&request->path.from);
    image->has_path =
        wp_is_set(&request->path.from) && (has_goal(request) || !shows(request, SHOW_FIELD));
    bool ok = check_layers(call, image) && check_size(call, image) &&
              wp_check_unused("detail", &request->path.detail, "in a picture: leave it out",
                              call->problem) &&
              (image->has_path ? wp_path_check(call) : check_pathless(call));
    call->effort = WP_EFFORT_LONG;
    return ok;
}

static wp_progress find_path(wp_query *query, const wp_path_request *request, const wp_slice *slice)
{
    if (!query->is_searching && !wp_query_start_path(query, request, WP_ALGORITHM_AUTO)) {
        return WP_FAILED;
    }
    wp_progress progress = wp_query_search_path(query, slice, UINT64_MAX);
    if (progress != WP_ANSWERED) {
        return progress;
    }
    wp_path_result result;
    if (!wp_query_finish_path(query, WP_DETAIL_TURNS, &result)) {
        return WP_FAILED;
    }
    if (!result.path) {
        wp_path_clear(&query->search->path, WP_DETAIL_TURNS);
    }
    return WP_ANSWERED;
}

/* Sets the goals, which are marked even where a search has no use for them, and begins any field.
 */
static bool begin_field(wp_query *query, const image_request *request)
{
    if (has_goal(request) && !query->goals && !wp_query_set_path_goals(query, &request->path)) {
        return false;
    }
    if (!shows(request, SHOW_FIELD)) {
        return true;
    }
    wp_flood_plan plan = {query->space, WP_BACKWARD,
                          wp_number_or(&request->path.max_cost, INFINITY)};
    if (has_goal(request)) {
        return wp_query_begin_flood(query, &plan);
    }
    plan.direction = WP_FORWARD;
    wp_location from = wp_query_locate_start(query, plan.space, request->path.from.position);
    return wp_query_begin_flood_at(query, &from, &plan);
}

static wp_scene set_scene(const wp_call *call, wp_picture *picture)
{
    const image_state *image = call->query.state;
    const image_request *request = call->request;
    const wp_space *ground = wp_query_ground(&call->query);
    const wp_space *floor = ground->is_level ? ground : image->extras[FLOOR].space;
    const wp_space *network = call->query.filter.space_mask == WP_ON_NETWORK
                                  ? call->query.space
                                  : image->extras[NETWORK].space;
    const wp_space *mesh = image->is_wanted[MESH] ? image->extras[MESH].space : ground;
    return (wp_scene){
        .picture = picture,
        .viewport = image->viewport,
        .map = call->job->snapshot->map,
        .movement = &call->query.filter.movement,
        .ground = ground,
        .is_grid = call->query.filter.space_mask & WP_ON_GRID,
        .counts_cells = call->query.filter.has_whole_points,
        .floor = floor ? (const wp_navmesh *)wp_space_best_known(floor) : NULL,
        .field = call->query.running.flood,
        .mesh = shows(request, SHOW_MESH) ? (const wp_navmesh *)mesh : NULL,
        .network = shows(request, SHOW_NETWORK) ? (const wp_network *)network : NULL,
        .from = wp_is_set(&request->path.from) ? &request->path.from.point : NULL,
        .goals = has_goal(request) ? call->query.goals : NULL,
        .path = image->has_path ? &call->query.search->path : NULL,
        .via = image->has_path ? call->query.search->asked.via : NULL,
        .via_count = image->has_path ? call->query.search->asked.via_count : 0,
    };
}

static wp_progress draw(wp_call *call, wp_writer *out)
{
    const image_state *image = call->query.state;
    wp_picture picture = {(int32_t)image->viewport.width, (int32_t)image->viewport.height,
                          .title = call->job->map_id, .cancel = &call->query.cancel};
    wp_scene scene = set_scene(call, &picture);
    wp_linked_components joined = {0};
    scene.components = call->query.needs_components ? &joined : NULL;
    if (!scene.components ||
        wp_picture_check(&picture, wp_join_components(&joined, scene.ground, scene.movement))) {
        wp_draw_ground(&scene);
        wp_draw_overlays(&scene);
    }
    bool is_svg = ((const image_request *)call->request)->format.choice == AS_SVG;
    wp_writer_rewind(out, 0);
    if (is_svg) {
        wp_write_svg(out, &picture);
    } else if (picture.status == WP_OK) {
        wp_bitmap bitmap = wp_rasterise_picture(&picture);
        wp_write_png(out, &bitmap, &picture);
        wp_free(bitmap.colours);
    }
    call->raw_type = is_svg ? "image/svg+xml" : "image/png";
    wp_linked_components_free(&joined);
    wp_picture_free(&picture);
    return wp_check(call->problem, picture.status) ? WP_ANSWERED : WP_FAILED;
}

static wp_progress answer(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    const image_request *request = call->request;
    wp_query *query = &call->query;
    const image_state *image = query->state;
    if (call->phase == SEARCHING) {
        wp_progress progress =
            image->has_path ? find_path(query, &request->path, slice) : WP_ANSWERED;
        if (progress != WP_ANSWERED) {
            return progress;
        }
        if (!begin_field(query, request)) {
            return WP_FAILED;
        }
        call->phase = FLOODING;
    }
    wp_progress progress =
        query->running.flood ? wp_query_run_flood(query, slice, UINT64_MAX) : WP_ANSWERED;
    if (progress != WP_ANSWERED) {
        return progress;
    }
    return wp_query_poll_clock(query, slice) == WP_FAILED ? WP_FAILED : draw(call, out);
}

static const wp_operation image_operation = {.needs = {.takes_zones = true, .takes_seed = true},
                                             .check = check,
                                             .read_lists = wp_path_read_lists,
                                             .advance = answer};

static wp_space_key space_key_of_extra(const wp_call *call, size_t extra)
{
    const image_request *request = call->request;
    const wp_snapshot *snapshot = call->job->snapshot;
    wp_space_key space_key = {
        .space = extra == NETWORK ? WP_SPACE_NETWORK : WP_SPACE_MESH,
        .is_in_world = call->query.filter.space_key.is_in_world,
        .radius = extra == FLOOR ? 0 : request->path.common.movement.radius.number,
        .rules = {(unsigned)request->path.common.movement.node_rule.choice,
                  (wp_edge_rule)request->path.common.movement.edge_rule.choice,
                  (size_t)request->path.common.movement.sample_count.number,
                  (uint64_t)request->path.common.movement.seed.number}};
    wp_space_key_complete(&space_key, snapshot->map,
                          extra == FLOOR ? &(wp_movement){.prices = snapshot->prices}
                                         : &call->query.filter.movement);
    return space_key;
}

static void acquire_extras(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    wp_call *call = job->state;
    image_state *image = call->query.state;
    for (size_t i = 0; i < EXTRA_COUNT; i++) {
        if (!image->is_wanted[i] || image->extras[i].space) {
            continue;
        }
        wp_space_key space_key = space_key_of_extra(call, i);
        if (!wp_call_acquire(call, &space_key, &image->extras[i], continuation, acquire_extras)) {
            if (job->problem.code != WP_NO_PROBLEM && !job->has_reply) {
                wp_job_finish(job);
            }
            return;
        }
    }
    wp_answer_single(continuation);
}

/* An option that shapes a layer is treated as inherited, so that it is not refused for having no
 * meaning on the query's own space. */
static void excuse(wp_argument *argument, bool has_meaning)
{
    if (has_meaning && argument->origin == WP_GIVEN) {
        argument->origin = WP_INHERITED;
    }
}

static void handle_image(wp_job *job)
{
    image_request *request = job->request;
    bool has_ground = wp_map_has_ground(job->snapshot->map);
    bool has_network = has_ground && shows(request, SHOW_NETWORK);
    bool has_samples =
        has_network && (request->path.common.movement.node_rule.choice & WP_NODES_SAMPLES);
    excuse(&request->path.common.movement.radius,
           has_ground && shows(request, SHOW_MESH | SHOW_NETWORK));
    excuse(&request->path.common.movement.node_rule, has_network);
    excuse(&request->path.common.movement.edge_rule, has_network);
    excuse(&request->path.common.movement.sample_count, has_samples);
    excuse(&request->path.common.movement.seed, has_samples);
    wp_start_single(job, acquire_extras);
}

const wp_route wp_image_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/image",
    .name = "image",
    .help = "Draw the map, with a path or a field on it.",
    .fields = {{image_fields, wp_path_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(image_request),
    .reply = "Bytes",
    .handle = handle_image,
    .operation = &image_operation,
    .is_image = true,
};
