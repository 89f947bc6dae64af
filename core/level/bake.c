#include "level/bake.h"

#include <limits.h>

#include "base/parallel.h"
#include "level/islands.h"
#include "level/rims.h"
#include "level/sewing.h"
#include "level/straighten.h"

/* Shares of the agent's height. The skin is a millimetre for an agent of two metres. */
#define SKIN_SHARE 5e-4
#define LEDGE_SHARE 0.045
#define ROUNDING_SHARE 1e-5 /* so that a step of just `max_climb` is climbed */

/* An eighth of the skin must still be far more than the lattice rounds by. */
#define LEAST_SKIN_STEPS 1024.0

typedef struct baking {
    wp_bake_plan plan;
    wp_soup soup;
    wp_shells shells;
    wp_partition partition;
    wp_baked_sheets *tiles;
    wp_baked_sheets whole;
    wp_detail_mesh *detail_mesh;
    wp_navmesh *mesh;
} baking;

static void make_plan(wp_bake_plan *plan, const wp_model *model, const wp_build *build)
{
    const wp_bake_options *options = &model->options;
    double height = options->agent_height;
    plan->build = build;
    plan->extent = wp_model_volume(model);
    plan->lattice = wp_lattice_for(plan->extent.box);
    const wp_box *box = &plan->extent.box;
    double side = wp_max(box->high.x - box->low.x, box->high.y - box->low.y);
    /* All that is added around the faces has to stay on the lattice. */
    plan->skin =
        wp_max(wp_min(SKIN_SHARE * height, side / 1000), LEAST_SKIN_STEPS * plan->lattice.step);
    plan->crack = wp_max(wp_min(options->voxel_size, side / 16), plan->skin);
    plan->ledge = wp_min(LEDGE_SHARE * height, side / 16);
    plan->max_slope = (options->max_slope_degrees + 1e-6) * M_PI / 180;
    /* Even with no climb, a footprint must not reach back past the foot of a slope. */
    double least_climb = plan->skin * (1 + tan(wp_min(plan->max_slope, 1.5)));
    plan->climb = wp_max(options->max_climb + ROUNDING_SHARE * height, least_climb);
    plan->headroom = wp_max(height * (1 - ROUNDING_SHARE), plan->climb + plan->skin);
    atomic_init(&plan->work_left,
                build->max_bake_work < LLONG_MAX ? (long long)build->max_bake_work : LLONG_MAX);
}

static wp_status find_shells(baking *b, const wp_model *model)
{
    wp_soup_free(&b->soup);
    wp_shells_free(&b->shells);
    WP_TRY(wp_soup_create(&b->soup, model, &b->plan));
    WP_TRY(wp_cancel_poll(b->plan.build->cancel));
    return wp_shells_find(&b->shells, &b->soup, WP_FORKS_JOIN);
}

static wp_status prepare_faces(baking *b, wp_model *model, wp_bake_report *report)
{
    WP_TRY(wp_bake_spend(&b->plan, model->corners.count / 3));
    WP_TRY(find_shells(b, model));
    report->mirror = wp_model_turn_right_side_out(model, &b->shells);
    if (report->mirror.is_all_flipped || report->mirror.flipped_count > 0) {
        WP_TRY(find_shells(b, model));
    }
    WP_TRY(wp_soup_find_ground(&b->soup, &b->plan));
    WP_TRY(wp_soup_mend_rims(&b->soup, &b->plan));
    return wp_partition_create(&b->partition, &b->soup, &b->plan);
}

static wp_status bake_tile(void *context, size_t tile)
{
    baking *b = context;
    return wp_bake_tile_sheets(&b->tiles[tile], &b->soup, &b->partition, tile, &b->plan);
}

static wp_status find_sheets(baking *b)
{
    size_t count = b->partition.tiles.count;
    b->tiles = wp_allocate_zeroed(count, sizeof *b->tiles);
    WP_TRY_ALLOC(b->tiles);
    WP_TRY(wp_for_each_part(b->plan.build, count, bake_tile, b));
    for (size_t i = 0; i < count; i++) {
        WP_TRY(wp_baked_sheets_append(&b->whole, &b->tiles[i]));
        wp_baked_sheets_free(&b->tiles[i]);
    }
    WP_TRY(wp_baked_sheets_sew(&b->whole, &b->plan));
    WP_TRY(wp_sheets_straighten(&b->whole.sheets, &b->plan));
    /* A vertex is on the borders of a few sheets at most. */
    bool may_fit = b->whole.sheets.half_edges.count / 4 <= b->plan.build->max_mesh_vertices;
    return may_fit ? WP_OK : WP_TOO_MANY_VERTICES;
}

/* The detail triangles are the model's own, so a path lies on the surface that was modelled. */
static wp_status make_detail_mesh(baking *b, const wp_bake_options *options)
{
    const wp_indices *faces = &b->whole.faces;
    wp_detail_triangles detail_triangles = {wp_allocate(faces->count, sizeof(wp_detail_triangle)),
                                            faces->count, faces->count};
    WP_TRY_ALLOC(detail_triangles.items);
    for (size_t i = 0; i < 3 * faces->count; i++) {
        uint32_t vertex = b->soup.corners.items[3 * (size_t)faces->items[i / 3] + i % 3];
        detail_triangles.items[i / 3].corners[i % 3] = b->soup.vertices.items[vertex];
    }
    wp_agent_params agent = {options->agent_height, 0, options->voxel_size, b->plan.skin};
    b->detail_mesh = wp_detail_mesh_create(agent, &detail_triangles);
    WP_ARRAY_FREE(&detail_triangles);
    return b->detail_mesh ? WP_OK : WP_NO_MEMORY;
}

static wp_status bake(baking *b, wp_model *model, wp_bake_report *report)
{
    WP_TRY(prepare_faces(b, model, report));
    WP_TRY(find_sheets(b));
    WP_TRY(make_detail_mesh(b, &model->options));
    WP_TRY(wp_remesh_level(&b->mesh, &b->plan.lattice, b->plan.extent.box, b->detail_mesh,
                           &(wp_level_sheets){&b->whole.sheets}, b->plan.build));
    WP_TRY(wp_level_drop_islands(&b->mesh, &b->soup, &b->shells, &b->plan));
    report->has_ground = b->mesh->polygons.count > 0;
    WP_TRY_ALLOC(WP_PUSH(&b->mesh->terrains, 0));
    return b->mesh->vertices.count > b->plan.build->max_mesh_vertices ? WP_TOO_MANY_VERTICES
                                                                      : WP_OK;
}

wp_status wp_model_bake(wp_space **space, wp_model *model, const wp_build *build,
                        wp_bake_report *report)
{
    baking b = {0};
    make_plan(&b.plan, model, build);
    wp_status status = bake(&b, model, report);
    for (size_t i = 0; b.tiles && i < b.partition.tiles.count; i++) {
        wp_baked_sheets_free(&b.tiles[i]);
    }
    wp_free(b.tiles);
    wp_baked_sheets_free(&b.whole);
    wp_partition_free(&b.partition);
    wp_shells_free(&b.shells);
    wp_soup_free(&b.soup);
    wp_ref_release(b.detail_mesh);
    return wp_space_deliver(space, b.mesh ? &b.mesh->space : NULL, status);
}
