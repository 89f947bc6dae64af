/* Each wall sweeps out a band as it moves in, and each corner that juts out sweeps a fan of
 * triangles. Plan view cannot tell which floors such a sweep lies on. So the sweep is flooded from
 * its wall across the half-edges that it meets, and only in the direction that it moves. That takes
 * it up and down steps, but never around the pole of a spiral stair. Each sheet then loses the
 * sweeps that have reached it. */
#include "navmesh/build/erode.h"

#include "base/assert.h"
#include "base/build.h"
#include "geometry/polygon/intersection_budget.h"
#include "geometry/polygon/offset.h"
#include "navmesh/build/remesh.h"

/* How far a corner's tangents may stand off from its circle, as a share of the agent's height. */
#define MOST_EXCESS 0.025

/* A half-edge must run this far through a sweep, in steps, to be more than a touch. */
#define LEAST_OVERLAP 4.0

/* A convex, counter-clockwise shape: from the wall's start to its end, then out and back. In a
 * corner's triangle the two inner fixed points are the same. */
typedef struct sweep {
    wp_fixed_point inner[2];
    wp_fixed_point outer[2];
    uint32_t polygon; /* a polygon that the sweep starts in */
} sweep;

/* One of the polygons around a corner, and the angle from the first wall to its far side. */
typedef struct sector {
    uint32_t polygon;
    double end_angle;
} sector;

typedef struct eroding {
    const wp_navmesh *level;
    const bool *open;
    const wp_build *build;
    wp_offset offset;
    size_t budget;
    WP_ARRAY(sweep) sweeps; /* in their order along the walls */
    wp_keyed_list reached;  /* polygons, and later sheets, with the sweeps that reach them */
    wp_sheets sheets;

    bool *is_swept;       /* by half-edge */
    uint32_t *borders;    /* by half-edge: what it has become among the sheets' half-edges */
    bool *is_lost;        /* by polygon: all of it is too near to a wall */
    uint32_t *last_sweep; /* by polygon: the last sweep to reach it, counted from 1 */
    uint32_t *sheet_of;   /* by polygon */
    WP_ARRAY(sector) sectors;
    wp_fixed_points tangents;
    wp_indices frontier;
} eroding;

static bool is_open(const eroding *e, uint32_t polygon)
{
    return polygon != WP_NONE && e->open[e->level->polygons.items[polygon].terrain];
}

static bool is_wall(const eroding *e, uint32_t half_edge)
{
    return !is_open(e, wp_half_edge_beyond(e->level, &e->level->half_edges.items[half_edge]));
}

/* Lists the sectors around the vertex where a wall ends, and sets `wall` to the next wall. */
static wp_status pass_corner(eroding *e, uint32_t *wall)
{
    const wp_half_edge *half_edges = e->level->half_edges.items;
    e->sectors.count = 0;
    double angle = 0;
    for (uint32_t arriving = *wall;; arriving = half_edges[*wall].twin) {
        *wall = half_edges[arriving].next;
        wp_fixed_point in = wp_half_edge_vector(e->level, &half_edges[arriving]);
        wp_fixed_point out = wp_half_edge_vector(e->level, &half_edges[*wall]);
        angle += atan2((double)wp_cross(in, out), (double)-wp_dot(in, out));
        WP_TRY_ALLOC(WP_PUSH(&e->sectors, (sector){half_edges[arriving].polygon, angle}));
        if (is_wall(e, *wall)) {
            return WP_OK;
        }
    }
}

/* Adds the triangles between the tangents of the corner that has just been passed. */
static wp_status add_fan(eroding *e, wp_fixed_point corner, double turn)
{
    const wp_fixed_points *tangents = &e->tangents;
    const sector *around = e->sectors.items;
    for (size_t i = 1; i < tangents->count; i++) {
        double middle = M_PI / 2 + turn * (double)i / (double)tangents->count;
        while (around->end_angle < middle && around < &WP_LAST(&e->sectors)) {
            around++;
        }
        sweep triangle = {
            {corner, corner}, {tangents->items[i - 1], tangents->items[i]}, around->polygon};
        WP_TRY_ALLOC(WP_PUSH(&e->sweeps, triangle));
    }
    return WP_OK;
}

