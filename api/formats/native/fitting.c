#include "formats/native/fitting.h"

#include "formats/native/packed.h"

enum {
    /* Upper bounds on the memory that parsing takes for each JSON value, and for each byte of
     * text. */
    MOST_BYTES_PER_VALUE = 256,
    MOST_BYTES_PER_BYTE = 6,
    ARENA_STEP_BYTES = 4 << 20,
    FIRST_ARENA_BYTES = (8 << 10) + 2 * sizeof(wp_upload_request),
    MOST_TIGHTLY_PACKED_BYTES = 32 << 20,
    /* What an upload's arena may hold before its body is parsed: its fields, and its query
     * string. */
    HEAD_BYTES = sizeof(wp_upload_request) + 512
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t left_of(size_t limit, size_t used)
{
    return used < limit ? limit - used : 0;
}

static size_t request_limit(const wp_limits *limits)
{
    return limits->request_bytes > 0 ? limits->request_bytes : SIZE_MAX;
}

/* The buffer of a body may be twice its length. */
static size_t most_text_bytes(const wp_limits *limits)
{
    size_t most = least(limits->max_body_bytes, limits->max_reply_bytes);
    return left_of(least(most, request_limit(limits) / 2), strlen("\n"));
}

static const char *flag_of_most_text_bytes(const wp_limits *limits)
{
    if (request_limit(limits) / 2 < least(limits->max_body_bytes, limits->max_reply_bytes)) {
        return "--requests-mb";
    }
    return limits->max_reply_bytes < limits->max_body_bytes ? "--max-reply-bytes"
                                                            : "--max-body-bytes";
}

/* The memory for parsing a body of so many bytes. */
static size_t most_json_bytes(const wp_limits *limits, size_t text_bytes)
{
    return least(limits->max_json_bytes, left_of(request_limit(limits), 2 * text_bytes));
}

/* The most that an arena takes to give so many bytes. */
static size_t in_arena(size_t bytes)
{
    return bytes + bytes / 8 + least(bytes + FIRST_ARENA_BYTES, ARENA_STEP_BYTES);
}

static bool fits_as_body(const wp_limits *limits, size_t text_bytes, size_t json_bytes)
{
    return text_bytes <= most_text_bytes(limits) &&
           in_arena(json_bytes) <= most_json_bytes(limits, text_bytes);
}

bool wp_surely_fits(const wp_limits *limits, size_t bytes, size_t row_bytes)
{
    size_t longest_row_bytes = least(row_bytes, (size_t)MOST_BYTES_PER_BYTE * WP_MAX_GRID_SIDE);
    size_t json_bytes =
        WP_JSON_SWELL * (bytes - row_bytes) + row_bytes + MOST_BYTES_PER_BYTE * longest_row_bytes;
    if (fits_as_body(limits, bytes, json_bytes)) {
        return true;
    }
    size_t packed_bytes = bytes + bytes / 2; /* if it cannot be compressed at all */
    return bytes <= limits->max_unpacked_bytes &&
           in_arena(json_bytes) <= wp_packed_json_limit(limits, 0) &&
           fits_as_body(limits, packed_bytes, packed_bytes + packed_bytes / 8);
}

static size_t bound_json_bytes(wp_text text)
{
    size_t value_count = 1;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        value_count += byte == ',' || byte == ':' || byte == '[' || byte == '{';
    }
    return in_arena(MOST_BYTES_PER_VALUE * value_count + MOST_BYTES_PER_BYTE * text.length);
}

/* Whether the writer's text can be parsed within `limit_bytes`. It is tried only if that is in
 * doubt. Lowers `room_bytes` to what this limit leaves. */
static bool can_be_parsed(wp_writer *writer, size_t limit_bytes, size_t *room_bytes)
{
    size_t taken_bytes = bound_json_bytes(wp_writer_text(writer));
    wp_problem problem = {0};
    if (taken_bytes > limit_bytes / 2) {
        wp_arena arena = {0};
        if (!wp_arena_allocate(&arena, HEAD_BYTES, 1)) {
            wp_check(&problem, WP_NO_MEMORY);
        } else {
            wp_json_parse(&arena, wp_writer_text(writer), limit_bytes, &problem);
        }
        taken_bytes = in_arena(arena.total_bytes);
        wp_arena_free(&arena);
    }
    if (problem.code == WP_OVERLOADED) {
        writer->fault = WP_WRITER_NO_MEMORY;
    }
    *room_bytes = least(*room_bytes, left_of(limit_bytes, taken_bytes) / (WP_JSON_SWELL + 2));
    return problem.code == WP_NO_PROBLEM;
}

/* Checks that the text fits as a reply, and then as the body of an upload. */
static wp_fit fit_as_body(wp_writer *writer, const wp_limits *limits)
{
    size_t length = writer->bytes.count;
    if (writer->fault != WP_WRITER_SOUND || length > most_text_bytes(limits)) {
        return (wp_fit){flag_of_most_text_bytes(limits)};
    }
    wp_fit fit = {.room_bytes = most_text_bytes(limits) - length};
    size_t json_bytes = most_json_bytes(limits, length);
    if (!can_be_parsed(writer, json_bytes, &fit.room_bytes)) {
        return (wp_fit){json_bytes < limits->max_json_bytes ? "--requests-mb" : "--max-json-bytes"};
    }
    return fit;
}

static bool should_try_again(const wp_writer *writer, wp_fit fit)
{
    return fit.broken_limit && writer->fault != WP_WRITER_NO_MEMORY;
}

