#include "map/spaces/meshing.h"

#include "base/build.h"
#include "geometry/polygon/offset.h"
#include "map/spaces/carving.h"
#include "map/spaces/tracing.h"
#include "navmesh/build/build.h"
#include "navmesh/build/erode.h"
#include "navmesh/edit/stitch.h"
#include "navmesh/query/floors.h"

/* A repair takes some microseconds for each polygon that it takes out, or vertex that it reads. */
enum {
    BRIEF_BOXES = 16,
    BRIEF_POLYGONS = 256,
    BRIEF_VERTICES = 1024,
    BRIEF_PACKED_POLYGONS = 2048
};

/* A shape's vertex takes about as long as this many cells of a budget. */
enum {
    CELLS_A_VERTEX = 256
};

typedef struct meshing {
    const wp_map *map;
    const bool *open;
    double radius;
    const wp_build *build;
    wp_box bounds;
    bool is_edit;
    /* The mesh that features are carved into; NULL for a grid or a world. */
    const wp_navmesh *source;
    const wp_navmesh *eroded; /* on a level with a radius: that mesh, with its walls moved in */
    wp_shapes extra;          /* obstacles that the map does not have, as regions of WP_NO_PAINT */
} meshing;

/* Returns the eroded level that `old` was carved from, or NULL if there is none. `old` may be
 * NULL. */
static const wp_navmesh *eroded_of(const wp_space *old)
{
    const wp_navmesh *mesh = (const wp_navmesh *)old;
    if (!mesh || !mesh->detail_mesh || !mesh->uneroded) {
        return NULL;
    }
    return mesh->uncarved ? mesh->uncarved : mesh;
}

static meshing begin_meshing(const wp_meshing *asked, const wp_space *old)
{
    const wp_map *map = asked->map;
    wp_box bounds =
        map->kind == WP_MAP_GRID ? wp_cells_bounds(map, asked->is_in_world) : map->bounds;
    return (meshing){map,
                     asked->open,
                     asked->radius,
                     asked->build,
                     bounds,
                     old != NULL,
                     (const wp_navmesh *)map->source_space,
                     eroded_of(old)};
}

static wp_status draw_map(const meshing *work, const wp_box *frame, wp_outline *outline)
{
    const wp_world *world = work->map->world;
    if (!world) {
        return wp_trace_cells(outline, &work->map->cells, work->bounds, work->open, frame,
                              work->build);
    }
    wp_clipping clipping = {&world->lattice, work->map->bounds, work->build, outline, frame};
    WP_TRY(!frame && wp_features_are_shared(&work->map->features, &world->features)
               ? wp_outline_add_layers(outline, &world->outline, 0, UINT32_MAX)
               : wp_world_clip(world, &work->map->features, &clipping, NULL));
    uint16_t *paints = outline->paints.items;
    for (size_t i = 0; i < outline->paints.count; i++) {
        paints[i] = work->open[paints[i]] ? paints[i] : WP_NO_PAINT;
    }
    return WP_OK;
}

/* A wp_ground_source for grids and worlds. Without a frame, it draws the whole map. */
static wp_status draw_ground(const void *context, const wp_box *frame, wp_outline *outline)
{
    const meshing *work = context;
    WP_TRY(draw_map(work, frame, outline));
    wp_lattice lattice = wp_lattice_for(work->bounds);
    wp_clipping clipping = {&lattice, work->bounds, work->build, outline, frame};
    for (size_t i = 0; i < work->extra.count; i++) {
        wp_box box = wp_lattice_box(&lattice, wp_shape_box(&work->extra.items[i]));
        if (!frame || wp_boxes_meet(&box, frame)) {
            WP_TRY(wp_clip_shapes(&clipping, &work->extra.items[i], 1, WP_ROLE_REGION, NULL));
        }
    }
    return WP_OK;
}

static wp_status build_uneroded(const meshing *work, wp_navmesh **uneroded)
{
    if (work->source) {
        return wp_carve_features(uneroded, work->map, work->source, work->open, &work->extra,
                                 work->build);
    }
    wp_navmesh_plan plan = {.bounds = work->bounds};
    plan.lattice = wp_lattice_for(plan.bounds);
    wp_status status = draw_ground(work, NULL, &plan.outline);
    if (status == WP_OK) {
        status = wp_navmesh_build(uneroded, &plan, work->build);
    }
    wp_outline_free(&plan.outline);
    return status;
}

