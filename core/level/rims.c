#include "level/rims.h"

#include "geometry/box_tree.h"

/* Rims face each other, or run the same way, if the cosine between them is beyond these. */
#define FACING_COSINE (-0.3)
#define PARALLEL_COSINE 0.9

/* Rims that overlap by less than this may have a crack between them once they are rounded. */
#define ROUNDING_STEPS 4.0

enum {
    /* The second round fills the small holes that are left where two bridges meet. */
    BRIDGE_ROUNDS = 2,
    RIMS_PER_WORK_UNIT = 8,
};

/* An edge of the ground that has no neighbour. The ground lies on its left. */
typedef struct rim {
    wp_position ends[2];
} rim;

typedef WP_ARRAY(rim) rim_list;

typedef struct mending {
    wp_box window; /* around the current rim; first, for wp_measure_overlap */
    wp_soup *soup;
    wp_bake_plan *plan;
    rim_list rims;
    rim_list next_rims; /* the open edges of this round's bridges */
    bool adds_lids;
    wp_box_tree tree;
    wp_status status;

    /* The current rim, and the frame in which x runs along it and y leads away from its ground. */
    uint32_t index;
    wp_point along;
    double length;
    wp_band distances;   /* at which other rims are looked for */
    bool is_probing;     /* nothing is added yet */
    double flush_length; /* of the rim, along which other ground is flush with it */
    size_t visit_count;
} mending;

static wp_status list_rims(mending *m)
{
    const wp_soup *soup = m->soup;
    const wp_keyed *half_edges = soup->half_edges.items;
    for (size_t first = 0, end = 0; first < soup->half_edges.count; first = end) {
        end = wp_soup_edge_run_end(soup, first);
        bool has_ground[2] = {false, false}; /* by the direction of the half-edge */
        uint32_t half_edge = 0;
        for (size_t i = first; i < end; i++) {
            if (soup->is_ground.items[half_edges[i].item / 3]) {
                half_edge = half_edges[i].item;
                has_ground[wp_soup_edge_sign(soup, half_edge) > 0] = true;
            }
        }
        if (has_ground[0] != has_ground[1]) {
            rim found = {{soup->vertices.items[soup->corners.items[half_edge]],
                          soup->vertices.items[wp_soup_edge_end(soup, half_edge)]}};
            WP_TRY_ALLOC(WP_PUSH(&m->rims, found));
        }
    }
    return WP_OK;
}

static wp_box rim_box(const void *rims, size_t index)
{
    const rim *edge = (const rim *)rims + index;
    return wp_box_with((wp_box){edge->ends[0].point, edge->ends[0].point}, edge->ends[1].point);
}

static wp_point into_frame(const mending *m, wp_point point)
{
    wp_point start = m->rims.items[m->index].ends[0].point;
    wp_point vector = {point.x - start.x, point.y - start.y};
    return (wp_point){vector.x * m->along.x + vector.y * m->along.y,
                      vector.x * m->along.y - vector.y * m->along.x};
}

/* A point of the frame, at the height of the rim beside it. */
static wp_position out_of_frame(const mending *m, double x, double y)
{
    const wp_position *ends = m->rims.items[m->index].ends;
    wp_point point = {ends[0].point.x + x * m->along.x + y * m->along.y,
                      ends[0].point.y + x * m->along.y - y * m->along.x};
    double share = wp_clamp(x / m->length, 0, 1);
    return (wp_position){point, wp_position_between(ends[0], ends[1], share).height};
}

/* Keeps the part of a stretch where a measure, which is given for its ends, is not negative. */
static bool keep_part(wp_position ends[2], double first, double second)
{
    if (first < 0 && second < 0) {
        return false;
    }
    if (first < 0 || second < 0) {
        ends[second < 0] = wp_position_between(ends[0], ends[1], first / (first - second));
    }
    return true;
}

/* Cuts a stretch, which is in the frame, down to what lies beside the rim within some distances. */
static bool keep_beside(const mending *m, wp_position ends[2], wp_band distances)
{
    return keep_part(ends, ends[0].point.x, ends[1].point.x) &&
           keep_part(ends, m->length - ends[0].point.x, m->length - ends[1].point.x) &&
           keep_part(ends, ends[0].point.y - distances.low, ends[1].point.y - distances.low) &&
           keep_part(ends, distances.high - ends[0].point.y, distances.high - ends[1].point.y) &&
           fabs(ends[0].point.x - ends[1].point.x) > m->plan->skin / 64;
}

static bool is_along_an_axis(const rim *edge)
{
    return edge->ends[0].point.x == edge->ends[1].point.x ||
           edge->ends[0].point.y == edge->ends[1].point.y;
}

/* Whether the two meet exactly on the lattice too. One rim that ends in the middle of a slanting
 * one does not, once both are rounded. */
static bool fits_exactly(const rim *edge, const rim *other, const wp_position ends[2])
{
    return (wp_points_equal(edge->ends[0].point, other->ends[1].point) &&
            wp_points_equal(edge->ends[1].point, other->ends[0].point)) ||
           (is_along_an_axis(edge) && ends[0].point.y == 0 && ends[1].point.y == 0);
}

/* The lower of two rims reaches across, so that the step stays where the upper one is. The heights
 * of `ends` are those above this rim. */
