#include "navmesh/poly_bvh.h"

#include "base/assert.h"

enum {
    TIER_RATIO = 4,
    MOST_TIERS = 12
};

static bool is_current(const wp_navmesh *mesh, uint32_t polygon, size_t tree_birth)
{
    const wp_polygon *record = wp_polygon_at(mesh, polygon);
    return record->half_edge_count > 0 && record->birth <= tree_birth;
}

typedef struct relay {
    const wp_navmesh *mesh;
    size_t tree_birth;
    double limit;
    wp_box_measure *measure;
    wp_item_visit *visit;
    void *context;
} relay;

static double relay_measure(void *context, const wp_box *box)
{
    const relay *r = context;
    return r->measure(r->context, box);
}

static double relay_visit(void *context, uint32_t polygon, double limit)
{
    relay *r = context;
    if (is_current(r->mesh, polygon, r->tree_birth)) {
        r->limit = r->visit(r->context, polygon, limit);
    }
    return r->limit;
}

void wp_navmesh_search_tiers(const wp_navmesh *mesh, double limit, wp_box_measure *measure,
                             wp_item_visit *visit, void *context)
{
    relay r = {mesh, 0, limit, measure, visit, context};
    wp_box_tree_search(&mesh->base->polygon_tree, r.limit, relay_measure, relay_visit, &r);
    for (size_t i = 0; i < mesh->edits.tiers.tree_count; i++) {
        const wp_forest_tree *tier = mesh->edits.tiers.trees[i];
        r.tree_birth = tier->generation;
        wp_box_tree_search(&tier->boxes, r.limit, relay_measure, relay_visit, &r);
    }
}

typedef struct gathering {
    wp_box box; /* first, for wp_measure_overlap */
    const wp_navmesh *mesh;
    size_t most;
    wp_keyed_list *found;
    wp_status status;
} gathering;

/* Whether the whole box lies outside one edge of the polygon. */
static bool faces_away(const wp_navmesh *mesh, uint32_t polygon, const wp_box *box)
{
    WP_HALF_EDGES_EACH(i, mesh, polygon)
    {
        wp_point a = wp_fixed_to_point(wp_half_edge_at(mesh, i)->at);
        wp_point b = wp_fixed_to_point(wp_half_edge_end(mesh, wp_half_edge_at(mesh, i)));
        wp_point innermost = {b.y < a.y ? box->high.x + 1 : box->low.x - 1,
                              b.x > a.x ? box->high.y + 1 : box->low.y - 1};
        if (wp_twice_area(a, b, innermost) < 0) {
            return true;
        }
    }
    return false;
}

static double gather(void *context, uint32_t polygon, double limit)
{
    gathering *g = context;
    if (!faces_away(g->mesh, polygon, &g->box)) {
        if (!WP_PUSH(g->found, (wp_keyed){polygon})) {
            g->status = WP_NO_MEMORY;
        } else if (g->found->count > g->most) {
            g->status = WP_TOO_MANY_VERTICES;
        }
    }
    return g->status == WP_OK ? limit : -1;
}

wp_status wp_navmesh_find_within(const wp_navmesh *mesh, const wp_box *box, size_t most,
                                 wp_keyed_list *found)
{
    gathering g = {*box, mesh, most, found, WP_OK};
    wp_navmesh_search(mesh, 0, wp_measure_overlap, gather, &g);
    return g.status;
}

wp_status wp_navmesh_find_all(const wp_navmesh *mesh, wp_polygon_set *all)
{
    WP_ASSERT(all->count == 0);
    for (uint32_t i = 0; i < wp_navmesh_polygon_span(mesh); i++) {
        WP_TRY_ALLOC(wp_polygon_at(mesh, i)->half_edge_count == 0 || WP_PUSH(all, (wp_keyed){i}));
    }
    return WP_OK;
}

wp_status wp_navmesh_add_tier(wp_navmesh *mesh, wp_keyed_list *made)
{
    WP_ASSERT(mesh->is_patched);
    wp_box_forest *tiers = &mesh->edits.tiers;
    while (tiers->tree_count > 0) {
        const wp_forest_tree *last = tiers->trees[tiers->tree_count - 1];
        size_t count = last->boxes.level_starts[1];
        if (count > TIER_RATIO * made->count && tiers->tree_count < MOST_TIERS) {
            break;
        }
        for (size_t i = 0; i < count; i++) {
            if (is_current(mesh, last->boxes.items[i], last->generation)) {
                WP_TRY_ALLOC(WP_PUSH(made, (wp_keyed){last->boxes.items[i]}));
            }
        }
        wp_box_forest_truncate(tiers, tiers->tree_count - 1);
    }
    return wp_box_forest_add(tiers, mesh->edits.stitch_count, false, made, wp_polygon_box, mesh);
}
