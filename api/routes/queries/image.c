/* A picture of a map: a query that may find a path and spread a field, and then draws them. */
#include "images/png_writer.h"
#include "images/raster.h"
#include "images/scene.h"
#include "images/svg.h"
#include "query/flooding.h"
#include "routes/queries/path.h"
#include "routes/queries/walking.h"
#include "json/shapes.h"

/* A window may be so many times smaller than the map, or larger. */
#define MOST_ZOOM 1e6

enum {
    STARTING,
    SEARCHING,
    FLOODING
};

/* The spaces that it may need beside the query's own. */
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

static const wp_field image_fields[] = {
    {WP_ARGUMENT(format, WP_CHOICE, "The picture's format."), WP_ONE_OF("png", "svg"),
     WP_DEFAULT(AS_PNG)},
    {WP_ARGUMENT(show, WP_CHOICES, "What to draw on the map."),
     WP_ONE_OF("mesh", "network", "components", "field")},
    {WP_ARGUMENT(width, WP_INTEGER, "In pixels. By default the longer side is about 1,000."),
     .least = 1, .most = WP_MAX_GRID_SIDE},
    {WP_ARGUMENT(window, WP_NUMBERS, "Draw just this rect: x, y, width and height."),
     .schema = "Bounds"},
    {WP_ARGUMENT(from, WP_POINT, "The point where the path starts or, with no goal, the field."),
     .takes_height = true},
    {0},
};

typedef struct image {
    wp_viewport viewport;
    bool has_path;
    bool is_wanted[EXTRA_COUNT];
    wp_linked_space extras[EXTRA_COUNT];
} image;

static void discard(void *state)
{
    for (size_t i = 0; i < EXTRA_COUNT; i++) {
        wp_linked_space_release(&((image *)state)->extras[i]);
    }
}

static bool shows(const wp_arguments *given, int layers)
{
    return given->show.json && (given->show.choice & layers);
}

static bool has_goal(const wp_arguments *given)
{
    return given->to.json || given->targets.json;
}

static bool check_layers(wp_query *query, image *own)
{
    const wp_arguments *given = query->arguments;
    wp_setting setting = query->agent.setting;
    if (setting == WP_ON_HEXES && shows(given, SHOW_MESH | SHOW_NETWORK)) {
        return wp_fail_field(query->problem, "show", WP_UNSUPPORTED,
                             "no mesh or network is traced from hexes: leave them out");
    }
    if (setting == WP_ON_GRAPH && shows(given, SHOW_MESH)) {
        return wp_fail_field(query->problem, "show", WP_UNSUPPORTED,
                             "a graph has no polygons: leave mesh out, or show its network");
    }
    bool is_level = query->agent.up != WP_FLAT;
    if (is_level && shows(given, SHOW_NETWORK | SHOW_FIELD)) {
        return wp_fail_field(query->problem, "show", WP_UNSUPPORTED,
                             "a 3D level is drawn with no network or field: leave them out");
    }
    own->is_wanted[FLOOR] = query->job->snapshot->map->kind == WP_MAP_MESH && !is_level;
    own->is_wanted[MESH] = shows(given, SHOW_MESH) && (setting & WP_ON_SQUARES);
    own->is_wanted[NETWORK] =
        shows(given, SHOW_NETWORK) && (setting & (WP_ON_SQUARES | WP_ON_MESH));
    query->needs_components = shows(given, SHOW_COMPONENTS);
    return true;
}

/* With no path, only a field has a use for any of a path's fields. */
static bool check_pathless(wp_query *query)
{
    wp_arguments *given = query->arguments;
    bool has_field = shows(given, SHOW_FIELD);
    if (has_field ? !has_goal(given) && !given->from.json : has_goal(given)) {
        return wp_fail_field(
            query->problem, has_field ? "to" : "from", WP_INVALID,
            has_field
                ? "a field needs somewhere to spread from: give \"to\", \"targets\" or \"from\""
                : "\"from\" is missing. Give the point where the path starts, or use show=field");
    }
    WP_FIELDS_EACH (field, &(wp_fields){{wp_path_fields}}) {
        const wp_argument *argument = wp_field_argument(field, given);
        bool is_of_goal = argument == &given->to || argument == &given->targets ||
                          argument == &given->range || argument == &given->flee;
        bool is_of_field = argument == &given->max_cost || argument == &given->snap;
        if (!(has_field && (is_of_field || (is_of_goal && has_goal(given)))) &&
            !wp_check_unused(field->name, argument, "without a path: give from and to",
                             query->problem)) {
            return false;
        }
    }
    return has_goal(given) ? wp_path_check(query) : wp_walk_check(query);
}

