/* A saved Detour mesh: the tile set ("MSET") of Recast's demo, little-endian.
 *
 * After the set's header, each tile has a reference, its size, and then what DetourNavMesh.h
 * describes: a header and eight arrays. References take 4 or 8 bytes, which only the place of the
 * first tile tells. The saved links and the bounding tree are not read, and no count or index is
 * trusted. */
#include <stdio.h>

#include "formats/reading/level.h"
#include "level/detour_tiles.h"

/* Detour joins tiles whose borders are this near. */
#define BORDER_SLACK 0.01

enum {
    SET_HEADER_BYTES = 40,
    SET_VERSION = 1,
    TILE_VERSION = 7,
    MOST_HALF_EDGES = 6,
    PORTAL_BIT = 0x8000,
    AREA_BITS = 0x3F,
    ID_BYTES = 32
};

/* These are laid out as in the file. */

typedef struct tile_header {
    char magic[4];
    uint32_t version;
    int32_t place[3];
    uint32_t user_id;
    uint32_t polygon_count, vertex_count, link_count;
    uint32_t detail_count, detail_vertex_count, detail_triangle_count;
    uint32_t node_count, connection_count, first_connection;
    float agent_height, agent_radius, max_climb;
    float bounds[7];
} tile_header;

typedef struct saved_polygon {
    uint32_t first_link;
    uint16_t vertices[MOST_HALF_EDGES];
    uint16_t neighbours[MOST_HALF_EDGES]; /* counted from 1; or PORTAL_BIT and twice a wp_facing */
    uint16_t flags;
    uint8_t half_edge_count;
    uint8_t area; /* any bit above AREA_BITS makes it a stand-in for a connection */
} saved_polygon;

typedef struct saved_detail {
    uint32_t first_vertex, first_triangle;
    uint8_t vertex_count, triangle_count;
} saved_detail;

typedef struct saved_connection {
    float ends[2][3];
    float radius;
    uint16_t polygon;
    uint8_t is_two_way; /* its lowest bit */
    uint8_t half_edge;
    uint32_t user_id;
} saved_connection;

_Static_assert(sizeof(tile_header) == 100 && sizeof(saved_polygon) == 32 &&
                   sizeof(saved_detail) == 12 && sizeof(saved_connection) == 36,
               "these are copied from the file");

enum {
    VERTICES,
    POLYGONS,
    LINKS,
    DETAILS,
    DETAIL_VERTICES,
    DETAIL_TRIANGLES,
    NODES,
    CONNECTIONS,
    ARRAY_COUNT
};

typedef struct saved_array {
    const char *name; /* of one item */
    size_t count;
    size_t item_bytes;
    const char *bytes;
} saved_array;

typedef struct reader {
    wp_import *import;
    size_t reference_bytes;
    wp_tiles tiles;
    wp_keyed_list user_ids; /* of the links */
    size_t blocked_count;
    /* The members below describe the current tile. */
    uint32_t tile;
    saved_array arrays[ARRAY_COUNT];
    uint32_t first_vertex;
    uint32_t first_face;
    size_t triangles_left;
} reader;

/* Describes any other kind of Detour file, for an error message. Returns NULL if the file is none
 * of them. A little-endian file has the letters of its magic number backwards. */
static const char *other_kind_of(wp_text file)
{
    if (wp_starts_with(file, "TEST") || wp_starts_with(file, "TSET")) {
        return "a tile cache (TSET), which has no polygons yet: build its tiles and save the mesh";
    }
    if (wp_starts_with(file, "VAND") || wp_starts_with(file, "DNAV")) {
        return "a single tile (DNAV): add it to a dtNavMesh and save that";
    }
    return wp_starts_with(file, "MSET") ? "a big-endian one" : NULL;
}

/* A version number follows the magic number. Its zero bytes distinguish the file from text. */
static bool recognises(const wp_sample *sample)
{
    wp_text file = sample->content;
    return file.length >= 8 && (wp_starts_with(file, "TESM") || other_kind_of(file)) &&
           memchr(file.bytes + 4, '\0', 4);
}

static uint32_t word_at(wp_text text, size_t offset)
{
    uint32_t word = 0;
    memcpy(&word, text.bytes + offset, sizeof word);
    return word;
}

static bool check_memory(const reader *r, bool has_memory)
{
    return wp_check_memory(r->import->problem, has_memory);
}

static bool fail(const reader *r, const char *what)
{
    return wp_fail(r->import->problem, WP_INVALID_MAP, "tile %u, counting from 0, %s", r->tile,
                   what);
}

