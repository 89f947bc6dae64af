#include "formats/tiled/data.h"

#include <ctype.h>

#include "formats/packing/base64.h"
#include "formats/packing/inflate.h"

static size_t cell_count_of(const wp_tiled_chunk *chunk)
{
    return chunk->width * chunk->height;
}

static bool check_count(wp_tiled *map, const wp_tiled_chunk *chunk, size_t count)
{
    return count == cell_count_of(chunk) ||
           wp_part_fail(chunk->source, map->problem, "expected %zu x %zu tiles, found %zu",
                        chunk->width, chunk->height, count);
}

static bool allocate_ids(wp_tiled *map, wp_tiled_chunk *chunk)
{
    chunk->gids = wp_arena_allocate(&map->import->scratch, cell_count_of(chunk), sizeof(uint32_t));
    return wp_check_memory(map->problem, chunk->gids);
}

/* <tile> elements, or a JSON list. */
static bool read_list(wp_tiled *map, wp_tiled_chunk *chunk)
{
    wp_parts tiles = wp_parts_of(chunk->source, "data", "tile");
    if (!check_count(map, chunk, wp_parts_count(tiles)) || !allocate_ids(map, chunk)) {
        return false;
    }
    for (uint32_t *gid = chunk->gids; wp_parts_next(&tiles); gid++) {
        json_t *value = tiles.item.json;
        double number = json_number_value(value);
        if (!value) {
            *gid = (uint32_t)wp_part_integer(tiles.item, "gid", INT32_MIN, UINT32_MAX, 0,
                                             map->problem);
        } else if (json_is_number(value) && number >= INT32_MIN && number <= UINT32_MAX &&
                   number == floor(number)) {
            *gid = (uint32_t)(int64_t)number;
        } else {
            return wp_import_fail_expected(map->import, "a tile's id", value);
        }
    }
    return wp_tiled_is_ok(map);
}

static bool is_separator(char character)
{
    return character == ',' || isspace((unsigned char)character);
}

static bool read_csv(wp_tiled *map, wp_tiled_chunk *chunk, wp_text text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++) {
        count += !is_separator(text.bytes[i]) && (i == 0 || is_separator(text.bytes[i - 1]));
    }
    if (!check_count(map, chunk, count) || !allocate_ids(map, chunk)) {
        return false;
    }
    const char *at = text.bytes;
    for (size_t i = 0; i < count; i++) {
        while (is_separator(*at)) {
            at++;
        }
        const char *start = at;
        uint64_t gid = 0;
        for (; isdigit((unsigned char)*at) && gid <= UINT32_MAX; at++) {
            gid = 10 * gid + (uint64_t)(*at - '0');
        }
        if (gid > UINT32_MAX || (*at != '\0' && !is_separator(*at))) {
            wp_text found = {start, strcspn(start, ", \t\r\n")};
            return wp_part_fail(chunk->source, map->problem,
                                "expected a tile's id in column %zu of row %zu, found \"%.*s\"",
                                i % chunk->width, i / chunk->width, wp_shown_length(found), start);
        }
        chunk->gids[i] = (uint32_t)gid;
    }
    return true;
}

/* `bytes` has room for three quarters of the text. */
static bool from_base64(wp_tiled *map, wp_part source, wp_text text, char *bytes, size_t *count)
{
    size_t length = wp_read_base64(text, bytes, count);
    return length == text.length ||
           wp_part_fail(source, map->problem, "expected base64, found \"%.20s\"",
                        text.bytes + length);
}

static bool unpack(wp_tiled *map, wp_tiled_chunk *chunk, wp_text bytes)
{
    static const char *const methods[] = {
        [WP_GZIP] = "gzip", [WP_ZLIB] = "zlib", [WP_ZSTD] = "zstd"};
    size_t size = cell_count_of(chunk) * sizeof *chunk->gids;
    if (chunk->compression[0] == '\0') {
        return check_count(map, chunk, bytes.length / sizeof *chunk->gids) &&
               allocate_ids(map, chunk) && memcpy(chunk->gids, bytes.bytes, size);
    }
    for (size_t i = 0; i < WP_COUNT(methods); i++) {
        if (strcmp(chunk->compression, methods[i]) == 0) {
            return allocate_ids(map, chunk) &&
                   wp_inflate_exactly(map->import, (wp_compression)i, bytes, chunk->gids, size);
        }
    }
    return wp_part_fail(chunk->source, map->problem,
                        "expected the compression gzip, zlib or zstd, found \"%.40s\"",
                        chunk->compression);
}

static bool read_base64(wp_tiled *map, wp_tiled_chunk *chunk, wp_text text)
{
    char *bytes = wp_allocate(text.length / 4 + 1, 3);
    size_t count = 0;
    bool ok = bytes ? from_base64(map, chunk->source, text, bytes, &count) &&
                          unpack(map, chunk, (wp_text){bytes, count})
                    : wp_check(map->problem, WP_NO_MEMORY);
    wp_free(bytes);
    return ok;
}

/* A chunk's encoded text. Its `bytes` is NULL if the tiles are a list instead. */
static wp_text text_of(const wp_tiled_chunk *chunk)
{
    json_t *data = json_object_get(chunk->source.json, "data");
    return chunk->source.xml && chunk->encoding[0] != '\0'
               ? chunk->source.xml->text
               : (wp_text){json_string_value(data), json_string_length(data)};
}

static bool decode_chunk(wp_tiled *map, wp_tiled_chunk *chunk)
{
    wp_text text = text_of(chunk);
    if (!text.bytes) {
        return read_list(map, chunk);
    }
    if (strcmp(chunk->encoding, "csv") == 0) {
        return read_csv(map, chunk, text);
    }
    return strcmp(chunk->encoding, "base64") == 0
               ? read_base64(map, chunk, text)
               : wp_part_fail(chunk->source, map->problem,
                              "expected the encoding csv or base64, found \"%.40s\"",
                              chunk->encoding);
}

static bool check_unpacked_size(wp_tiled *map)
{
    wp_import *import = map->import;
    size_t left = import->limits->max_unpacked_bytes - import->unpacked_bytes;
    uint64_t bytes = 0;
    for (size_t i = 0; i < map->layers.count; i++) {
        const wp_tiled_layer *layer = &map->layers.items[i];
        for (size_t j = 0; j < layer->chunk_count && bytes <= left; j++) {
            const wp_tiled_chunk *chunk = &layer->chunks[j];
            bytes += chunk->compression[0] != '\0' ? cell_count_of(chunk) * sizeof(uint32_t) : 0;
        }
    }
    return bytes <= left || wp_count_unpacked(import, bytes);
}

bool wp_tiled_decode(wp_tiled *map)
{
    if (!check_unpacked_size(map)) {
        return false;
    }
    for (size_t i = 0; i < map->layers.count; i++) {
        const wp_tiled_layer *layer = &map->layers.items[i];
        for (size_t j = 0; j < layer->chunk_count; j++) {
            if (!decode_chunk(map, &layer->chunks[j])) {
                return wp_fail_in_layer(map->problem, layer->name.path);
            }
        }
    }
    return true;
}
