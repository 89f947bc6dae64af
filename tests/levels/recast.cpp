#include "recast.h"

#include <Recast.h>

#include <new>

/* Only a Recast that was built with assertions has this, as Debian's was. */
void rcAssertFailSetCustom(void (*fail)(const char *, const char *, int)) __attribute__((weak));

struct wp_recast_stages {
    rcHeightfield solid;
    rcCompactHeightfield open;
    rcContourSet contours;
    rcPolyMesh mesh;
    rcPolyMeshDetail *detail = rcAllocPolyMeshDetail();
};

namespace
{

const float LAYER_HEIGHT = 0.5F;
const int LEAST_ISLAND = 8 * 8;
const int LONGEST_WALL = 24; /* or one polygon may span a whole bridge, and not show its shape */
const float OUTLINE_ERROR = 1.1F;
const float DETAIL_SPACING = 6;
const float DETAIL_ERROR = 1;

const int MERGED_REGION = 20 * 20;

/* Recast joins none beyond these, and its counts overflow with many more. */
bool has_too_many_floors(const rcHeightfield &solid)
{
    for (int column = 0; column < solid.width * solid.height; column++) {
        int count = 0;
        for (const rcSpan *span = solid.spans[column]; span != nullptr; span = span->next) {
            count += span->area != RC_NULL_AREA ? 1 : 0;
        }
        if (count > RC_NOT_CONNECTED) {
            return true;
        }
    }
    return false;
}

bool find_open_space(rcContext *context, const wp_recast_plan &plan, wp_recast_stages &stages)
{
    int width = plan.side + 2 * plan.border;
    float margin = static_cast<float>(plan.border);
    float end = static_cast<float>(plan.side + plan.border);
    const float low[] = {-margin, 0, -margin};
    const float high[] = {end, static_cast<float>(plan.layer_count) * LAYER_HEIGHT, end};
    if (!rcCreateHeightfield(context, stages.solid, width, width, low, high, 1, LAYER_HEIGHT) ||
        !rcRasterizeTriangles(context, plan.corners, plan.areas, plan.triangle_count, stages.solid,
                              plan.max_climb)) {
        return false;
    }
    rcFilterLowHangingWalkableObstacles(context, plan.max_climb, stages.solid);
    rcFilterLedgeSpans(context, plan.agent_height, plan.max_climb, stages.solid);
    rcFilterWalkableLowHeightSpans(context, plan.agent_height, stages.solid);
    return !has_too_many_floors(stages.solid) &&
           rcBuildCompactHeightfield(context, plan.agent_height, plan.max_climb, stages.solid,
                                     stages.open) &&
           rcErodeWalkableArea(context, plan.radius, stages.open);
}

/* The stretches of ground along a row, on all its floors. */
int count_runs(const rcCompactHeightfield &open, int border, int row)
{
    int count = 0;
    for (int x = border; x < open.width - border; x++) {
        const rcCompactCell *cell = &open.cells[row * open.width + x];
        for (int i = cell->index; i < cell->index + cell->count; i++) {
            int before = rcGetCon(open.spans[i], 0);
            bool goes_on = x > border && before != RC_NOT_CONNECTED &&
                           open.areas[cell[-1].index + before] == open.areas[i];
            count += open.areas[i] != RC_NULL_AREA && !goes_on ? 1 : 0;
        }
    }
    return count;
}

/* Layers are safest, since a watershed region can come to lie over itself on a spiral ramp. But
 * Recast has room for only as many runs as a row has columns, and does not check. */
bool find_regions(rcContext *context, int border, rcCompactHeightfield &open)
{
    for (int row = border; row < open.height - border; row++) {
        if (count_runs(open, border, row) >= open.width) {
            return rcBuildDistanceField(context, open) &&
                   rcBuildRegions(context, open, border, LEAST_ISLAND, MERGED_REGION);
        }
    }
    return rcBuildLayerRegions(context, open, border, LEAST_ISLAND);
}

bool find_polygons(rcContext *context, const wp_recast_plan &plan, wp_recast_stages &stages)
{
    return find_regions(context, plan.border, stages.open) &&
           rcBuildContours(context, stages.open, OUTLINE_ERROR, LONGEST_WALL, stages.contours) &&
           (stages.contours.nconts == 0 ||
            (rcBuildPolyMesh(context, stages.contours, WP_RECAST_SIDES, stages.mesh) &&
             rcBuildPolyMeshDetail(context, stages.mesh, stages.open, DETAIL_SPACING, DETAIL_ERROR,
                                   *stages.detail)));
}

struct failed_assertion {
};

/* Tangled geometry can trip an assertion, which must end the bake and not the process. */
bool throw_from_assertions()
{
    if (rcAssertFailSetCustom != nullptr) {
        rcAssertFailSetCustom([](const char *, const char *, int) { throw failed_assertion(); });
    }
    return true;
}

bool run_stages(const wp_recast_plan &plan, wp_recast_stages &stages)
{
    static const bool is_prepared = throw_from_assertions();
    rcContext context(false);
    try {
        return is_prepared && find_open_space(&context, plan, stages) &&
               find_polygons(&context, plan, stages);
    } catch (const failed_assertion &) {
        return false;
    }
}

} // namespace

int wp_recast_bake(const wp_recast_plan *plan, wp_recast_tile *tile)
{
    *tile = {};
    wp_recast_stages *stages = tile->stages = new (std::nothrow) wp_recast_stages;
    if (stages == nullptr || stages->detail == nullptr || !run_stages(*plan, *stages)) {
        return 0;
    }
    tile->vertex_count = static_cast<size_t>(stages->mesh.nverts);
    tile->vertices = stages->mesh.verts;
    tile->polygon_count = static_cast<size_t>(stages->mesh.npolys);
    tile->polygons = stages->mesh.polys;
    tile->details = stages->detail->meshes;
    tile->detail_vertex_count = static_cast<size_t>(stages->detail->nverts);
    tile->detail_vertices = stages->detail->verts;
    tile->detail_triangle_count = static_cast<size_t>(stages->detail->ntris);
    tile->detail_triangles = stages->detail->tris;
    return 1;
}

void wp_recast_free(wp_recast_tile *tile)
{
    if (tile->stages != nullptr) {
        rcFreePolyMeshDetail(tile->stages->detail);
    }
    delete tile->stages;
    *tile = {};
}
