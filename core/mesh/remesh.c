/* Two neighbours must cut their common side at the same spots. They do where a shape crosses it,
 * since both round the crossing of the same two segments. But rounding also bends a side through
 * spots that are merely near, and that only one of them may know of. So all are rounded once
 * beforehand, and each tells its neighbours of the spots on their sides. */
#include "mesh/remesh.h"

#include "base/parallel.h"
#include "geometry/snap_round.h"
#include "mesh/floors.h"
#include "mesh/merge.h"
#include "mesh/pack.h"
#include "mesh/stitch.h"

enum {
    MOST_SLIVERS = 64,  /* sheets thinner than a step, across which a spot is followed */
    BATCH_SHEETS = 128, /* these many are worth a thread's while */
};

/* A spot that a sheet must have as a vertex. */
typedef struct pin {
    uint32_t sheet;
    wp_spot spot;
} pin;

/* The sheets that one thread takes at a time. */
typedef struct batch {
    WP_ARRAY(pin) pins; /* those that its sheets call for */
    wp_mesh *patch;
} batch;

typedef struct remeshing {
    const wp_remeshing *job;
    const wp_build *build;
    batch *batches;
    size_t batch_count;
    wp_spots pinned_spots;
    wp_keyed_list pins; /* by sheet; the items are those spots */
    wp_keyed_list walls;
    atomic_size_t crossing_count;
    atomic_size_t vertex_count;
} remeshing;

/* What a thread needs for the sheet in hand. */
typedef struct scratch {
    remeshing *whole;
    batch *batch;
    wp_outline outline;
    wp_pieces rounded;
    wp_indices vertices;
} scratch;

void wp_sheets_free(wp_sheets *sheets)
{
    WP_ARRAY_FREE(&sheets->sides);
    WP_ARRAY_FREE(&sheets->items);
    WP_ARRAY_FREE(&sheets->facets);
}

static wp_spot end_of(const wp_remeshing *job, const wp_side *side)
{
    return job->sides[side->next].at;
}

/* Sets the outline to the sheet and what lies on it. */
static wp_status draw(scratch *s, uint32_t sheet)
{
    const wp_remeshing *job = s->whole->job;
    const wp_polygon *own = &job->sheets[sheet];
    WP_TRY(wp_cancel_poll(s->whole->build->cancel));
    s->outline.segments.count = s->outline.paints.count = 0;
    WP_NEED(WP_PUSH(&s->outline.paints, own->terrain));
    for (uint32_t i = 0; i < own->side_count; i++) {
        const wp_side *side = &job->sides[own->first_side + i];
        WP_NEED(WP_PUSH(&s->outline.segments, (wp_segment){side->at, end_of(job, side)}));
    }
    return job->cover ? job->cover(job->context, sheet, &s->outline) : WP_OK;
}

/* Whether the outline is just one convex ring, which can be a polygon as it is. */
static bool is_plain(const scratch *s, uint32_t sheet)
{
    const wp_segment *segments = s->outline.segments.items;
    size_t count = s->outline.segments.count;
    if (count != s->whole->job->sheets[sheet].side_count) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const wp_segment *next = &segments[(i + 1) % count];
        if (!wp_spots_equal(segments[i].to, next->from) ||
            !wp_is_convex(segments[i].from, next->from, next->to)) {
            return false;
        }
    }
    return true;
}

/* Crosses a side of the sheet, other than `entry`, that passes both spots. Returns that side as the
 * neighbour has it, or WP_NONE. */
static uint32_t cross_at(const wp_remeshing *job, uint32_t sheet, uint32_t entry, wp_spot a,
                         wp_spot b)
{
    const wp_polygon *own = &job->sheets[sheet];
    for (uint32_t i = own->first_side; i < own->first_side + own->side_count; i++) {
        const wp_side *side = &job->sides[i];
        if (i != entry && side->twin != WP_NONE &&
            wp_segment_passes(side->at, end_of(job, side), a) &&
            wp_segment_passes(side->at, end_of(job, side), b)) {
            return side->twin;
        }
    }
    return WP_NONE;
}

static wp_status tell_across(scratch *s, const wp_side *side, wp_spot spot)
{
    const wp_remeshing *job = s->whole->job;
    for (uint32_t i = 0, entry = side->twin; i < MOST_SLIVERS && entry != WP_NONE; i++) {
        uint32_t sheet = job->sides[entry].polygon;
        WP_NEED(WP_PUSH(&s->batch->pins, (pin){sheet, spot}));
        entry = cross_at(job, sheet, entry, spot, spot);
    }
    return WP_OK;
}

