/* Builds the map from a description, and warns of what had to be repaired. */
#include "formats/format.h"
#include "formats/reading/level.h"
#include "geometry/polygon/clipping.h"

enum {
    MOST_SHAPE_WARNINGS = 20
};

static const char *flaw_text(uint8_t flaws)
{
    if (flaws & WP_FLAW_NO_AREA) {
        return "has no area, and was dropped";
    }
    if (flaws & WP_FLAW_OUTSIDE) {
        return "lies outside the bounds, and was dropped";
    }
    if (flaws & WP_FLAW_CROSSES) {
        return "crosses or touches itself, and was repaired";
    }
    return "repeats a point, which was dropped";
}

static void warn_of_shapes(wp_import *import, const wp_description *world)
{
    const uint8_t *flaws = import->description.shape_flaws;
    size_t count = 0;
    for (size_t i = 0; i <= world->obstacles.count + world->regions.count; i++) {
        if (flaws[i] == 0 || ++count > MOST_SHAPE_WARNINGS) {
            continue;
        }
        if (i == 0) {
            wp_import_warn(import, "the boundary %s", flaw_text(flaws[i]));
        } else if (i <= world->obstacles.count) {
            wp_import_warn(import, "obstacles[%zu] %s", i - 1, flaw_text(flaws[i]));
        } else {
            wp_import_warn(import, "regions[%zu] %s", i - 1 - world->obstacles.count,
                           flaw_text(flaws[i]));
        }
    }
    if (count > MOST_SHAPE_WARNINGS) {
        wp_import_warn(import, "%zu more shapes were repaired or dropped",
                       count - MOST_SHAPE_WARNINGS);
    }
}

static void warn_of_count(wp_import *import, const char *what, size_t count)
{
    if (count > 0) {
        wp_import_warn(import, "%s: %zu", what, count);
    }
}

/* An editor's file in which nothing blocks has likely been read by the wrong rule. */
static bool is_all_open(const wp_import *import, const wp_map *map)
{
    const wp_description *read = &import->description;
    return read->kind == WP_MAP_GRID
               ? wp_map_walkable_cells(map) == (size_t)read->width * (size_t)read->height
               : read->is_box && read->obstacles.count + read->regions.count == import->notch_count;
}

bool wp_import_create_map(wp_import *import, const wp_cancel *cancel, wp_map **map)
{
    const wp_face_flaws *flaws = &import->description.face_flaws;
    wp_build build = wp_build_within(import->limits, cancel);
    wp_status status = wp_map_create(map, &import->description, &build);
    if (status == WP_TANGLED_POLYGON) {
        return wp_fail(import->problem, WP_INVALID_MAP, "%s: polygon %zu, counting from 0",
                       wp_status_message(status), flaws->tangled_face);
    }
    if (status == WP_OK && import->description.shape_flaws) {
        warn_of_shapes(import, &import->description);
    }
    if (status == WP_OK && (*map)->scenery) {
        wp_import_warn_of_bake(import, &(*map)->scenery->model);
    }
    if (status == WP_OK && import->format != &wp_native_format && is_all_open(import, *map)) {
        wp_import_warn(import, "nothing in the file blocks: the map came out all open");
    }
    warn_of_count(import, "polygons with no area, dropped", flaws->flat_count);
    /* Rounding to floats makes many of a Detour mesh's straight corners concave, so those are not
     * reported. */
    warn_of_count(import, "concave polygons, cut into convex ones",
                  import->format == &wp_detour_format ? 0 : flaws->concave_count);
    warn_of_count(import, "off-mesh connections with an end off the mesh, dropped",
                  import->description.stray_link_count);
    warn_of_count(import, "sides that their neighbour does not share, taken as walls",
                  flaws->unjoined_count);
    warn_of_count(import, "sides that lie inside another polygon, taken as walls",
                  flaws->abutting_count);
    warn_of_count(import, "nodes at the place of an earlier one, where no path can start or end",
                  import->description.repeated_node_count);
    return wp_check(import->problem, status);
}
