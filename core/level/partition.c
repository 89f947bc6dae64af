#include "level/partition.h"

/* Models are full of round numbers. A tile's border avoids them, so no wall or step lies on it. */
#define CUT_SHARE 0.4871395263

/* A cut is worth making if its halves together have under this many times the faces. */
#define MOST_GROWTH 1.7

/* A tile's side is not cut if it is shorter than this share of the agent's headroom. */
#define LEAST_SIDE 0.25

enum {
    MOST_GROUND_FACES = 192,
    MOST_FACES = 768,
    FACES_PER_WORK_UNIT = 64,
};

/* Tiles that are still to be looked at wait on a stack, and their faces on another. The ground of
 * each is sorted by its lowest height. */
typedef struct dividing {
    const wp_soup *soup;
    wp_bake_plan *plan;
    wp_partition *result;
    wp_volume *volumes; /* by face */
    WP_ARRAY(wp_bake_tile) waiting;
    wp_indices waiting_faces;
    wp_bake_tile tile; /* the current tile */
    wp_indices faces;  /* of the current tile */
} dividing;

void wp_partition_free(wp_partition *partition)
{
    WP_ARRAY_FREE(&partition->tiles);
    WP_ARRAY_FREE(&partition->members);
}

/* Whether the box lies wholly beyond one of the face's edges, in plan view. */
static bool passes_by(const wp_soup *soup, uint32_t face, const wp_box *box)
{
    const uint32_t *corners = &soup->corners.items[3 * (size_t)face];
    for (size_t i = 0; i < 3; i++) {
        wp_point a = soup->vertices.items[corners[i]].point;
        wp_point b = soup->vertices.items[corners[(i + 1) % 3]].point;
        double third = wp_twice_area(a, b, soup->vertices.items[corners[(i + 2) % 3]].point);
        double centre = wp_twice_area(a, b, wp_between(box->low, box->high, 0.5));
        double reach = (fabs(b.x - a.x) * (box->high.y - box->low.y) +
                        fabs(b.y - a.y) * (box->high.x - box->low.x)) /
                       2;
        if (centre - reach > wp_max(third, 0) || centre + reach < wp_min(third, 0)) {
            return true;
        }
    }
    return false;
}

static bool meets(const dividing *d, uint32_t face, const wp_box *window)
{
    const wp_box *box = &d->volumes[face].box;
    bool is_within = box->low.x >= window->low.x && box->high.x <= window->high.x &&
                     box->low.y >= window->low.y && box->high.y <= window->high.y;
    return is_within || (wp_boxes_meet(box, window) && !passes_by(d->soup, face, window));
}

/* Puts a part of the current tile on the stack: its box is that of `part`, and its ground comes
 * from the places `first` to `end`. */
static wp_status push_part(dividing *d, wp_bake_tile part, size_t first, size_t end)
{
    const wp_bake_plan *plan = d->plan;
    wp_box window = {wp_lattice_point(&plan->lattice, part.low),
                     wp_lattice_point(&plan->lattice, part.high)};
    window = wp_box_grown(window, 4 * plan->skin);
    wp_indices *stack = &d->waiting_faces;
    WP_TRY(wp_bake_spend(d->plan, d->faces.count / FACES_PER_WORK_UNIT));
    WP_TRY_ALLOC(WP_RESERVE(stack, d->faces.count));
    part.first = stack->count;
    wp_band band = WP_EMPTY_BAND;
    for (size_t i = first; i < end; i++) {
        uint32_t face = d->faces.items[i];
        if (meets(d, face, &window)) {
            stack->items[stack->count++] = face;
            band = wp_band_union(band, d->volumes[face].band);
        }
    }
    part.ground_count = stack->count - part.first;
    band.high += plan->headroom;
    for (size_t i = 0; part.ground_count > 0 && i < d->faces.count; i++) {
        uint32_t face = d->faces.items[i];
        if ((i < first || i >= end) && wp_bands_gap(d->volumes[face].band, band) == 0 &&
            meets(d, face, &window)) {
            stack->items[stack->count++] = face;
        }
    }
    part.count = stack->count - part.first;
    WP_TRY_ALLOC(part.ground_count == 0 || WP_PUSH(&d->waiting, part));
    return WP_OK;
}

/* The place after the ground faces, from `first` on, that steps could connect. */
static size_t end_of_storey(const dividing *d, size_t first)
{
    double step = d->plan->climb + 2 * d->plan->skin;
    double top = d->volumes[d->faces.items[first]].band.high;
    size_t end = first + 1;
    while (end < d->tile.ground_count && d->volumes[d->faces.items[end]].band.low <= top + step) {
        top = wp_max(top, d->volumes[d->faces.items[end++]].band.high);
    }
    return end;
}

static wp_status push_storeys(dividing *d)
{
    for (size_t first = 0, end = 0; first < d->tile.ground_count; first = end) {
        end = end_of_storey(d, first);
        WP_TRY(push_part(d, d->tile, first, end));
    }
    return WP_OK;
}

