/* Two neighbours must cut their common half-edge at the same fixed points. They do where a shape
 * crosses it, since both round the crossing of the same two segments. But rounding also bends a
 * half-edge through fixed points that are merely near, and that only one of them may know of. So
 * every sheet is rounded once beforehand, and the points that this puts on its half-edges are
 * pinned in its neighbours. */
#include "navmesh/build/remesh.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "geometry/polygon/snap_round.h"
#include "navmesh/build/merge.h"
#include "navmesh/build/pack.h"
#include "navmesh/edit/stitch.h"
#include "navmesh/query/floors.h"
#include "navmesh/space.h"

enum {
    MOST_SLIVERS = 64,  /* sheets thinner than a step, across which a fixed point is followed */
    BATCH_SHEETS = 128, /* enough sheets to be worth handing to a thread */
};

/* A fixed point that a sheet must have as a vertex. */
typedef struct pin {
    uint32_t sheet;
    wp_fixed_point point;
} pin;

/* The sheets that one thread takes at a time. */
typedef struct batch {
    WP_ARRAY(pin) pins; /* those that its sheets call for */
    wp_navmesh *patch;
} batch;

typedef struct remeshing {
    const wp_remeshing *job;
    const wp_build *build;
    batch *batches;
    size_t batch_count;
    wp_fixed_points pinned_points;
    wp_keyed_list pins; /* by sheet; the items are those fixed points */
    wp_keyed_list walls;
    atomic_size_t crossing_count;
    atomic_size_t vertex_count;
} remeshing;

/* What a thread needs for its current sheet. */
typedef struct scratch {
    remeshing *whole;
    batch *batch;
    wp_outline outline;
    wp_pieces rounded;
    wp_indices vertices;
} scratch;

void wp_sheets_free(wp_sheets *sheets)
{
    WP_ARRAY_FREE(&sheets->half_edges);
    WP_ARRAY_FREE(&sheets->items);
    WP_ARRAY_FREE(&sheets->detail_triangles);
}

static wp_fixed_point end_of(const wp_remeshing *job, const wp_half_edge *half_edge)
{
    return job->half_edges[half_edge->next].at;
}

/* Sets the outline to the sheet and what lies on it. */
static wp_status draw(scratch *s, uint32_t sheet)
{
    const wp_remeshing *job = s->whole->job;
    const wp_polygon *record = &job->sheets[sheet];
    WP_TRY(wp_cancel_poll(s->whole->build->cancel));
    s->outline.segments.count = s->outline.paints.count = 0;
    WP_TRY_ALLOC(WP_PUSH(&s->outline.paints, record->terrain));
    for (uint32_t i = 0; i < record->half_edge_count; i++) {
        const wp_half_edge *half_edge = &job->half_edges[record->first_half_edge + i];
        WP_TRY_ALLOC(
            WP_PUSH(&s->outline.segments, (wp_segment){half_edge->at, end_of(job, half_edge)}));
    }
    return job->cover ? job->cover(job->context, sheet, &s->outline) : WP_OK;
}

/* Whether a point is left of a segment, but so near that rounding may bend the segment to it. */
static bool is_barely_left(const wp_segment *segment, wp_fixed_point point)
{
    wp_fixed_point vector = wp_vector(segment->from, segment->to);
    wp_int128 left = wp_cross(vector, wp_vector(segment->from, point));
    return left > 0 && left <= llabs(vector.x) + llabs(vector.y);
}

/* Whether the outline is just one convex ring that rounding would leave alone. It can then be a
 * polygon as it is. */
static bool is_plain(const scratch *s, uint32_t sheet)
{
    const wp_segment *segments = s->outline.segments.items;
    size_t count = s->outline.segments.count;
    if (count != s->whole->job->sheets[sheet].half_edge_count) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const wp_segment *next = &segments[(i + 1) % count];
        if (!wp_fixed_equal(segments[i].to, next->from) ||
            !wp_is_convex(segments[i].from, next->from, next->to) ||
            is_barely_left(&segments[i], next->to) || is_barely_left(next, segments[i].from)) {
            return false;
        }
    }
    return true;
}

