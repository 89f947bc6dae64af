#include "navmesh/build/seams.h"

#include "base/build.h"

/* As a share of the greatest coordinate: two to five units in the last place of a float32. */
#define FLOAT_NOISE 3e-7

/* The error of coordinates that were printed with five decimals or more, in the map's units. */
#define PRINT_NOISE 2e-5

/* The budget for searching the tree: this many boxes for each wall, and some to spare. */
enum {
    BOXES_A_WALL = 1024,
    SPARE_BOXES = 1 << 26
};

/* A power of two near the geometric mean of the edges' lengths, in steps. */
static double typical_half_edge(const wp_navmesh *mesh)
{
    int64_t sum = 0;
    for (size_t i = 0; i < mesh->half_edges.count; i++) {
        const wp_half_edge *half_edge = &mesh->half_edges.items[i];
        sum += ilogb(wp_vector_length(wp_half_edge_vector(mesh, half_edge))) + 1;
    }
    return mesh->half_edges.count > 0 ? ldexp(1, (int)(sum / (int64_t)mesh->half_edges.count)) : 0;
}

wp_noise wp_navmesh_noise(const wp_navmesh *mesh, const wp_heights *heights, double agent_height)
{
    const wp_box *box = &mesh->bounds;
    double step = mesh->lattice.step;
    double edge_length = typical_half_edge(mesh) * step;
    double reach = wp_max(wp_max(-box->low.x, box->high.x), wp_max(-box->low.y, box->high.y));
    double across = FLOAT_NOISE * reach;
    if (across > edge_length / 100) {
        /* Polygons this small cannot be held in float32 so far from the origin, so the exporter did
         * not use it there. */
        double size = wp_max(box->high.x - box->low.x, box->high.y - box->low.y);
        across = wp_min(FLOAT_NOISE * size, edge_length / 100);
    }
    across = wp_max(across, wp_min(PRINT_NOISE, edge_length / 10000));
    double highest = 0;
    for (size_t i = 0; i < heights->count; i++) {
        highest = wp_max(highest, fabs(heights->items[i]));
    }
    /* On a slope, horizontal noise causes noise in height too. */
    double up = WP_HEIGHT_TOLERANCE * agent_height + FLOAT_NOISE * highest + 2 * across;
    return (wp_noise){across / step, wp_min(up, agent_height / 10) / step};
}

typedef struct seam_search {
    const wp_navmesh *mesh;
    const wp_heights *heights;
    wp_noise noise;
    wp_seams *seams;
    wp_indices walls;
    wp_indices ends;            /* the vertices that the tree holds */
    wp_keyed_list walls_by_end; /* the keys are vertices, once they have been welded */
    wp_box_tree tree;
    size_t budget;
    wp_status status;

    /* The current search of the tree, which is along a wall or at one vertex. */
    uint32_t wall;
    uint32_t from;
    uint32_t to;
    wp_point line[2]; /* the projections of `from` and `to` */
    wp_keyed_list found;
} seam_search;

/* The position of a vertex, in steps. */
static wp_position position_of(const seam_search *f, uint32_t vertex)
{
    double height = f->heights->count > 0 ? f->heights->items[vertex] : 0;
    return (wp_position){wp_fixed_to_point(f->mesh->vertices.items[vertex]),
                         height / f->mesh->lattice.step};
}

/* The tree holds the vertices as they are seen from an odd angle, since from above all the floors
 * of a tower would coincide. The projection keeps lines straight, and near points near. */
static wp_point projection_of(const seam_search *f, uint32_t vertex)
{
    wp_position position = position_of(f, vertex);
    return (wp_point){position.point.x + 0.7548776662 * position.height,
                      position.point.y + 0.5698402910 * position.height};
}

static wp_box box_of_end(const void *context, size_t item)
{
    const seam_search *f = context;
    wp_point point = projection_of(f, f->ends.items[item]);
    return (wp_box){point, point};
}

/* Returns 0 if the box may hold a vertex that is within the noise of the line. */
static double measure_from_line(void *context, const wp_box *box)
{
    seam_search *f = context;
    if (wp_spend(&f->budget, 1) != WP_OK) {
        f->status = WP_TOO_MANY_INTERSECTIONS;
        return 1;
    }
    wp_box near = wp_box_grown(*box, f->noise.across + f->noise.up);
    wp_box span = wp_box_of(f->line, 2);
    double left = wp_twice_area(f->line[0], f->line[1], wp_between(near.low, near.high, 0.5));
    double width = (span.high.x - span.low.x) * (near.high.y - near.low.y) +
                   (span.high.y - span.low.y) * (near.high.x - near.low.x);
    return !wp_boxes_meet(&near, &span) || 2 * fabs(left) > width;
}

