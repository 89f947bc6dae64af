#include "level/soup.h"

#include "geometry/weld.h"

/* A steep face that is narrower than this many skins in plan view is taken to be upright. */
#define LEAST_RISER_WIDTH 8.0

void wp_soup_free(wp_soup *soup)
{
    WP_ARRAY_FREE(&soup->vertices);
    WP_ARRAY_FREE(&soup->corners);
    WP_ARRAY_FREE(&soup->is_ground);
    WP_ARRAY_FREE(&soup->half_edges);
}

static wp_status copy_faces(wp_soup *soup, const wp_model *model, const uint32_t *welded)
{
    size_t face_count = soup->model_face_count = model->corners.count / 3;
    WP_TRY_ALLOC(WP_RESERVE(&soup->vertices, model->vertices.count) &&
                 WP_RESERVE(&soup->corners, 3 * face_count) &&
                 WP_RESERVE(&soup->is_ground, face_count));
    for (size_t i = 0; i < model->vertices.count; i++) {
        soup->vertices.items[soup->vertices.count++] = model->vertices.items[i];
    }
    /* With y up, the plan is seen from below. */
    const size_t order[] = {0, model->up == WP_Y_UP ? 2 : 1, model->up == WP_Y_UP ? 1 : 2};
    for (size_t face = 0; face < face_count; face++) {
        for (size_t i = 0; i < 3; i++) {
            uint32_t vertex = model->corners.items[3 * face + order[i]];
            soup->corners.items[soup->corners.count++] = welded[vertex];
        }
        soup->is_ground.items[soup->is_ground.count++] = false;
    }
    return WP_OK;
}

wp_status wp_soup_create(wp_soup *soup, const wp_model *model, const wp_bake_plan *plan)
{
    *soup = (wp_soup){0};
    uint32_t *welded = wp_weld_positions(&model->vertices, plan->skin / 32);
    WP_TRY_ALLOC(welded);
    wp_status status = copy_faces(soup, model, welded);
    wp_free(welded);
    WP_TRY(status);
    WP_TRY_ALLOC(WP_RESERVE(&soup->half_edges, soup->corners.count));
    for (uint32_t i = 0; i < soup->corners.count; i++) {
        uint64_t from = soup->corners.items[i];
        uint64_t to = wp_soup_edge_end(soup, i);
        if (from != to) {
            uint64_t key = from < to ? from << 32 | to : to << 32 | from;
            soup->half_edges.items[soup->half_edges.count++] = (wp_keyed){key, i};
        }
    }
    wp_sort_keyed(soup->half_edges.items, soup->half_edges.count);
    return WP_OK;
}

wp_face wp_soup_triangle(const wp_soup *soup, const uint32_t vertices[3])
{
    wp_face face = {.volume = WP_EMPTY_VOLUME};
    for (size_t i = 0; i < 3; i++) {
        face.corners[i] = soup->vertices.items[vertices[i]];
        face.volume = wp_volume_with(face.volume, face.corners[i]);
    }
    face.normal = wp_triangle_normal(face.corners[0], face.corners[1], face.corners[2]);
    return face;
}

wp_status wp_soup_add_quad(wp_soup *soup, const wp_position corners[4], bool is_ground)
{
    static const uint32_t order[] = {0, 1, 2, 0, 2, 3};
    uint32_t first = (uint32_t)soup->vertices.count;
    for (size_t i = 0; i < 4; i++) {
        WP_TRY_ALLOC(WP_PUSH(&soup->vertices, corners[i]));
    }
    for (size_t i = 0; i < WP_COUNT(order); i++) {
        WP_TRY_ALLOC(WP_PUSH(&soup->corners, first + order[i]));
    }
    WP_TRY_ALLOC(WP_PUSH(&soup->is_ground, is_ground) && WP_PUSH(&soup->is_ground, is_ground));
    return WP_OK;
}

/* The search for risers. A cliff may be made of many small faces, so a steep face is judged by how
 * far the steep edges from its corners lead up and down. */
typedef struct climbing {
    wp_soup *soup;
    const wp_bake_plan *plan;
    wp_indices steep_faces;
    wp_keyed_list edges; /* their steep half-edges, by the height of the lower end */
    wp_band *reaches;    /* by vertex */
} climbing;