/* Adds the sweeps of the ring of walls that this one belongs to. */
static wp_status sweep_ring(eroding *e, uint32_t wall)
{
    size_t first = e->sweeps.count;
    wp_fixed_point outer_start = {0};
    while (!e->is_swept[wall]) {
        e->is_swept[wall] = true;
        const wp_half_edge *half_edge = &e->level->half_edges.items[wall];
        wp_fixed_point corner = wp_half_edge_end(e->level, half_edge);
        WP_TRY(pass_corner(e, &wall));
        double turn = WP_LAST(&e->sectors).end_angle - M_PI;
        e->tangents.count = 0;
        WP_TRY_ALLOC(wp_offset_corner(&e->tangents, e->offset, corner,
                                      wp_vector(half_edge->at, corner), turn));
        sweep band = {
            {half_edge->at, corner}, {outer_start, e->tangents.items[0]}, half_edge->polygon};
        WP_TRY_ALLOC(WP_PUSH(&e->sweeps, band));
        if (turn > 0) {
            WP_TRY(add_fan(e, corner, turn));
        }
        outer_start = WP_LAST(&e->tangents);
    }
    e->sweeps.items[first].outer[0] = outer_start;
    return e->sweeps.count > 4 * e->build->max_mesh_vertices ? WP_TOO_MANY_VERTICES : WP_OK;
}

/* Whether the sweep passes out of a polygon through the half-edge from `a` to `b`. */
static bool passes_out(const sweep *shape, wp_fixed_point a, wp_fixed_point b)
{
    wp_fixed_point vector = wp_vector(a, b);
    if (wp_cross(vector, wp_vector(shape->inner[0], shape->outer[0])) >= 0 &&
        wp_cross(vector, wp_vector(shape->inner[1], shape->outer[1])) >= 0) {
        return false;
    }
    const wp_fixed_point ring[] = {shape->inner[0], shape->inner[1], shape->outer[1],
                                   shape->outer[0]};
    wp_band inside = {0, 1};
    for (size_t i = 0; i < 4; i++) {
        wp_fixed_point edge = wp_vector(ring[i], ring[(i + 1) % 4]);
        double a_depth = (double)wp_cross(edge, wp_vector(ring[i], a));
        double b_depth = (double)wp_cross(edge, wp_vector(ring[i], b));
        if (a_depth < 0 && b_depth < 0) {
            return false;
        }
        if (a_depth < 0) {
            inside.low = wp_max(inside.low, a_depth / (a_depth - b_depth));
        } else if (b_depth < 0) {
            inside.high = wp_min(inside.high, a_depth / (a_depth - b_depth));
        }
    }
    /* A half-edge that is all inside counts however short it is. */
    return inside.high - inside.low >= wp_min(LEAST_OVERLAP / wp_vector_length(vector), 1);
}

static bool is_within_radius(const eroding *e, const sweep *shape, uint32_t polygon)
{
    wp_point from = wp_fixed_to_point(shape->inner[0]);
    wp_point to = wp_fixed_to_point(shape->inner[1]);
    WP_HALF_EDGES_EACH(i, e->level, polygon)
    {
        wp_point vertex = wp_fixed_to_point(e->level->half_edges.items[i].at);
        if (wp_segment_distance(from, to, vertex) >= e->offset.radius - WP_LEAST_RADIUS) {
            return false;
        }
    }
    return true;
}

static wp_status reach(eroding *e, uint32_t index, uint32_t polygon)
{
    if (e->last_sweep[polygon] == index + 1) {
        return WP_OK;
    }
    e->last_sweep[polygon] = index + 1;
    if (wp_spend(&e->budget, 1) != WP_OK) {
        return WP_TOO_MANY_INTERSECTIONS;
    }
    e->is_lost[polygon] =
        e->is_lost[polygon] || is_within_radius(e, &e->sweeps.items[index], polygon);
    WP_TRY_ALLOC(e->is_lost[polygon] || WP_PUSH(&e->reached, (wp_keyed){polygon, index}));
    return WP_PUSH(&e->frontier, polygon) ? WP_OK : WP_NO_MEMORY;
}

static wp_status flood(eroding *e, uint32_t index)
{
    const sweep *shape = &e->sweeps.items[index];
    WP_TRY(wp_cancel_poll(e->build->cancel));
    WP_TRY(reach(e, index, shape->polygon));
    while (e->frontier.count > 0) {
        uint32_t polygon = e->frontier.items[--e->frontier.count];
        WP_HALF_EDGES_EACH(i, e->level, polygon)
        {
            const wp_half_edge *half_edge = &e->level->half_edges.items[i];
            if (!is_wall(e, i) &&
                passes_out(shape, half_edge->at, wp_half_edge_end(e->level, half_edge))) {
                WP_TRY(reach(e, index, wp_half_edge_beyond(e->level, half_edge)));
            }
        }
    }
    return WP_OK;
}

/* The sheet across a half-edge; WP_NONE if there is no ground there, or none that is left. */
static uint32_t sheet_beyond(const eroding *e, uint32_t half_edge)
{
    uint32_t polygon = wp_half_edge_beyond(e->level, &e->level->half_edges.items[half_edge]);
    return polygon == WP_NONE ? WP_NONE : e->sheet_of[polygon];
}

