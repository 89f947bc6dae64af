/* GeoJSON (RFC 7946), whose coordinates are taken as those of a plane. */
#include "formats/reading/stroke.h"
#include "formats/reading/unique_ids.h"
#include "geometry/polygon/clipping.h"
#include "geometry/polygon/gaps.h"
#include "json/number.h"

/* Obstacles alone get this share of their longer side as room to walk around them. */
#define MARGIN 0.1

/* A line that is an obstacle is given this share of the longer side of all shapes as its width. */
#define WALL_WIDTH 1e-5

static const char thin_types[] = "Point MultiPoint LineString MultiLineString";

typedef struct reader {
    wp_import *import;
    wp_shapes areas;               /* where one may walk */
    WP_ARRAY(json_t *) geometries; /* the current feature's collections, as a queue */
    WP_ARRAY(wp_ring *) walls;     /* obstacles that are lines, and still need a width */
    wp_box box;                    /* around all points */
    size_t vertex_count;
    size_t skipped_count;
    const char *unknown_role; /* the last role found that has no meaning */
} reader;

/* What becomes of a feature's polygons. */
typedef struct purpose {
    bool is_area;
    bool is_obstacle;
    bool has_walls;     /* its lines block too */
    wp_terrain terrain; /* of a region; WP_NO_TERRAIN if it is none */
    const char *id;
} purpose;

static const char *text_in(json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

static bool has_type(json_t *object, const char *types)
{
    return wp_has_word(types, text_in(object, "type"));
}

static bool recognises(const wp_sample *sample)
{
    return has_type(sample->json,
                    "FeatureCollection Feature GeometryCollection Polygon MultiPolygon") ||
           has_type(sample->json, thin_types);
}

static bool check_list(wp_import *import, json_t *value, const char *expected)
{
    return json_is_array(value) ||
           wp_import_fail_expected(import, expected, value ? value : json_null());
}

static bool read_ring(reader *r, json_t *list, wp_ring *ring)
{
    wp_import *import = r->import;
    size_t count = json_array_size(list);
    if (!check_list(import, list, "a ring: a list of positions") ||
        !wp_import_check_vertex_count(import, r->vertex_count += count)) {
        return false;
    }
    wp_point *points = wp_arena_allocate(&import->description.arena, count, sizeof *points);
    if (!points) {
        return wp_check(import->problem, WP_NO_MEMORY);
    }
    for (size_t i = 0; i < count; i++) {
        json_t *position = json_array_get(list, i);
        json_t *x = json_array_get(position, 0);
        json_t *y = json_array_get(position, 1);
        points[i] = (wp_point){json_number_value(x), json_number_value(y)};
        bool ok = json_is_number(x) && json_is_number(y)
                      ? wp_import_check_coordinate(import, points[i].x) &&
                            wp_import_check_coordinate(import, points[i].y)
                      : wp_import_fail_expected(import, "a position, as [x, y]", position);
        if (!ok) {
            return wp_fail_within(import->problem, "[%zu]", i);
        }
        r->box = wp_box_union(r->box, (wp_box){points[i], points[i]});
    }
    *ring = (wp_ring){points, count};
    return true;
}

static bool read_polygon(reader *r, json_t *list, const purpose *use)
{
    wp_description *map = &r->import->description;
    wp_problem *problem = r->import->problem;
    size_t count = json_array_size(list);
    if (count == 0) {
        return check_list(r->import, list, "a polygon: a list of rings");
    }
    wp_ring *rings = wp_arena_allocate(&map->arena, count, sizeof *rings);
    for (size_t i = 0; rings && i < count; i++) {
        if (!read_ring(r, json_array_get(list, i), &rings[i])) {
            return wp_fail_within(problem, "[%zu]", i);
        }
    }
    wp_shape shape = {.kind = WP_SHAPE_POLYGON, .rings = rings, .ring_count = count};
    bool ok = rings && (!use->is_area || WP_PUSH(&r->areas, shape));
    shape.id = use->id;
    ok = ok && (!use->is_obstacle || WP_PUSH(&map->obstacles, shape));
    shape.terrain = use->terrain;
    ok = ok && (use->terrain == WP_NO_TERRAIN || WP_PUSH(&map->regions, shape));
    return wp_check_memory(problem, ok);
}

static bool read_wall(reader *r, json_t *list, const purpose *use)
{
    wp_description *map = &r->import->description;
    wp_ring *line = wp_arena_allocate(&map->arena, 1, sizeof *line);
    if (!wp_check_memory(r->import->problem, line) || !read_ring(r, list, line)) {
        return false;
    }
    wp_shape shape = {.kind = WP_SHAPE_POLYGON, .rings = line, .ring_count = 1, .id = use->id};
    return line->count < 2 || (WP_PUSH(&map->obstacles, shape) && WP_PUSH(&r->walls, line)) ||
           wp_check(r->import->problem, WP_NO_MEMORY);
}

typedef bool part_reader(reader *r, json_t *list, const purpose *use);

static bool read_parts(reader *r, json_t *list, const purpose *use, part_reader *read_part)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (!read_part(r, json_array_get(list, i), use)) {
            return wp_fail_within(r->import->problem, "[%zu]", i);
        }
    }
    return check_list(r->import, list,
                      read_part == read_wall ? "a list of lines" : "a list of polygons");
}

