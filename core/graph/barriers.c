#include "graph/barriers.h"

#include "base/build.h"
#include "base/containers/sort.h"
#include "geometry/rounding.h"
#include "search/escape.h"

enum {
    VERTEX_PRICE = 4, /* in cells */
    SIDES_A_WORK = 8,
    MOST_STRIDES = 1024, /* along one edge, in looking for where it leaves the shapes */
};

struct wp_barriers {
    wp_node_pages pages;
    wp_node spared;
    /* The edges of the ways out, and each of their nodes as an edge to itself. */
    wp_keyed_list ways_out;
    double slack; /* a point this near to a shape's border is on it, despite decimal rounding */
    wp_box_tree tree;
    wp_shape shapes[];
};

static void destroy_barriers(void *object)
{
    wp_barriers *barriers = object;
    wp_blocks_destroy(&barriers->pages);
    wp_box_tree_free(&barriers->tree);
    WP_ARRAY_FREE(&barriers->ways_out);
}

static size_t room_for(const wp_shape *shape)
{
    return (wp_shape_bytes(shape) / sizeof(double) + 1) * sizeof(double);
}

/* A shape with no points gets an arbitrary box, where it blocks nothing. */
static wp_box box_of(const void *context, size_t index)
{
    const wp_barriers *barriers = context;
    wp_box box = wp_shape_box(&barriers->shapes[index]);
    return wp_box_is_empty(&box) ? (wp_box){0} : wp_box_grown(box, barriers->slack);
}

static wp_status copy_shapes(wp_barriers **created, const wp_node_pages *pages, wp_box bounds,
                             const wp_query_overlay *overlay, size_t *budget)
{
    size_t count = overlay->avoid_count;
    size_t bytes = sizeof(wp_barriers) + count * sizeof(wp_shape);
    for (size_t i = 0; i < count; i++) {
        WP_TRY(wp_spend(budget, VERTEX_PRICE * wp_shape_vertex_count(&overlay->avoid[i])));
        bytes += room_for(&overlay->avoid[i]);
    }
    wp_barriers *barriers = wp_ref_create(bytes, destroy_barriers);
    WP_TRY_ALLOC(barriers);
    *created = barriers;
    barriers->pages = wp_blocks_share(pages);
    barriers->spared = WP_NO_NODE;
    barriers->slack =
        1e-13 * wp_max(wp_max(-bounds.low.x, bounds.high.x), wp_max(-bounds.low.y, bounds.high.y));
    char *room = (char *)(barriers->shapes + count);
    for (size_t i = 0; i < count; i++) {
        barriers->shapes[i] = wp_shape_copy(&overlay->avoid[i], room);
        room += room_for(&barriers->shapes[i]);
    }
    WP_TRY(wp_box_tree_create(&barriers->tree, count, box_of, barriers));
    wp_ref_add_bytes(barriers, wp_box_tree_held_bytes(&barriers->tree));
    return WP_OK;
}

/* A test of one edge against the shapes or, if its ends are equal, of one node. */
typedef struct probe {
    const wp_barriers *barriers;
    wp_point ends[2];
    bool is_spared[2]; /* that end may lie inside a shape */
    double slack;      /* how deep it may go into a shape between its ends */
    wp_box box;
    size_t side_count; /* the shapes' sides that have been looked at */
    bool is_blocked;
} probe;

static double depth_of(probe *look, const wp_shape *shape, wp_point point)
{
    look->side_count += shape->kind == WP_SHAPE_POLYGON ? wp_shape_vertex_count(shape) : 1;
    return wp_shape_depth(shape, point);
}

/* The first fraction of the edge beyond `share` at which it meets a side of the shape, or else
 * 1. */