/* Crosses a half-edge of the sheet, other than `entry`, that passes both fixed points. Returns that
 * half-edge as the neighbour has it, or WP_NONE. */
static uint32_t cross_at(const wp_remeshing *job, uint32_t sheet, uint32_t entry, wp_fixed_point a,
                         wp_fixed_point b)
{
    const wp_polygon *record = &job->sheets[sheet];
    for (uint32_t i = record->first_half_edge;
         i < record->first_half_edge + record->half_edge_count; i++) {
        const wp_half_edge *half_edge = &job->half_edges[i];
        if (i != entry && half_edge->twin != WP_NONE &&
            wp_segment_passes(half_edge->at, end_of(job, half_edge), a) &&
            wp_segment_passes(half_edge->at, end_of(job, half_edge), b)) {
            return half_edge->twin;
        }
    }
    return WP_NONE;
}

static wp_status pin_across(scratch *s, const wp_half_edge *half_edge, wp_fixed_point point)
{
    const wp_remeshing *job = s->whole->job;
    for (uint32_t i = 0, entry = half_edge->twin; i < MOST_SLIVERS && entry != WP_NONE; i++) {
        uint32_t sheet = job->half_edges[entry].polygon;
        WP_TRY_ALLOC(WP_PUSH(&s->batch->pins, (pin){sheet, point}));
        entry = cross_at(job, sheet, entry, point, point);
    }
    return WP_OK;
}

static wp_status count_crossings(const scratch *s)
{
    size_t end_count = s->outline.segments.count;
    size_t count =
        s->rounded.fixed_points.count > end_count ? s->rounded.fixed_points.count - end_count : 0;
    size_t total = atomic_fetch_add(&s->whole->crossing_count, count) + count;
    return total > 4 * s->whole->build->max_mesh_vertices ? WP_TOO_MANY_VERTICES : WP_OK;
}

static wp_status pin_neighbours(scratch *s, uint32_t sheet)
{
    const wp_remeshing *job = s->whole->job;
    WP_TRY(draw(s, sheet));
    if (is_plain(s, sheet)) {
        return WP_OK;
    }
    s->rounded.fixed_points.count = s->rounded.pieces.count = 0;
    WP_TRY(wp_snap_round(&s->outline, s->whole->build, &s->rounded));
    /* The first pieces are those of the sheet's half-edges, in their order. */
    const wp_half_edge *half_edge = &job->half_edges[job->sheets[sheet].first_half_edge];
    const wp_piece *pieces = s->rounded.pieces.items;
    for (size_t i = 0; i < s->rounded.pieces.count && pieces[i].layer == 0; i++) {
        wp_fixed_point point = s->rounded.fixed_points.items[pieces[i].to];
        if (wp_fixed_equal(point, end_of(job, half_edge))) {
            half_edge++;
        } else {
            WP_TRY(pin_across(s, half_edge, point));
        }
    }
    return count_crossings(s);
}

static wp_status copy_whole(scratch *s)
{
    wp_navmesh *patch = s->batch->patch;
    uint16_t paint = s->outline.paints.items[0];
    if (paint == WP_NO_PAINT || s->outline.segments.count == 0) {
        return WP_OK;
    }
    s->vertices.count = 0;
    for (size_t i = 0; i < s->outline.segments.count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&s->vertices, (uint32_t)patch->vertices.count) &&
                     WP_PUSH(&patch->vertices, s->outline.segments.items[i].from));
    }
    return wp_navmesh_add_polygon(patch, s->vertices.items, s->vertices.count, (wp_terrain)paint);
}

static wp_status add_pieces(scratch *s, uint32_t sheet)
{
    remeshing *r = s->whole;
    wp_navmesh *patch = s->batch->patch;
    WP_TRY(draw(s, sheet));
    WP_KEYED_EACH (place, &r->pins, sheet) {
        WP_TRY(wp_outline_pin(&s->outline, r->pinned_points.items[r->pins.items[place].item]));
    }
    size_t first = patch->polygons.count;
    size_t vertices_before = wp_navmesh_vertex_estimate(patch);
    if (is_plain(s, sheet)) {
        WP_TRY(copy_whole(s));
    } else {
        WP_TRY(wp_navmesh_add_outline(patch, &s->outline, true, r->build));
    }
    for (size_t i = first; i < patch->polygons.count; i++) {
        patch->polygons.items[i].origin = sheet;
    }
    size_t count = wp_navmesh_vertex_estimate(patch) - vertices_before;
    size_t total = atomic_fetch_add(&r->vertex_count, count) + count;
    return total > 2 * r->build->max_mesh_vertices ? WP_TOO_MANY_VERTICES : WP_OK;
}

