#include "navmesh/edit/repair.h"

#include "geometry/polygon/arrangement.h"
#include "geometry/polygon/offset.h"
#include "geometry/polygon/splice.h"
#include "navmesh/build/borders.h"
#include "navmesh/build/merge.h"
#include "navmesh/edit/stitch.h"
#include "navmesh/space.h"

typedef struct repairing {
    wp_navmesh *mesh;
    wp_ground_source *source;
    const void *context;
    const wp_build *build;
    size_t polygons_left; /* that may still be removed */
} repairing;

/* The stages of one frame's repair. */
typedef struct mending {
    wp_polygon_set cavity;
    wp_outline old_borders;
    wp_outline ground;
    wp_outline new_borders;
    wp_outline spliced;
    wp_navmesh *patch;
} mending;

/* Pins the ends of each seam. The patch needs those vertices even where the seam goes straight on
 * from a wall or from another seam. */
static wp_status pin_seams(mending *m, const wp_navmesh *mesh)
{
    for (size_t slot = 0; slot < m->cavity.count; slot++) {
        WP_HALF_EDGES_EACH(i, mesh, wp_set_member(&m->cavity, slot))
        {
            const wp_half_edge *half_edge = wp_half_edge_at(mesh, i);
            if (half_edge->twin != WP_NONE &&
                !wp_keyed_includes(&m->cavity, wp_half_edge_beyond(mesh, half_edge))) {
                WP_TRY(wp_outline_pin(&m->spliced, half_edge->at));
                WP_TRY(wp_outline_pin(&m->spliced, wp_half_edge_end(mesh, half_edge)));
            }
        }
    }
    return WP_OK;
}

static wp_status mend(repairing *r, mending *m, const wp_box *frame)
{
    WP_TRY_ALLOC(m->patch);
    WP_TRY(wp_navmesh_find_within(r->mesh, frame, r->polygons_left, &m->cavity));
    wp_keyed_make_set(&m->cavity);
    r->polygons_left -= m->cavity.count;
    WP_TRY(wp_navmesh_add_borders(&m->old_borders, r->mesh, &m->cavity));
    WP_TRY(r->source(r->context, frame, &m->ground));
    WP_TRY(wp_outline_resolve(&m->new_borders, &m->ground, r->build));
    WP_TRY(wp_outline_splice(&m->spliced, &m->old_borders, &m->new_borders, frame));
    WP_TRY(pin_seams(m, r->mesh));
    WP_TRY(wp_navmesh_add_outline(m->patch, &m->spliced, true, r->build));
    return wp_navmesh_stitch(r->mesh, &m->cavity, m->patch);
}

static wp_status repair_frame(repairing *r, const wp_box *frame)
{
    mending m = {.patch = wp_navmesh_create(&r->mesh->lattice, r->mesh->bounds)};
    wp_status status = mend(r, &m, frame);
    WP_ARRAY_FREE(&m.cavity);
    wp_outline_free(&m.old_borders);
    wp_outline_free(&m.ground);
    wp_outline_free(&m.new_borders);
    wp_outline_free(&m.spliced);
    wp_navmesh_release(m.patch);
    return status;
}

/* The old ground and the new must agree along a frame, so frames that meet are made one. */
static wp_status add_frame(wp_boxes *frames, wp_box frame)
{
    for (size_t i = 0; i < frames->count;) {
        if (wp_boxes_meet(&frame, &frames->items[i])) {
            frame = wp_box_union(frame, frames->items[i]);
            frames->items[i] = frames->items[--frames->count];
            i = 0;
        } else {
            i++;
        }
    }
    return WP_PUSH(frames, frame) ? WP_OK : WP_NO_MEMORY;
}

/* Each change affects the mesh up to `reach` steps away. */
static wp_status repair(repairing *r, const wp_navmesh *old, const wp_boxes *changes, double reach)
{
    r->polygons_left = wp_navmesh_largest_cavity(old);
    wp_boxes frames = {0};
    wp_status status = wp_navmesh_begin_edit(&r->mesh, old);
    for (size_t i = 0; status == WP_OK && i < changes->count; i++) {
        status = add_frame(&frames, wp_splice_frame(wp_box_grown(changes->items[i], reach)));
    }
    for (size_t i = 0; status == WP_OK && i < frames.count; i++) {
        status = repair_frame(r, &frames.items[i]);
    }
    WP_ARRAY_FREE(&frames);
    WP_TRY(status);
    wp_navmesh_count_memory(r->mesh);
    return wp_navmesh_vertex_estimate(r->mesh) > r->build->max_mesh_vertices ? WP_TOO_MANY_VERTICES
                                                                             : WP_OK;
}

wp_status wp_navmesh_repair(wp_navmesh **repaired, const wp_navmesh *old, const wp_boxes *changes,
                            wp_ground_source *source, const void *context, const wp_build *build)
{
    repairing r = {.source = source, .context = context, .build = build};
    wp_status status = repair(&r, old, changes, 0);
    return wp_navmesh_deliver(repaired, r.mesh, status);
}

typedef struct erosion {
    const wp_navmesh *uneroded;
    double radius;
    double reach; /* in steps */
    const wp_build *build;
} erosion;

/* The nearby polygons seem to have walls where the set ends, but those walls are too far away to
 * affect the frame. */
static wp_status erode_nearby(const void *context, const wp_box *frame, wp_outline *outline)
{
    const erosion *s = context;
    wp_box window = wp_splice_frame(wp_box_grown(*frame, s->reach));
    wp_polygon_set nearby = {0};
    wp_status status = wp_navmesh_find_within(s->uneroded, &window,
                                              wp_navmesh_largest_cavity(s->uneroded), &nearby);
    if (status == WP_OK) {
        wp_keyed_make_set(&nearby);
        status = wp_navmesh_trace_eroded(outline, s->uneroded, &nearby, s->radius, s->build);
    }
    WP_ARRAY_FREE(&nearby);
    return status;
}

wp_status wp_navmesh_repair_eroded(wp_navmesh **repaired, const wp_navmesh *old,
                                   const wp_boxes *changes, const wp_navmesh *uneroded,
                                   double radius, const wp_build *build)
{
    erosion s = {uneroded, radius, WP_RADIUS_REACH * radius / old->lattice.step, build};
    repairing r = {.source = erode_nearby, .context = &s, .build = build};
    wp_status status = repair(&r, old, changes, s.reach);
    if (status == WP_OK) {
        r.mesh->uneroded = wp_ref_retain(uneroded);
        wp_navmesh_count_memory(r.mesh);
    }
    return wp_navmesh_deliver(repaired, r.mesh, status);
}