/* Puts both halves on the stack, unless too many faces would be in both. */
static wp_status try_cut(dividing *d, bool is_across_x, bool *is_cut)
{
    wp_bake_tile halves[] = {d->tile, d->tile};
    wp_fixed_point size = wp_vector(d->tile.low, d->tile.high);
    int64_t side = is_across_x ? size.x : size.y;
    if (wp_lattice_length(&d->plan->lattice, (double)side) <
        wp_max(LEAST_SIDE * d->plan->headroom, 64 * d->plan->skin)) {
        return WP_OK;
    }
    int64_t part = llrint(CUT_SHARE * (double)side);
    if (is_across_x) {
        halves[0].high.x = halves[1].low.x = d->tile.low.x + part;
    } else {
        halves[0].high.y = halves[1].low.y = d->tile.low.y + part;
    }
    size_t tiles_before = d->waiting.count;
    size_t faces_before = d->waiting_faces.count;
    WP_TRY(push_part(d, halves[0], 0, d->tile.ground_count));
    WP_TRY(push_part(d, halves[1], 0, d->tile.ground_count));
    *is_cut = (double)(d->waiting_faces.count - faces_before) < MOST_GROWTH * (double)d->tile.count;
    if (!*is_cut) {
        d->waiting.count = tiles_before;
        d->waiting_faces.count = faces_before;
    }
    return WP_OK;
}

static wp_status keep_tile(dividing *d)
{
    wp_partition *result = d->result;
    d->tile.first = result->members.count;
    WP_TRY(wp_bake_spend(d->plan, d->faces.count));
    WP_TRY_ALLOC(WP_PUSH(&result->tiles, d->tile) && WP_RESERVE(&result->members, d->faces.count));
    for (size_t i = 0; i < d->faces.count; i++) {
        result->members.items[result->members.count++] = d->faces.items[i];
    }
    return WP_OK;
}

static wp_status divide_tile(dividing *d)
{
    if (end_of_storey(d, 0) < d->tile.ground_count) {
        return push_storeys(d);
    }
    bool is_cut = false;
    if (d->tile.ground_count > MOST_GROUND_FACES || d->tile.count > MOST_FACES) {
        wp_fixed_point size = wp_vector(d->tile.low, d->tile.high);
        WP_TRY(try_cut(d, size.x >= size.y, &is_cut));
        if (!is_cut) {
            WP_TRY(try_cut(d, size.x < size.y, &is_cut));
        }
    }
    return is_cut ? WP_OK : keep_tile(d);
}

static wp_status take_tile(dividing *d)
{
    d->tile = d->waiting.items[--d->waiting.count];
    d->faces.count = 0;
    WP_TRY_ALLOC(WP_RESERVE(&d->faces, d->tile.count));
    for (size_t i = 0; i < d->tile.count; i++) {
        d->faces.items[d->faces.count++] = d->waiting_faces.items[d->tile.first + i];
    }
    d->waiting_faces.count = d->tile.first;
    return WP_OK;
}

/* Makes the whole level the current tile. */
static wp_status take_all(dividing *d, wp_keyed_list *ground)
{
    const wp_bake_plan *plan = d->plan;
    size_t count = wp_soup_face_count(d->soup);
    WP_TRY_ALLOC(d->volumes && WP_RESERVE(&d->faces, count));
    for (uint32_t i = 0; i < count; i++) {
        d->volumes[i] = wp_soup_face(d->soup, i).volume;
        double low = wp_max(d->volumes[i].band.low - plan->extent.band.low, 0);
        WP_TRY_ALLOC(!d->soup->is_ground.items[i] ||
                     WP_PUSH(ground, (wp_keyed){wp_key_of(low), i}));
    }
    wp_sort_keyed(ground->items, ground->count);
    for (size_t i = 0; i < ground->count; i++) {
        d->faces.items[d->faces.count++] = ground->items[i].item;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!d->soup->is_ground.items[i]) {
            d->faces.items[d->faces.count++] = i;
        }
    }
    wp_box box = wp_box_grown(plan->extent.box, 8 * plan->skin);
    d->tile = (wp_bake_tile){wp_bake_fixed_point(plan, box.low),
                             wp_bake_fixed_point(plan, box.high), 0, ground->count, count};
    return WP_OK;
}

wp_status wp_partition_create(wp_partition *partition, const wp_soup *soup, wp_bake_plan *plan)
{
    *partition = (wp_partition){0};
    dividing d = {soup, plan, partition, wp_allocate(wp_soup_face_count(soup), sizeof(wp_volume))};
    wp_keyed_list ground = {0};
    wp_status status = take_all(&d, &ground);
    WP_ARRAY_FREE(&ground);
    if (status == WP_OK) {
        status = push_storeys(&d);
    }
    while (status == WP_OK && d.waiting.count > 0) {
        status = take_tile(&d);
        if (status == WP_OK) {
            status = divide_tile(&d);
        }
    }
    wp_free(d.volumes);
    WP_ARRAY_FREE(&d.waiting);
    WP_ARRAY_FREE(&d.waiting_faces);
    WP_ARRAY_FREE(&d.faces);
    return status;
}
