/* The routes that show a space whole: its mesh, its network, its components. */
#include "engine/queries/points.h"
#include "formats/dumps/mesh.h"
#include "formats/dumps/network.h"
#include "grid/grid.h"
#include "query/call.h"

enum {
    AS_JSON,
    AS_GEOJSON,
    AS_OBJ
};

/* The result of a dump is the query's space itself, so the engine has nothing to work out. */
typedef struct dump_request {
    wp_query_options common;
    wp_argument format;
} dump_request;

static const wp_field mesh_fields[] = {
    {WP_ROW(dump_request, format, WP_CHOICE, "The reply's format."),
     WP_ONE_OF("json", "geojson", "obj"), WP_DEFAULT(AS_JSON)},
    {0},
};

static bool check_dump(wp_call *call)
{
    const dump_request *request = call->request;
    call->effort = WP_EFFORT_LONG;
    call->query.needs_components = true;
    return request->format.choice != AS_OBJ || !call->is_batched ||
           wp_fail_field(call->problem, "format", WP_UNSUPPORTED,
                         "a batch's results are JSON: ask for OBJ in a request of its own");
}

static wp_progress write_mesh(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const dump_request *request = call->request;
    const wp_query_filter *filter = &call->query.filter;
    const wp_navmesh *mesh = (const wp_navmesh *)wp_query_ground(&call->query);
    if (request->format.choice == AS_OBJ) {
        call->raw_type = "model/obj";
        wp_writer_rewind(out, 0);
        wp_write(out, "# version ");
        wp_write_integer(out, (int64_t)call->job->version);
        wp_write_mesh_obj(out, mesh, filter->up);
        wp_write(out, "\n");
        return WP_ANSWERED;
    }
    if (request->format.choice == AS_GEOJSON) {
        wp_write_mesh_geojson(out, mesh, filter->map->terrains, filter->up);
    } else {
        wp_write_mesh(out, mesh, filter->map->terrains, filter->up);
    }
    wp_write_real(wp_write_key(out, "area"), mesh->area);
    return WP_ANSWERED;
}

static const wp_operation mesh_operation = {.needs = {.has_space = true, .space = WP_SPACE_MESH},
                                            .check = check_dump,
                                            .advance = write_mesh};

