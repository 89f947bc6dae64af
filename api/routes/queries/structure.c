/* The routes that show a space whole: its mesh, its network, its components. */
#include "formats/dumps/mesh.h"
#include "formats/dumps/network.h"
#include "grid/grid.h"
#include "query/query.h"
#include "search/components/linked_components.h"

enum {
    AS_JSON,
    AS_GEOJSON,
    AS_OBJ
};

static const wp_field components_fields[] = {
    {WP_ARGUMENT(points, WP_POINTS, "Points to give the components of."), .takes_height = true},
    {WP_ARGUMENT(
         format, WP_CHOICE,
         "The reply's format: binary is each cell's label as little-endian int32, by rows."),
     WP_ONE_OF("json", "binary"), WP_DEFAULT(WP_FIELD_JSON)},
    {0},
};

static const wp_field mesh_fields[] = {
    {WP_ARGUMENT(format, WP_CHOICE, "The reply's format."), WP_ONE_OF("json", "geojson", "obj"),
     WP_DEFAULT(AS_JSON)},
    {0},
};

static const wp_field network_fields[] = {
    {WP_ARGUMENT(format, WP_CHOICE, "The reply's format."), WP_ONE_OF("json", "geojson"),
     WP_DEFAULT(AS_JSON)},
    {0},
};

static bool check_dump(wp_query *query)
{
    query->effort = WP_EFFORT_LONG;
    query->needs_components = true;
    return query->arguments->format.choice != AS_OBJ || !query->is_batched ||
           wp_fail_field(query->problem, "format", WP_UNSUPPORTED,
                         "a batch's results are JSON: ask for OBJ in a request of its own");
}

static wp_progress write_mesh(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const wp_navmesh *mesh = (const wp_navmesh *)wp_query_ground(query);
    const wp_terrains *terrains = query->job->snapshot->map->terrains;
    if (query->arguments->format.choice == AS_OBJ) {
        query->raw_type = "model/obj";
        wp_writer_rewind(out, 0);
        wp_write(out, "# version ");
        wp_write_integer(out, (int64_t)query->job->version);
        wp_write_mesh_obj(out, mesh, query->agent.up);
        wp_write(out, "\n");
        return WP_ANSWERED;
    }
    if (query->arguments->format.choice == AS_GEOJSON) {
        wp_write_mesh_geojson(out, mesh, terrains, query->agent.up);
    } else {
        wp_write_mesh(out, mesh, terrains, query->agent.up);
    }
    wp_write_real(wp_write_key(out, "area"), mesh->area);
    return WP_ANSWERED;
}

static const wp_operation mesh_operation = {.needs = {.has_space = true, .space = WP_SPACE_MESH},
                                            .check = check_dump,
                                            .advance = write_mesh};

const wp_route wp_mesh_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/mesh",
    .name = "mesh",
    .help = "Get the navigation mesh.",
    .fields = {{mesh_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Mesh",
    .handle = wp_handle_query,
    .operation = &mesh_operation,
};

static bool check_network(wp_query *query)
{
    wp_argument avoid = query->arguments->avoid;
    query->arguments->avoid = (wp_argument){0};
    return wp_check_unused("avoid", &avoid, "here: it changes no network, only a way across one",
                           query->problem) &&
           check_dump(query);
}

static wp_progress write_network(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    bool as_geojson = query->arguments->format.choice == AS_GEOJSON;
    (as_geojson ? wp_write_network_geojson : wp_write_network)(out, query->space,
                                                               &query->agent.movement.prices);
    wp_write_integer(wp_write_key(out, "component_count"),
                     (int64_t)wp_query_ground(query)->component_count);
    return WP_ANSWERED;
}

static const wp_operation network_operation = {
    .needs = {.has_space = true, .space = WP_SPACE_NETWORK},
    .check = check_network,
    .advance = write_network};

const wp_route wp_network_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/network",
    .name = "network",
    .help = "Get the path network.",
    .fields = {{network_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Network",
    .handle = wp_handle_query,
    .operation = &network_operation,
};

static bool check_components(wp_query *query)
{
    const wp_arguments *given = query->arguments;
    bool is_binary = given->format.choice == WP_FIELD_BINARY;
    query->effort = is_binary ? WP_EFFORT_LONG : WP_EFFORT_SLICED;
    query->needs_components = true;
    const char *refusal =
        query->is_batched    ? "a batch's results are JSON: ask for binary in a request of its own"
        : given->points.json ? "binary has a label for every cell: leave out points or format"
        : !(query->agent.setting & WP_ON_GRID)
            ? "only a grid has cells to label: give points, or use space=grid"
            : NULL;
    return !is_binary || !refusal ||
           wp_fail_field(query->problem, "format", WP_UNSUPPORTED, "%s", refusal);
}

static int32_t label_of(const wp_linked_components *joined, wp_location found)
{
    return found.ground == WP_GROUND_WALKABLE
               ? (int32_t)wp_linked_components_number(joined, found.component)
               : -1;
}

static void write_cell_labels(const wp_grid *grid, const wp_linked_components *joined,
                              wp_writer *out)
{
    const wp_layout *layout = &grid->cells.layout;
    wp_writer_rewind(out, 0);
    wp_writer_expect(out, (size_t)layout->width * (size_t)layout->height * sizeof(int32_t));
    for (wp_cell cell = {0, 0}; cell.y < layout->height; cell.y++) {
        for (cell.x = 0; cell.x < layout->width; cell.x++) {
            int32_t label = wp_bit_rows_is_open(&grid->rows, cell)
                                ? label_of(joined, wp_grid_location(grid, cell))
                                : -1;
            wp_write_bytes(out, (const char *)&label, sizeof label);
        }
    }
}

static wp_progress write_components(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const wp_space *ground = wp_query_ground(query);
    wp_point_reader reader = wp_query_reader(query);
    wp_linked_components joined = {0};
    wp_point_list places;
    bool ok = wp_read_point_list(&reader, "points", query->arguments->points.json, &places) &&
              wp_check(query->problem, wp_join_components(&joined, ground, &query->agent.movement));
    if (ok && query->arguments->format.choice == WP_FIELD_BINARY) {
        query->raw_type = "application/octet-stream";
        write_cell_labels((const wp_grid *)ground, &joined, out);
    } else if (ok) {
        wp_write_integer(wp_write_key(out, "count"), (int64_t)joined.count);
        wp_write_numbers(wp_write_key(out, "sizes"), joined.sizes, joined.count);
    }
    if (ok && places.points) {
        wp_write(wp_write_key(out, "labels"), "[");
        bool has_missed = false;
        for (size_t i = 0; i < places.count; i++) {
            wp_location found = wp_locate(ground, places.points[i], WP_ANY_COMPONENT);
            wp_write_separator(out);
            wp_write_integer(out, label_of(&joined, found));
            has_missed |= found.ground != WP_GROUND_WALKABLE;
        }
        wp_write(out, "]");
        if (has_missed) {
            wp_query_write_miss(query, out);
        }
    }
    wp_linked_components_free(&joined);
    return ok ? WP_ANSWERED : WP_FAILED;
}

static const wp_operation components_operation = {.check = check_components,
                                                  .advance = write_components};

const wp_route wp_components_route = {
    .methods = WP_GET | WP_POST,
    .path = "/v1/maps/{id}/components",
    .name = "components",
    .help = "List the connected areas.",
    .fields = {{components_fields, wp_movement_fields, wp_query_fields}},
    .reply = "Components",
    .handle = wp_handle_query,
    .operation = &components_operation,
};
