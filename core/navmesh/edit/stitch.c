#include "navmesh/edit/stitch.h"

#include "base/assert.h"
#include "base/containers/union_find.h"
#include "navmesh/dead_ends.h"
#include "navmesh/validate.h"

#define UNKNOWN_REFLEX (WP_NONE - 1)

enum {
    MOST_DEAD_END_OVERRIDES = 1024,
    FEW_POLYGONS = 256
};

typedef struct seam {
    uint32_t outer; /* the edge that stays */
    uint32_t wall;  /* of the patch */
    uint32_t slot;  /* into the cavity, of the polygon that had the seam */
} seam;

/* What a connected part of the patch takes over from the cavity. */
typedef struct inherited {
    bool is_known;
    uint32_t label;
    uint32_t dfs_order;
    uint32_t cavity_part;
} inherited;

typedef struct stitching {
    wp_navmesh *mesh;
    const wp_polygon_set *cavity;
    const wp_navmesh *patch;
    wp_keyed_list walls;
    WP_ARRAY(seam) seams;
    uint32_t *cavity_parts; /* union-find over the cavity's polygons */
    uint32_t *patch_parts;  /* union-find over the patch's polygons */
    inherited *inheritances;
    uint32_t *half_edges; /* by half-edge of the patch: its index in the mesh */
    wp_keyed_list reflex_vertices;
    wp_keyed_list made;
} stitching;

bool wp_navmesh_needs_compaction(const wp_navmesh *mesh)
{
    const wp_navmesh_edits *edits = &mesh->edits;
    return edits->made_count > wp_navmesh_polygon_count(mesh) / 2 + FEW_POLYGONS ||
           wp_component_aliases_are_many(edits->aliases) ||
           (edits->dead_end_overrides &&
            edits->dead_end_overrides->count > MOST_DEAD_END_OVERRIDES) ||
           edits->stitch_count > INT32_MAX || edits->label_count > INT32_MAX;
}

static wp_navmesh_edits share_edits(const wp_navmesh *old)
{
    if (!old->is_patched) {
        return (wp_navmesh_edits){
            .half_edges = wp_cow_array_over(old->half_edges.items, old->half_edges.count,
                                            sizeof(wp_half_edge)),
            .polygons =
                wp_cow_array_over(old->polygons.items, old->polygons.count, sizeof(wp_polygon)),
            .reflex_vertices = wp_cow_array_over(
                old->reflex_vertices.items, old->reflex_vertices.count, sizeof(wp_reflex_vertex)),
            .label_count = (uint32_t)old->space.component_count};
    }
    wp_navmesh_edits edits = old->edits;
    edits.half_edges = wp_cow_array_share(&edits.half_edges);
    edits.polygons = wp_cow_array_share(&edits.polygons);
    edits.reflex_vertices = wp_cow_array_share(&edits.reflex_vertices);
    wp_ref_retain(edits.aliases);
    wp_ref_retain(edits.dead_end_overrides);
    edits.tiers = wp_box_forest_share(&edits.tiers);
    return edits;
}

wp_status wp_navmesh_begin_edit(wp_navmesh **edited, const wp_navmesh *old)
{
    /* The packed form is kept with `old`, so that its forks do not each pay for packing. Until the
     * mesh needs compaction the packed form is not used, even if it exists, since it shares no
     * memory with other versions. */
    const wp_space *start = &old->space;
    if (wp_navmesh_needs_compaction(old)) {
        WP_TRY(wp_space_exact(start, &start));
    }
    old = (const wp_navmesh *)start;
    wp_navmesh *mesh = wp_navmesh_create_like(old);
    WP_TRY_ALLOC(mesh);
    wp_ref_mark_edited(mesh);
    mesh->is_patched = true;
    mesh->space.has_stale_components = true;
    mesh->area = old->area;
    mesh->twice_area = old->twice_area;
    mesh->most_half_edges = old->most_half_edges;
    mesh->has_forks = old->has_forks;
    mesh->base = wp_ref_retain(old->is_patched ? old->base : old);
    mesh->edits = share_edits(old);
    *edited = mesh;
    return WP_OK;
}