static wp_fit pack_to_fit(wp_writer *writer, wp_text json, const wp_limits *limits)
{
    /* The writer's own limit would hide by how much the first try misses. */
    wp_writer packed = {0};
    wp_write_packed(&packed, json, WP_PACK_QUICKLY);
    wp_fit fit = fit_as_body(&packed, limits);
    size_t most_bytes = least(most_text_bytes(limits), limits->max_json_bytes);
    bool is_near = packed.bytes.count < most_bytes + most_bytes / 2;
    if (should_try_again(&packed, fit) && is_near && json.length <= MOST_TIGHTLY_PACKED_BYTES) {
        wp_writer_free(&packed);
        wp_write_packed(&packed, json, WP_PACK_TIGHTLY);
        fit = fit_as_body(&packed, limits);
    }
    wp_writer_free(writer);
    if (!should_try_again(&packed, fit)) {
        wp_write_writer(writer, &packed);
    }
    wp_writer_free(&packed);
    return fit;
}

/* Checks that the text fits as the content of a packed map. */
static wp_fit fit_as_content(wp_writer *text, const wp_limits *limits)
{
    size_t length = text->bytes.count;
    if (text->fault != WP_WRITER_SOUND || length > limits->max_unpacked_bytes) {
        return (wp_fit){"--max-unpacked-bytes"};
    }
    wp_fit fit = {.room_bytes = limits->max_unpacked_bytes - length};
    bool is_parsed = can_be_parsed(text, wp_packed_json_limit(limits, length), &fit.room_bytes);
    return is_parsed ? fit : (wp_fit){"--max-json-bytes"};
}

static wp_fit try_packed(wp_writer *writer, const wp_map *map, json_t *profiles,
                         const wp_limits *limits)
{
    wp_writer text = {.limit_bytes = limits->max_unpacked_bytes};
    wp_write_lean_map(&text, map, profiles);
    wp_fit inner = fit_as_content(&text, limits);
    wp_fit fit = inner;
    if (text.fault == WP_WRITER_NO_MEMORY) {
        writer->fault = WP_WRITER_NO_MEMORY;
    } else if (!inner.broken_limit) {
        fit = pack_to_fit(writer, wp_writer_text(&text), limits);
        /* Base64 takes four bytes for three, and a change may spoil the repeats around it. */
        fit.room_bytes = least(fit.room_bytes / 4, inner.room_bytes);
    }
    wp_writer_free(&text);
    return fit;
}

static wp_fit try_lean(wp_writer *writer, const wp_map *map, json_t *profiles,
                       const wp_limits *limits)
{
    wp_writer_free(writer);
    wp_write_lean_map(writer, map, profiles);
    return fit_as_body(writer, limits);
}

/* Reading `cells` that have numbers adds the terrains 0 and 1, for which there must be room. */
static bool can_be_cells(const wp_map *map)
{
    const wp_terrains *terrains = map->terrains;
    bool has_numbers = false;
    size_t count = terrains->count + 2;
    for (size_t i = 0; i < terrains->count; i++) {
        const char *name = terrains->names.items[i];
        has_numbers |= map->terrain_uses[i] > 0 && name[strspn(name, "-0123456789")] == '\0';
        count -= strcmp(name, "0") == 0 || strcmp(name, "1") == 0;
    }
    return !has_numbers || count <= WP_MAX_TERRAINS;
}

static wp_fit try_full(wp_writer *writer, const wp_map *map, json_t *profiles,
                       const wp_limits *limits)
{
    wp_write_map(writer, map, profiles, !can_be_cells(map));
    return fit_as_body(writer, limits);
}

/* If the lean form only just fits, the next edit would soon need another check, so the packed form
 * is tried too. */
bool wp_find_fit(wp_fit *fit, const wp_map *map, json_t *profiles, const wp_limits *limits)
{
    wp_writer text = {.limit_bytes = most_text_bytes(limits) + strlen("\n")};
    *fit = try_lean(&text, map, profiles, limits);
    bool is_tight = fit->broken_limit || fit->room_bytes < text.bytes.count / 16;
    if (is_tight && text.fault != WP_WRITER_NO_MEMORY) {
        wp_fit packed = try_packed(&text, map, profiles, limits);
        if (fit->broken_limit || packed.room_bytes > fit->room_bytes) {
            *fit = packed;
        }
    }
    bool had_memory = text.fault != WP_WRITER_NO_MEMORY;
    wp_writer_free(&text);
    return had_memory;
}

void wp_write_fitting_map(wp_writer *writer, const wp_map *map, json_t *profiles,
                          const wp_limits *limits)
{
    size_t usual_limit_bytes = writer->limit_bytes;
    writer->limit_bytes = most_text_bytes(limits) + strlen("\n");
    wp_fit fit = try_full(writer, map, profiles, limits);
    if (should_try_again(writer, fit) && map->kind != WP_MAP_MESH) {
        fit = try_lean(writer, map, profiles, limits);
    }
    if (should_try_again(writer, fit)) {
        fit = try_packed(writer, map, profiles, limits);
    }
    writer->limit_bytes = usual_limit_bytes;
    if (should_try_again(writer, fit)) {
        wp_writer_free(writer);
        wp_write_lean_map(writer, map, profiles);
    }
}

void wp_write_packed_map(wp_writer *writer, const wp_map *map, json_t *profiles)
{
    wp_writer text = {0};
    wp_write_lean_map(&text, map, profiles);
    if (text.fault == WP_WRITER_SOUND) {
        wp_write_packed(writer, wp_writer_text(&text), WP_PACK_QUICKLY);
    } else {
        writer->fault = text.fault;
    }
    wp_writer_free(&text);
}