static wp_status add_bridge(mending *m, uint32_t other, wp_position ends[2])
{
    const wp_bake_plan *plan = m->plan;
    double overlap = plan->skin / 4;
    if (!keep_beside(m, ends, m->distances)) {
        return WP_OK;
    }
    if (m->is_probing) {
        bool is_flush = fabs(ends[0].height) <= plan->skin && fabs(ends[1].height) <= plan->skin;
        m->flush_length += is_flush ? ends[0].point.x - ends[1].point.x : 0;
        return WP_OK;
    }
    double highest = wp_max(ends[0].height, ends[1].height);
    double lowest = wp_min(ends[0].height, ends[1].height);
    bool is_level = highest <= overlap && lowest >= -overlap;
    bool is_others_turn = is_level ? other < m->index : highest <= overlap;
    if (is_others_turn || lowest > plan->climb ||
        fits_exactly(&m->rims.items[m->index], &m->rims.items[other], ends)) {
        return WP_OK;
    }
    /* The other rim runs backwards, so its second end comes first along this one. */
    double start = ends[1].point.x - overlap / 4;
    double end = ends[0].point.x + overlap / 4;
    const wp_position corners[] = {
        out_of_frame(m, start, -overlap), out_of_frame(m, start, ends[1].point.y + overlap),
        out_of_frame(m, end, ends[0].point.y + overlap), out_of_frame(m, end, -overlap)};
    for (size_t i = 0; i < 2; i++) {
        bool is_open = ends[1 - i].point.y > overlap / 4;
        WP_TRY_ALLOC(!is_open ||
                     WP_PUSH(&m->next_rims, (rim){{corners[2 * i], corners[2 * i + 1]}}));
    }
    return wp_soup_add_quad(m->soup, corners, true);
}

static wp_status add_lid(mending *m, wp_position ends[2])
{
    const wp_bake_plan *plan = m->plan;
    if (!keep_beside(m, ends, (wp_band){plan->skin / 2, plan->ledge}) ||
        wp_max(ends[0].height, ends[1].height) > -plan->skin ||
        wp_max(ends[0].height, ends[1].height) < -plan->climb) {
        return WP_OK;
    }
    const wp_position corners[] = {
        out_of_frame(m, ends[0].point.x, 0), out_of_frame(m, ends[0].point.x, ends[0].point.y),
        out_of_frame(m, ends[1].point.x, ends[1].point.y), out_of_frame(m, ends[1].point.x, 0)};
    return wp_soup_add_quad(m->soup, corners, false);
}

static double meet_rim(void *context, uint32_t other, double limit)
{
    mending *m = context;
    const rim *edge = &m->rims.items[m->index];
    wp_position ends[2];
    for (size_t i = 0; i < 2; i++) {
        wp_position end = m->rims.items[other].ends[i];
        ends[i].point = into_frame(m, end.point);
        double share = ends[i].point.x / m->length;
        ends[i].height =
            end.height - wp_position_between(edge->ends[0], edge->ends[1], share).height;
    }
    double cosine = (ends[1].point.x - ends[0].point.x) / wp_distance(ends[0].point, ends[1].point);
    m->visit_count++;
    if (cosine < FACING_COSINE) {
        m->status = add_bridge(m, other, ends);
    } else if (cosine > PARALLEL_COSINE && m->adds_lids && !m->is_probing) {
        m->status = add_lid(m, ends);
    }
    return m->status == WP_OK ? limit : -1;
}

static wp_status mend_rim(mending *m, uint32_t index)
{
    const wp_bake_plan *plan = m->plan;
    const rim *edge = &m->rims.items[index];
    wp_point from = edge->ends[0].point;
    wp_point to = edge->ends[1].point;
    m->index = index;
    m->length = wp_distance(from, to);
    m->along = (wp_point){(to.x - from.x) / m->length, (to.y - from.y) / m->length};
    m->window = wp_box_grown(rim_box(m->rims.items, index), wp_max(plan->crack, plan->ledge));
    m->visit_count = 0;
    size_t faces_before = wp_soup_face_count(m->soup);
    m->distances = (wp_band){-plan->skin, plan->skin};
    m->flush_length = 0;
    m->is_probing = true;
    wp_box_tree_search(&m->tree, 0, wp_measure_overlap, meet_rim, m);
    /* With ground flush against all of it, there is only a hairline to close. */
    bool is_closed = m->flush_length >= m->length - plan->skin;
    m->distances =
        (wp_band){-ROUNDING_STEPS * plan->lattice.step, is_closed ? plan->skin : plan->crack};
    m->is_probing = false;
    wp_box_tree_search(&m->tree, 0, wp_measure_overlap, meet_rim, m);
    WP_TRY(m->status);
    size_t added_count = wp_soup_face_count(m->soup) - faces_before;
    return wp_bake_spend(m->plan, m->visit_count / RIMS_PER_WORK_UNIT + 8 * added_count);
}

static wp_status mend_all(mending *m)
{
    WP_TRY(list_rims(m));
    for (int round = 0; round < BRIDGE_ROUNDS; round++) {
        m->adds_lids = round == 0;
        wp_box_tree_free(&m->tree);
        WP_TRY(wp_box_tree_create(&m->tree, m->rims.count, rim_box, m->rims.items));
        for (uint32_t i = 0; i < m->rims.count; i++) {
            WP_TRY(mend_rim(m, i));
        }
        WP_ARRAY_FREE(&m->rims);
        m->rims = m->next_rims;
        m->next_rims = (rim_list){0};
    }
    return WP_OK;
}

wp_status wp_soup_mend_rims(wp_soup *soup, wp_bake_plan *plan)
{
    mending m = {.soup = soup, .plan = plan};
    wp_status status = mend_all(&m);
    WP_ARRAY_FREE(&m.rims);
    WP_ARRAY_FREE(&m.next_rims);
    wp_box_tree_free(&m.tree);
    return status;
}
