#include "preload.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "engine/catalog/catalog.h"
#include "folder.h"
#include "formats/packing/companions.h"
#include "formats/packing/unpacking.h"
#include "formats/recognition.h"
#include "log.h"
#include "json/json.h"
#include "json/text.h"

typedef struct map_file {
    const char *name;
    char id[NAME_MAX + 1];
    char path[PATH_MAX];
} map_file;

typedef struct preloader {
    wp_api *api;
    uv_loop_t *loop;
    const char *path;
    const wp_limits *limits;
    const bool *is_stopping;
    wp_folder folder;
    struct dirent **entries; /* its map files, in the order of their ids */
    size_t count;
    bool *is_read; /* by entry: the file held a valid map, even if the stored one was kept */
} preloader;

static void ignore_progress(void *client)
{
    (void)client;
}

/* FNV-1a, cut to the range of a request's `source`. */
static uint64_t fingerprint(wp_text content)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < content.length; i++) {
        hash = (hash ^ (unsigned char)content.bytes[i]) * 0x100000001B3U;
    }
    return hash % INT64_MAX + 1;
}

/* 0 if it is unknown. */
static uint64_t modified_ms(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || status.st_mtim.tv_sec < 0) {
        return 0;
    }
    return (uint64_t)status.st_mtim.tv_sec * 1000 + (uint64_t)status.st_mtim.tv_nsec / WP_NS_PER_MS;
}