static wp_status for_each_sheet(remeshing *r, size_t index,
                                wp_status (*work)(scratch *s, uint32_t sheet))
{
    const wp_remeshing *job = r->job;
    scratch s = {r, &r->batches[index]};
    wp_status status = WP_OK;
    for (size_t i = index * BATCH_SHEETS;
         status == WP_OK && i < (index + 1) * BATCH_SHEETS && i < job->count; i++) {
        status = work(&s, job->chosen ? wp_set_member(job->chosen, i) : (uint32_t)i);
    }
    wp_outline_free(&s.outline);
    WP_ARRAY_FREE(&s.rounded.fixed_points);
    WP_ARRAY_FREE(&s.rounded.pieces);
    WP_ARRAY_FREE(&s.vertices);
    return status;
}

static wp_status round_batch(void *context, size_t index)
{
    return for_each_sheet(context, index, pin_neighbours);
}

static wp_status mesh_batch(void *context, size_t index)
{
    return for_each_sheet(context, index, add_pieces);
}

static wp_status gather_pins(remeshing *r)
{
    for (const batch *each = r->batches; each < r->batches + r->batch_count; each++) {
        for (size_t i = 0; i < each->pins.count; i++) {
            wp_keyed entry = {each->pins.items[i].sheet, (uint32_t)r->pinned_points.count};
            WP_TRY_ALLOC(WP_PUSH(&r->pins, entry) &&
                         WP_PUSH(&r->pinned_points, each->pins.items[i].point));
        }
    }
    wp_sort_keyed(r->pins.items, r->pins.count);
    return WP_OK;
}

static wp_status append_patch(wp_navmesh *patch, const wp_navmesh *more)
{
    uint32_t first_half_edge = (uint32_t)patch->half_edges.count;
    uint32_t first_polygon = (uint32_t)patch->polygons.count;
    uint32_t first_vertex = (uint32_t)patch->vertices.count;
    for (size_t i = 0; i < more->vertices.count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&patch->vertices, more->vertices.items[i]));
    }
    for (size_t i = 0; i < more->polygons.count; i++) {
        WP_TRY_ALLOC(WP_PUSH(&patch->polygons, more->polygons.items[i]));
        WP_LAST(&patch->polygons).first_half_edge += first_half_edge;
    }
    for (size_t i = 0; i < more->half_edges.count; i++) {
        wp_half_edge half_edge =
            wp_half_edge_renumbered(more->half_edges.items[i], first_half_edge, first_polygon);
        half_edge.vertex += first_vertex;
        WP_TRY_ALLOC(WP_PUSH(&patch->half_edges, half_edge));
    }
    if (more->most_half_edges > patch->most_half_edges) {
        patch->most_half_edges = more->most_half_edges;
    }
    return WP_OK;
}

/* Joins a wall of the patch to the one behind it, if their sheets are joined there. */
static void join(const remeshing *r, wp_navmesh *patch, uint32_t wall)
{
    wp_half_edge *half_edges = patch->half_edges.items;
    wp_fixed_point from = half_edges[wall].at;
    wp_fixed_point to = half_edges[half_edges[wall].next].at;
    uint32_t sheet = patch->polygons.items[half_edges[wall].polygon].origin;
    uint32_t entry = WP_NONE;
    for (int i = 0; i < MOST_SLIVERS && half_edges[wall].twin == WP_NONE; i++) {
        entry = cross_at(r->job, sheet, entry, from, to);
        if (entry == WP_NONE) {
            return;
        }
        sheet = r->job->half_edges[entry].polygon;
        uint32_t other = wp_patch_find_wall(patch, &r->walls, to, from, sheet);
        if (other != WP_NONE && half_edges[other].twin == WP_NONE) {
            half_edges[wall].twin = other;
            half_edges[other].twin = wall;
        }
    }
}