static bool check_size(wp_query *query, image *own)
{
    const wp_arguments *given = query->arguments;
    const char *expected = "[x, y, width, height], within a factor of a million of the map's size";
    json_t *list = given->window.json;
    double window[4] = {0};
    if (list &&
        (!wp_read_coordinates(list, 4, expected, window, query->problem) ||
         (query->agent.has_whole_points && !wp_check_whole(window, 4, list, query->problem)))) {
        return wp_fail_within(query->problem, "window");
    }
    wp_viewport *viewport = &own->viewport;
    *viewport = wp_viewport_for(query->job->snapshot->map, query->agent.space_key.is_in_world,
                                list ? window : NULL, wp_number_or(&given->width, 0));
    double across = wp_distance(viewport->whole.low, viewport->whole.high);
    if (list && (wp_min(window[2], window[3]) * MOST_ZOOM < across ||
                 wp_max(window[2], window[3]) + wp_distance(viewport->corner, viewport->whole.low) >
                     across * MOST_ZOOM ||
                 !isfinite(viewport->scale))) {
        wp_fail_expected(query->problem, expected, list);
        return wp_fail_within(query->problem, "window");
    }
    size_t most = query->job->api->limits.max_image_pixels;
    return (viewport->width * viewport->height <= (double)most &&
            viewport->height <= WP_MAX_GRID_SIDE) ||
           wp_fail_field(
               query->problem, "width", WP_TOO_LARGE,
               "%.0f x %.0f pixels are over the limit of %zu (--max-image-pixels), or of %d a side",
               viewport->width, viewport->height, most, WP_MAX_GRID_SIDE);
}

static bool check(wp_query *query)
{
    const wp_arguments *given = query->arguments;
    image *own = wp_query_create_state(query, sizeof *own);
    if (!own) {
        return false;
    }
    own->has_path = given->from.json && (has_goal(given) || !shows(given, SHOW_FIELD));
    bool ok =
        check_layers(query, own) && check_size(query, own) &&
        wp_check_unused("detail", &given->detail, "in a picture: leave it out", query->problem) &&
        (own->has_path ? wp_path_check(query) : check_pathless(query));
    query->effort = WP_EFFORT_LONG;
    return ok;
}

static bool finish_path(wp_query *query)
{
    wp_search *search = query->search;
    if (wp_search_verdict(search) == WP_FOUND || wp_search_falls_short(search)) {
        return wp_check(query->problem, wp_search_trace(search, WP_DETAIL_TURNS));
    }
    wp_path_clear(&search->path, WP_DETAIL_TURNS);
    return true;
}

/* They are marked, and a field spreads from them, even where a search has no use for them. */
static bool begin_field(wp_query *query)
{
    const wp_arguments *given = query->arguments;
    if (has_goal(given) && !query->goals && !wp_path_read_goals(query)) {
        return false;
    }
    if (!shows(given, SHOW_FIELD)) {
        return true;
    }
    if (has_goal(given)) {
        return wp_begin_flood(query, query->space, WP_BACKWARD, NULL);
    }
    wp_location from =
        wp_query_locate_start(query, query->space, wp_query_position(query, &given->from));
    return wp_begin_flood_at(query, query->space, &from, WP_FORWARD, NULL);
}

static wp_scene set_scene(const wp_query *query, wp_picture *picture)
{
    const image *own = query->state;
    const wp_arguments *given = query->arguments;
    const wp_space *ground = wp_query_ground(query);
    const wp_space *floor = ground->is_level ? ground : own->extras[FLOOR].space;
    const wp_space *network =
        query->agent.setting == WP_ON_NETWORK ? query->space : own->extras[NETWORK].space;
    return (wp_scene){
        .picture = picture,
        .viewport = own->viewport,
        .map = query->job->snapshot->map,
        .movement = &query->agent.movement,
        .ground = ground,
        .is_grid = query->agent.setting & WP_ON_GRID,
        .counts_cells = query->agent.has_whole_points,
        .floor = floor ? (const wp_navmesh *)wp_space_best_known(floor) : NULL,
        .field = query->running.flood,
        .mesh = !shows(given, SHOW_MESH)
                    ? NULL
                    : (const wp_navmesh *)(own->is_wanted[MESH] ? own->extras[MESH].space : ground),
        .network = shows(given, SHOW_NETWORK) ? (const wp_network *)network : NULL,
        .from = given->from.json ? &given->from.point : NULL,
        .goals = has_goal(given) ? query->goals : NULL,
        .path = own->has_path ? &query->search->path : NULL,
        .via = own->has_path ? query->search->asked.via : NULL,
        .via_count = own->has_path ? query->search->asked.via_count : 0,
    };
}

