/* A mesh map as shapes: its bounds or boundary. */
#include "formats/native/native.h"
#include "json/shapes.h"

static bool read_bounds(wp_import *import)
{
    const char *expected = "[least x, least y, greatest x, greatest y]";
    json_t *list = import->options->bounds.json;
    double n[4] = {0};
    if (!wp_read_coordinates(list, 4, expected, n, import->problem)) {
        return false;
    }
    if (n[0] >= n[2] || n[1] >= n[3]) {
        return wp_import_fail_expected(import, expected, list);
    }
    return wp_import_set_bounds(import, (wp_box){{n[0], n[1]}, {n[2], n[3]}});
}

static bool read_extent(wp_import *import, wp_description *world)
{
    const wp_upload_request *body = import->options;
    if (body->bounds.json && body->boundary.json) {
        return wp_fail_field(import->problem, "boundary", WP_INVALID_MAP,
                             "expected either \"bounds\" or \"boundary\", found both");
    }
    if (body->bounds.json
            ? !read_bounds(import)
            : !wp_read_shape(body->boundary.json, WP_FORM_LIST | WP_FORM_ID, &world->arena,
                             &world->boundary, NULL, import->problem)) {
        return WP_IMPORT_FAIL_WITHIN(import, body->bounds.json ? "bounds" : "boundary");
    }
    return wp_import_check_vertex_count(import, wp_shape_vertex_count(&world->boundary));
}

bool wp_read_native_world(wp_import *import)
{
    import->description.kind = WP_MAP_MESH;
    return wp_import_terrains(import, "", "") && read_extent(import, &import->description);
}