static bool read_item(const reader *r, size_t array, size_t index, void *item)
{
    const saved_array *saved = &r->arrays[array];
    if (index >= saved->count) {
        return wp_fail(r->import->problem, WP_INVALID_MAP,
                       "tile %u, counting from 0, refers to %s %zu but has only %zu", r->tile,
                       saved->name, index, saved->count);
    }
    memcpy(item, saved->bytes + index * saved->item_bytes, saved->item_bytes);
    return true;
}

/* The shortest decimal that is saved as this float: 0.3, and not 0.30000001192. */
static double as_decimal(float value)
{
    double power = 1;
    for (int digits = 0; digits < 12; digits++) {
        double decimal = rint(value * power) / power;
        if ((float)decimal == value) {
            return decimal;
        }
        power *= 10;
    }
    return value;
}

/* In the file, y is always up. */
static bool to_position(const reader *r, const float saved[3], wp_position *position)
{
    *position = (wp_position){{as_decimal(saved[0]), as_decimal(saved[2])}, as_decimal(saved[1])};
    return (isfinite(saved[0]) && isfinite(saved[1]) && isfinite(saved[2])) ||
           fail(r, "has a coordinate that is not a number");
}

static bool read_position(const reader *r, size_t array, size_t index, wp_position *position)
{
    float saved[3] = {0};
    return read_item(r, array, index, saved) && to_position(r, saved, position);
}

static bool is_ground(const saved_polygon *polygon)
{
    return polygon->area <= AREA_BITS && polygon->flags != 0;
}

static bool find_terrain(const reader *r, const saved_polygon *polygon, wp_terrain *terrain)
{
    char name[4];
    snprintf(name, sizeof name, "%d", polygon->area & AREA_BITS);
    return wp_import_terrain(r->import, name, 1, terrain);
}

static bool read_half_edge(reader *r, const saved_polygon *polygon, size_t half_edge)
{
    wp_faces *faces = &r->tiles.faces;
    uint16_t beyond = polygon->neighbours[half_edge];
    wp_face_corner corner = {r->first_vertex + polygon->vertices[half_edge], WP_NONE};
    float vertex[3];
    if (!read_item(r, VERTICES, polygon->vertices[half_edge], vertex)) {
        return false;
    }
    if (beyond & PORTAL_BIT) {
        wp_portal portal = {(uint32_t)faces->corners.count, (uint32_t)faces->ends.count, r->tile,
                            (wp_facing)(beyond / 2 % 4)};
        if (!check_memory(r, WP_PUSH(&r->tiles.portals, portal))) {
            return false;
        }
    } else if (beyond > 0) {
        saved_polygon other = {0};
        if (!read_item(r, POLYGONS, beyond - 1U, &other)) {
            return false;
        }
        corner.neighbour = is_ground(&other) ? r->first_face + beyond - 1 : WP_NONE;
    }
    return check_memory(r, WP_PUSH(&faces->corners, corner));
}

/* A triangle's corners count the polygon's own vertices, and then those of its detail. */
static bool read_detail_triangle(reader *r, const saved_polygon *polygon,
                                 const saved_detail *detail, size_t index)
{
    wp_faces *faces = &r->tiles.faces;
    uint8_t corners[4] = {0};
    wp_detail_triangle detail_triangle = {0};
    bool ok = read_item(r, DETAIL_TRIANGLES, detail->first_triangle + index, corners);
    for (size_t i = 0; ok && i < 3; i++) {
        if (corners[i] < polygon->half_edge_count) {
            detail_triangle.corners[i] =
                wp_position_at(faces->vertices.items, faces->heights.items,
                               r->first_vertex + polygon->vertices[corners[i]]);
        } else {
            size_t vertex = (size_t)detail->first_vertex + corners[i] - polygon->half_edge_count;
            ok = read_position(r, DETAIL_VERTICES, vertex, &detail_triangle.corners[i]);
        }
    }
    return ok && check_memory(r, WP_PUSH(&faces->detail_triangles, detail_triangle));
}

static bool read_detail(reader *r, const saved_polygon *polygon, size_t index)
{
    saved_detail detail = {0};
    bool ok = r->arrays[DETAILS].count == 0 || read_item(r, DETAILS, index, &detail);
    if (detail.triangle_count > r->triangles_left) {
        return fail(r, "has polygons with more detail triangles than it holds");
    }
    r->triangles_left -= detail.triangle_count;
    for (size_t i = 0; ok && i < detail.triangle_count; i++) {
        ok = read_detail_triangle(r, polygon, &detail, i);
    }
    return ok &&
           check_memory(r, detail.triangle_count > 0 || wp_tiles_add_fan(&r->tiles) == WP_OK) &&
           wp_import_check_triangle_count(r->import, r->tiles.faces.detail_triangles.count);
}

/* A polygon that is not ground becomes a face with no corners, so that the others keep their
 * indices. */
