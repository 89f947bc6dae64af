#include "routes.h"

#include "handlers/handlers.h"

const char *const wp_method_names[] = {"GET", "POST", "PUT", "DELETE", NULL};

const wp_route wp_routes[] = {
    {WP_GET | WP_POST, "/v1/maps/{id}/path", "path", "Find a path.",
     .fields = {{wp_path_fields, wp_movement_fields, wp_query_fields}}, .reply = "Path",
     .handle = wp_handle_query, .operation = &wp_path_operation},
    {WP_POST, "/v1/maps/{id}/batch", "batch", "Answer many queries, all on one version.",
     .fields = {{wp_batch_fields}}, .reply = "Batch", .handle = wp_handle_batch},
    {WP_GET | WP_POST, "/v1/maps/{id}/path/stream", "stream_path",
     "Find a path step by step, as server-sent events.",
     .fields = {{wp_path_fields, wp_stream_fields, wp_movement_fields, wp_query_fields}},
     .reply = "Events", .handle = wp_handle_stream, .operation = &wp_path_stream_operation,
     .is_stream = true},

    {WP_PUT, "/v1/maps/{id}", "put_map", "Create or replace a map.",
     .fields = {{wp_upload_fields, wp_movement_fields, wp_summary_fields}}, .reply = "Summary",
     .handle = wp_handle_upload, .is_upload = true},
    {WP_GET, "/v1/maps/{id}", "get_map", "Describe a map.", .fields = {{wp_summary_fields}},
     .reply = "Summary", .handle = wp_handle_summary},
    {WP_DELETE, "/v1/maps/{id}", "delete_map", "Delete a map.", .handle = wp_handle_delete},
    {WP_GET, "/v1/maps/{id}/export", "export_map", "Get a map as native JSON.", .reply = "Map",
     .handle = wp_handle_export},
    {WP_GET, "/v1/maps", "list_maps", "List the maps, by id.", .fields = {{wp_list_fields}},
     .reply = "MapList", .handle = wp_handle_list},

    {WP_GET, "/v1/limits", "limits", "List this server's limits.", .reply = "Limits",
     .handle = wp_handle_limits},
    {WP_GET, "/healthz", "health", "Check that the server is alive.", .reply = "Health",
     .handle = wp_handle_health},
    {WP_GET, "/openapi.json", "openapi", "Get this description of the API.", .reply = "OpenApi",
     .handle = wp_handle_openapi},
    {0},
};
