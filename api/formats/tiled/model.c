#include "formats/tiled/model.h"

#include "base/assert.h"
#include "base/containers/sort.h"

void *wp_tiled_allocate(wp_tiled *map, size_t count, size_t size)
{
    size_t limit = map->import->limits->max_json_bytes;
    if (map->arena.total_bytes + count * size > limit) {
        wp_fail(map->problem, WP_TOO_LARGE,
                "the map takes over %zu bytes to read (--max-json-bytes)", limit);
        return NULL;
    }
    void *memory = wp_arena_allocate(&map->arena, count, size);
    wp_check_memory(map->problem, memory);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void wp_tiled_free(wp_tiled *map)
{
    wp_arena_free(&map->arena);
    WP_ARRAY_FREE(&map->tilesets);
    WP_ARRAY_FREE(&map->layers);
    WP_ARRAY_FREE(&map->templates);
    WP_ARRAY_FREE(&map->documents);
}

int wp_tiled_compare_tiles(const void *a, const void *b)
{
    uint32_t first = ((const wp_tiled_tile *)a)->id;
    uint32_t second = ((const wp_tiled_tile *)b)->id;
    return (first > second) - (first < second);
}

wp_tiled_picture wp_tiled_picture_in(const wp_tileset_use *uses, size_t count, uint32_t gid)
{
    uint32_t id = gid & WP_TILED_ID;
    size_t low = 0;
    WP_LOWER_BOUND(low, count, uses[low].first_gid <= id);
    if (id == 0 || low == 0) {
        return (wp_tiled_picture){id == 0 ? 0 : gid};
    }
    const wp_tileset *tileset = uses[low - 1].tileset;
    wp_tiled_tile sought = {.id = id - uses[low - 1].first_gid};
    return (wp_tiled_picture){gid, tileset,
                              bsearch(&sought, tileset->tiles, tileset->tile_count, sizeof sought,
                                      wp_tiled_compare_tiles)};
}

wp_tiled_picture wp_tiled_picture_of(const wp_tiled *map, uint32_t gid)
{
    return wp_tiled_picture_in(map->tilesets.items, map->tilesets.count, gid);
}

bool wp_tiled_next_tile(wp_tiled_cursor *cursor)
{
    for (; cursor->chunk < cursor->layer->chunk_count; cursor->chunk++, cursor->y = 0) {
        const wp_tiled_chunk *chunk = &cursor->layer->chunks[cursor->chunk];
        for (; cursor->y < chunk->height; cursor->y++, cursor->x = 0) {
            WP_ASSERT(chunk->gids);
            const uint32_t *row = chunk->gids + cursor->y * chunk->width;
            size_t x = cursor->x;
            while (x < chunk->width && (row[x] & WP_TILED_ID) == 0) {
                x++;
            }
            if (x == chunk->width) {
                continue;
            }
            if (row[x] != cursor->picture.gid) {
                cursor->picture = wp_tiled_picture_of(cursor->map, row[x]);
            }
            cursor->cell =
                (wp_cell){chunk->first.x + (int32_t)x, chunk->first.y + (int32_t)cursor->y};
            cursor->x = x + 1;
            return true;
        }
    }
    return false;
}
