#include "formats/native/packed.h"

#include <zstd.h>

#include "formats/packing/base64.h"
#include "formats/packing/inflate.h"
#include "formats/registry.h"

enum {
    BYTES_PER_STRING = 3 * 256,
    SPARE_JSON_BYTES = 8 << 20
};

static void write_strings(wp_writer *writer, wp_text data)
{
    wp_write(writer, "{\"packed\":[");
    for (size_t start = 0; start < data.length; start += BYTES_PER_STRING) {
        size_t left = data.length - start;
        wp_write_separator(writer);
        wp_write(writer, "\"");
        wp_write_base64(writer, (wp_text){data.bytes + start,
                                          left < BYTES_PER_STRING ? left : BYTES_PER_STRING});
        wp_write(writer, "\"");
    }
    wp_write(writer, "]}");
}

void wp_write_packed(wp_writer *writer, wp_text json, wp_packing packing)
{
    size_t room = ZSTD_compressBound(json.length);
    char *data = wp_allocate(room, 1);
    size_t length = data ? ZSTD_compress(data, room, json.bytes, json.length, (int)packing) : 0;
    if (data && !ZSTD_isError(length)) {
        write_strings(writer, (wp_text){data, length});
    } else {
        writer->fault = WP_WRITER_NO_MEMORY;
    }
    wp_free(data);
}

bool wp_is_packed_map(const wp_import *import)
{
    return import->format == &wp_native_format && json_object_get(import->json, "packed");
}

/* A grid may have been uploaded as an image, which needed no memory for JSON. So the limit leaves
 * room for a copy of the text, which --max-unpacked-bytes bounds, and for each row's overhead. */
size_t wp_packed_json_limit(const wp_limits *limits, size_t text_bytes)
{
    return limits->max_json_bytes + text_bytes + text_bytes / 16 + SPARE_JSON_BYTES;
}

static bool decode(wp_import *import, json_t *strings, wp_text *data)
{
    char *bytes = wp_arena_allocate(&import->scratch, import->content.length, 1);
    if (!wp_check_memory(import->problem, bytes)) {
        return false;
    }
    *data = (wp_text){bytes, 0};
    for (size_t i = 0; i < json_array_size(strings); i++) {
        json_t *string = json_array_get(strings, i);
        wp_text text = {json_string_value(string), json_string_length(string)};
        if (!text.bytes || wp_read_base64(text, bytes, &data->length) < text.length) {
            wp_import_fail_expected(import, "a string of base64", string);
            return wp_fail_within(import->problem, "[%zu]", i);
        }
    }
    return true;
}

static json_t *unpack(wp_import *import)
{
    wp_text data;
    wp_text text;
    wp_compression method = WP_GZIP;
    if (!decode(import, import->options->packed.json, &data)) {
        return NULL;
    }
    if (!wp_is_compressed(data, &method)) {
        wp_fail(import->problem, WP_INVALID_MAP, "expected gzip or zstd data, as export gives it");
        return NULL;
    }
    if (!wp_inflate(import, method, data, &text)) {
        return NULL;
    }
    json_t *map = wp_json_parse(&import->packed_json, text,
                                wp_packed_json_limit(import->limits, text.length), import->problem);
    if (map && (!json_is_object(map) || json_object_get(map, "packed"))) {
        wp_import_fail_expected(import, "a map that is not packed again", map);
        return NULL;
    }
    return map;
}

json_t *wp_unpack_map(wp_import *import)
{
    json_t *map = unpack(import);
    if (!map) {
        wp_fail_within(import->problem, "packed");
    }
    return map;
}