static double next_meeting(const probe *look, const wp_shape *shape, double share)
{
    wp_point from = look->ends[0];
    wp_point to = look->ends[1];
    double next = 1;
    for (size_t i = 0; i < wp_shape_ring_count(shape); i++) {
        wp_point room[WP_CIRCLE_SIDES];
        wp_ring ring = wp_shape_ring(shape, i, true, room);
        for (size_t j = 0; j < ring.count; j++) {
            wp_point a = ring.points[j];
            wp_point b = ring.points[(j + 1) % ring.count];
            double left_a = wp_twice_area(from, to, a);
            double left_b = wp_twice_area(from, to, b);
            if (left_a != left_b && wp_min(left_a, left_b) <= 0 && wp_max(left_a, left_b) >= 0) {
                double met =
                    wp_nearest_share(from, to, wp_between(a, b, left_a / (left_a - left_b)));
                next = met > share ? wp_min(met, next) : next;
            }
        }
    }
    return next;
}

/* Between two meetings with its sides, the edge is wholly inside, outside or on the shape. */
static bool passes_through(probe *look, const wp_shape *shape)
{
    wp_point from = look->ends[0];
    wp_point to = look->ends[1];
    double slack = look->slack;
    if (shape->kind == WP_SHAPE_CIRCLE || shape->kind == WP_SHAPE_POINT) {
        double share = wp_nearest_share(from, to, wp_shape_anchor(shape));
        return depth_of(look, shape, wp_between(from, to, share)) > slack;
    }
    for (double share = 0; share < 1;) {
        double next = next_meeting(look, shape, share);
        if (depth_of(look, shape, wp_between(from, to, (share + next) / 2)) > slack) {
            return true;
        }
        share = next;
    }
    return false;
}

static bool blocks(probe *look, const wp_shape *shape)
{
    double slack = look->barriers->slack;
    bool is_over_first = depth_of(look, shape, look->ends[0]) >= -slack;
    if (wp_points_equal(look->ends[0], look->ends[1])) {
        return is_over_first && !(look->is_spared[0] && look->is_spared[1]);
    }
    if (!look->is_spared[1] && depth_of(look, shape, look->ends[1]) >= -slack) {
        return true;
    }
    return (is_over_first && !look->is_spared[0]) || passes_through(look, shape);
}

static double measure(void *context, const wp_box *box)
{
    const probe *look = context;
    return wp_boxes_meet(box, &look->box) ? 0 : INFINITY;
}

static double visit(void *context, uint32_t index, double limit)
{
    probe *look = context;
    look->is_blocked = blocks(look, &look->barriers->shapes[index]);
    return look->is_blocked ? -1 : limit;
}

static bool is_blocked(probe *look)
{
    look->box = wp_box_of(look->ends, 2);
    wp_box_tree_search(&look->barriers->tree, 1, measure, visit, look);
    return look->is_blocked;
}

static uint64_t key_of_edge(wp_node from, wp_node to)
{
    return (uint64_t)from << 32 | to;
}

bool wp_barriers_block_edge(const wp_barriers *barriers, wp_node from, wp_node to, int64_t *work)
{
    probe look = {barriers,
                  {wp_node_point(&barriers->pages, from), wp_node_point(&barriers->pages, to)},
                  {false, to == barriers->spared},
                  barriers->slack};
    bool answer =
        !wp_keyed_includes(&barriers->ways_out, key_of_edge(from, to)) && is_blocked(&look);
    *work += 1 + (int64_t)(look.side_count / SIDES_A_WORK);
    return answer;
}

bool wp_barriers_block_node(const wp_barriers *barriers, wp_node node)
{
    int64_t work = 0;
    return barriers && wp_barriers_block_edge(barriers, node, node, &work);
}

typedef struct escape_search {
    wp_escape escape;
    probe look;       /* it also counts the sides that measuring depths looks at */
    double depth;     /* of the point in hand, in the shape that it is deepest in */
    double allowance; /* a point that is no deeper than this is out */
    size_t budget;
} escape_search;

static double measure_depth(void *context, uint32_t index, double limit)
{
    escape_search *search = WP_CONTAINER(context, escape_search, look);
    const wp_shape *shape = &search->look.barriers->shapes[index];
    search->depth = wp_max(search->depth, depth_of(&search->look, shape, search->look.box.low));
    return limit;
}

static double depth_at(escape_search *search, wp_point point)
{
    search->depth = -INFINITY;
    search->look.box = (wp_box){point, point};
    wp_box_tree_search(&search->look.barriers->tree, 1, measure, measure_depth, &search->look);
    return search->depth;
}