/* Polygons of one sheet follow one another, and have the same detail triangles to choose from. */
static wp_status number_sheets(eroding *e)
{
    wp_sheets *sheets = &e->sheets;
    for (uint32_t i = 0; i < e->level->polygons.count; i++) {
        const wp_polygon *polygon = &e->level->polygons.items[i];
        wp_triangle_run detail_triangles =
            e->level->detail_mesh->covers.items[polygon->origin].sheet;
        e->sheet_of[i] = WP_NONE;
        if (!is_open(e, i) || e->is_lost[i]) {
            continue;
        }
        if (sheets->items.count == 0 ||
            WP_LAST(&sheets->detail_triangles).first != detail_triangles.first) {
            WP_TRY_ALLOC(WP_PUSH(&sheets->items, (wp_polygon){.terrain = polygon->terrain}) &&
                         WP_PUSH(&sheets->detail_triangles, detail_triangles));
        }
        e->sheet_of[i] = (uint32_t)sheets->items.count - 1;
    }
    return WP_OK;
}

/* Lists the half-edges around each sheet. Each keeps the level's half-edge in `vertex`. */
static wp_status list_borders(eroding *e)
{
    wp_sheets *sheets = &e->sheets;
    for (uint32_t i = 0; i < e->level->half_edges.count; i++) {
        const wp_half_edge *half_edge = &e->level->half_edges.items[i];
        uint32_t sheet = e->sheet_of[half_edge->polygon];
        e->borders[i] = WP_NONE;
        if (sheet == WP_NONE || sheet == sheet_beyond(e, i)) {
            continue;
        }
        e->borders[i] = (uint32_t)sheets->half_edges.count;
        WP_ASSERT(sheets->items.items && sheet < sheets->items.count);
        wp_polygon *record = &sheets->items.items[sheet];
        if (record->half_edge_count++ == 0) {
            record->first_half_edge = e->borders[i];
        }
        WP_TRY_ALLOC(WP_PUSH(&sheets->half_edges,
                             (wp_half_edge){.at = half_edge->at, .polygon = sheet, .vertex = i}));
    }
    return WP_OK;
}

static void link_borders(eroding *e)
{
    const wp_half_edge *half_edges = e->level->half_edges.items;
    for (size_t i = 0; i < e->sheets.half_edges.count; i++) {
        wp_half_edge *border = &e->sheets.half_edges.items[i];
        const wp_half_edge *half_edge = &half_edges[border->vertex];
        uint32_t next = half_edge->next;
        while (e->borders[next] == WP_NONE) {
            next = half_edges[half_edges[next].twin].next;
        }
        border->next = e->borders[next];
        border->twin = half_edge->twin == WP_NONE ? WP_NONE : e->borders[half_edge->twin];
    }
}

/* Keys `reached` by sheet instead of polygon: the sheet in the high half, the sweep in the low. */
static void sort_by_sheet(eroding *e)
{
    size_t kept = 0;
    for (size_t i = 0; i < e->reached.count; i++) {
        wp_keyed entry = e->reached.items[i];
        uint64_t sheet = e->sheet_of[entry.key];
        if (sheet != WP_NONE) {
            e->reached.items[kept++] = (wp_keyed){sheet << 32 | entry.item, entry.item};
        }
    }
    e->reached.count = kept;
    wp_keyed_make_set(&e->reached);
}

static bool add_segment(wp_outline *outline, wp_fixed_point from, wp_fixed_point to)
{
    return wp_fixed_equal(from, to) || WP_PUSH(&outline->segments, (wp_segment){from, to, 1});
}

static bool are_side_by_side(const sweep *before, const sweep *after)
{
    return wp_fixed_equal(before->inner[1], after->inner[0]) &&
           wp_fixed_equal(before->outer[1], after->outer[0]);
}

/* A wp_sheet_cover. The edge between two sweeps that follow one another is left out. */
static wp_status draw_sweeps(const void *context, uint32_t sheet, wp_outline *outline)
{
    const eroding *e = context;
    size_t first = wp_keyed_first(&e->reached, (uint64_t)sheet << 32);
    size_t end = wp_keyed_first(&e->reached, ((uint64_t)sheet + 1) << 32);
    WP_TRY_ALLOC(WP_PUSH(&outline->paints, WP_NO_PAINT));
    bool joins_next = false;
    for (size_t i = first; i < end; i++) {
        const sweep *shape = &e->sweeps.items[e->reached.items[i].item];
        WP_TRY_ALLOC(joins_next || add_segment(outline, shape->outer[0], shape->inner[0]));
        joins_next =
            i + 1 < end && are_side_by_side(shape, &e->sweeps.items[e->reached.items[i + 1].item]);
        WP_TRY_ALLOC(add_segment(outline, shape->inner[0], shape->inner[1]) &&
                     add_segment(outline, shape->outer[1], shape->outer[0]) &&
                     (joins_next || add_segment(outline, shape->inner[1], shape->outer[1])));
    }
    return WP_OK;
}

