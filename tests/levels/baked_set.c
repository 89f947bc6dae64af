#include "baked_set.h"

#include "base/containers/sort.h"
#include "geometry/box_tree.h"

enum {
    TILE_SIDE = 96,   /* in voxels */
    SPARE_BORDER = 3, /* voxels beyond the radius, which Recast's filters look at */
    WALKABLE = 63     /* Recast's area */
};

/* So that a size which is a whole number of voxels on paper comes out as one. */
#define ROUNDING 1e-9

typedef struct baking {
    wp_box window;
    const wp_model *model;
    wp_box_tree tree;
    wp_recast_plan plan;
    detour_tile tile;
    wp_keyed_list triangles;
    WP_ARRAY(float) corners;
    WP_ARRAY(uint8_t) areas;
    bool lacks_memory;
} baking;

static wp_position corner_of(const wp_model *model, size_t triangle, size_t corner)
{
    return model->vertices.items[model->corners.items[3 * triangle + corner]];
}

static wp_box triangle_box(const void *model, size_t triangle)
{
    wp_box box = WP_EMPTY_BOX;
    for (size_t i = 0; i < 3; i++) {
        box = wp_box_with(box, corner_of(model, triangle, i).point);
    }
    return box;
}

/* The model has y up, so its plan is seen from below. */
static bool is_walkable(const wp_model *model, size_t triangle)
{
    wp_position normal =
        wp_triangle_normal(corner_of(model, triangle, 0), corner_of(model, triangle, 2),
                           corner_of(model, triangle, 1));
    double slope = atan2(hypot(normal.point.x, normal.point.y), normal.height);
    return normal.height > 0 && slope * 180 / M_PI <= model->options.max_slope_degrees + ROUNDING;
}

static double measure_overlap(void *context, const wp_box *box)
{
    return !wp_boxes_meet(box, &((const baking *)context)->window);
}

static double note_triangle(void *context, uint32_t triangle, double limit)
{
    baking *b = context;
    b->lacks_memory |= !WP_PUSH(&b->triangles, (wp_keyed){triangle});
    return limit;
}

/* A voxel's top is the height of what is in it. Layers begin half way between multiples of their
 * height, so that a floor at such a multiple is not on the edge between two. */
static bool gather_triangles(baking *b)
{
    double size = b->tile.voxel_size;
    wp_point low = {b->tile.corner[0], b->tile.corner[2]};
    wp_box tile = {low, {low.x + TILE_SIDE * size, low.y + TILE_SIDE * size}};
    double bottom = b->tile.corner[1] + size / 4;
    b->window = wp_box_grown(tile, b->plan.border * size);
    b->triangles.count = b->corners.count = b->areas.count = 0;
    wp_box_tree_search(&b->tree, 0, measure_overlap, note_triangle, b);
    size_t count = b->triangles.count;
    if (b->lacks_memory || !WP_RESERVE(&b->corners, 9 * count) || !WP_RESERVE(&b->areas, count)) {
        return false;
    }
    /* Where surfaces merge their order tells, and neighbouring tiles must agree. */
    wp_sort_keyed(b->triangles.items, count);
    for (size_t i = 0; i < count; i++) {
        size_t triangle = b->triangles.items[i].key;
        b->areas.items[b->areas.count++] = is_walkable(b->model, triangle) ? WALKABLE : 0;
        for (size_t j = 0; j < 3; j++) {
            wp_position corner = corner_of(b->model, triangle, j);
            b->corners.items[b->corners.count++] = (float)((corner.point.x - low.x) / size);
            b->corners.items[b->corners.count++] = (float)((corner.height - bottom) / size);
            b->corners.items[b->corners.count++] = (float)((corner.point.y - low.y) / size);
        }
    }
    b->plan.corners = b->corners.items;
    b->plan.areas = b->areas.items;
    b->plan.triangle_count = (int)count;
    return true;
}

static bool bake_tile(baking *b, detour_set *set)
{
    if (!gather_triangles(b)) {
        return false;
    }
    wp_recast_tile baked = {0};
    b->tile.baked = &baked;
    bool ok = b->plan.triangle_count == 0 || wp_recast_bake(&b->plan, &baked);
    ok = ok && (baked.polygon_count == 0 || detour_set_add(set, &b->tile));
    wp_recast_free(&baked);
    b->tile.baked = NULL;
    return ok;
}

static bool bake_tiles(baking *b, detour_set *set, const wp_box *bounds)
{
    detour_tile *tile = &b->tile;
    double size = tile->voxel_size;
    wp_point first = {floor(bounds->low.x / size), floor(bounds->low.y / size)};
    bool ok = true;
    for (tile->row = 0; ok && (first.y + tile->row * TILE_SIDE) * size <= bounds->high.y;
         tile->row++) {
        tile->corner[2] = (first.y + tile->row * TILE_SIDE) * size;
        for (tile->column = 0; ok && (first.x + tile->column * TILE_SIDE) * size <= bounds->high.x;
             tile->column++) {
            tile->corner[0] = (first.x + tile->column * TILE_SIDE) * size;
            ok = bake_tile(b, set);
        }
    }
    return ok;
}

bool bake_for_detour(detour_set *set, const wp_model *model, double radius,
                     const detour_link *links, int link_count)
{
    const wp_bake_options *options = &model->options;
    wp_volume extent = wp_model_volume(model);
    double layer = options->voxel_size / 2;
    double first_layer = floor(extent.band.low / layer) - 2;
    int voxels = (int)ceil(radius / options->voxel_size - ROUNDING);
    baking b = {.model = model};
    b.plan =
        (wp_recast_plan){.side = TILE_SIDE,
                         .layer_count = (int)(ceil(extent.band.high / layer) - first_layer) + 2,
                         .agent_height = (int)ceil(options->agent_height / layer - ROUNDING),
                         .max_climb = (int)(options->max_climb / layer + ROUNDING),
                         .radius = voxels,
                         .border = voxels + SPARE_BORDER};
    b.tile = (detour_tile){.plan = &b.plan,
                           .corner = {0, first_layer * layer, 0},
                           .voxel_size = options->voxel_size,
                           .radius = radius,
                           .links = links,
                           .link_count = link_count};
    bool ok = wp_box_tree_create(&b.tree, model->corners.count / 3, triangle_box, model) == WP_OK &&
              bake_tiles(&b, set, &extent.box);
    wp_box_tree_free(&b.tree);
    WP_ARRAY_FREE(&b.triangles);
    WP_ARRAY_FREE(&b.corners);
    WP_ARRAY_FREE(&b.areas);
    return ok;
}