/* The height that a face gains along its line of steepest ascent, where that is longest. */
static double rise_of(const wp_face *face)
{
    wp_point downhill = face->normal.point;
    wp_point level = {-downhill.y, downhill.x};
    wp_band across = WP_EMPTY_BAND;
    for (size_t i = 0; i < 3; i++) {
        across =
            wp_band_with(across, wp_depth(face->corners[i].point, face->corners[0].point, level));
    }
    double tilt_squared = downhill.x * downhill.x + downhill.y * downhill.y;
    return tilt_squared / (across.high - across.low);
}

static wp_status list_steep_edges(climbing *c, size_t index, const wp_face *face)
{
    /* Some edge of a face is at least about half as steep as the face is. */
    double least_gradient = tan(wp_min(c->plan->max_slope, M_PI / 3)) / 2;
    for (uint32_t i = 0; i < 3; i++) {
        wp_position a = face->corners[i];
        wp_position b = face->corners[(i + 1) % 3];
        if (fabs(a.height - b.height) > least_gradient * wp_distance(a.point, b.point)) {
            double low = wp_min(a.height, b.height) - c->plan->extent.band.low;
            WP_TRY_ALLOC(WP_PUSH(&c->edges, (wp_keyed){wp_key_of(low), 3 * (uint32_t)index + i}));
        }
    }
    return WP_OK;
}

static wp_status sort_faces_by_slope(climbing *c)
{
    /* A face that leans over by less than this still continues a cliff. */
    const double overhang = M_PI * 5 / 9;
    for (size_t i = 0; i < wp_soup_face_count(c->soup); i++) {
        wp_face face = wp_soup_face(c->soup, i);
        double slope = wp_face_slope(&face);
        bool looks_up = face.normal.height > 0;
        if (slope <= c->plan->max_slope) {
            c->soup->is_ground.items[i] = looks_up;
        } else if (slope < overhang) {
            WP_TRY_ALLOC(!looks_up || WP_PUSH(&c->steep_faces, (uint32_t)i));
            WP_TRY(list_steep_edges(c, i, &face));
        }
    }
    return WP_OK;
}

static void ends_of(const climbing *c, size_t place, uint32_t *lower, uint32_t *upper)
{
    uint32_t from = c->soup->corners.items[c->edges.items[place].item];
    uint32_t to = wp_soup_edge_end(c->soup, c->edges.items[place].item);
    bool goes_up = c->soup->vertices.items[from].height < c->soup->vertices.items[to].height;
    *lower = goes_up ? from : to;
    *upper = goes_up ? to : from;
}

static void follow_steep_edges(climbing *c)
{
    for (size_t i = 0; i < c->soup->vertices.count; i++) {
        double height = c->soup->vertices.items[i].height;
        c->reaches[i] = (wp_band){height, height};
    }
    wp_sort_keyed(c->edges.items, c->edges.count);
    uint32_t lower = 0;
    uint32_t upper = 0;
    for (size_t i = 0; i < c->edges.count; i++) {
        ends_of(c, i, &lower, &upper);
        c->reaches[upper].low = wp_min(c->reaches[upper].low, c->reaches[lower].low);
    }
    for (size_t i = c->edges.count; i-- > 0;) {
        ends_of(c, i, &lower, &upper);
        c->reaches[lower].high = wp_max(c->reaches[lower].high, c->reaches[upper].high);
    }
}

static bool is_riser(const climbing *c, size_t index)
{
    wp_face face = wp_soup_face(c->soup, index);
    double rise = rise_of(&face);
    double width = rise / tan(wp_face_slope(&face));
    bool is_low = rise <= c->plan->climb;
    for (size_t i = 0; i < 3; i++) {
        wp_band reach = c->reaches[c->soup->corners.items[3 * index + i]];
        is_low &= reach.high - reach.low <= c->plan->climb;
    }
    return is_low && width > LEAST_RISER_WIDTH * c->plan->skin;
}

wp_status wp_soup_find_ground(wp_soup *soup, const wp_bake_plan *plan)
{
    climbing c = {soup, plan, .reaches = wp_allocate(soup->vertices.count, sizeof(wp_band))};
    WP_TRY_ALLOC(c.reaches);
    wp_status status = sort_faces_by_slope(&c);
    if (status == WP_OK) {
        follow_steep_edges(&c);
        for (size_t i = 0; i < c.steep_faces.count; i++) {
            soup->is_ground.items[c.steep_faces.items[i]] = is_riser(&c, c.steep_faces.items[i]);
        }
    }
    WP_ARRAY_FREE(&c.steep_faces);
    WP_ARRAY_FREE(&c.edges);
    wp_free(c.reaches);
    return status;
}