static wp_status fill_patch(remeshing *r, wp_navmesh *patch)
{
    for (size_t i = 0; i < r->batch_count; i++) {
        r->batches[i].patch =
            i == 0 ? wp_ref_retain(patch) : wp_navmesh_create(&patch->lattice, patch->bounds);
        WP_TRY_ALLOC(r->batches[i].patch);
    }
    WP_TRY(wp_for_each_part(r->build, r->batch_count, round_batch, r));
    WP_TRY(gather_pins(r));
    WP_TRY(wp_for_each_part(r->build, r->batch_count, mesh_batch, r));
    for (size_t i = 1; i < r->batch_count; i++) {
        WP_TRY(append_patch(patch, r->batches[i].patch));
    }
    WP_TRY(wp_patch_list_walls(patch, &r->walls));
    for (size_t i = 0; i < r->walls.count; i++) {
        WP_TRY(wp_cancel_poll(r->build->cancel));
        join(r, patch, r->walls.items[i].item);
    }
    return WP_OK;
}

wp_status wp_remesh(wp_navmesh *patch, const wp_remeshing *job, const wp_build *build)
{
    size_t batch_count = (job->count + BATCH_SHEETS - 1) / BATCH_SHEETS;
    remeshing r = {job, build, wp_allocate_zeroed(batch_count, sizeof(batch)), batch_count};
    WP_TRY_ALLOC(r.batches);
    wp_status status = fill_patch(&r, patch);
    for (size_t i = 0; i < batch_count; i++) {
        WP_ARRAY_FREE(&r.batches[i].pins);
        wp_navmesh_release(r.batches[i].patch);
    }
    wp_free(r.batches);
    WP_ARRAY_FREE(&r.pinned_points);
    WP_ARRAY_FREE(&r.pins);
    WP_ARRAY_FREE(&r.walls);
    return status;
}

/* Makes each polygon its own origin, covered by its sheet's detail triangles that lie over it. */
static wp_status cover_polygons(wp_navmesh *level, wp_detail_mesh *detail_mesh,
                                const wp_sheets *sheets, wp_points *corners)
{
    for (uint32_t i = 0; i < level->polygons.count; i++) {
        corners->count = 0;
        WP_HALF_EDGES_EACH(half_edge, level, i)
        {
            wp_fixed_point point = wp_half_edge_at(level, half_edge)->at;
            WP_TRY_ALLOC(WP_PUSH(corners, wp_lattice_point(&level->lattice, point)));
        }
        wp_polygon *polygon = &level->polygons.items[i];
        WP_TRY(wp_detail_mesh_add_cover_within(
            detail_mesh, sheets->detail_triangles.items[polygon->origin], corners));
        polygon->origin = i;
    }
    wp_detail_mesh_complete(detail_mesh);
    level->detail_mesh = wp_ref_retain(detail_mesh);
    level->space.is_level = true;
    wp_navmesh_count_memory(level);
    return WP_OK;
}

wp_status wp_remesh_level(wp_navmesh **level, const wp_lattice *lattice, wp_box bounds,
                          wp_detail_mesh *detail_mesh, const wp_level_sheets *source,
                          const wp_build *build)
{
    const wp_sheets *sheets = source->sheets;
    wp_remeshing job = {.half_edges = sheets->half_edges.items,
                        .sheets = sheets->items.items,
                        .count = sheets->items.count,
                        .cover = source->cover,
                        .context = source->context};
    wp_navmesh *patch = wp_navmesh_create(lattice, bounds);
    WP_TRY_ALLOC(patch);
    wp_navmesh *packed = NULL;
    wp_points corners = {0};
    wp_status status = wp_remesh(patch, &job, build);
    if (status == WP_OK) {
        status = wp_navmesh_pack(&packed, patch);
    }
    if (status == WP_OK) {
        status = cover_polygons(packed, detail_mesh, sheets, &corners);
    }
    wp_navmesh_release(patch);
    WP_ARRAY_FREE(&corners);
    return wp_navmesh_deliver(level, packed, status);
}