/* No agent fits if it is as wide as the level. That also keeps the sweeps on the lattice. */
static bool has_room(const wp_navmesh *level, double radius)
{
    const wp_box *bounds = &level->bounds;
    return 2 * radius < wp_min(bounds->high.x - bounds->low.x, bounds->high.y - bounds->low.y);
}

static wp_status find_sheets(eroding *e)
{
    WP_TRY_ALLOC(e->is_swept && e->borders && e->is_lost && e->last_sweep && e->sheet_of);
    for (uint32_t i = 0; i < e->level->half_edges.count; i++) {
        if (is_open(e, e->level->half_edges.items[i].polygon) && is_wall(e, i) && !e->is_swept[i]) {
            WP_TRY(sweep_ring(e, i));
        }
    }
    for (uint32_t i = 0; i < e->sweeps.count; i++) {
        WP_TRY(flood(e, i));
    }
    WP_TRY(number_sheets(e));
    WP_TRY(list_borders(e));
    link_borders(e);
    sort_by_sheet(e);
    return WP_OK;
}

static wp_status make_mesh(const eroding *e, double radius, wp_navmesh **eroded)
{
    const wp_navmesh *level = e->level;
    wp_agent_params agent = level->detail_mesh->agent;
    agent.radius = radius;
    wp_detail_mesh *detail_mesh = wp_detail_mesh_create_over(agent, level->detail_mesh);
    WP_TRY_ALLOC(detail_mesh);
    wp_status status = wp_remesh_level(eroded, &level->lattice, level->bounds, detail_mesh,
                                       &(wp_level_sheets){&e->sheets, draw_sweeps, e}, e->build);
    wp_ref_release(detail_mesh);
    return status;
}

static wp_status finish(wp_navmesh *eroded, const wp_navmesh *level)
{
    for (size_t i = 0; i < level->terrains.count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&eroded->terrains, level->terrains.items[i]));
    }
    eroded->uneroded = wp_ref_retain(level);
    wp_navmesh_count_memory(eroded);
    return WP_OK;
}

static wp_offset choose_offset(const wp_navmesh *level, double radius)
{
    enum {
        MOST_TANGENTS = 256 /* in a full circle */
    };
    double excess = MOST_EXCESS * level->detail_mesh->agent.height;
    double turn = 2 * acos(radius / (radius + excess));
    return (wp_offset){wp_max(ceil(radius / level->lattice.step - 1e-3), WP_LEAST_RADIUS),
                       wp_clamp(turn, 2 * M_PI / MOST_TANGENTS, WP_LARGEST_TURN)};
}

wp_status wp_navmesh_erode_level(wp_navmesh **eroded, const wp_navmesh *level, const bool *open,
                                 double radius, const wp_build *build)
{
    size_t half_edge_count = level->half_edges.count;
    size_t polygon_count = level->polygons.count;
    eroding e = {level,
                 open,
                 build,
                 choose_offset(level, radius),
                 wp_intersection_budget(build, half_edge_count),
                 .is_swept = wp_allocate_zeroed(half_edge_count, sizeof(bool)),
                 .borders = wp_allocate(half_edge_count, sizeof(uint32_t)),
                 .is_lost = wp_allocate_zeroed(polygon_count, sizeof(bool)),
                 .last_sweep = wp_allocate_zeroed(polygon_count, sizeof(uint32_t)),
                 .sheet_of = wp_allocate(polygon_count, sizeof(uint32_t))};
    wp_navmesh *mesh = NULL;
    wp_status status = has_room(level, radius) ? find_sheets(&e) : WP_OK;
    if (status == WP_OK) {
        status = make_mesh(&e, radius, &mesh);
    }
    if (status == WP_OK) {
        status = finish(mesh, level);
    }
    WP_ARRAY_FREE(&e.sweeps);
    WP_ARRAY_FREE(&e.reached);
    wp_sheets_free(&e.sheets);
    wp_free(e.is_swept);
    wp_free(e.borders);
    wp_free(e.is_lost);
    wp_free(e.last_sweep);
    wp_free(e.sheet_of);
    WP_ARRAY_FREE(&e.sectors);
    WP_ARRAY_FREE(&e.tangents);
    WP_ARRAY_FREE(&e.frontier);
    return wp_navmesh_deliver(eroded, mesh, status);
}
