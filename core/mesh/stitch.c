#include "mesh/stitch.h"

#include "base/sets.h"
#include "mesh/breaches.h"
#include "mesh/locate.h"
#include "mesh/pockets.h"

#define UNKNOWN_CORNER (WP_NONE - 1)

enum {
    MOST_BREACHES = 1024,
    FEW_POLYGONS = 256
};

typedef struct seam {
    uint32_t outer; /* the side that stays */
    uint32_t wall;  /* of the patch */
    uint32_t place; /* in the cavity, of the polygon that had it */
} seam;

/* What a connected part of the patch takes over from the cavity. */
typedef struct heritage {
    bool is_known;
    uint32_t label;
    uint32_t rank;
    uint32_t cavity_part;
} heritage;

typedef struct stitching {
    wp_mesh *mesh;
    const wp_polygon_set *cavity;
    const wp_mesh *patch;
    wp_keyed_list walls;
    WP_ARRAY(seam) seams;
    uint32_t *cavity_parts; /* disjoint sets, of places in the cavity */
    uint32_t *patch_parts;  /* and of the patch's polygons */
    heritage *heritages;
    uint32_t *sides; /* where each of the patch's goes */
    wp_keyed_list corners;
    wp_keyed_list made;
} stitching;

bool wp_mesh_is_worn(const wp_mesh *mesh)
{
    const wp_mesh_edits *edits = &mesh->edits;
    return edits->made_count > wp_mesh_polygon_count(mesh) / 2 + FEW_POLYGONS ||
           wp_aliases_are_many(edits->aliases) ||
           (edits->breaches && edits->breaches->count > MOST_BREACHES) ||
           edits->stitch_count > INT32_MAX || edits->label_count > INT32_MAX;
}

static wp_mesh_edits share_edits(const wp_mesh *old)
{
    if (!old->base) {
        return (wp_mesh_edits){
            .sides = wp_amended_over(old->sides.items, old->sides.count, sizeof(wp_side)),
            .polygons =
                wp_amended_over(old->polygons.items, old->polygons.count, sizeof(wp_polygon)),
            .corners = wp_amended_over(old->corners.items, old->corners.count, sizeof(wp_corner)),
            .label_count = (uint32_t)old->space.component_count};
    }
    wp_mesh_edits edits = old->edits;
    edits.sides = wp_amended_share(&edits.sides);
    edits.polygons = wp_amended_share(&edits.polygons);
    edits.corners = wp_amended_share(&edits.corners);
    wp_shared_retain(edits.aliases);
    wp_shared_retain(edits.breaches);
    for (size_t i = 0; i < edits.tier_count; i++) {
        wp_shared_retain(edits.tiers[i]);
    }
    return edits;
}

wp_status wp_mesh_begin_edit(wp_mesh **edited, const wp_mesh *old)
{
    /* The packed form is kept with `old`, so its forks do not each pay for it. Short of wear it is
     * not used even if it is there, since it shares nothing with other versions. */
    const wp_space *start = &old->space;
    WP_TRY(wp_mesh_is_worn(old) ? wp_space_exact(start, &start) : WP_OK);
    old = (const wp_mesh *)start;
    wp_mesh *mesh = wp_mesh_create_like(old);
    WP_NEED(mesh);
    wp_shared_mark_edited(mesh);
    mesh->space.is_coarse = true;
    mesh->area = old->area;
    mesh->twice_area = old->twice_area;
    mesh->most_sides = old->most_sides;
    mesh->has_forks = old->has_forks;
    mesh->base = wp_shared_retain(old->base ? old->base : old);
    mesh->edits = share_edits(old);
    *edited = mesh;
    return WP_OK;
}

static uint64_t key_of(wp_spot from, wp_spot to, uint32_t origin)
{
    return wp_spot_key(to, wp_spot_key(from, origin));
}

wp_status wp_patch_list_walls(const wp_mesh *patch, wp_keyed_list *walls)
{
    for (uint32_t i = 0; i < patch->sides.count; i++) {
        const wp_side *side = wp_side_at(patch, i);
        uint64_t key =
            key_of(side->at, wp_side_end(patch, side), wp_polygon_at(patch, side->polygon)->origin);
        WP_NEED(side->twin != WP_NONE || WP_PUSH(walls, (wp_keyed){key, i}));
    }
    wp_sort_keyed(walls->items, walls->count);
    return WP_OK;
}