static uint64_t key_of(wp_fixed_point from, wp_fixed_point to, uint32_t origin)
{
    return wp_fixed_hash(to, wp_fixed_hash(from, origin));
}

wp_status wp_patch_list_walls(const wp_navmesh *patch, wp_keyed_list *walls)
{
    for (uint32_t i = 0; i < patch->half_edges.count; i++) {
        const wp_half_edge *half_edge = wp_half_edge_at(patch, i);
        uint64_t key = key_of(half_edge->at, wp_half_edge_end(patch, half_edge),
                              wp_polygon_at(patch, half_edge->polygon)->origin);
        WP_TRY_ALLOC(half_edge->twin != WP_NONE || WP_PUSH(walls, (wp_keyed){key, i}));
    }
    wp_sort_keyed(walls->items, walls->count);
    return WP_OK;
}

uint32_t wp_patch_find_wall(const wp_navmesh *patch, const wp_keyed_list *walls,
                            wp_fixed_point from, wp_fixed_point to, uint32_t origin)
{
    uint64_t key = key_of(from, to, origin);
    WP_KEYED_EACH (slot, walls, key) {
        WP_ASSERT(slot < walls->count);
        const wp_half_edge *half_edge = wp_half_edge_at(patch, walls->items[slot].item);
        if (wp_fixed_equal(half_edge->at, from) &&
            wp_fixed_equal(wp_half_edge_end(patch, half_edge), to) &&
            wp_polygon_at(patch, half_edge->polygon)->origin == origin) {
            return walls->items[slot].item;
        }
    }
    return WP_NONE;
}

static wp_status find_seams(stitching *s, uint32_t slot)
{
    uint32_t polygon = wp_set_member(s->cavity, slot);
    WP_HALF_EDGES_EACH(i, s->mesh, polygon)
    {
        const wp_half_edge *half_edge = wp_half_edge_at(s->mesh, i);
        uint32_t beyond = wp_half_edge_beyond(s->mesh, half_edge);
        size_t other = wp_keyed_first(s->cavity, beyond);
        if (wp_keyed_is_at(s->cavity, other, beyond)) {
            wp_union_find_unite(s->cavity_parts, slot, (uint32_t)other);
        } else if (beyond != WP_NONE) {
            uint32_t wall = wp_patch_find_wall(s->patch, &s->walls, half_edge->at,
                                               wp_half_edge_end(s->mesh, half_edge),
                                               wp_polygon_at(s->mesh, polygon)->origin);
            if (wall == WP_NONE) {
                return WP_GEOMETRY_FAILED;
            }
            WP_TRY_ALLOC(WP_PUSH(&s->seams, (seam){half_edge->twin, wall, slot}));
        }
    }
    return WP_OK;
}

static wp_status find_parts(stitching *s)
{
    for (uint32_t i = 0; i < s->cavity->count; i++) {
        s->cavity_parts[i] = i;
    }
    for (uint32_t i = 0; i < s->patch->polygons.count; i++) {
        s->patch_parts[i] = i;
    }
    for (uint32_t i = 0; i < s->patch->half_edges.count; i++) {
        const wp_half_edge *half_edge = wp_half_edge_at(s->patch, i);
        if (half_edge->twin != WP_NONE) {
            wp_union_find_unite(s->patch_parts, half_edge->polygon,
                                wp_half_edge_beyond(s->patch, half_edge));
        }
    }
    for (uint32_t i = 0; i < s->cavity->count; i++) {
        WP_TRY(find_seams(s, i));
    }
    return WP_OK;
}

static inherited *inherited_by(const stitching *s, uint32_t patch_polygon)
{
    return &s->inheritances[wp_union_find_root(s->patch_parts, patch_polygon)];
}

static wp_status inherit(stitching *s, const seam *across)
{
    wp_navmesh_edits *edits = &s->mesh->edits;
    const wp_polygon *old = wp_polygon_at(s->mesh, wp_set_member(s->cavity, across->slot));
    inherited offered = {true, old->component, old->dfs_order,
                         wp_union_find_root(s->cavity_parts, across->slot)};
    inherited *inheritance = inherited_by(s, wp_half_edge_at(s->patch, across->wall)->polygon);
    *inheritance = inheritance->is_known ? *inheritance : offered;
    if (inheritance->cavity_part == offered.cavity_part) {
        return WP_OK;
    }
    WP_TRY(wp_component_aliases_merge(&edits->aliases, inheritance->label, offered.label));
    WP_TRY(wp_dead_end_overrides_add(&edits->dead_end_overrides, inheritance->dfs_order));
    return wp_dead_end_overrides_add(&edits->dead_end_overrides, offered.dfs_order);
}

