#include "detour.h"

#include <DetourCommon.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>

#include <cfloat>
#include <memory>
#include <vector>

enum {
    MOST_STEPS = 4096,
    MOST_NODES = 65535
};

struct detour {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    float cell_size;
    dtPolyRef corridor[MOST_STEPS];
    float path[MOST_STEPS][3];
};

detour *detour_create(const float *points, int point_count, const detour_polygon *polygons,
                      int polygon_count)
{
    dtNavMeshCreateParams plan = {};
    std::vector<float> exact;
    dtVset(plan.bmin, FLT_MAX, 0, FLT_MAX);
    dtVset(plan.bmax, -FLT_MAX, 1, -FLT_MAX);
    for (const float *point = points; point < points + 2L * point_count; point += 2) {
        exact.insert(exact.end(), {point[0], 0, point[1]});
        dtVmin(plan.bmin, &exact.back() - 2);
        dtVmax(plan.bmax, &exact.back() - 2);
    }
    plan.cs = plan.ch = dtMax(plan.bmax[0] - plan.bmin[0], plan.bmax[2] - plan.bmin[2]) / 60000;
    std::vector<unsigned short> rounded(exact.size());
    for (size_t i = 0; i < exact.size(); i++) {
        rounded[i] = static_cast<unsigned short>((exact[i] - plan.bmin[i % 3]) / plan.cs);
    }
    std::vector<unsigned short> flags(static_cast<size_t>(polygon_count), 1);
    std::vector<unsigned char> areas(flags.size());
    plan.verts = rounded.data();
    plan.vertCount = point_count;
    plan.polys = polygons->vertices;
    plan.polyFlags = flags.data();
    plan.polyAreas = areas.data();
    plan.polyCount = polygon_count;
    plan.nvp = DETOUR_MOST_SIDES;
    plan.walkableHeight = plan.walkableClimb = 1;
    plan.buildBvTree = true;

    auto d = std::make_unique<detour>();
    unsigned char *data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&plan, &data, &size) ||
        dtStatusFailed(d->mesh.init(data, size, DT_TILE_FREE_DATA)) ||
        dtStatusFailed(d->query.init(&d->mesh, MOST_NODES))) {
        return nullptr;
    }
    /* The builder takes 16-bit coordinates; the tile can hold the real ones. */
    std::copy(exact.begin(), exact.end(), d->mesh.getTileAt(0, 0, 0)->verts);
    d->cell_size = plan.cs;
    return d.release();
}

float detour_find(detour *d, const float from[2], const float to[2])
{
    const float ends[2][3] = {{from[0], 0, from[1]}, {to[0], 0, to[1]}};
    const float reach[] = {4 * d->cell_size, 1, 4 * d->cell_size};
    dtPolyRef polygons[2] = {};
    for (int i = 0; i < 2; i++) {
        d->query.findNearestPoly(ends[i], reach, &d->filter, &polygons[i], nullptr);
    }
    int count = 0;
    if (d->query.findPath(polygons[0], polygons[1], ends[0], ends[1], &d->filter, d->corridor,
                          &count, MOST_STEPS) != DT_SUCCESS) {
        return -1;
    }
    d->query.findStraightPath(ends[0], ends[1], d->corridor, count, d->path[0], nullptr, nullptr,
                              &count, MOST_STEPS);
    float length = 0;
    for (int i = 1; i < count; i++) {
        length += dtVdist(d->path[i - 1], d->path[i]);
    }
    return length;
}
