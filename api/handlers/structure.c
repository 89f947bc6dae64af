/* The routes that show a space whole: its mesh, its network, its components. */
#include "formats/mesh_dump.h"
#include "formats/network_dump.h"
#include "handlers/handlers.h"
#include "handlers/query.h"

static bool check_dump(wp_query *query)
{
    query->effort = WP_EFFORT_LONG;
    query->needs_components = true;
    return query->arguments->format.choice != WP_DUMP_OBJ || !query->is_batched ||
           wp_fail_field(query->problem, "format", WP_UNSUPPORTED,
                         "a batch's results are JSON: ask for OBJ in a request of its own");
}

static wp_progress write_mesh(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const wp_mesh *mesh = (const wp_mesh *)wp_query_ground(query);
    const wp_terrains *terrains = query->job->snapshot->map->terrains;
    if (query->arguments->format.choice == WP_DUMP_OBJ) {
        query->raw_type = "model/obj";
        wp_writer_rewind(out, 0);
        wp_write(out, "# version ");
        wp_write_integer(out, (int64_t)query->job->version);
        wp_write_mesh_obj(out, mesh);
        return WP_ANSWERED;
    }
    if (query->arguments->format.choice == WP_DUMP_GEOJSON) {
        wp_write_mesh_geojson(out, mesh, terrains);
    } else {
        wp_write_mesh(out, mesh, terrains);
    }
    wp_write_real(wp_write_key(out, "area"), mesh->area);
    return WP_ANSWERED;
}

const wp_operation wp_mesh_operation = {{true, WP_SPACE_MESH}, check_dump, write_mesh};

static wp_progress write_network(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    bool as_geojson = query->arguments->format.choice == WP_DUMP_GEOJSON;
    (as_geojson ? wp_write_network_geojson : wp_write_network)(out, query->space,
                                                               &query->agent.movement.prices);
    wp_write_integer(wp_write_key(out, "component_count"),
                     (int64_t)wp_query_ground(query)->component_count);
    return WP_ANSWERED;
}

const wp_operation wp_network_operation = {{true, WP_SPACE_NETWORK}, check_dump, write_network};

static bool check_components(wp_query *query)
{
    query->effort = WP_EFFORT_SLICED;
    query->needs_components = true;
    return wp_query_check_setting(query, WP_ON_POLYGONS | WP_ON_GRAPH, "space", "this route");
}

static wp_progress write_components(wp_query *query, const wp_slice *slice, wp_writer *out)
{
    (void)slice;
    const wp_space *ground = wp_query_ground(query);
    wp_write_integer(wp_write_key(out, "count"), (int64_t)ground->component_count);
    wp_write_numbers(wp_write_key(out, "sizes"), ground->component_sizes, ground->component_count);
    json_t *points = query->arguments->points.json;
    if (points) {
        wp_write(wp_write_key(out, "labels"), "[");
        for (size_t i = 0; i < json_array_size(points); i++) {
            wp_point point = {0, 0};
            wp_read_point(json_array_get(points, i), &point, query->problem);
            wp_location found = ground->methods->locate(ground, point, WP_ANY_COMPONENT);
            wp_write_separator(out);
            wp_write_integer(out,
                             found.ground == WP_GROUND_WALKABLE ? (int64_t)found.component : -1);
        }
        wp_write(out, "]");
    }
    return WP_ANSWERED;
}

const wp_operation wp_components_operation = {.check = check_components,
                                              .advance = write_components};