static wp_status search_between(seam_search *f, uint32_t from, uint32_t to, wp_item_visit *visit)
{
    f->from = from;
    f->to = to;
    f->line[0] = projection_of(f, from);
    f->line[1] = projection_of(f, to);
    wp_box_tree_search(&f->tree, 0, measure_from_line, visit, f);
    return f->status;
}

static bool are_near(const seam_search *f, wp_position a, wp_position b)
{
    return wp_distance(a.point, b.point) <= f->noise.across &&
           fabs(a.height - b.height) <= f->noise.up;
}

static double weld_copy(void *context, uint32_t item, double limit)
{
    seam_search *f = context;
    uint32_t vertex = f->ends.items[item];
    if (vertex > f->from && f->seams->welded[vertex] == vertex &&
        are_near(f, position_of(f, vertex), position_of(f, f->from))) {
        f->seams->welded[vertex] = f->from;
    }
    return limit;
}

static uint32_t start_of(const seam_search *f, uint32_t half_edge)
{
    return f->seams->welded[f->mesh->half_edges.items[half_edge].vertex];
}

static uint32_t end_of(const seam_search *f, uint32_t half_edge)
{
    return start_of(f, f->mesh->half_edges.items[half_edge].next);
}

/* Lists the walls by their ends, as welded so far, and puts the ends in the tree. */
static wp_status index_ends(seam_search *f)
{
    wp_keyed_list *list = &f->walls_by_end;
    list->count = f->ends.count = 0;
    WP_TRY_ALLOC(WP_RESERVE(list, 2 * f->walls.count));
    for (size_t i = 0; i < f->walls.count; i++) {
        uint32_t wall = f->walls.items[i];
        list->items[list->count++] = (wp_keyed){start_of(f, wall), wall};
        list->items[list->count++] = (wp_keyed){end_of(f, wall), wall};
    }
    wp_sort_keyed(list->items, list->count);
    for (size_t i = 0; i < list->count; i++) {
        bool is_repeat = i > 0 && list->items[i].key == list->items[i - 1].key;
        WP_TRY_ALLOC(is_repeat || WP_PUSH(&f->ends, (uint32_t)list->items[i].key));
    }
    wp_box_tree_free(&f->tree);
    f->tree = (wp_box_tree){0};
    return wp_box_tree_create(&f->tree, f->ends.count, box_of_end, f);
}

/* Each vertex in turn absorbs the later vertices that are near it. A vertex that has been absorbed
 * absorbs none, so no vertex moves further than the noise. */
static wp_status weld(seam_search *f)
{
    WP_TRY(index_ends(f));
    for (size_t i = 0; i < f->ends.count; i++) {
        uint32_t vertex = f->ends.items[i];
        if (f->seams->welded[vertex] == vertex) {
            WP_TRY(search_between(f, vertex, vertex, weld_copy));
        }
    }
    return index_ends(f);
}

/* Notes a seam if welding has given two walls the same ends, in opposite order. */
static wp_status find_twins(seam_search *f)
{
    wp_keyed_list *pairs = &f->found;
    pairs->count = 0;
    for (size_t i = 0; i < f->walls.count; i++) {
        uint64_t start = start_of(f, f->walls.items[i]);
        uint64_t end = end_of(f, f->walls.items[i]);
        WP_TRY_ALLOC(start >= end || WP_PUSH(pairs, (wp_keyed){start << 32 | end}));
    }
    wp_sort_keyed(pairs->items, pairs->count);
    for (size_t i = 0; i < f->walls.count && !f->seams->are_any; i++) {
        uint64_t start = start_of(f, f->walls.items[i]);
        uint64_t end = end_of(f, f->walls.items[i]);
        f->seams->are_any = wp_keyed_includes(pairs, end << 32 | start);
    }
    return WP_OK;
}

static double share_along(const seam_search *f, uint32_t wall, uint32_t vertex)
{
    return wp_nearest_share(position_of(f, start_of(f, wall)).point,
                            position_of(f, end_of(f, wall)).point, position_of(f, vertex).point);
}

