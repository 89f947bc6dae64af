#include "level/straighten.h"

enum {
    LOOKS_A_UNIT = 256, /* of work */
    MOST_PINHOLE_SIDES = 8,
};

/* A side that has been taken out has no `next`. */
typedef struct straightening {
    wp_sheets *sheets;
    wp_bake_plan *plan;
    double tolerance;  /* in steps */
    double *errors;    /* by side: how far it may be from the sides that it stands for */
    uint32_t *numbers; /* by side: its new number */
} straightening;

/* Puts the sides that are left in the order of their sheets, and of their rings within those. */
static wp_status regroup(straightening *s)
{
    wp_sheets *sheets = s->sheets;
    const wp_side *old = sheets->sides.items;
    wp_polygon *items = sheets->items.items;
    for (size_t i = 0; i < sheets->items.count; i++) {
        items[i].side_count = 0;
    }
    for (size_t i = 0; i < sheets->sides.count; i++) {
        items[old[i].polygon].side_count += old[i].next != WP_NONE;
        s->numbers[i] = WP_NONE;
    }
    uint32_t count = 0;
    for (size_t i = 0; i < sheets->items.count; i++) {
        items[i].first_side = count;
        count += items[i].side_count;
        items[i].side_count = 0;
    }
    for (uint32_t first = 0; first < sheets->sides.count; first++) {
        wp_polygon *sheet = &items[old[first].polygon];
        for (uint32_t i = first; old[i].next != WP_NONE && s->numbers[i] == WP_NONE;
             i = old[i].next) {
            s->numbers[i] = sheet->first_side + sheet->side_count++;
        }
    }
    wp_side *sides = wp_allocate(count, sizeof *sides);
    WP_NEED(sides);
    for (size_t i = 0; i < sheets->sides.count; i++) {
        if (s->numbers[i] != WP_NONE) {
            wp_side *side = &sides[s->numbers[i]];
            *side = old[i];
            side->next = s->numbers[side->next];
            side->previous = s->numbers[side->previous];
            side->twin = side->twin == WP_NONE ? WP_NONE : s->numbers[side->twin];
        }
    }
    wp_free(sheets->sides.items);
    sheets->sides.items = sides;
    sheets->sides.count = sheets->sides.capacity = count;
    return WP_OK;
}

/* Whether a sheet has a vertex in the triangle, other than at the ends of its first side. */
static bool has_vertex_within(const wp_sheets *sheets, uint32_t apex, wp_spot a, wp_spot b)
{
    const wp_side *sides = sheets->sides.items;
    const wp_polygon *sheet = &sheets->items.items[sides[apex].polygon];
    wp_spot c = sides[apex].at;
    int hand = wp_orient(a, b, c);
    const wp_point corners[] = {wp_spot_point(a), wp_spot_point(b), wp_spot_point(c)};
    wp_box box = wp_box_of(corners, 3);
    for (uint32_t i = sheet->first_side; i < sheet->first_side + sheet->side_count; i++) {
        wp_spot spot = sides[i].at;
        if (sides[i].next != WP_NONE && i != apex &&
            wp_box_distance_squared(&box, wp_spot_point(spot)) == 0 && !wp_spots_equal(spot, a) &&
            !wp_spots_equal(spot, b) && wp_orient(a, b, spot) != -hand &&
            wp_orient(b, c, spot) != -hand && wp_orient(c, a, spot) != -hand) {
            return true;
        }
    }
    return false;
}

static bool is_triangle(const wp_side *sides, uint32_t side)
{
    return sides[sides[sides[side].next].next].next == side;
}

/* The side before this one is drawn on to its end. */
static void take_out(straightening *s, uint32_t side, double error)
{
    wp_side *sides = s->sheets->sides.items;
    sides[sides[side].previous].next = sides[side].next;
    sides[sides[side].next].previous = sides[side].previous;
    s->errors[sides[side].previous] = error;
    sides[side].next = WP_NONE;
}

/* Takes out the vertex where a side starts, if it can go. Returns the sides that were looked at. */
static size_t try_taking_out(straightening *s, uint32_t side)
{
    wp_side *sides = s->sheets->sides.items;
    uint32_t before = sides[side].previous;
    /* In the neighbour, this side starts at the same vertex. */
    uint32_t across = sides[before].twin;
    uint32_t across_before = across == WP_NONE ? WP_NONE : sides[across].previous;
    wp_spot from = sides[before].at;
    wp_spot to = sides[sides[side].next].at;
    if (sides[side].twin != across_before || wp_spots_equal(from, to) || is_triangle(sides, side) ||
        (across != WP_NONE && is_triangle(sides, across))) {
        return 0;
    }
    double error = wp_max(s->errors[before], s->errors[side]);
    size_t look_count = 0;
    if (!wp_goes_straight(from, sides[side].at, to)) {
        error += wp_segment_distance(wp_spot_point(from), wp_spot_point(to),
                                     wp_spot_point(sides[side].at));
        if (error > s->tolerance) {
            return 0;
        }
        look_count = s->sheets->items.items[sides[side].polygon].side_count;
        if (has_vertex_within(s->sheets, side, from, to) ||
            (across != WP_NONE && has_vertex_within(s->sheets, across, from, to))) {
            return look_count;
        }
    }
    take_out(s, side, error);
    if (across != WP_NONE) {
        take_out(s, across, error);
        sides[before].twin = across_before;
        sides[across_before].twin = before;
    }
    return look_count;
}

/* A ring of walls that is shorter than the skin goes around no face. Rounding has left it. */
static void remove_if_pinhole(straightening *s, uint32_t first)
{
    wp_side *sides = s->sheets->sides.items;
    uint32_t ring[MOST_PINHOLE_SIDES];
    size_t count = 0;
    double length = 0;
    for (uint32_t side = first; count == 0 || side != first; side = sides[side].next) {
        length += wp_way_length(wp_way(sides[side].at, sides[sides[side].next].at));
        if (count == MOST_PINHOLE_SIDES || sides[side].twin != WP_NONE ||
            length > 8 * s->tolerance) {
            return;
        }
        ring[count++] = side;
    }
    for (size_t i = 0; i < count; i++) {
        sides[ring[i]].next = WP_NONE;
    }
}

static wp_status straighten(straightening *s)
{
    wp_sheets *sheets = s->sheets;
    WP_NEED(s->errors && s->numbers);
    WP_TRY(regroup(s));
    /* A vertex that another was in the way of can often go in the second pass. */
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t side = 0; side < sheets->sides.count; side++) {
            size_t look_count =
                sheets->sides.items[side].next == WP_NONE ? 0 : try_taking_out(s, side);
            WP_TRY(look_count < LOOKS_A_UNIT ? WP_OK
                                             : wp_bake_spend(s->plan, look_count / LOOKS_A_UNIT));
        }
    }
    for (uint32_t side = 0; side < sheets->sides.count; side++) {
        if (sheets->sides.items[side].next != WP_NONE) {
            remove_if_pinhole(s, side);
        }
    }
    return regroup(s);
}

wp_status wp_sheets_straighten(wp_sheets *sheets, wp_bake_plan *plan)
{
    straightening s = {sheets, plan, plan->skin / 8 / plan->lattice.step,
                       wp_allocate_zeroed(sheets->sides.count, sizeof(double)),
                       wp_allocate(sheets->sides.count, sizeof(uint32_t))};
    wp_status status = straighten(&s);
    wp_free(s.errors);
    wp_free(s.numbers);
    return status;
}