/* Each of these three repairs the old mesh if there is one and it can, and otherwise builds. */

static wp_status make_uneroded(const meshing *work, wp_navmesh **uneroded, const wp_navmesh *old,
                               const wp_boxes *changes)
{
    if (old) {
        wp_status status =
            work->source
                ? wp_carve_features_again(uneroded, work->map, work->source, work->open,
                                          &work->extra, work->build, old, changes)
                : wp_navmesh_repair(uneroded, old, changes, draw_ground, work, work->build);
        if (!wp_repair_gave_up(status)) {
            return status;
        }
    }
    return build_uneroded(work, uneroded);
}

static wp_status erode_flat_mesh(const meshing *work, wp_navmesh **mesh, const wp_navmesh *uneroded,
                                 const wp_navmesh *old, const wp_boxes *changes)
{
    if (old) {
        wp_status status =
            wp_navmesh_repair_eroded(mesh, old, changes, uneroded, work->radius, work->build);
        if (!wp_repair_gave_up(status)) {
            return status;
        }
    }
    return wp_navmesh_erode_flat(mesh, uneroded, work->radius, work->build);
}

/* The features are grown by the radius, and carved from walls that have been moved already. */
static wp_status carve_eroded_level(const meshing *work, wp_navmesh **mesh,
                                    const wp_navmesh *uneroded, const wp_navmesh *old,
                                    const wp_boxes *changes)
{
    meshing on_eroded = *work;
    on_eroded.source = work->eroded;
    WP_TRY(make_uneroded(&on_eroded, mesh, old, changes));
    if (*mesh != work->eroded) {
        (*mesh)->uneroded = wp_ref_retain(uneroded);
        wp_navmesh_count_memory(*mesh);
    }
    return WP_OK;
}

/* A mesh that an edit had to build whole is shared with no other version, so it counts as
 * edited. */
static void mark_if_edited(const meshing *work, wp_navmesh *mesh)
{
    if (work->is_edit && mesh != work->source && mesh != work->eroded) {
        wp_ref_mark_edited(mesh);
    }
}

static wp_status make(const meshing *work, wp_space **space, const wp_navmesh *old,
                      const wp_boxes *changes)
{
    wp_navmesh *mesh = NULL;
    WP_TRY(make_uneroded(work, &mesh, old && old->uneroded ? old->uneroded : old, changes));
    mark_if_edited(work, mesh);
    if (work->eroded || (work->radius > 0 && !mesh->detail_mesh)) {
        wp_navmesh *uneroded = mesh;
        wp_status status = work->eroded ? carve_eroded_level(work, &mesh, uneroded, old, changes)
                                        : erode_flat_mesh(work, &mesh, uneroded, old, changes);
        wp_navmesh_release(uneroded);
        WP_TRY(status);
        mark_if_edited(work, mesh);
    }
    *space = &mesh->space;
    return WP_OK;
}

wp_status wp_navmesh_of_map(wp_space **space, const wp_meshing *asked)
{
    meshing work = begin_meshing(asked, NULL);
    wp_navmesh *eroded = NULL;
    bool moves_walls = work.source && work.radius > 0 && wp_baked_reach(work.source) == 0;
    if (moves_walls && work.source->detail_mesh) {
        WP_TRY(wp_navmesh_erode_level(&eroded, work.source, work.open, work.radius, work.build));
        work.eroded = eroded;
    } else if (moves_walls) {
        WP_TRY(wp_navmesh_check_single_floor(work.source, work.build));
    }
    wp_status status = make(&work, space, NULL, NULL);
    wp_navmesh_release(eroded);
    return status;
}

/* Finishes a repair, given the status of the search for changes. It frees the changes. */
static wp_status remake(const meshing *work, wp_space **space, const wp_space *old,
                        wp_changes *changes, wp_status status)
{
    if (wp_repair_gave_up(status)) {
        status = make(work, space, NULL, NULL);
    } else if (status == WP_OK && changes->boxes.count == 0) {
        *space = wp_space_retain(old);
    } else if (status == WP_OK) {
        status = make(work, space, (const wp_navmesh *)old, &changes->boxes);
    }
    WP_ARRAY_FREE(&changes->boxes);
    return status;
}