static wp_status take_out(stitching *s, uint32_t polygon)
{
    wp_navmesh *mesh = s->mesh;
    wp_polygon old = *wp_polygon_at(mesh, polygon);
    WP_ASSERT(old.half_edge_count > 0);
    mesh->twice_area -= wp_polygon_twice_area(mesh, polygon);
    mesh->edits.made_count -= old.birth > 0;
    for (uint32_t i = 0, index = old.first_half_edge; i < old.half_edge_count; i++) {
        wp_half_edge half_edge = *wp_half_edge_at(mesh, index);
        WP_TRY_ALLOC(half_edge.reflex == WP_NONE ||
                     WP_PUSH(&s->reflex_vertices, (wp_keyed){half_edge.reflex}));
        WP_TRY(wp_cow_array_vacate(&mesh->edits.half_edges, index));
        index = half_edge.next;
    }
    return wp_cow_array_vacate(&mesh->edits.polygons, polygon);
}

static wp_status put_in(stitching *s, uint32_t index)
{
    wp_navmesh_edits *edits = &s->mesh->edits;
    inherited *inheritance = inherited_by(s, index);
    if (!inheritance->is_known) {
        *inheritance = (inherited){.is_known = true, .label = edits->label_count++};
    }
    uint32_t slot = wp_cow_array_take(&edits->polygons);
    wp_polygon *polygon = wp_cow_array_write(&edits->polygons, slot);
    WP_TRY_ALLOC(polygon && WP_PUSH(&s->made, (wp_keyed){slot}));
    *polygon = *wp_polygon_at(s->patch, index);
    polygon->first_half_edge = s->half_edges[polygon->first_half_edge];
    polygon->component = inheritance->label;
    polygon->dfs_order = inheritance->dfs_order;
    polygon->birth = edits->stitch_count;
    edits->made_count++;
    s->mesh->twice_area += wp_polygon_twice_area(s->patch, index);
    WP_HALF_EDGES_EACH(i, s->patch, index)
    {
        const wp_half_edge *model = wp_half_edge_at(s->patch, i);
        wp_half_edge *half_edge = wp_cow_array_write(&edits->half_edges, s->half_edges[i]);
        WP_TRY_ALLOC(half_edge);
        *half_edge =
            (wp_half_edge){.at = model->at,
                           .next = s->half_edges[model->next],
                           .twin = model->twin == WP_NONE ? WP_NONE : s->half_edges[model->twin],
                           .span = model->twin == WP_NONE ? 0 : UINT32_MAX,
                           .reflex = UNKNOWN_REFLEX,
                           .polygon = slot,
                           .previous = s->half_edges[model->previous],
                           .vertex = WP_NONE};
    }
    return WP_OK;
}

static wp_status sew(stitching *s, const seam *across)
{
    wp_half_edge *outer = wp_cow_array_write(&s->mesh->edits.half_edges, across->outer);
    wp_half_edge *inner =
        wp_cow_array_write(&s->mesh->edits.half_edges, s->half_edges[across->wall]);
    WP_TRY_ALLOC(outer && inner);
    WP_ASSERT(inner->twin == WP_NONE);
    outer->twin = s->half_edges[across->wall];
    inner->twin = across->outer;
    inner->span = UINT32_MAX;
    return WP_OK;
}