/* Reads one geometry. The members of a collection are queued for the caller. */
static bool read_geometry(reader *r, json_t *geometry, const purpose *use)
{
    wp_problem *problem = r->import->problem;
    json_t *coordinates = json_object_get(geometry, "coordinates");
    bool is_wall = use->has_walls && has_type(geometry, "LineString MultiLineString");
    if (is_wall || has_type(geometry, "Polygon MultiPolygon")) {
        part_reader *read_part = is_wall ? read_wall : read_polygon;
        bool is_read = has_type(geometry, "Polygon LineString")
                           ? read_part(r, coordinates, use)
                           : read_parts(r, coordinates, use, read_part);
        return is_read || wp_fail_within(problem, "coordinates");
    }
    if (has_type(geometry, "GeometryCollection")) {
        json_t *members = json_object_get(geometry, "geometries");
        for (size_t i = 0; i < json_array_size(members); i++) {
            if (!WP_PUSH(&r->geometries, json_array_get(members, i))) {
                return wp_check(problem, WP_NO_MEMORY);
            }
        }
        return check_list(r->import, members, "a list of geometries") ||
               wp_fail_within(problem, "geometries");
    }
    r->skipped_count++;
    return has_type(geometry, thin_types) ||
           wp_import_fail_expected(r->import, "a geometry, such as a Polygon", geometry);
}

static bool find_id(wp_import *import, json_t *feature, purpose *use)
{
    json_t *properties = json_object_get(feature, "properties");
    json_t *values[] = {json_object_get(feature, "id"), json_object_get(properties, "id"),
                        json_object_get(properties, "name")};
    for (size_t i = 0; i < WP_COUNT(values); i++) {
        char number[WP_NUMBER_BYTES + 1];
        *wp_print_integer(number, json_integer_value(values[i])) = '\0';
        const char *name = json_is_integer(values[i]) ? number : json_string_value(values[i]);
        if (name && name[0] != '\0') {
            use->id = wp_keep_text(&import->description.arena,
                                   wp_start_of_name(name, WP_MAX_NAME_BYTES), import->problem);
            return use->id != NULL;
        }
    }
    return true;
}

