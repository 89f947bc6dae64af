#include "folder.h"

#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <sys/stat.h>

#include "formats/packing/companions.h"
#include "formats/recognition.h"
#include "http/framing.h"
#include "log.h"
#include "json/text.h"

enum {
    MOST_DEPTH = 8,
    MOST_FILES = 10000
};

bool wp_read_file(const char *path, const wp_limits *limits, wp_writer *content,
                  wp_problem *problem)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return wp_fail(problem, WP_INVALID_MAP, "%s", strerror(errno));
    }
    char block[1 << 16];
    size_t length = sizeof block;
    while (length == sizeof block && content->bytes.count <= limits->max_body_bytes) {
        length = fread(block, 1, sizeof block, file);
        wp_write_bytes(content, block, length);
    }
    bool ok = !ferror(file) || wp_fail(problem, WP_INVALID_MAP, "%s", strerror(errno));
    fclose(file);
    return ok && wp_check_body_size(content->bytes.count, limits, problem) &&
           wp_check_writer(problem, content);
}

static bool add_file(wp_folder *folder, const FTSENT *entry, size_t root_length,
                     const wp_limits *limits, wp_problem *problem)
{
    if (folder->files.count == MOST_FILES ||
        folder->arena.total_bytes + (size_t)entry->fts_statp->st_size >
            limits->max_unpacked_bytes) {
        return wp_fail(problem, WP_TOO_LARGE,
                       "the folder has over %d such files, or over --max-unpacked-bytes of them",
                       MOST_FILES);
    }
    const char *name = entry->fts_path + root_length;
    name += strspn(name, "/");
    wp_writer content = {0};
    wp_file file = {wp_keep_text(&folder->arena, wp_text_of(name), problem)};
    if (file.path && wp_read_file(entry->fts_path, limits, &content, problem)) {
        file.content = (wp_text){wp_keep_text(&folder->arena, wp_writer_text(&content), problem),
                                 content.bytes.count};
    }
    wp_writer_free(&content);
    return file.content.bytes && (WP_PUSH(&folder->files, file) || wp_check(problem, WP_NO_MEMORY));
}

static bool may_be_companion(const char *name)
{
    return wp_is_companion_extension(wp_extension(name)) ||
           wp_has_word(".json .xml .yaml .yml", wp_extension(name));
}

static int compare_entries(const FTSENT **entry, const FTSENT **other)
{
    return strcmp((*entry)->fts_name, (*other)->fts_name);
}

/* Symbolic links are followed, because a Kubernetes volume is made of them. */
void wp_folder_read(wp_folder *folder, const char *path, const wp_limits *limits)
{
    char *roots[] = {(char *)path, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    for (FTSENT *entry = walk ? fts_read(walk) : NULL; entry; entry = fts_read(walk)) {
        wp_problem problem;
        if (entry->fts_level > MOST_DEPTH || (entry->fts_level > 0 && entry->fts_name[0] == '.')) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F && may_be_companion(entry->fts_name) &&
                   !add_file(folder, entry, strlen(path), limits, &problem)) {
            wp_log("--maps: no map can use %s: %s", entry->fts_path, problem.detail);
        }
    }
    if (walk) {
        fts_close(walk);
    }
}

void wp_folder_free(wp_folder *folder)
{
    WP_ARRAY_FREE(&folder->files);
    wp_arena_free(&folder->arena);
}
