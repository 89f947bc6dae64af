/* The readers of files, when memory runs out and when bytes are damaged. */
#include <stdlib.h>
#include <zlib.h>

#include "base/random.h"
#include "formats/format.h"
#include "formats/options.h"
#include "formats/packing/archive.h"
#include "formats/packing/unpacking.h"
#include "harness.h"
#include "shortage.h"

#define TEXT(literal)                                                                              \
    {                                                                                              \
        (literal), sizeof(literal) - 1                                                             \
    }

/* A black pixel and a white one. */
#define PNG                                                                                        \
    "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\2\0\0\0\1\x08\0\0\0\0\xD1\x49\x20\x56"                    \
    "\0\0\0\x0BIDAT\x78\x9C\x63\x60\xF8\x0F\0\1\2\1\0\x42\xBE\xBC\x68"

static const wp_file ros_files[] = {
    {"a.png", TEXT(PNG)},
    {"a.yaml", TEXT("image: a.png\nresolution: 2\norigin: [0, 0, 0]\n")},
    {"b.json", TEXT("{}")},
};

static const wp_file tiled_files[] = {
    {"a.tmx", TEXT("<map width='2' height='2' tilewidth='8' tileheight='8' orientation='hexagona"
                   "l' hexsidelength='4' infinite='1'><tileset firstgid='1' source='a.tsx'/><til"
                   "eset firstgid='9' source='none'/><group offsetx='3'><objectgroup name='walls"
                   "'><object template='a.tx' y='9'/><object template='a.tx'/><object><polyline "
                   "points='0,0 9,9 1,0'/></object></objectgroup></group><layer><data encoding='"
                   "csv'><chunk x='-1' width='2' height='1'>1,2</chunk></data></layer></map>")},
    {"a.tsx", TEXT("<tileset><tile id='0'><properties><property name='cost' value='2'/></propert"
                   "ies><objectgroup><object width='3' height='2'><ellipse/></object></objectgro"
                   "up></tile></tileset>")},
    {"a.tx", TEXT("{\"tileset\":{\"source\":\"a.tsx\"},\"object\":{\"name\":\"a\",\"gid\":1}}")},
};

static const wp_text samples[] = {
    TEXT("{\"width\":2,\"height\":1,\"tilewidth\":8,\"tileheight\":8,\"tilesets\":[{\"tiles\":[{\"i"
         "d\":0,\"objectgroup\":{\"objects\":[{\"polygon\":[{\"x\":1},{\"y\":4},{}]}]}}]}],\"layer"
         "s\":[{\"encoding\":\"base64\",\"compression\":\"zlib\",\"data\":\"eJxjZGBgYAJiAAAYAAQ=\"}"
         ",{\"data\":[1,0]}]}"),
    TEXT("<map width='2' height='1' tilewidth='8' tileheight='8'><layer name='walls'><"
         "data><tile gid='1'/><tile/></data></layer><objectgroup name='walls'><object "
         "x='8' width='9' height='9' rotation='5'/></objectgroup></map>"),
    TEXT(
        "{\"defs\":{\"layers\":[{\"uid\":1,\"intGridValues\":[{\"value\":1,\"identifier\":\"a\"}]}]"
        "},\"levels\":[{\"layerInstances\":[{\"__type\":\"IntGrid\",\"layerDefUid\":1,\"__cWid\":"
        "3,\"__cHei\":1,\"__gridSize\":8,\"intGridCsv\":[0,1,2]}]}]}"),
    TEXT("{\"rows\":[\".a\"],\"legend\":{\"a\":\"mud\"},\"costs\":{\"mud\":2}}"),
    TEXT("type octile\nheight 1\nwidth 2\nmap\n.T\n"),
    TEXT("mesh 3 4 1 0 0 4 0 1 1 0 4 1 4 1 2 3 4 0 0 0 0"),
    /* A level with a T-junction that noise has put inside the long side. */
    TEXT("{\"vertices\":[[0,0,0],[4,0,0],[4,0,4],[3.999999,0,2],[8,1,0],[4.000001,0,0]],"
         "\"polygons\":[[0,1,2],[5,4,3]]}"),
    /* It is longer than a tile. */
    TEXT("v 0 0 0\nv 0 0 1\nv 24 1 1\nv 24 1 0\nv 12 0.5 0.1\nf 1 2 3 4 5\n"),
    TEXT(PNG),
    TEXT("P2 2 2 9 0 9 9 0"),
    TEXT("P6 1 1 255 abc"),
    TEXT("\xFF\xFE.\0#\0\n\0"),
    TEXT("Title\n.#\n..\n"),
    TEXT("Title\n,a,b\nx,0,\"1\"\ny,,0.0\n"),
    TEXT("\x28\xB5\x2F\xFD\0\x58\x19\0\0.#\n"),
    TEXT("{\"type\":\"FeatureCollection\",\"features\":[{\"type\":\"Feature\",\"id\":1,"
         "\"properties\":{\"role\":\"obstacle\"},\"geometry\":{\"type\":\"MultiPolygon\","
         "\"coordinates\":[[[[0,0],[1,0],[0,1]]],[[[5,0],[6,0],[5,1]]]]}},"
         "{\"type\":\"GeometryCollection\",\"geometries\":[{\"type\":\"MultiPolygon\","
         "\"coordinates\":[[[[0,0],[4,0],[0,4]]],[[[5,0],[9,0],[5,4]]]]}]}]}"),
};

