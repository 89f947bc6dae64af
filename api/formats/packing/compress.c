#include "formats/packing/compress.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum {
    ZSTD_LEVEL = 6,
    GZIP_WINDOW_BITS = MAX_WBITS + 16
};

void wp_compress_repeats(wp_writer *data, wp_text text)
{
    size_t room = ZSTD_compressBound(text.length);
    wp_writer_expect(data, room);
    if (data->fault != WP_WRITER_SOUND) {
        return;
    }
    size_t length = ZSTD_compress(data->bytes.items, room, text.bytes, text.length, ZSTD_LEVEL);
    if (ZSTD_isError(length)) {
        data->fault = WP_WRITER_NO_MEMORY;
    } else {
        data->bytes.count = length;
    }
}

void wp_compress_noise(wp_writer *data, wp_text text)
{
    z_stream stream = {.next_in = (const Bytef *)text.bytes, .avail_in = (uInt)text.length};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MAX_MEM_LEVEL,
                     Z_HUFFMAN_ONLY) != Z_OK) {
        data->fault = WP_WRITER_NO_MEMORY;
        return;
    }
    size_t room = deflateBound(&stream, text.length);
    wp_writer_expect(data, room);
    stream.next_out = (Bytef *)data->bytes.items;
    stream.avail_out = (uInt)room;
    if (data->fault == WP_WRITER_SOUND && deflate(&stream, Z_FINISH) == Z_STREAM_END) {
        data->bytes.count = stream.total_out;
    } else {
        data->fault = WP_WRITER_NO_MEMORY;
    }
    deflateEnd(&stream);
}