static bool read_polygon(reader *r, size_t index)
{
    wp_faces *faces = &r->tiles.faces;
    saved_polygon polygon = {0};
    wp_terrain terrain = 0;
    bool ok = read_item(r, POLYGONS, index, &polygon);
    r->blocked_count += polygon.flags == 0;
    if (is_ground(&polygon)) {
        ok = (polygon.half_edge_count >= 3 && polygon.half_edge_count <= MOST_HALF_EDGES)
                 ? find_terrain(r, &polygon, &terrain)
                 : fail(r, "has a polygon that does not have 3 to 6 sides");
        for (size_t i = 0; ok && i < polygon.half_edge_count; i++) {
            ok = read_half_edge(r, &polygon, i);
        }
    }
    return ok &&
           check_memory(r, WP_PUSH(&faces->ends, (uint32_t)faces->corners.count) &&
                               WP_PUSH(&faces->terrains, terrain)) &&
           (!is_ground(&polygon) || read_detail(r, &polygon, index)) &&
           check_memory(
               r, WP_PUSH(&faces->detail_triangle_ends, (uint32_t)faces->detail_triangles.count));
}

static bool read_connection(reader *r, size_t index)
{
    wp_description *level = &r->import->description;
    saved_connection saved = {0};
    saved_polygon polygon = {0};
    if (!read_item(r, CONNECTIONS, index, &saved) ||
        !read_item(r, POLYGONS, saved.polygon, &polygon)) {
        return false;
    }
    if (polygon.flags == 0) {
        return true;
    }
    wp_point *ends = wp_arena_allocate(&level->arena, 2, sizeof *ends);
    wp_ring *ring = wp_arena_allocate(&level->arena, 1, sizeof *ring);
    if (!ends || !ring) {
        return check_memory(r, false);
    }
    *ring = (wp_ring){ends, 2};
    wp_shape link = {WP_SHAPE_POLYGON,
                     .rings = ring,
                     .ring_count = 1,
                     .cost = NAN,
                     .is_directed = !(saved.is_two_way & 1),
                     .has_heights = true};
    for (size_t i = 0; i < 2; i++) {
        wp_position end;
        if (!to_position(r, saved.ends[i], &end)) {
            return false;
        }
        ends[i] = end.point;
        link.heights[i] = end.height;
    }
    return find_terrain(r, &polygon, &link.terrain) &&
           wp_import_check_vertex_count(r->import, 2 * level->links.count) &&
           check_memory(
               r, WP_PUSH(&r->user_ids, (wp_keyed){saved.user_id, (uint32_t)level->links.count}) &&
                      WP_PUSH(&level->link_reaches, saved.radius > 0 ? saved.radius : 0) &&
                      WP_PUSH(&level->links, link));
}

static bool find_arrays(reader *r, const tile_header *header, wp_text tile)
{
    const saved_array arrays[ARRAY_COUNT] = {
        {"vertex", header->vertex_count, 3 * sizeof(float)},
        {"polygon", header->polygon_count, sizeof(saved_polygon)},
        {"link", header->link_count, r->reference_bytes + 8},
        {"detail mesh", header->detail_count, sizeof(saved_detail)},
        {"detail vertex", header->detail_vertex_count, 3 * sizeof(float)},
        {"detail triangle", header->detail_triangle_count, 4},
        {"node", header->node_count, 16},
        {"connection", header->connection_count, sizeof(saved_connection)}};
    size_t offset = sizeof *header;
    for (size_t i = 0; i < ARRAY_COUNT && offset <= tile.length; i++) {
        r->arrays[i] = arrays[i];
        r->arrays[i].bytes = tile.bytes + offset;
        offset += arrays[i].count * arrays[i].item_bytes;
    }
    return offset == tile.length || fail(r, "does not have the size that its counts come to");
}

/* The agent's size is read from the first tile, and applies to all tiles. */
static bool read_agent(reader *r, const tile_header *header)
{
    const wp_argument *height = &r->import->options->agent_height;
    const float sizes[] = {header->agent_height, header->agent_radius, header->max_climb};
    for (size_t i = 0; i < WP_COUNT(sizes); i++) {
        if (!(sizes[i] >= 0 && sizes[i] <= 1e9)) {
            return fail(r, "has an agent whose height, radius or climb is not from 0 to 1e9");
        }
    }
    r->tiles.max_climb = header->max_climb;
    double saved_height = sizes[0] > 1e-6 ? as_decimal(sizes[0]) : WP_DEFAULT_AGENT_HEIGHT;
    r->tiles.faces.agent =
        (wp_agent_params){wp_number_or(height, saved_height), as_decimal(header->agent_radius)};
    return true;
}

