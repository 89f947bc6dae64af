#include "detour_set.h"

#include <DetourCommon.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <vector>

namespace
{

enum {
    MOST_TILES = 1024,
    MOST_STEPS = 4096,
    MOST_NODES = 65535,
    SET_MAGIC = 'M' << 24 | 'S' << 16 | 'E' << 8 | 'T'
};

struct set_header {
    int magic;
    int version;
    int tile_count;
    dtNavMeshParams params;
};

struct tile_header {
    dtTileRef reference;
    int size;
};

template <typename T> bool read_item(std::istream &file, T *item, size_t size = sizeof(T))
{
    return file.read(reinterpret_cast<char *>(item), static_cast<std::streamsize>(size)).good();
}

template <typename T> void write_item(std::ostream &file, const T *item, size_t size = sizeof(T))
{
    file.write(reinterpret_cast<const char *>(item), static_cast<std::streamsize>(size));
}

} // namespace

struct detour_set {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    int tile_count = 0;
    dtPolyRef corridor[MOST_STEPS];
    float path[MOST_STEPS][3];
    unsigned char path_flags[MOST_STEPS];
};

static bool begin(detour_set *set, const dtNavMeshParams &params)
{
    return dtStatusSucceed(set->mesh.init(&params)) &&
           dtStatusSucceed(set->query.init(&set->mesh, MOST_NODES));
}

static bool add(detour_set *set, unsigned char *data, int size)
{
    set->tile_count++;
    return dtStatusSucceed(set->mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr));
}

detour_set *detour_set_create(void)
{
    return new detour_set;
}

void detour_set_destroy(detour_set *set)
{
    delete set;
}

/* Recast lifts all detail by a layer, which is taken off again here. */
static std::vector<float> place_detail(const detour_tile &tile)
{
    std::vector<float> detail(3 * tile.baked->detail_vertex_count);
    for (size_t i = 0; i < detail.size(); i++) {
        double voxels = tile.baked->detail_vertices[i] - (i % 3 == 1 ? 0.5 : 0);
        detail[i] = static_cast<float>(tile.corner[i % 3] + voxels * tile.voxel_size);
    }
    return detail;
}

static dtNavMeshCreateParams plan_tile(const detour_tile &tile)
{
    const wp_recast_tile &baked = *tile.baked;
    dtNavMeshCreateParams plan = {};
    plan.verts = baked.vertices;
    plan.vertCount = static_cast<int>(baked.vertex_count);
    plan.polys = baked.polygons;
    plan.polyCount = static_cast<int>(baked.polygon_count);
    plan.nvp = WP_RECAST_SIDES;
    plan.detailMeshes = baked.details;
    plan.detailVertsCount = static_cast<int>(baked.detail_vertex_count);
    plan.detailTris = baked.detail_triangles;
    plan.detailTriCount = static_cast<int>(baked.detail_triangle_count);
    plan.tileX = tile.column;
    plan.tileY = tile.row;
    plan.cs = static_cast<float>(tile.voxel_size);
    plan.ch = plan.cs / 2;
    for (int i = 0; i < 3; i++) {
        double voxels = i == 1 ? tile.plan->layer_count / 2.0 : tile.plan->side;
        plan.bmin[i] = static_cast<float>(tile.corner[i]);
        plan.bmax[i] = static_cast<float>(tile.corner[i] + voxels * tile.voxel_size);
    }
    plan.walkableHeight = static_cast<float>(tile.plan->agent_height) * plan.ch;
    plan.walkableClimb = static_cast<float>(tile.plan->max_climb) * plan.ch;
    plan.walkableRadius = static_cast<float>(tile.radius);
    plan.buildBvTree = true;
    return plan;
}