static wp_status count_crossings(const scratch *s)
{
    size_t end_count = s->outline.segments.count;
    size_t count = s->rounded.spots.count > end_count ? s->rounded.spots.count - end_count : 0;
    size_t total = atomic_fetch_add(&s->whole->crossing_count, count) + count;
    return total > 4 * s->whole->build->max_mesh_vertices ? WP_TOO_MANY_VERTICES : WP_OK;
}

static wp_status tell_neighbours(scratch *s, uint32_t sheet)
{
    const wp_remeshing *job = s->whole->job;
    WP_TRY(draw(s, sheet));
    if (is_plain(s, sheet)) {
        return WP_OK;
    }
    s->rounded.spots.count = s->rounded.pieces.count = 0;
    WP_TRY(wp_snap_round(&s->outline, s->whole->build, &s->rounded));
    /* The first pieces are those of the sheet's sides, in their order. */
    const wp_side *side = &job->sides[job->sheets[sheet].first_side];
    const wp_piece *pieces = s->rounded.pieces.items;
    for (size_t i = 0; i < s->rounded.pieces.count && pieces[i].layer == 0; i++) {
        wp_spot spot = s->rounded.spots.items[pieces[i].to];
        if (wp_spots_equal(spot, end_of(job, side))) {
            side++;
        } else {
            WP_TRY(tell_across(s, side, spot));
        }
    }
    return count_crossings(s);
}

static wp_status copy_whole(scratch *s)
{
    wp_mesh *patch = s->batch->patch;
    uint16_t paint = s->outline.paints.items[0];
    if (paint == WP_NO_PAINT || s->outline.segments.count == 0) {
        return WP_OK;
    }
    s->vertices.count = 0;
    for (size_t i = 0; i < s->outline.segments.count; i++) {
        WP_NEED(WP_PUSH(&s->vertices, (uint32_t)patch->vertices.count) &&
                WP_PUSH(&patch->vertices, s->outline.segments.items[i].from));
    }
    return wp_mesh_add_polygon(patch, s->vertices.items, s->vertices.count, (wp_terrain)paint);
}

static wp_status add_pieces(scratch *s, uint32_t sheet)
{
    remeshing *r = s->whole;
    wp_mesh *patch = s->batch->patch;
    WP_TRY(draw(s, sheet));
    WP_KEYED_EACH (place, &r->pins, sheet) {
        WP_TRY(wp_outline_pin(&s->outline, r->pinned_spots.items[r->pins.items[place].item]));
    }
    size_t first = patch->polygons.count;
    size_t vertices_before = wp_mesh_vertex_estimate(patch);
    WP_TRY(is_plain(s, sheet) ? copy_whole(s)
                              : wp_mesh_add_outline(patch, &s->outline, true, r->build));
    for (size_t i = first; i < patch->polygons.count; i++) {
        patch->polygons.items[i].origin = sheet;
    }
    size_t count = wp_mesh_vertex_estimate(patch) - vertices_before;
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
    WP_ARRAY_FREE(&s.rounded.spots);
    WP_ARRAY_FREE(&s.rounded.pieces);
    WP_ARRAY_FREE(&s.vertices);
    return status;
}

static wp_status round_batch(void *context, size_t index)
{
    return for_each_sheet(context, index, tell_neighbours);
}

static wp_status mesh_batch(void *context, size_t index)
{
    return for_each_sheet(context, index, add_pieces);
}

static wp_status gather_pins(remeshing *r)
{
    for (const batch *own = r->batches; own < r->batches + r->batch_count; own++) {
        for (size_t i = 0; i < own->pins.count; i++) {
            wp_keyed entry = {own->pins.items[i].sheet, (uint32_t)r->pinned_spots.count};
            WP_NEED(WP_PUSH(&r->pins, entry) && WP_PUSH(&r->pinned_spots, own->pins.items[i].spot));
        }
    }
    wp_sort_keyed(r->pins.items, r->pins.count);
    return WP_OK;
}

static wp_status append_patch(wp_mesh *patch, const wp_mesh *more)
{
    uint32_t first_side = (uint32_t)patch->sides.count;
    uint32_t first_polygon = (uint32_t)patch->polygons.count;
    uint32_t first_vertex = (uint32_t)patch->vertices.count;
    for (size_t i = 0; i < more->vertices.count; i++) {
        WP_NEED(WP_PUSH(&patch->vertices, more->vertices.items[i]));
    }
    for (size_t i = 0; i < more->polygons.count; i++) {
        WP_NEED(WP_PUSH(&patch->polygons, more->polygons.items[i]));
        WP_LAST(&patch->polygons).first_side += first_side;
    }
    for (size_t i = 0; i < more->sides.count; i++) {
        wp_side side = wp_side_renumbered(more->sides.items[i], first_side, first_polygon);
        side.vertex += first_vertex;
        WP_NEED(WP_PUSH(&patch->sides, side));
    }
    if (more->most_sides > patch->most_sides) {
        patch->most_sides = more->most_sides;
    }
    return WP_OK;
}

