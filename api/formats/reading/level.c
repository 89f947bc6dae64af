#include "formats/reading/level.h"

#include "json/positions.h"

enum {
    TRIANGLES_PER_VERTEX = 4, /* of the limit; a closed surface has 2 */
    VOXELS_PER_HEIGHT = 10,   /* by default */
};

const wp_field wp_level_fields[] = {
    {WP_UPLOAD(up, WP_CHOICE, "The axis of a 3D level that points up."),
     .choices = wp_up_names + WP_Y_UP, WP_DEFAULT(0)},
    {WP_UPLOAD(
         agent_height, WP_NUMBER,
         "The headroom that a level's agent needs, and how far from a floor a point may be. By "
         "default 2, or a Detour mesh's own."),
     .least = 1e-6, .most = 1e9},
    {WP_UPLOAD(max_climb, WP_NUMBER,
               "The highest step that it can take. By default, 0.45 of its height."),
     .most = 1e9},
    {WP_UPLOAD(max_slope, WP_NUMBER, "The steepest ground that it can walk on, in degrees."),
     .most = 90, WP_DEFAULT(45)},
    {WP_UPLOAD(voxel_size, WP_NUMBER,
               "The finest detail of a level's ground: a narrower crack is bridged, and a "
               "narrower island "
               "dropped. By default, a tenth of the agent's height."),
     .least = 1e-7, .most = 1e9},
    {0},
};

void wp_import_begin_level(wp_import *import)
{
    const wp_argument *up = &import->options->up;
    import->description.kind = WP_MAP_MESH;
    import->description.up = up->json ? (wp_up)(WP_Y_UP + up->choice) : WP_Y_UP;
}

bool wp_import_check_triangle_count(wp_import *import, size_t count)
{
    return count <= TRIANGLES_PER_VERTEX * import->limits->max_mesh_vertices ||
           wp_fail(import->problem, WP_TOO_LARGE,
                   "the level has more than the limit of %zu triangles (%d times "
                   "--max-mesh-vertices)",
                   TRIANGLES_PER_VERTEX * import->limits->max_mesh_vertices, TRIANGLES_PER_VERTEX);
}

bool wp_import_finish_model(wp_import *import)
{
    const wp_upload_request *given = import->options;
    wp_model *model = &import->description.model;
    double height = wp_number_or(&given->agent_height, WP_DEFAULT_AGENT_HEIGHT);
    model->up = import->description.up;
    model->options =
        (wp_bake_options){height, wp_number_or(&given->max_climb, height * 9 / 20),
                          wp_number_or(&given->max_slope, 45),
                          wp_number_or(&given->voxel_size, height / VOXELS_PER_HEIGHT)};
    if (model->corners.count == 0) {
        return wp_fail(import->problem, WP_INVALID_MAP, "the level has no faces");
    }
    return wp_import_terrains(import, "", "");
}

static void warn_of_mirroring(wp_import *import, const wp_mirror_report *mirror)
{
    if (mirror->is_all_flipped) {
        wp_import_warn(import,
                       "the level is inside out, as if mirrored on export: its faces were flipped");
    }
    if (mirror->flipped_count > 0) {
        wp_import_warn(import,
                       "closed shapes that are inside out, as if mirrored on export, flipped: %zu",
                       mirror->flipped_count);
    }
    if (mirror->room_count > 0) {
        wp_import_warn(
            import,
            "closed shapes whose faces look inward, taken as rooms: %zu. If they are "
            "solids that were mirrored on export, and so are inside out, flip their faces",
            mirror->room_count);
    }
    if (mirror->mostly_looks_down) {
        wp_import_warn(import, "far more of the level looks down than up. If it was mirrored on "
                               "export, and so is inside out, flip its faces");
    }
}

void wp_import_warn_of_bake(wp_import *import, const wp_model *model)
{
    const wp_bake_report *report = &import->description.bake_report;
    const wp_bake_options *options = &model->options;
    if (report->has_ground) {
        warn_of_mirroring(import, &report->mirror);
    } else {
        wp_import_warn(
            import,
            "no face is level enough and counter-clockwise from above, with %s up: try up=%s, "
            "or flip the faces",
            wp_up_names[model->up], wp_up_names[WP_Y_UP + WP_Z_UP - model->up]);
    }
    if (options->voxel_size > options->agent_height / VOXELS_PER_HEIGHT * (1 + 1e-6)) {
        wp_import_warn(
            import,
            "voxel_size is over a tenth of agent_height: holes and gaps in the ground of "
            "up to %g are walked over, and islands narrower than that are dropped",
            options->voxel_size);
    }
}
