#include "formats/packing/unpacking.h"

#include <ctype.h>

#include "formats/format.h"
#include "formats/options.h"
#include "formats/packing/archive.h"
#include "formats/packing/companions.h"
#include "formats/packing/inflate.h"
#include "formats/recognition.h"

/* How likely a file of an archive is to be its map. The file of the highest rank is chosen, unless
 * there is a tie. */
typedef enum rank {
    NO_MAP,
    UNLIKELY, /* only its name or only its content is a map's, or it is a companion */
    POSSIBLE, /* an image or a table: beside a certain map, it is art or data */
    CERTAIN
} rank;

bool wp_is_packed(wp_text content)
{
    wp_compression method = WP_GZIP;
    return wp_is_compressed(content, &method) || wp_is_archive(content);
}

static bool is_drawn_in_text(wp_text text)
{
    size_t cell_count = 0;
    size_t other_count = 0;
    for (size_t i = 0; i < text.length; i++) {
        bool is_cell = text.bytes[i] == '.' || text.bytes[i] == '#';
        cell_count += is_cell;
        other_count += !is_cell && !isspace((unsigned char)text.bytes[i]);
    }
    return cell_count > other_count;
}

/* Ranks a file after an attempt to recognise it. A damaged map must not rank below the images that
 * came with it. */
static rank rank_of(const wp_import *trial, const char *path)
{
    const wp_format *found = trial->format;
    const char *extension = wp_extension(path);
    const wp_format *by_name = wp_format_of_extension(extension);
    if (found == &wp_native_format && trial->json) {
        return wp_has_native_field(trial->json) ? CERTAIN : UNLIKELY;
    }
    if (trial->problem->code != WP_NO_PROBLEM) {
        return by_name ? POSSIBLE : NO_MAP;
    }
    if (!found->is_general) {
        return wp_is_companion_extension(extension) ? UNLIKELY : CERTAIN;
    }
    bool is_like_map = found != &wp_text_format || is_drawn_in_text(trial->content);
    if (!by_name && found->syntax != WP_SYNTAX_BINARY) {
        return is_like_map ? UNLIKELY : NO_MAP;
    }
    return is_like_map || by_name != &wp_text_format ? POSSIBLE : UNLIKELY;
}

static bool examine(const wp_import *import, const wp_file *file, rank *result)
{
    wp_upload_request options = {.movement.costs = import->options->movement.costs};
    wp_arena arena = {0};
    wp_problem problem = {0};
    wp_import trial = {file->content, &options, &arena, import->limits, &problem};
    wp_recognise(&trial);
    *result = rank_of(&trial, file->path);
    const wp_argument *named = &import->options->format;
    if (named->json && trial.format != wp_format_at((size_t)named->choice) && *result > UNLIKELY) {
        *result = UNLIKELY;
    }
    wp_import_free(&trial);
    wp_arena_free(&arena);
    return problem.code != WP_OVERLOADED || wp_check(import->problem, WP_NO_MEMORY);
}

static bool refuse_lack_of_map(wp_import *import)
{
    const wp_file *file = NULL;
    size_t count = 0;
    for (; (file = wp_bundle_file(import, count)); count++) {
        if (wp_has_word("xl/workbook.xml META-INF/manifest.xml", file->path)) {
            return wp_fail(import->problem, WP_INVALID_MAP,
                           "found a spreadsheet or a document: save it as CSV");
        }
    }
    return wp_fail(import->problem, WP_INVALID_MAP,
                   count == 0 ? "the archive has no files"
                              : "none of the archive's files is recognised as a map: name it with "
                                "main=PATH");
}