/* Joins a wall of the patch to the one behind it, if their sheets are joined there. */
static void join(const remeshing *r, wp_mesh *patch, uint32_t wall)
{
    wp_side *sides = patch->sides.items;
    wp_spot from = sides[wall].at;
    wp_spot to = sides[sides[wall].next].at;
    uint32_t sheet = patch->polygons.items[sides[wall].polygon].origin;
    uint32_t entry = WP_NONE;
    for (int i = 0; i < MOST_SLIVERS && sides[wall].twin == WP_NONE; i++) {
        entry = cross_at(r->job, sheet, entry, from, to);
        if (entry == WP_NONE) {
            return;
        }
        sheet = r->job->sides[entry].polygon;
        uint32_t other = wp_patch_find_wall(patch, &r->walls, to, from, sheet);
        if (other != WP_NONE && sides[other].twin == WP_NONE) {
            sides[wall].twin = other;
            sides[other].twin = wall;
        }
    }
}

static wp_status fill_patch(remeshing *r, wp_mesh *patch)
{
    for (size_t i = 0; i < r->batch_count; i++) {
        r->batches[i].patch =
            i == 0 ? wp_shared_retain(patch) : wp_mesh_create(&patch->lattice, patch->bounds);
        WP_NEED(r->batches[i].patch);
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

wp_status wp_remesh(wp_mesh *patch, const wp_remeshing *job, const wp_build *build)
{
    size_t batch_count = (job->count + BATCH_SHEETS - 1) / BATCH_SHEETS;
    remeshing r = {job, build, wp_allocate_zeroed(batch_count, sizeof(batch)), batch_count};
    WP_NEED(r.batches);
    wp_status status = fill_patch(&r, patch);
    for (size_t i = 0; i < batch_count; i++) {
        WP_ARRAY_FREE(&r.batches[i].pins);
        wp_mesh_release(r.batches[i].patch);
    }
    wp_free(r.batches);
    WP_ARRAY_FREE(&r.pinned_spots);
    WP_ARRAY_FREE(&r.pins);
    WP_ARRAY_FREE(&r.walls);
    return status;
}

/* Makes each polygon its own origin, with a cover of the facets that its sheet has there. */
static wp_status cover_polygons(wp_mesh *level, wp_relief *relief, const wp_sheets *sheets,
                                wp_points *corners)
{
    for (uint32_t i = 0; i < level->polygons.count; i++) {
        corners->count = 0;
        WP_SIDES_EACH (side, level, i) {
            wp_spot spot = wp_side_at(level, side)->at;
            WP_NEED(WP_PUSH(corners, wp_lattice_point(&level->lattice, spot)));
        }
        wp_polygon *polygon = &level->polygons.items[i];
        WP_TRY(wp_relief_add_cover_within(relief, sheets->facets.items[polygon->origin], corners));
        polygon->origin = i;
    }
    wp_relief_complete(relief);
    level->relief = wp_shared_retain(relief);
    level->space.floors = &wp_mesh_floors;
    wp_mesh_count_memory(level);
    return WP_OK;
}

wp_status wp_remesh_level(wp_mesh **level, const wp_lattice *lattice, wp_box bounds,
                          wp_relief *relief, const wp_level_sheets *source, const wp_build *build)
{
    const wp_sheets *sheets = source->sheets;
    wp_remeshing job = {.sides = sheets->sides.items,
                        .sheets = sheets->items.items,
                        .count = sheets->items.count,
                        .cover = source->cover,
                        .context = source->context};
    wp_mesh *patch = wp_mesh_create(lattice, bounds);
    WP_NEED(patch);
    wp_mesh *packed = NULL;
    wp_points corners = {0};
    wp_status status = wp_remesh(patch, &job, build);
    status = status == WP_OK ? wp_mesh_pack(&packed, patch) : status;
    status = status == WP_OK ? cover_polygons(packed, relief, sheets, &corners) : status;
    wp_mesh_release(patch);
    WP_ARRAY_FREE(&corners);
    return wp_mesh_deliver(level, packed, status);
}