/* Sets the reflex vertex of every half-edge, old or new, that starts where this one does. */
static wp_status set_reflex_vertex(wp_navmesh *mesh, uint32_t half_edge)
{
    uint32_t first = wp_fan_first(mesh, half_edge);
    uint32_t index = WP_NONE;
    wp_reflex_vertex reflex;
    if (wp_navmesh_find_reflex_vertex(mesh, first, &reflex)) {
        index = wp_cow_array_take(&mesh->edits.reflex_vertices);
        wp_reflex_vertex *slot = wp_cow_array_write(&mesh->edits.reflex_vertices, index);
        WP_TRY_ALLOC(slot);
        *slot = reflex;
    }
    for (half_edge = first; half_edge != WP_NONE; half_edge = wp_fan_next(mesh, half_edge, first)) {
        if (wp_half_edge_at(mesh, half_edge)->reflex != index) {
            wp_half_edge *edge = wp_cow_array_write(&mesh->edits.half_edges, half_edge);
            WP_TRY_ALLOC(edge);
            edge->reflex = index;
        }
    }
    mesh->has_forks |= wp_half_edge_starts_at_fork(mesh, wp_half_edge_at(mesh, first));
    return WP_OK;
}

static wp_status empty_cavity(stitching *s)
{
    for (size_t i = 0; i < s->seams.count; i++) {
        WP_TRY(inherit(s, &s->seams.items[i]));
    }
    for (size_t i = 0; i < s->cavity->count; i++) {
        WP_TRY(take_out(s, wp_set_member(s->cavity, i)));
    }
    wp_keyed_make_set(&s->reflex_vertices);
    for (size_t i = 0; i < s->reflex_vertices.count; i++) {
        WP_TRY(wp_cow_array_vacate(&s->mesh->edits.reflex_vertices,
                                   wp_set_member(&s->reflex_vertices, i)));
    }
    return WP_OK;
}

static wp_status fill_cavity(stitching *s)
{
    wp_navmesh *mesh = s->mesh;
    mesh->edits.stitch_count++;
    for (size_t i = 0; i < s->patch->half_edges.count; i++) {
        s->half_edges[i] = wp_cow_array_take(&mesh->edits.half_edges);
    }
    for (uint32_t i = 0; i < s->patch->polygons.count; i++) {
        WP_TRY(put_in(s, i));
    }
    for (size_t i = 0; i < s->seams.count; i++) {
        WP_TRY(sew(s, &s->seams.items[i]));
    }
    for (size_t i = 0; i < s->patch->half_edges.count; i++) {
        bool is_unknown = wp_half_edge_at(mesh, s->half_edges[i])->reflex == UNKNOWN_REFLEX;
        if (is_unknown) {
            WP_TRY(set_reflex_vertex(mesh, s->half_edges[i]));
        }
    }
    mesh->area = wp_lattice_area(&mesh->lattice, mesh->twice_area);
    mesh->most_half_edges = s->patch->most_half_edges > mesh->most_half_edges
                                ? s->patch->most_half_edges
                                : mesh->most_half_edges;
    return wp_navmesh_add_tier(mesh, &s->made);
}

static wp_status stitch(stitching *s)
{
    WP_TRY_ALLOC(s->cavity_parts && s->patch_parts && s->inheritances && s->half_edges);
    WP_TRY(wp_patch_list_walls(s->patch, &s->walls));
    WP_TRY(find_parts(s));
    WP_TRY(empty_cavity(s));
    return fill_cavity(s);
}

wp_status wp_navmesh_stitch(wp_navmesh *mesh, const wp_polygon_set *cavity, const wp_navmesh *patch)
{
    WP_ASSERT(mesh->is_patched && !patch->is_patched);
    stitching s = {.mesh = mesh,
                   .cavity = cavity,
                   .patch = patch,
                   .cavity_parts = wp_allocate(cavity->count, sizeof(uint32_t)),
                   .patch_parts = wp_allocate(patch->polygons.count, sizeof(uint32_t)),
                   .inheritances = wp_allocate_zeroed(patch->polygons.count, sizeof(inherited)),
                   .half_edges = wp_allocate(patch->half_edges.count, sizeof(uint32_t))};
    wp_status status = stitch(&s);
    if (status == WP_OK) {
        wp_navmesh_validate(mesh);
    }
    wp_free(s.cavity_parts);
    wp_free(s.patch_parts);
    wp_free(s.inheritances);
    wp_free(s.half_edges);
    WP_ARRAY_FREE(&s.walls);
    WP_ARRAY_FREE(&s.seams);
    WP_ARRAY_FREE(&s.reflex_vertices);
    WP_ARRAY_FREE(&s.made);
    return status;
}