const wp_route wp_mesh_route = {
    WP_QUERY_ROUTE("mesh", WP_GET | WP_POST),
    .help = "Get the navigation mesh.",
    .fields = {{mesh_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(dump_request),
    .reply = "Mesh",
    .operation = &mesh_operation,
};

static const wp_field network_fields[] = {
    {WP_ROW(dump_request, format, WP_CHOICE, "The reply's format."), WP_ONE_OF("json", "geojson"),
     WP_DEFAULT(AS_JSON)},
    {0},
};

static bool check_network(wp_call *call)
{
    wp_argument *avoid = &wp_call_options(call)->movement.avoid;
    if (!wp_check_unused("avoid", avoid, "here: it changes no network, only a way across one",
                         call->problem)) {
        return false;
    }
    *avoid = (wp_argument){0}; /* it may have been inherited */
    return check_dump(call);
}

static wp_progress write_network(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const dump_request *request = call->request;
    const wp_query *query = &call->query;
    if (request->format.choice == AS_GEOJSON) {
        wp_write_network_geojson(out, query->space, &query->filter.movement.prices);
    } else {
        wp_write_network(out, query->space, &query->filter.movement.prices);
    }
    wp_write_integer(wp_write_key(out, "component_count"),
                     (int64_t)wp_query_ground(query)->component_count);
    return WP_ANSWERED;
}

static const wp_operation network_operation = {
    .needs = {.has_space = true, .space = WP_SPACE_NETWORK},
    .check = check_network,
    .advance = write_network};

const wp_route wp_network_route = {
    WP_QUERY_ROUTE("network", WP_GET | WP_POST),
    .help = "Get the path network.",
    .fields = {{network_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(dump_request),
    .reply = "Network",
    .operation = &network_operation,
};

static const wp_field components_fields[] = {
    {WP_ROW(wp_components_request, points, WP_POINTS, "Points to give the components of."),
     .takes_height = true},
    {WP_ROW(wp_components_request, format, WP_CHOICE,
            "The reply's format: binary is each cell's label as little-endian int32, by rows."),
     WP_ONE_OF("json", "binary"), WP_DEFAULT(WP_REPLY_JSON)},
    {0},
};

static bool check_components(wp_call *call)
{
    const wp_components_request *request = call->request;
    bool is_binary = request->format.choice == WP_REPLY_BINARY;
    call->effort = is_binary ? WP_EFFORT_LONG : WP_EFFORT_SLICED;
    call->query.needs_components = true;
    const char *refusal = NULL;
    if (call->is_batched) {
        refusal = "a batch's results are JSON: ask for binary in a request of its own";
    } else if (wp_is_set(&request->points)) {
        refusal = "binary has a label for every cell: leave out points or format";
    } else if (!(call->query.filter.space_mask & WP_ON_GRID)) {
        refusal = "only a grid has cells to label: give points, or use space=grid";
    }
    return !is_binary || !refusal ||
           wp_fail_field(call->problem, "format", WP_UNSUPPORTED, "%s", refusal);
}

static bool read_components(wp_call *call)
{
    wp_point_reader reader = wp_call_reader(call);
    return wp_read_point_list(&reader, "points", &((wp_components_request *)call->request)->points);
}

static wp_status write_cell_labels(wp_call *call, const wp_components_result *result,
                                   wp_writer *out)
{
    const wp_layout *layout = &((const wp_grid *)wp_query_ground(&call->query))->cells.layout;
    size_t row_bytes = (size_t)layout->width * sizeof(int32_t);
    int32_t *labels = wp_query_allocate(&call->query, row_bytes, 1);
    WP_TRY_ALLOC(labels);
    call->raw_type = "application/octet-stream";
    wp_writer_rewind(out, 0);
    wp_writer_expect(out, row_bytes * (size_t)layout->height);
    for (int32_t y = 0; y < layout->height; y++) {
        wp_query_label_row(&call->query, result, y, labels);
        wp_write_bytes(out, (const char *)labels, row_bytes);
    }
    return WP_OK;
}

static void write_components(const wp_call *call, const wp_components_result *result,
                             wp_writer *out)
{
    const wp_components_request *request = call->request;
    wp_write_integer(wp_write_key(out, "count"), (int64_t)result->components.count);
    wp_write_numbers(wp_write_key(out, "sizes"), result->components.sizes,
                     result->components.count);
    if (!wp_is_set(&request->points)) {
        return;
    }
    bool has_missed = false;
    wp_write(wp_write_key(out, "labels"), "[");
    for (size_t i = 0; i < request->points.list.count; i++) {
        wp_write_separator(out);
        wp_write_integer(out, result->labels[i]);
        has_missed |= result->labels[i] < 0;
    }
    wp_write(out, "]");
    if (has_missed) {
        wp_call_write_miss(call, out);
    }
}

static wp_progress list_components(wp_call *call, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const wp_components_request *request = call->request;
    wp_components_result result;
    wp_status status = wp_query_components(&call->query, request, &result);
    if (status == WP_OK && request->format.choice == WP_REPLY_BINARY) {
        status = write_cell_labels(call, &result, out);
    } else if (status == WP_OK) {
        write_components(call, &result, out);
    }
    wp_linked_components_free(&result.components);
    return wp_query_conclude(&call->query, status);
}

static const wp_operation components_operation = {
    .check = check_components, .read_lists = read_components, .advance = list_components};

const wp_route wp_components_route = {
    WP_QUERY_ROUTE("components", WP_GET | WP_POST),
    .help = "List the connected areas.",
    .fields = {{components_fields, wp_movement_fields, wp_query_fields}},
    .request_size = sizeof(wp_components_request),
    .reply = "Components",
    .operation = &components_operation,
};