/* Logs a notice about a map, and adds the notice to the map's summary. */
WP_PRINTF(3, 4)
static void add_notice(const preloader *loader, const char *id, const char *format, ...)
{
    char text[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    wp_log("kept /v1/maps/%s: %s", id, text);
    if (!wp_api_add_notice(loader->api, id, text)) {
        wp_log("%s", wp_status_message(WP_NO_MEMORY));
    }
}

static void report_conflict(const preloader *loader, const map_file *file, const wp_reply *reply)
{
    wp_arena arena = {0};
    wp_problem unread;
    json_t *problem = wp_json_parse(&arena, reply->body, SIZE_MAX, &unread);
    const char *reason = json_string_value(json_object_get(problem, "detail"));
    add_notice(loader, file->id,
               "the file %s in --maps differs, and was not loaded: %s. To take the file's map "
               "instead, DELETE /v1/maps/%s and restart",
               file->name, reason ? reason : "the stored map is kept", file->id);
    wp_arena_free(&arena);
}

/* Returns whether the file gave a map. */
static bool upload(const preloader *loader, const map_file *file, wp_request *request)
{
    request->source =
        (wp_source_file){fingerprint(wp_writer_text(&request->body)), modified_ms(file->path)};
    wp_job *job = wp_api_start_job(loader->api, request, ignore_progress, NULL);
    if (!job) {
        wp_log("skipped %s: %s", file->path, wp_status_message(WP_NO_MEMORY));
        return false;
    }
    while (!wp_job_reply(job) && !*loader->is_stopping) {
        uv_run(loader->loop, UV_RUN_ONCE);
    }
    const wp_reply *reply = wp_job_reply(job);
    int conflict_status = wp_problem_http_status(&(wp_problem){.code = WP_VERSION_CONFLICT});
    bool is_served = reply && reply->status / 100 == 2;
    bool is_refused = reply && reply->status == conflict_status;
    if (is_served) {
        wp_log("serving %s as /v1/maps/%s", file->path, file->id);
    } else if (is_refused) {
        report_conflict(loader, file, reply);
    } else if (reply) {
        wp_log("skipped %s: %.*s", file->path, (int)reply->body.length - 1, reply->body.bytes);
    }
    wp_job_release(job);
    return is_served || is_refused;
}

/* A file's name, in its parts. */
typedef struct name_parts {
    size_t id_length;
    const wp_format *format; /* NULL for an archive */
    bool is_map;
} name_parts;

static name_parts split_name(const char *name)
{
    char inner[NAME_MAX + 1];
    const char *extension = wp_extension(name);
    snprintf(inner, sizeof inner, "%.*s", (int)(extension - name), name);
    bool is_compressed = wp_has_word(".gz .zst", extension);
    extension = is_compressed ? wp_extension(inner) : extension;
    const wp_format *format = wp_format_of_extension(extension);
    return (name_parts){(size_t)(extension - (is_compressed ? inner : name)), format,
                        name[0] != '.' && (format || wp_has_word(".tar .tgz .zip", extension))};
}

static int compare_ids(const char *name, const char *other)
{
    size_t length = split_name(name).id_length;
    size_t other_length = split_name(other).id_length;
    int order = memcmp(name, other, length < other_length ? length : other_length);
    return order != 0 ? order : (length > other_length) - (length < other_length);
}

static bool is_general(const char *name)
{
    const wp_format *format = split_name(name).format;
    return format && format->is_general;
}

/* Sorts files by id. Among files with one id, a level comes before a picture of that level. */
static int compare_entries(const struct dirent **entry, const struct dirent **other)
{
    int order = compare_ids((*entry)->d_name, (*other)->d_name);
    order = order != 0 ? order : is_general((*entry)->d_name) - is_general((*other)->d_name);
    return order != 0 ? order : strcmp((*entry)->d_name, (*other)->d_name);
}

static map_file file_named(const preloader *loader, const char *name)
{
    map_file file;
    file.name = name;
    snprintf(file.id, sizeof file.id, "%.*s", (int)split_name(name).id_length, name);
    snprintf(file.path, sizeof file.path, "%s/%s", loader->path, name);
    return file;
}

/* A map is uploaded in one archive with its companions, so that a change to a companion changes the
 * map's fingerprint. */
static bool load(const preloader *loader, const char *name)
{
    static const char prefix[] = "/v1/maps/";
    map_file file = file_named(loader, name);
    char target[sizeof prefix + sizeof "?main=" + NAME_MAX + NAME_MAX];
    snprintf(target, sizeof target, "%s%s", prefix, file.id);
    wp_request request = {.method = "PUT", .target = target};
    wp_writer archive = {0};
    wp_problem problem;
    bool ok = wp_check_map_id(file.id, &problem) &&
              wp_read_file(file.path, loader->limits, &request.body, &problem) &&
              wp_pack_with_companions((wp_file){name, wp_writer_text(&request.body)},
                                      loader->folder.files.items, loader->folder.files.count,
                                      loader->limits, &archive, &problem);
    if (ok && archive.bytes.count > 0) {
        snprintf(target + strlen(target), sizeof target - strlen(target), "?main=%s", name);
        wp_writer_free(&request.body);
        request.body = archive;
        archive = (wp_writer){0};
    }
    if (!ok) {
        wp_log("skipped %s: %s", file.path, problem.detail);
    }
    bool is_read = ok && upload(loader, &file, &request);
    wp_writer_free(&archive);
    wp_writer_free(&request.body);
    return is_read;
}

static int is_map_file(const struct dirent *entry)
{
    return split_name(entry->d_name).is_map;
}

static void load_all(const preloader *loader)
{
    const char *last_read = NULL;
    for (size_t i = 0; i < loader->count && !*loader->is_stopping; i++) {
        const char *name = loader->entries[i]->d_name;
        if (last_read && compare_ids(name, last_read) == 0) {
            wp_log("skipped %s/%s: another file, %s, has the same id", loader->path, name,
                   last_read);
        } else if (load(loader, name)) {
            loader->is_read[i] = true;
            last_read = name;
        }
    }
}

/* Adds a notice for a stored map that came from a file, if the folder does not provide that map.
 * Ids come in sorted order, so `next` passes through the entries once. */
static void check_for_file(const preloader *loader, const char *id, size_t *next)
{
    const char *skipped = NULL;
    bool is_read = false;
    for (; *next < loader->count; ++*next) {
        const char *name = loader->entries[*next]->d_name;
        int order = strcmp(file_named(loader, name).id, id);
        if (order > 0) {
            break;
        }
        if (order == 0) {
            is_read |= loader->is_read[*next];
            skipped = name;
        }
    }
    if (!skipped) {
        add_notice(loader, id,
                   "its file is gone from --maps, so the stored map is served. To remove "
                   "that, DELETE /v1/maps/%s",
                   id);
    } else if (!is_read) {
        add_notice(loader, id,
                   "its file %s in --maps was skipped, so the stored map is served. The "
                   "log of the start-up says why",
                   skipped);
    }
}

typedef struct listing {
    wp_store_request request;
    bool is_answered;
} listing;

static void note_answer(wp_store_request *request)
{
    WP_CONTAINER(request, listing, request)->is_answered = true;
}

static void check_stored_maps(const preloader *loader, wp_store *store)
{
    listing list = {{.action = WP_STORE_LIST,
                     .id = "",
                     .list_count = SIZE_MAX,
                     .list_bytes = SIZE_MAX,
                     .lists_only_files = true,
                     .then = note_answer}};
    store->submit(store, &list.request);
    while (!list.is_answered) {
        uv_run(loader->loop, UV_RUN_ONCE);
    }
    wp_line_cursor lines = {.rest = wp_writer_text(&list.request.content)};
    size_t next = 0;
    while (list.request.outcome == WP_STORE_DONE && wp_next_line(&lines)) {
        char id[WP_MAX_ID_BYTES + 1];
        const char *space = memchr(lines.line.bytes, ' ', lines.line.length);
        snprintf(id, sizeof id, "%.*s", (int)(space - lines.line.bytes), lines.line.bytes);
        check_for_file(loader, id, &next);
    }
    wp_store_request_free(&list.request);
}

bool wp_preload(wp_api *api, wp_store *store, uv_loop_t *loop, const char *folder,
                const wp_limits *limits, const bool *is_stopping)
{
    preloader loader = {api, loop, folder, limits, is_stopping};
    int count = scandir(folder, &loader.entries, is_map_file, compare_entries);
    if (count < 0) {
        wp_log("--maps: cannot read %s: %s", folder, strerror(errno));
        return false;
    }
    if (count == 0) {
        wp_log("--maps: there is no map file in %s", folder);
    }
    loader.count = (size_t)count;
    loader.is_read = wp_allocate_zeroed(loader.count + 1, sizeof *loader.is_read);
    bool has_memory = loader.is_read != NULL;
    if (has_memory) {
        wp_folder_read(&loader.folder, folder, limits);
        load_all(&loader);
    } else {
        wp_log("--maps: %s", wp_status_message(WP_NO_MEMORY));
    }
    if (has_memory && store && !*is_stopping) {
        check_stored_maps(&loader, store);
    }
    for (size_t i = 0; i < loader.count; i++) {
        free(loader.entries[i]);
    }
    free((void *)loader.entries);
    wp_free(loader.is_read);
    wp_folder_free(&loader.folder);
    return has_memory;
}