#define ONE 0x3F800000 /* as a float */

/* A tile set with one triangle, and a connection across it. */
/* clang-format off */
static const uint32_t detour_words[] = {
    0x4D534554, 1, 1, 0, 0, 0, 0, 0, 0, 0,                  /* the set */
    1, 204,                                                 /* the tile's reference and size */
    0x444E4156, 7, 0, 0, 0, 0, 1, 3, 0, 0, 0, 0, 0, 1, 1,   /* its place and counts */
    ONE, 0, 0, 0, 0, 0, 0, 0, 0, 0,                         /* its agent and bounds */
    0, 0, 0, 0, 0, ONE, ONE, 0, 0,                          /* vertices */
    0, 0x10000, 2, 0, 0, 0, 0, 0x30001,                     /* the polygon */
    0, 0, 0, ONE, 0, 0, ONE, 0x10000, 7,                    /* the connection */
};
/* clang-format on */

static wp_code read_map(wp_text content, const wp_format **format)
{
    static const wp_fields fields = {{WP_FILE_FIELDS}};
    wp_limits limits = wp_default_limits();
    limits.max_grid_cells = limits.max_unpacked_bytes = 1 << 16;
    wp_upload_request options = {0};
    wp_arena arena = {0};
    wp_problem problem = {0};
    wp_import import = {content, &options, &arena, &limits, &problem};
    bool ok = wp_fields_complete(&fields, &options, &problem) && wp_import_open(&import);
    *format = import.format;
    ok = ok && wp_import_read(&import);
    REQUIRE(ok == (problem.code == WP_NO_PROBLEM), "a failure and its problem disagree");
    wp_import_free(&import);
    wp_arena_free(&arena);
    return problem.code;
}

static void for_each_sample(void (*check)(wp_text content))
{
    wp_json_setup();
    for (size_t i = 0; i < WP_COUNT(samples); i++) {
        check(samples[i]);
    }
    check((wp_text){(const char *)detour_words, sizeof detour_words});
    wp_writer tar = {0};
    ck_assert(wp_write_archive(&tar, tiled_files, WP_COUNT(tiled_files), &(wp_problem){0}));
    check(wp_writer_text(&tar));
    wp_writer_rewind(&tar, 0);
    ck_assert(wp_write_archive(&tar, ros_files, WP_COUNT(ros_files), &(wp_problem){0}));
    check(wp_writer_text(&tar));

    char gzip[1024];
    z_stream stream = {.next_in = (Bytef *)tar.bytes.items,
                       .avail_in = (uInt)tar.bytes.count,
                       .next_out = (Bytef *)gzip,
                       .avail_out = sizeof gzip};
    ck_assert_int_eq(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, 0), Z_OK);
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    check((wp_text){gzip, stream.total_out});
    deflateEnd(&stream);
    wp_writer_free(&tar);
}

static void upload_without_memory(wp_text content)
{
    fail_each_allocation((shortage){"..\n", "PUT /m", .file = content});
}

TEST(uploads_of_each_format_fail_cleanly_without_memory)
{
    for_each_sample(upload_without_memory);
}

static unsigned formats_read;

static void note_format(wp_text content)
{
    const wp_format *format = NULL;
    ck_assert_int_eq(read_map(content, &format), WP_NO_PROBLEM);
    for (size_t i = 0; wp_format_at(i); i++) {
        formats_read |= (unsigned)(wp_format_at(i) == format) << i;
    }
}

TEST(each_format_has_a_sample)
{
    for_each_sample(note_format);
    for (size_t i = 0; wp_format_at(i); i++) {
        REQUIRE(formats_read >> i & 1, "%s has no sample", wp_format_names[i]);
    }
}

/* Each copy has a block of its own, so that a sanitizer sees a read past its end. */
static void damage(wp_text content)
{
    wp_random random = {content.length};
    for (unsigned round = 0; round < test_rounds(300); round++) {
        uint32_t length = (uint32_t)content.length;
        length -= round % 2 ? wp_random_below(&random, length) : 0;
        char *copy = malloc(length);
        ck_assert_ptr_nonnull(copy);
        memcpy(copy, content.bytes, length);
        for (unsigned i = 0; i < round % 4; i++) {
            copy[wp_random_below(&random, length)] =
                content.bytes[wp_random_below(&random, length)];
        }
        wp_code code = read_map((wp_text){copy, length}, &(const wp_format *){NULL});
        REQUIRE(code != WP_OVERLOADED, "round %u is not told as the file's fault", round);
        free(copy);
    }
}

TEST(damaged_files_are_read_or_refused)
{
    for_each_sample(damage);
}

TEST(packing_a_map_without_memory_fails_cleanly)
{
    wp_limits limits = wp_default_limits();
    bool has_failed = true;
    for (size_t nth = 1; has_failed; nth++) {
        wp_writer tar = {0};
        wp_problem problem = {0};
        wp_memory_fail_at(nth);
        bool ok = wp_pack_with_companions(ros_files[0], ros_files + 1, 2, &limits, &tar, &problem);
        has_failed = wp_memory_fail_at(0) == 0;
        wp_text text = wp_writer_text(&tar);
        REQUIRE(ok ? memmem(text.bytes, text.length, "a.yaml", 6) &&
                         !memmem(text.bytes, text.length, "b.json", 6)
                   : has_failed && problem.code == WP_OVERLOADED,
                "a wrong archive when allocation %zu fails", nth);
        wp_writer_free(&tar);
    }
}