/* A bare geometry is its own feature. */
static bool read_feature(reader *r, json_t *feature)
{
    wp_import *import = r->import;
    json_t *properties = json_object_get(feature, "properties");
    const char *role = text_in(properties, "role");
    bool is_ground = wp_has_word("walkable boundary", role);
    purpose use = {.is_obstacle = wp_has_word("obstacle", role)};
    use.has_walls = use.is_obstacle;
    if (role[0] != '\0' && !is_ground && !use.is_obstacle) {
        r->unknown_role = role;
    }
    if (use.is_obstacle ||
        !wp_terrains_find(&import->description.terrains, text_in(properties, "terrain"),
                          &use.terrain) ||
        use.terrain == WP_TERRAIN_OPEN) {
        use.terrain = WP_NO_TERRAIN;
        use.is_obstacle |= import->options->invert.flag && !is_ground;
    }
    use.is_area = !use.is_obstacle && (is_ground || !import->options->invert.flag);

    bool is_bare = !has_type(feature, "Feature");
    json_t *geometry = is_bare ? feature : json_object_get(feature, "geometry");
    if (!geometry || json_is_null(geometry)) {
        r->skipped_count++;
        return true;
    }
    r->geometries.count = 0;
    bool ok = find_id(import, feature, &use) && read_geometry(r, geometry, &use);
    for (size_t i = 0; ok && i < r->geometries.count; i++) {
        ok = read_geometry(r, r->geometries.items[i], &use) ||
             wp_fail_within(import->problem, "geometries[%zu]", i);
    }
    return ok || (!is_bare && wp_fail_within(import->problem, "geometry"));
}

static bool read_features(reader *r, json_t *root)
{
    if (!has_type(root, "FeatureCollection")) {
        return read_feature(r, root);
    }
    json_t *features = json_object_get(root, "features");
    for (size_t i = 0; i < json_array_size(features); i++) {
        if (!read_feature(r, json_array_get(features, i))) {
            return wp_fail_within(r->import->problem, "features[%zu]", i);
        }
    }
    return check_list(r->import, features, "a list of features") ||
           wp_fail_within(r->import->problem, "features");
}

/* Replaces a line by its outline. It is stroked in units of its width, from `origin`. */
static wp_status widen_wall(wp_ring *wall, wp_point origin, double width, wp_points *line,
                            wp_points *outline, wp_arena *arena)
{
    line->count = outline->count = 0;
    for (size_t i = 0; i < wall->count; i++) {
        wp_point at = wall->points[i];
        WP_TRY_ALLOC(wp_stroke_add_point(
            line, (wp_point){(at.x - origin.x) / width, (at.y - origin.y) / width}));
    }
    if (line->count < 2) {
        return WP_OK;
    }
    WP_TRY(wp_stroke_line(outline, line, 1));
    wp_point *points = wp_arena_allocate(arena, outline->count, sizeof *points);
    WP_TRY_ALLOC(points);
    wp_affine to_map = {{width, 0}, {0, width}, origin};
    for (size_t i = 0; i < outline->count; i++) {
        points[i] = wp_affine_apply(&to_map, outline->items[i]);
    }
    *wall = (wp_ring){points, outline->count};
    return WP_OK;
}

static bool widen_walls(reader *r)
{
    const wp_box *box = &r->box;
    double width = WALL_WIDTH * wp_max(box->high.x - box->low.x, box->high.y - box->low.y);
    wp_points line = {0};
    wp_points outline = {0};
    wp_status status = WP_OK;
    for (size_t i = 0; status == WP_OK && width > 0 && i < r->walls.count; i++) {
        status = widen_wall(r->walls.items[i], box->low, width, &line, &outline,
                            &r->import->description.arena);
    }
    WP_ARRAY_FREE(&line);
    WP_ARRAY_FREE(&outline);
    return wp_check(r->import->problem, status);
}

static wp_box box_around(const wp_shapes *shapes)
{
    wp_box box = WP_EMPTY_BOX;
    for (size_t i = 0; i < shapes->count; i++) {
        box = wp_box_union(box, wp_shape_box(&shapes->items[i]));
    }
    return box;
}

static bool has_area(wp_box box)
{
    return box.low.x < box.high.x && box.low.y < box.high.y;
}

static bool refuse_lack_of_area(wp_import *import)
{
    return wp_fail(import->problem, WP_INVALID_MAP,
                   "the GeoJSON has no polygon with any area; points and lines are not read");
}