static wp_progress draw(wp_query *query, wp_writer *out)
{
    const image *own = query->state;
    wp_picture picture = {(int32_t)own->viewport.width, (int32_t)own->viewport.height,
                          .title = query->job->map_id, .cancel = &query->cancel};
    wp_scene scene = set_scene(query, &picture);
    wp_linked_components joined = {0};
    scene.components = query->needs_components ? &joined : NULL;
    if (!scene.components ||
        wp_picture_check(&picture, wp_join_components(&joined, scene.ground, scene.movement))) {
        wp_draw_ground(&scene);
        wp_draw_overlays(&scene);
    }
    bool is_svg = query->arguments->format.choice == AS_SVG;
    wp_writer_rewind(out, 0);
    if (is_svg) {
        wp_write_svg(out, &picture);
    } else if (picture.status == WP_OK) {
        wp_bitmap bitmap = wp_rasterise_picture(&picture);
        wp_write_png(out, &bitmap, &picture);
        wp_free(bitmap.colours);
    }
    query->raw_type = is_svg ? "image/svg+xml" : "image/png";
    wp_linked_components_free(&joined);
    wp_picture_free(&picture);
    return wp_check(query->problem, picture.status) ? WP_ANSWERED : WP_FAILED;
}

static wp_progress advance(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    const image *own = query->state;
    if (query->phase == STARTING && own->has_path && !wp_path_start(query, WP_ALGORITHM_AUTO)) {
        return WP_FAILED;
    }
    if (query->phase != FLOODING) {
        query->phase = SEARCHING;
        wp_progress progress =
            own->has_path ? wp_path_search(query, slice, UINT64_MAX) : WP_ANSWERED;
        if (progress != WP_ANSWERED) {
            return progress;
        }
        if ((own->has_path && !finish_path(query)) || !begin_field(query)) {
            return WP_FAILED;
        }
        query->phase = FLOODING;
    }
    wp_progress progress = query->running.flood ? wp_run_flood(query, slice) : WP_ANSWERED;
    progress = progress == WP_ANSWERED && wp_query_mind_time(query, slice) == WP_FAILED ? WP_FAILED
                                                                                        : progress;
    return progress == WP_ANSWERED ? draw(query, out) : progress;
}

static const wp_operation image_operation = {.needs = {.takes_zones = true, .takes_seed = true},
                                             .check = check,
                                             .advance = advance,
                                             .discard = discard};

static wp_space_key space_key_of_extra(const wp_query *query, size_t extra)
{
    const wp_arguments *given = query->arguments;
    const wp_snapshot *snapshot = query->job->snapshot;
    wp_space_key space_key = {
        .space = extra == NETWORK ? WP_SPACE_NETWORK : WP_SPACE_MESH,
        .is_in_world = query->agent.space_key.is_in_world,
        .radius = extra == FLOOR ? 0 : given->radius.number,
        .rules = {(unsigned)given->node_rule.choice, (wp_edge_rule)given->edge_rule.choice,
                  (size_t)given->sample_count.number, (uint64_t)given->seed.number}};
    wp_space_key_complete(&space_key, snapshot->map,
                          extra == FLOOR ? &(wp_movement){.prices = snapshot->prices}
                                         : &query->agent.movement);
    return space_key;
}

static void acquire_extras(wp_continuation *continuation)
{
    wp_job *job = continuation->job;
    const wp_query *query = job->state;
    image *own = query->state;
    for (size_t i = 0; i < EXTRA_COUNT; i++) {
        if (!own->is_wanted[i] || own->extras[i].space) {
            continue;
        }
        wp_query other = {job, .problem = &job->problem,
                          .agent.space_key = space_key_of_extra(query, i)};
        if (!wp_query_acquire(&other, continuation, acquire_extras)) {
            if (job->problem.code != WP_NO_PROBLEM && !job->has_reply) {
                wp_job_finish(job);
            }
            return;
        }
        own->extras[i] = other.linked_space;
    }
    wp_answer_single(continuation);
}

/* It is not refused for having no meaning on the query's own space. */
static void excuse(wp_argument *argument, bool has_meaning)
{
    argument->origin =
        has_meaning && argument->origin == WP_GIVEN ? WP_INHERITED : argument->origin;
}

static void handle_image(wp_job *job)
{
    wp_arguments *given = job->request;
    bool has_ground = job->snapshot->map->kind != WP_MAP_GRAPH;
    bool has_network = has_ground && shows(given, SHOW_NETWORK);
    bool has_samples = has_network && (given->node_rule.choice & WP_NODES_SAMPLES);
    excuse(&given->radius, has_ground && shows(given, SHOW_MESH | SHOW_NETWORK));
    excuse(&given->node_rule, has_network);
    excuse(&given->edge_rule, has_network);
    excuse(&given->sample_count, has_samples);
    excuse(&given->seed, has_samples);
    wp_start_single(job, acquire_extras);
}

const wp_route wp_image_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/image",
    .name = "image",
    .help = "Draw the map, with a path or a field on it.",
    .fields = {{image_fields, wp_path_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Bytes",
    .handle = handle_image,
    .operation = &image_operation,
    .is_image = true,
};