/* The fraction of an edge at which it leaves the shapes. A stride as long as the current depth
 * cannot overshoot that point. */
static double find_exit(escape_search *search, wp_point from, wp_point to)
{
    double share = 0;
    while (share < 1 && depth_at(search, wp_between(from, to, share)) > search->allowance) {
        share += wp_max(search->depth / wp_distance(from, to), 1.0 / MOST_STRIDES);
    }
    return wp_min(share, 1);
}

/* Returns false if the edge goes into a shape again once it is out. */
static bool judge_step(escape_search *search, wp_escape_step *step)
{
    const wp_barriers *barriers = search->look.barriers;
    wp_point from = wp_node_point(&barriers->pages, step->from);
    wp_point to = wp_node_point(&barriers->pages, step->to);
    double share = find_exit(search, from, to);
    wp_point exit = wp_between(from, to, share);
    step->leads_out = depth_at(search, to) < -barriers->slack;
    step->length = wp_distance(from, step->leads_out ? exit : to);
    if (share == 1) {
        return true;
    }
    if (!step->leads_out && depth_at(search, wp_between(exit, to, 0.5)) < -barriers->slack) {
        return false;
    }
    search->look = (probe){barriers,
                           {exit, to},
                           {true, true},
                           barriers->slack + 2 * search->allowance,
                           .side_count = search->look.side_count};
    return !is_blocked(&search->look);
}

static wp_status list_steps(wp_escape *escape, wp_node node, wp_escape_steps *steps)
{
    escape_search *search = WP_CONTAINER(escape, escape_search, escape);
    const wp_edge_list *list = wp_node_edges(&search->look.barriers->pages, node, WP_FORWARD);
    for (size_t i = 0; i < wp_degree(list); i++) {
        wp_escape_step step = {node, list->edges[i].node};
        search->look.side_count = 0;
        if (judge_step(search, &step)) {
            WP_TRY_ALLOC(WP_PUSH(steps, step));
        }
        WP_TRY(wp_spend(&search->budget, VERTEX_PRICE * (1 + search->look.side_count)));
    }
    return WP_OK;
}

static wp_status spare_steps(wp_barriers *barriers, const wp_escape_steps *steps)
{
    wp_keyed_list *ways = &barriers->ways_out;
    WP_TRY_ALLOC(WP_RESERVE(ways, 1 + 2 * steps->count));
    ways->items[ways->count++] = (wp_keyed){key_of_edge(barriers->spared, barriers->spared)};
    for (size_t i = 0; i < steps->count; i++) {
        const wp_escape_step *step = &steps->items[i];
        ways->items[ways->count++] = (wp_keyed){key_of_edge(step->from, step->from)};
        ways->items[ways->count++] = (wp_keyed){key_of_edge(step->from, step->to)};
    }
    wp_keyed_make_set(ways);
    wp_ref_add_bytes(barriers, WP_ARRAY_BYTES(ways));
    return WP_OK;
}

static wp_status spare_ways_out(wp_barriers *barriers, wp_node start, wp_box bounds, size_t budget)
{
    double allowance = wp_rounding_allowance(&bounds, wp_node_point(&barriers->pages, start));
    escape_search search = {
        {list_steps, start, 2 * allowance}, {barriers}, .allowance = allowance, .budget = budget};
    wp_escape_steps steps = {0};
    barriers->spared = start;
    wp_status status = wp_find_escapes(&search.escape, &steps);
    if (status == WP_OK) {
        status = spare_steps(barriers, &steps);
    }
    WP_ARRAY_FREE(&steps);
    return status;
}

wp_status wp_barriers_create(const wp_barriers **created, const wp_node_pages *pages, wp_box bounds,
                             wp_node spared, const wp_query_overlay *overlay)
{
    wp_barriers *barriers = NULL;
    size_t budget = overlay->budget;
    wp_status status = copy_shapes(&barriers, pages, bounds, overlay, &budget);
    *created = barriers;
    if (status != WP_OK || spared == WP_NO_NODE || !wp_barriers_block_node(barriers, spared)) {
        return status;
    }
    return spare_ways_out(barriers, spared, bounds, budget);
}