wp_status wp_navmesh_of_edited_map(wp_space **space, const wp_meshing *asked, const wp_map *before,
                                   const wp_space *old)
{
    meshing work = begin_meshing(asked, old);
    wp_changes changes = {WP_MOST_CHANGES};
    wp_status status =
        wp_changes_find(&changes, before, work.map, (const wp_navmesh *)old, work.open);
    return remake(&work, space, old, &changes, status);
}

static wp_status choose_obstacles(meshing *work, const wp_query_overlay *overlay)
{
    size_t budget = overlay->budget;
    for (size_t i = 0; i < overlay->avoid_count; i++) {
        const wp_shape *shape = &overlay->avoid[i];
        WP_TRY(wp_spend(&budget, CELLS_A_VERTEX * wp_shape_vertex_count(shape)));
        WP_TRY_ALLOC(WP_PUSH(&work->extra, *shape));
        WP_LAST(&work->extra).terrain = WP_NO_PAINT;
    }
    return WP_OK;
}

wp_status wp_navmesh_with_obstacles(wp_space **space, const wp_meshing *asked, const wp_space *old,
                                    const wp_query_overlay *overlay)
{
    const wp_navmesh *mesh = (const wp_navmesh *)old;
    meshing work = begin_meshing(asked, old);
    wp_changes changes = {WP_MOST_CHANGES};
    wp_status status = choose_obstacles(&work, overlay);
    for (size_t i = 0; status == WP_OK && i < work.extra.count; i++) {
        status = wp_changes_add_box(&changes, wp_shape_box(&work.extra.items[i]), mesh);
    }
    status = remake(&work, space, old, &changes, status);
    WP_ARRAY_FREE(&work.extra);
    return status;
}

/* What a repair would read. */
typedef struct survey {
    wp_changes changes;
    wp_keyed_list polygons;
    wp_feature_list features;
} survey;

static wp_status survey_box(survey *s, const wp_map *map, const wp_navmesh *mesh, wp_box box)
{
    size_t first = s->polygons.count;
    const wp_navmesh *source = (const wp_navmesh *)map->source_space;
    WP_TRY(wp_navmesh_find_within(source ? source : mesh, &box, BRIEF_POLYGONS, &s->polygons));
    for (size_t i = first; source && i < s->polygons.count; i++) {
        box = wp_box_union(box, wp_polygon_box(source, wp_set_member(&s->polygons, i)));
    }
    box = wp_lattice_unscale(&mesh->lattice, box);
    return map->kind == WP_MAP_GRID ? WP_OK
                                    : wp_features_within(&map->features, &box, &s->features);
}

static bool needs_long_packing(const wp_navmesh *mesh)
{
    return wp_navmesh_needs_compaction(mesh) &&
           wp_navmesh_polygon_count(mesh) > BRIEF_PACKED_POLYGONS;
}

static bool is_brief(survey *s, const wp_map *before, const wp_map *map, const wp_navmesh *old,
                     double radius)
{
    const wp_navmesh *uneroded = old->uneroded ? old->uneroded : old;
    const wp_boxes *boxes = &s->changes.boxes;
    if (wp_changes_find(&s->changes, before, map, old, NULL) != WP_OK ||
        (boxes->count > 0 && (needs_long_packing(old) || needs_long_packing(uneroded)))) {
        return false;
    }
    double reach = 2 * WP_RADIUS_REACH * radius / old->lattice.step;
    for (size_t i = 0; i < boxes->count; i++) {
        if (survey_box(s, map, uneroded, wp_box_grown(boxes->items[i], reach)) != WP_OK) {
            return false;
        }
    }
    size_t vertex_count = s->changes.vertex_count;
    for (size_t i = 0; i < s->features.count; i++) {
        vertex_count += wp_shape_vertex_count(&s->features.items[i]->shape);
    }
    return vertex_count <= BRIEF_VERTICES;
}

bool wp_navmesh_repair_is_brief(const wp_map *before, const wp_map *map, const wp_space *old,
                                double radius)
{
    survey s = {.changes = {BRIEF_BOXES}};
    bool answer = is_brief(&s, before, map, (const wp_navmesh *)old, radius);
    WP_ARRAY_FREE(&s.changes.boxes);
    WP_ARRAY_FREE(&s.polygons);
    WP_ARRAY_FREE(&s.features);
    return answer;
}