static bool read_tile(reader *r, wp_text tile)
{
    wp_faces *faces = &r->tiles.faces;
    tile_header header;
    if (tile.length < sizeof header || !wp_starts_with(tile, "VAND")) {
        return fail(r, "does not begin with a Detour header");
    }
    memcpy(&header, tile.bytes, sizeof header);
    r->first_vertex = (uint32_t)faces->vertices.count;
    r->first_face = (uint32_t)faces->ends.count;
    r->triangles_left = header.detail_triangle_count;
    bool ok = (header.version == TILE_VERSION || fail(r, "is not of Detour's version 7")) &&
              find_arrays(r, &header, tile) && (r->tile > 0 || read_agent(r, &header)) &&
              wp_import_check_vertex_count(r->import, faces->vertices.count + header.vertex_count);
    for (size_t i = 0; ok && i < header.vertex_count; i++) {
        wp_position vertex = {0};
        ok = read_position(r, VERTICES, i, &vertex) &&
             check_memory(r, WP_PUSH(&faces->vertices, vertex.point) &&
                                 WP_PUSH(&faces->heights, vertex.height));
    }
    for (size_t i = 0; ok && i < header.polygon_count; i++) {
        ok = read_polygon(r, i);
    }
    for (size_t i = 0; ok && i < header.connection_count; i++) {
        ok = read_connection(r, i);
    }
    return ok;
}

static bool read_tiles(reader *r)
{
    wp_text rest = r->import->content;
    if (rest.length < SET_HEADER_BYTES || !wp_starts_with(rest, "TESM") ||
        word_at(rest, 4) != SET_VERSION) {
        const char *found = other_kind_of(rest);
        return wp_fail(r->import->problem, WP_INVALID_MAP,
                       "expected a little-endian Detour tile set (MSET) of version 1%s%s",
                       found ? ", found " : "", found ? found : "");
    }
    uint32_t count = word_at(rest, 8);
    rest = wp_text_after(rest, SET_HEADER_BYTES);
    r->reference_bytes = rest.length > 8 && wp_starts_with(wp_text_after(rest, 8), "VAND") ? 4 : 8;
    size_t header_bytes = 2 * r->reference_bytes;
    for (r->tile = 0; r->tile < count; r->tile++) {
        size_t size = rest.length < header_bytes ? SIZE_MAX : word_at(rest, r->reference_bytes);
        if (size == SIZE_MAX || size > rest.length - header_bytes) {
            return fail(r, "is cut short. curl -d spoils a binary file: use curl -T FILE");
        }
        if (!read_tile(r, (wp_text){rest.bytes + header_bytes, size})) {
            return false;
        }
        rest = wp_text_after(rest, header_bytes + size);
    }
    return count > 0 || wp_fail(r->import->problem, WP_INVALID_MAP, "the tile set has no tiles");
}

/* A link is named for its connection's user id. Those need not differ, so repeats are counted. */
static bool name_links(reader *r)
{
    wp_description *level = &r->import->description;
    const wp_keyed *ids = r->user_ids.items;
    wp_sort_keyed(r->user_ids.items, r->user_ids.count);
    for (size_t i = 0, repeats = 0; i < r->user_ids.count; i++) {
        char *id = wp_arena_allocate(&level->arena, ID_BYTES, 1);
        if (!id) {
            return check_memory(r, false);
        }
        repeats = i > 0 && ids[i].key == ids[i - 1].key ? repeats + 1 : 0;
        int length = snprintf(id, ID_BYTES, "offmesh-%u", (uint32_t)ids[i].key);
        if (repeats > 0) {
            snprintf(id + length, ID_BYTES - (size_t)length, "-%u", (uint32_t)repeats);
        }
        level->links.items[ids[i].item].id = id;
    }
    return true;
}

static bool read_detour(wp_import *import)
{
    reader r = {import, .tiles.slack = BORDER_SLACK};
    wp_import_begin_level(import);
    import->description.has_faces = true;
    bool ok = wp_import_terrains(import, "", "") && read_tiles(&r) && name_links(&r) &&
              wp_check(import->problem, wp_tiles_join(&r.tiles, &import->description.faces));
    wp_import_set_rule(import, "%u tiles with %zu-bit references; %zu polygons with no flags block",
                       r.tile, 8 * r.reference_bytes, r.blocked_count);
    wp_tiles_free(&r.tiles);
    WP_ARRAY_FREE(&r.user_ids);
    return ok;
}

const wp_format wp_detour_format = {
    .name = "detour",
    .extensions = ".bin .navmesh",
    .syntax = WP_SYNTAX_BINARY,
    .options = "up agent_height",
    .recognises = recognises,
    .read = read_detour,
};