/* Offers the paths of the files of the highest rank, and sets `best` to the last of them. */
static bool find_best(wp_import *import, const wp_file **best, size_t *count)
{
    rank highest = UNLIKELY;
    const wp_file *file = NULL;
    for (size_t i = 0; (file = wp_bundle_file(import, i)); i++) {
        rank file_rank = UNLIKELY;
        if (wp_bundle_file(import, 1) && !examine(import, file, &file_rank)) {
            return false;
        }
        if (file_rank > highest) {
            highest = file_rank;
            *count = 0;
            wp_writer_free(&import->choices);
        }
        if (file_rank == highest && !(*count > 0 && strcmp((*best)->path, file->path) == 0)) {
            wp_import_offer(import, file->path);
            ++*count;
        }
        *best = file_rank == highest ? file : *best;
    }
    return true;
}

static bool choose_main(wp_import *import, wp_file *chosen)
{
    const char *named = import->options->main.string;
    if (named && !wp_find_companion(import, "", named, chosen)) {
        return false;
    }
    if (chosen->content.bytes) {
        return true;
    }
    const wp_file *best = NULL;
    size_t count = 0;
    if (!find_best(import, &best, &count)) {
        return false;
    }
    if (named) {
        return wp_import_fail_ambiguous(import, "main", "the archive has no one file \"%.100s\"",
                                        named);
    }
    if (!best) {
        return refuse_lack_of_map(import);
    }
    if (count > 1) {
        return wp_import_fail_ambiguous(import, "main",
                                        "%zu files of the archive could be the map: choose one, as "
                                        "in main=%.200s",
                                        count, best->path);
    }
    wp_writer_free(&import->choices);
    *chosen = *best;
    return true;
}

static bool inflate_if_compressed(wp_import *import)
{
    wp_compression method = WP_GZIP;
    return !wp_is_compressed(import->content, &method) ||
           wp_inflate(import, method, import->content, &import->content);
}

bool wp_unpack(wp_import *import)
{
    if (!inflate_if_compressed(import)) {
        return false;
    }
    if (!wp_is_archive(import->content)) {
        return true;
    }
    wp_file chosen = {0};
    if (!wp_read_archive(import) || !choose_main(import, &chosen)) {
        return false;
    }
    import->path = chosen.path;
    import->content = chosen.content;
    return inflate_if_compressed(import);
}

static bool pack_used(const wp_import *trial, wp_file map, wp_writer *archive, wp_problem *problem)
{
    WP_ARRAY(wp_file) files = {0};
    bool ok = WP_PUSH(&files, map);
    const wp_file *file = NULL;
    for (size_t i = 0; ok && (file = wp_bundle_file(trial, i)); i++) {
        ok = !wp_bundle_is_used(trial, i) || strcmp(file->path, map.path) == 0 ||
             WP_PUSH(&files, *file);
    }
    ok = wp_check_memory(problem, ok) &&
         (files.count == 1 || wp_write_archive(archive, files.items, files.count, problem));
    WP_ARRAY_FREE(&files);
    return ok;
}

bool wp_pack_with_companions(wp_file map, const wp_file *neighbours, size_t count,
                             const wp_limits *limits, wp_writer *archive, wp_problem *problem)
{
    static const wp_fields fields = {{WP_FILE_FIELDS}};
    wp_upload_request options = {0};
    wp_arena arena = {0};
    wp_problem found = {0};
    wp_import trial = {map.content, &options, &arena, limits, &found, .path = map.path};
    bool is_asked = count > 0 && wp_fields_complete(&fields, &options, &found) &&
                    wp_import_open(&trial) && !trial.bundle && trial.format->has_companions &&
                    wp_bundle_add(&trial, map.path, map.content);
    for (size_t i = 0; is_asked && i < count; i++) {
        is_asked = strcmp(neighbours[i].path, map.path) == 0 ||
                   wp_bundle_add(&trial, neighbours[i].path, neighbours[i].content);
    }
    if (is_asked) {
        wp_import_read(&trial);
    }
    bool ok = wp_check(problem, found.code == WP_OVERLOADED ? WP_NO_MEMORY : WP_OK) &&
              (!is_asked || pack_used(&trial, map, archive, problem));
    wp_import_free(&trial);
    wp_arena_free(&arena);
    return ok;
}