static bool is_on_wall(const seam_search *f, uint32_t wall, uint32_t vertex)
{
    wp_position nearest =
        wp_position_between(position_of(f, start_of(f, wall)), position_of(f, end_of(f, wall)),
                            share_along(f, wall, vertex));
    return are_near(f, nearest, position_of(f, vertex));
}

/* Whether `other` faces the current wall, and runs along it from `vertex` until one of the two
 * walls ends. */
static bool lies_against(const seam_search *f, uint32_t other, uint32_t vertex)
{
    const wp_half_edge *half_edges = f->mesh->half_edges.items;
    const wp_fixed_point *fixed_points = f->mesh->vertices.items;
    uint32_t start = start_of(f, other);
    uint32_t end = end_of(f, other);
    if (half_edges[other].polygon == half_edges[f->wall].polygon ||
        wp_dot(wp_vector(fixed_points[start], fixed_points[end]),
               wp_vector(fixed_points[f->from], fixed_points[f->to])) >= 0) {
        return false;
    }
    if (vertex == start) {
        return is_on_wall(f, f->wall, end) || is_on_wall(f, other, f->from);
    }
    return is_on_wall(f, f->wall, start) || is_on_wall(f, other, f->to);
}

static double note_junction(void *context, uint32_t item, double limit)
{
    seam_search *f = context;
    uint32_t vertex = f->ends.items[item];
    double share = share_along(f, f->wall, vertex);
    if (vertex == f->from || vertex == f->to || share <= 0 || share >= 1 ||
        !is_on_wall(f, f->wall, vertex)) {
        return limit;
    }
    WP_KEYED_EACH (slot, &f->walls_by_end, vertex) {
        if (lies_against(f, f->walls_by_end.items[slot].item, vertex)) {
            bool has_memory = WP_PUSH(&f->found, (wp_keyed){wp_key_of(share), vertex});
            f->status = has_memory ? f->status : WP_NO_MEMORY;
            break;
        }
    }
    return limit;
}

static wp_status split_wall(seam_search *f, uint32_t wall)
{
    if (start_of(f, wall) == end_of(f, wall)) {
        return WP_OK;
    }
    f->wall = wall;
    f->found.count = 0;
    WP_TRY(search_between(f, start_of(f, wall), end_of(f, wall), note_junction));
    wp_sort_keyed(f->found.items, f->found.count);
    for (size_t i = 0; i < f->found.count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&f->seams->splits, (wp_keyed){wall, f->found.items[i].item}));
        f->seams->are_any = true;
    }
    return WP_OK;
}

static wp_status find(seam_search *f)
{
    const wp_navmesh *mesh = f->mesh;
    WP_TRY_ALLOC(f->seams->welded);
    for (uint32_t vertex = 0; vertex < mesh->vertices.count; vertex++) {
        f->seams->welded[vertex] = vertex;
    }
    for (uint32_t half_edge = 0; half_edge < mesh->half_edges.count; half_edge++) {
        WP_TRY_ALLOC(mesh->half_edges.items[half_edge].twin != WP_NONE ||
                     WP_PUSH(&f->walls, half_edge));
    }
    f->budget = SPARE_BOXES + BOXES_A_WALL * f->walls.count;
    WP_TRY(weld(f));
    WP_TRY(find_twins(f));
    for (size_t i = 0; i < f->walls.count; i++) {
        WP_TRY(split_wall(f, f->walls.items[i]));
    }
    return WP_OK;
}

wp_status wp_seams_find(wp_seams *seams, const wp_navmesh *mesh, const wp_heights *heights,
                        wp_noise noise)
{
    *seams = (wp_seams){wp_allocate(mesh->vertices.count, sizeof(uint32_t))};
    seam_search f = {mesh, heights, noise, seams};
    wp_status status = find(&f);
    WP_ARRAY_FREE(&f.walls);
    WP_ARRAY_FREE(&f.ends);
    WP_ARRAY_FREE(&f.walls_by_end);
    WP_ARRAY_FREE(&f.found);
    wp_box_tree_free(&f.tree);
    return status;
}

void wp_seams_free(wp_seams *seams)
{
    wp_free(seams->welded);
    WP_ARRAY_FREE(&seams->splits);
}