bool detour_set_add(detour_set *set, const detour_tile *tile)
{
    dtNavMeshCreateParams plan = plan_tile(*tile);
    size_t count = std::max(tile->baked->polygon_count, static_cast<size_t>(tile->link_count));
    std::vector<unsigned short> flags(count, 1);
    std::vector<unsigned char> areas(count);
    std::vector<float> detail = place_detail(*tile);
    std::vector<float> ends;
    std::vector<float> reaches(count, 0.5F);
    std::vector<unsigned char> directions;
    std::vector<unsigned int> ids;
    for (const detour_link *link = tile->links; link < tile->links + tile->link_count; link++) {
        ends.insert(ends.end(), link->ends[0], link->ends[0] + 3);
        ends.insert(ends.end(), link->ends[1], link->ends[1] + 3);
        directions.push_back(static_cast<unsigned char>(link->is_two_way));
        ids.push_back(static_cast<unsigned int>(link - tile->links));
    }
    plan.polyFlags = plan.offMeshConFlags = flags.data();
    plan.polyAreas = plan.offMeshConAreas = areas.data();
    plan.detailVerts = detail.data();
    plan.offMeshConVerts = ends.data();
    plan.offMeshConRad = reaches.data();
    plan.offMeshConDir = directions.data();
    plan.offMeshConUserID = ids.data();
    plan.offMeshConCount = tile->link_count;

    float side = plan.bmax[0] - plan.bmin[0];
    dtNavMeshParams params = {{plan.bmin[0] - static_cast<float>(tile->column) * side, plan.bmin[1],
                               plan.bmin[2] - static_cast<float>(tile->row) * side},
                              side,
                              side,
                              MOST_TILES,
                              MOST_STEPS};
    unsigned char *data = nullptr;
    int size = 0;
    return (set->tile_count > 0 || begin(set, params)) &&
           dtCreateNavMeshData(&plan, &data, &size) && add(set, data, size);
}

bool detour_set_save(const detour_set *set, const char *path)
{
    std::ofstream file(path, std::ios::binary);
    set_header header = {SET_MAGIC, 1, set->tile_count, *set->mesh.getParams()};
    write_item(file, &header);
    for (int i = 0; i < set->tile_count; i++) {
        const dtMeshTile *tile = set->mesh.getTile(i);
        tile_header own = {set->mesh.getTileRef(tile), tile->dataSize};
        write_item(file, &own);
        write_item(file, tile->data, static_cast<size_t>(own.size));
    }
    return file.flush().good();
}

bool detour_set_load(detour_set *set, const char *path)
{
    std::ifstream file(path, std::ios::binary);
    set_header header = {};
    bool ok = read_item(file, &header) && header.magic == SET_MAGIC && begin(set, header.params);
    for (int i = 0; ok && i < header.tile_count; i++) {
        tile_header own = {};
        ok = read_item(file, &own);
        size_t size = static_cast<size_t>(own.size);
        auto *data = static_cast<unsigned char *>(dtAlloc(size, DT_ALLOC_PERM));
        ok = ok && read_item(file, data, size) && add(set, data, own.size);
    }
    return ok;
}

double detour_set_find(detour_set *set, const float from[3], const float to[3])
{
    const float reach[] = {0.01F, 0.5F, 0.01F};
    dtPolyRef ends[2] = {};
    int count = 0;
    set->query.findNearestPoly(from, reach, &set->filter, &ends[0], nullptr);
    set->query.findNearestPoly(to, reach, &set->filter, &ends[1], nullptr);
    if (set->query.findPath(ends[0], ends[1], from, to, &set->filter, set->corridor, &count,
                            MOST_STEPS) != DT_SUCCESS) {
        return -1;
    }
    set->query.findStraightPath(from, to, set->corridor, count, set->path[0], set->path_flags,
                                nullptr, &count, MOST_STEPS);
    double length = 0;
    for (int i = 1; i < count; i++) {
        bool is_link = (set->path_flags[i - 1] & DT_STRAIGHTPATH_OFFMESH_CONNECTION) != 0;
        length += (is_link ? dtVdist : dtVdist2D)(set->path[i - 1], set->path[i]);
    }
    return length;
}

double detour_set_distance(detour_set *set, const float point[3])
{
    const float reach[] = {1, 1, 1};
    int count = 0;
    set->query.queryPolygons(point, reach, &set->filter, set->corridor, &count, MOST_STEPS);
    float least = 1;
    for (int i = 0; i < count; i++) {
        float nearest[3];
        set->query.closestPointOnPoly(set->corridor[i], point, nearest, nullptr);
        least = std::min(least, dtVdist(point, nearest));
    }
    return least;
}
