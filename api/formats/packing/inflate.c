#include "formats/packing/inflate.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/assert.h"

enum {
    BLOCK_BYTES = 32 << 10,
    GREATEST_DEFLATE_RATIO = 1032
};

static const char *const method_names[] = {"gzip", "zlib", "zstd"};

/* One pass over packed data. It stops soon after `most` bytes. */
typedef struct inflater {
    wp_compression method;
    wp_text packed;
    char *out; /* has room for `most` bytes; NULL if they are only counted */
    size_t most;
    size_t count;
    wp_problem *problem;
    char spare[BLOCK_BYTES];
} inflater;

/* Where the next bytes go. */
static void *next_output(inflater *pass, size_t *size)
{
    if (!pass->out || pass->count >= pass->most) {
        *size = sizeof pass->spare;
        return pass->spare;
    }
    size_t left = pass->most - pass->count;
    *size = left < UINT32_MAX ? left : UINT32_MAX;
    return pass->out + pass->count;
}

/* A NULL `cause` means that the data ends too soon. */
static bool fail_damaged(const inflater *pass, const char *cause)
{
    return wp_fail(pass->problem, WP_INVALID_MAP, "the %s data is damaged: %s",
                   method_names[pass->method], cause ? cause : "it is cut short");
}

static void *allocate(void *context, unsigned count, unsigned size)
{
    (void)context;
    return wp_allocate(count, size);
}

static void release(void *context, void *memory)
{
    (void)context;
    wp_free(memory);
}

/* A gzip file may be several joined, and tar pads one with zeros. */
static bool run_zlib(inflater *pass)
{
    z_stream stream = {.next_in = (const Bytef *)pass->packed.bytes,
                       .avail_in = (uInt)pass->packed.length,
                       .zalloc = allocate,
                       .zfree = release};
    int status = inflateInit2(&stream, MAX_WBITS + (pass->method == WP_GZIP ? 16 : 0));
    while (status == Z_OK && pass->count <= pass->most) {
        size_t size = 0;
        stream.next_out = next_output(pass, &size);
        stream.avail_out = (uInt)size;
        status = inflate(&stream, Z_NO_FLUSH);
        pass->count += size - stream.avail_out;
        wp_text rest = {(const char *)stream.next_in, stream.avail_in};
        if (status == Z_STREAM_END && pass->method == WP_GZIP && wp_starts_with(rest, "\x1F\x8B")) {
            status = inflateReset(&stream);
        }
    }
    bool ok = status == Z_MEM_ERROR
                  ? wp_check(pass->problem, WP_NO_MEMORY)
                  : status == Z_OK || status == Z_STREAM_END || fail_damaged(pass, stream.msg);
    inflateEnd(&stream);
    return ok;
}

static bool run_zstd(inflater *pass)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context) {
        return wp_check(pass->problem, WP_NO_MEMORY);
    }
    ZSTD_inBuffer in = {pass->packed.bytes, pass->packed.length, 0};
    size_t wanted = 1; /* 0 between frames */
    bool is_starved = false;
    while (!ZSTD_isError(wanted) && !is_starved && pass->count <= pass->most &&
           (wanted > 0 || in.pos < in.size)) {
        ZSTD_outBuffer out = {0};
        out.dst = next_output(pass, &out.size);
        wanted = ZSTD_decompressStream(context, &out, &in);
        pass->count += out.pos;
        is_starved = wanted > 0 && in.pos == in.size && out.pos < out.size;
    }
    ZSTD_freeDCtx(context);
    if (ZSTD_getErrorCode(wanted) == ZSTD_error_memory_allocation) {
        return wp_check(pass->problem, WP_NO_MEMORY);
    }
    return ZSTD_isError(wanted) ? fail_damaged(pass, ZSTD_getErrorName(wanted))
                                : !is_starved || fail_damaged(pass, NULL);
}

static bool run(wp_import *import, wp_compression method, wp_text packed, void *out, size_t most,
                size_t *count)
{
    inflater pass; /* not zeroed: a map may have thousands of small chunks */
    pass.method = method;
    pass.packed = packed;
    pass.out = out;
    pass.most = most;
    pass.count = 0;
    pass.problem = import->problem;
    bool ok = method == WP_ZSTD ? run_zstd(&pass) : run_zlib(&pass);
    *count = pass.count;
    return ok;
}

bool wp_is_compressed(wp_text content, wp_compression *method)
{
    *method = wp_starts_with(content, "\x1F\x8B") ? WP_GZIP : WP_ZSTD;
    return *method == WP_GZIP || wp_starts_with(content, "\x28\xB5\x2F\xFD");
}

bool wp_count_unpacked(wp_import *import, uint64_t bytes)
{
    size_t limit = import->limits->max_unpacked_bytes;
    WP_ASSERT(import->unpacked_bytes <= limit);
    if (bytes > limit - import->unpacked_bytes) {
        return wp_fail(import->problem, WP_TOO_LARGE,
                       "the file unpacks to over the limit of %zu bytes (--max-unpacked-bytes)",
                       limit);
    }
    import->unpacked_bytes += (size_t)bytes;
    return true;
}

bool wp_inflate_exactly(wp_import *import, wp_compression method, wp_text packed, void *out,
                        size_t size)
{
    size_t count = 0;
    return wp_count_unpacked(import, size) && run(import, method, packed, out, size, &count) &&
           (count == size || wp_fail(import->problem, WP_INVALID_MAP,
                                     "the %s data unpacks to %s than the %zu bytes expected",
                                     method_names[method], count < size ? "fewer" : "more", size));
}

/* The least size that the data itself announces; 0 if it has none that could be true. */
static uint64_t announced_size(wp_compression method, wp_text packed)
{
    uint64_t size = 0;
    if (method == WP_ZSTD) {
        size = ZSTD_getFrameContentSize(packed.bytes, packed.length);
        return size < ZSTD_CONTENTSIZE_ERROR ? size : 0;
    }
    for (size_t i = 1; method == WP_GZIP && i <= 4 && i <= packed.length; i++) {
        size = size << 8 | (unsigned char)packed.bytes[packed.length - i];
    }
    return size / GREATEST_DEFLATE_RATIO <= packed.length ? size : 0;
}

bool wp_inflate(wp_import *import, wp_compression method, wp_text packed, wp_text *unpacked)
{
    size_t left = import->limits->max_unpacked_bytes - import->unpacked_bytes;
    uint64_t announced = announced_size(method, packed);
    if (announced > left) {
        return wp_fail(import->problem, WP_TOO_LARGE,
                       "the %s data is cut short, or unpacks to %llu bytes; the limit is %zu "
                       "(--max-unpacked-bytes)",
                       method_names[method], (unsigned long long)announced,
                       import->limits->max_unpacked_bytes);
    }
    size_t size = 0;
    if (!run(import, method, packed, NULL, left, &size) || !wp_count_unpacked(import, size)) {
        return false;
    }
    char *out = wp_arena_allocate(&import->scratch, size, 1);
    *unpacked = (wp_text){out, size};
    return out ? run(import, method, packed, out, size, &size)
               : wp_check(import->problem, WP_NO_MEMORY);
}