uint32_t wp_patch_find_wall(const wp_mesh *patch, const wp_keyed_list *walls, wp_spot from,
                            wp_spot to, uint32_t origin)
{
    uint64_t key = key_of(from, to, origin);
    WP_KEYED_EACH (place, walls, key) {
        const wp_side *side = wp_side_at(patch, walls->items[place].item);
        if (wp_spots_equal(side->at, from) && wp_spots_equal(wp_side_end(patch, side), to) &&
            wp_polygon_at(patch, side->polygon)->origin == origin) {
            return walls->items[place].item;
        }
    }
    return WP_NONE;
}

static wp_status find_seams(stitching *s, uint32_t place)
{
    uint32_t polygon = wp_set_member(s->cavity, place);
    WP_SIDES_EACH (i, s->mesh, polygon) {
        const wp_side *side = wp_side_at(s->mesh, i);
        uint32_t beyond = wp_side_beyond(s->mesh, side);
        size_t other = wp_keyed_first(s->cavity, beyond);
        if (wp_keyed_is_at(s->cavity, other, beyond)) {
            wp_sets_join(s->cavity_parts, place, (uint32_t)other);
        } else if (beyond != WP_NONE) {
            uint32_t wall =
                wp_patch_find_wall(s->patch, &s->walls, side->at, wp_side_end(s->mesh, side),
                                   wp_polygon_at(s->mesh, polygon)->origin);
            WP_TRY(wall == WP_NONE ? WP_GEOMETRY_FAILED : WP_OK);
            WP_NEED(WP_PUSH(&s->seams, (seam){side->twin, wall, place}));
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
    for (uint32_t i = 0; i < s->patch->sides.count; i++) {
        const wp_side *side = wp_side_at(s->patch, i);
        if (side->twin != WP_NONE) {
            wp_sets_join(s->patch_parts, side->polygon, wp_side_beyond(s->patch, side));
        }
    }
    for (uint32_t i = 0; i < s->cavity->count; i++) {
        WP_TRY(find_seams(s, i));
    }
    return WP_OK;
}

static heritage *heritage_of(const stitching *s, uint32_t patch_polygon)
{
    return &s->heritages[wp_sets_find(s->patch_parts, patch_polygon)];
}

static wp_status inherit(stitching *s, const seam *across)
{
    wp_mesh_edits *edits = &s->mesh->edits;
    const wp_polygon *old = wp_polygon_at(s->mesh, wp_set_member(s->cavity, across->place));
    heritage offered = {true, old->component, old->rank,
                        wp_sets_find(s->cavity_parts, across->place)};
    heritage *own = heritage_of(s, wp_side_at(s->patch, across->wall)->polygon);
    *own = own->is_known ? *own : offered;
    if (own->cavity_part == offered.cavity_part) {
        return WP_OK;
    }
    WP_TRY(wp_aliases_merge(&edits->aliases, own->label, offered.label));
    WP_TRY(wp_breaches_add(&edits->breaches, own->rank));
    return wp_breaches_add(&edits->breaches, offered.rank);
}

static wp_status take_out(stitching *s, uint32_t polygon)
{
    wp_mesh *mesh = s->mesh;
    wp_polygon old = *wp_polygon_at(mesh, polygon);
    mesh->twice_area -= wp_polygon_twice_area(mesh, polygon);
    mesh->edits.made_count -= old.birth > 0;
    for (uint32_t i = 0, index = old.first_side; i < old.side_count; i++) {
        wp_side side = *wp_side_at(mesh, index);
        WP_NEED(side.corner == WP_NONE || WP_PUSH(&s->corners, (wp_keyed){side.corner}));
        WP_TRY(wp_amended_vacate(&mesh->edits.sides, index));
        index = side.next;
    }
    return wp_amended_vacate(&mesh->edits.polygons, polygon);
}

static wp_status put_in(stitching *s, uint32_t index)
{
    wp_mesh_edits *edits = &s->mesh->edits;
    heritage *own = heritage_of(s, index);
    if (!own->is_known) {
        *own = (heritage){.is_known = true, .label = edits->label_count++};
    }
    uint32_t place = wp_amended_take(&edits->polygons);
    wp_polygon *polygon = wp_amended_write(&edits->polygons, place);
    WP_NEED(polygon && WP_PUSH(&s->made, (wp_keyed){place}));
    *polygon = *wp_polygon_at(s->patch, index);
    polygon->first_side = s->sides[polygon->first_side];
    polygon->component = own->label;
    polygon->rank = own->rank;
    polygon->birth = edits->stitch_count;
    edits->made_count++;
    s->mesh->twice_area += wp_polygon_twice_area(s->patch, index);
    WP_SIDES_EACH (i, s->patch, index) {
        const wp_side *model = wp_side_at(s->patch, i);
        wp_side *side = wp_amended_write(&edits->sides, s->sides[i]);
        WP_NEED(side);
        *side = (wp_side){.at = model->at,
                          .next = s->sides[model->next],
                          .twin = model->twin == WP_NONE ? WP_NONE : s->sides[model->twin],
                          .span = model->twin == WP_NONE ? 0 : UINT32_MAX,
                          .corner = UNKNOWN_CORNER,
                          .polygon = place,
                          .previous = s->sides[model->previous],
                          .vertex = WP_NONE};
    }
    return WP_OK;
}

static wp_status sew(stitching *s, const seam *across)
{
    wp_side *outer = wp_amended_write(&s->mesh->edits.sides, across->outer);
    wp_side *inner = wp_amended_write(&s->mesh->edits.sides, s->sides[across->wall]);
    WP_NEED(outer && inner);
    outer->twin = s->sides[across->wall];
    inner->twin = across->outer;
    inner->span = UINT32_MAX;
    return WP_OK;
}

/* For all the sides around the vertex where this one starts, old and new. */
static wp_status set_corner(wp_mesh *mesh, uint32_t side)
{
    uint32_t first = wp_fan_first(mesh, side);
    uint32_t index = WP_NONE;
    wp_corner corner;
    if (wp_mesh_find_corner(mesh, first, &corner)) {
        index = wp_amended_take(&mesh->edits.corners);
        wp_corner *place = wp_amended_write(&mesh->edits.corners, index);
        WP_NEED(place);
        *place = corner;
    }
    for (side = first; side != WP_NONE; side = wp_fan_next(mesh, side, first)) {
        if (wp_side_at(mesh, side)->corner != index) {
            wp_side *own = wp_amended_write(&mesh->edits.sides, side);
            WP_NEED(own);
            own->corner = index;
        }
    }
    mesh->has_forks |= wp_side_starts_at_fork(mesh, wp_side_at(mesh, first));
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
    wp_keyed_make_set(&s->corners);
    for (size_t i = 0; i < s->corners.count; i++) {
        WP_TRY(wp_amended_vacate(&s->mesh->edits.corners, wp_set_member(&s->corners, i)));
    }
    return WP_OK;
}

static wp_status fill_cavity(stitching *s)
{
    wp_mesh *mesh = s->mesh;
    mesh->edits.stitch_count++;
    for (size_t i = 0; i < s->patch->sides.count; i++) {
        s->sides[i] = wp_amended_take(&mesh->edits.sides);
    }
    for (uint32_t i = 0; i < s->patch->polygons.count; i++) {
        WP_TRY(put_in(s, i));
    }
    for (size_t i = 0; i < s->seams.count; i++) {
        WP_TRY(sew(s, &s->seams.items[i]));
    }
    for (size_t i = 0; i < s->patch->sides.count; i++) {
        bool is_unknown = wp_side_at(mesh, s->sides[i])->corner == UNKNOWN_CORNER;
        WP_TRY(is_unknown ? set_corner(mesh, s->sides[i]) : WP_OK);
    }
    mesh->area = wp_lattice_area(&mesh->lattice, mesh->twice_area);
    mesh->most_sides =
        s->patch->most_sides > mesh->most_sides ? s->patch->most_sides : mesh->most_sides;
    return wp_mesh_add_tier(mesh, &s->made);
}

static wp_status stitch(stitching *s)
{
    WP_NEED(s->cavity_parts && s->patch_parts && s->heritages && s->sides);
    WP_TRY(wp_patch_list_walls(s->patch, &s->walls));
    WP_TRY(find_parts(s));
    WP_TRY(empty_cavity(s));
    return fill_cavity(s);
}

wp_status wp_mesh_stitch(wp_mesh *mesh, const wp_polygon_set *cavity, const wp_mesh *patch)
{
    stitching s = {.mesh = mesh,
                   .cavity = cavity,
                   .patch = patch,
                   .cavity_parts = wp_allocate(cavity->count, sizeof(uint32_t)),
                   .patch_parts = wp_allocate(patch->polygons.count, sizeof(uint32_t)),
                   .heritages = wp_allocate_zeroed(patch->polygons.count, sizeof(heritage)),
                   .sides = wp_allocate(patch->sides.count, sizeof(uint32_t))};
    wp_status status = stitch(&s);
    wp_free(s.cavity_parts);
    wp_free(s.patch_parts);
    wp_free(s.heritages);
    wp_free(s.sides);
    WP_ARRAY_FREE(&s.walls);
    WP_ARRAY_FREE(&s.seams);
    WP_ARRAY_FREE(&s.corners);
    WP_ARRAY_FREE(&s.made);
    return status;
}