/* Most writers make `bbox` fit the shapes exactly, which leaves no way around them. */
static bool surround_obstacles(wp_import *import)
{
    const wp_description *map = &import->description;
    wp_box tight = wp_box_union(box_around(&map->obstacles), box_around(&map->regions));
    if (!has_area(tight)) {
        return refuse_lack_of_area(import);
    }
    json_t *list = json_object_get(import->json, "bbox");
    size_t half = json_array_size(list) / 2;
    wp_box box = {
        {json_number_value(json_array_get(list, 0)), json_number_value(json_array_get(list, 1))},
        {json_number_value(json_array_get(list, half)),
         json_number_value(json_array_get(list, half + 1))}};
    bool is_given = has_area(box) &&
                    !(wp_points_equal(box.low, tight.low) && wp_points_equal(box.high, tight.high));
    if (!is_given) {
        double margin = MARGIN * wp_max(tight.high.x - tight.low.x, tight.high.y - tight.low.y);
        box = (wp_box){{tight.low.x - margin, tight.low.y - margin},
                       {tight.high.x + margin, tight.high.y + margin}};
    }
    wp_import_set_rule(import, "its polygons are obstacles, within %s",
                       is_given ? "its bbox" : "a box that is a tenth larger on each side");
    return wp_import_check_coordinate(import, wp_max(fabs(box.low.x), fabs(box.high.x))) &&
           wp_import_check_coordinate(import, wp_max(fabs(box.low.y), fabs(box.high.y))) &&
           wp_import_set_bounds(import, box);
}

static bool join_areas(reader *r, wp_box box)
{
    wp_import *import = r->import;
    wp_description *map = &import->description;
    uint8_t *flaws = wp_arena_allocate(&import->scratch, r->areas.count, 1);
    if (!flaws) {
        return wp_check(import->problem, WP_NO_MEMORY);
    }
    wp_build build = wp_build_within(import->limits, import->cancel);
    if (!wp_check(import->problem,
                  wp_find_gaps(&r->areas, box, &build, &map->arena, &map->obstacles, flaws))) {
        return false;
    }
    size_t flawed_count = 0;
    for (size_t i = 0; i < r->areas.count; i++) {
        flawed_count += (flaws[i] & (WP_FLAW_CROSSES | WP_FLAW_NO_AREA)) != 0;
    }
    if (flawed_count > 0) {
        wp_import_warn(import,
                       "polygons that cross themselves or have no area, repaired or "
                       "dropped: %zu",
                       flawed_count);
    }
    return wp_import_set_bounds(import, box);
}

static bool set_ground(reader *r)
{
    wp_import *import = r->import;
    wp_box box = box_around(&r->areas);
    if (r->areas.count == 0) {
        return surround_obstacles(import);
    }
    if (!has_area(box)) {
        return refuse_lack_of_area(import);
    }
    wp_import_set_rule(import,
                       import->options->invert.flag
                           ? "its polygons are obstacles, but for those whose role is walkable"
                           : "its polygons are walkable, but for those whose role is obstacle");
    if (r->areas.count > 1) {
        return join_areas(r, box);
    }
    import->description.boundary = r->areas.items[0];
    return true;
}

static bool read_geojson(wp_import *import)
{
    reader r = {.import = import, .box = WP_EMPTY_BOX};
    import->description.kind = WP_MAP_MESH;
    bool ok = wp_import_terrains(import, "", "") && read_features(&r, import->json) &&
              widen_walls(&r) && wp_make_ids_unique(import, &(wp_name_list){0}) && set_ground(&r);
    if (r.unknown_role) {
        wp_import_warn(
            import, "the role \"%.40s\" was passed over: expected obstacle, walkable or boundary",
            r.unknown_role);
    }
    if (r.skipped_count > 0) {
        wp_import_warn(import, "points, lines and empty features, not read: %zu", r.skipped_count);
    }
    WP_ARRAY_FREE(&r.areas);
    WP_ARRAY_FREE(&r.walls);
    WP_ARRAY_FREE(&r.geometries);
    return ok;
}

const wp_format wp_geojson_format = {
    .name = "geojson",
    .extensions = ".geojson",
    .syntax = WP_SYNTAX_JSON,
    .options = "invert",
    .may_expand = true,
    .recognises = recognises,
    .read = read_geojson,
};
