/* Archives seldom keep the paths that a map uses: tar drops a leading "../", files are packed flat,
 * editors save absolute paths, and Windows and macOS ignore case. So a file is found by its base
 * name, and folders only decide between files with the same base name. */
#include "formats/packing/companions.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/assert.h"
#include "base/containers/sort.h"
#include "formats/reading/encoding.h"

enum {
    MOST_FILES = 20000,
    MOST_PATH_BYTES = 1024,
    MOST_LISTED = 12
};

typedef struct member {
    wp_file file;
    const char *key; /* its base name, normalised by key_of */
    bool is_decoded;
    bool is_warned_of;
} member;

struct wp_bundle {
    WP_ARRAY(member) members;
    WP_ARRAY(member *) by_key; /* made for the first search */
    const char *sought[MOST_LISTED];
    size_t sought_count;
};

typedef enum path_match {
    UNLIKE,
    SAME_NAME,
    SAME_END, /* one path is the last part of the other */
    SAME_BUT_CASE,
    SAME
} path_match;

const char *wp_last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *wp_extension(const char *path)
{
    const char *dot = strrchr(wp_last_name(path), '.');
    return dot ? dot : path + strlen(path);
}

static wp_bundle *bundle_of(wp_import *import)
{
    if (!import->bundle && !(import->bundle = WP_NEW(wp_bundle))) {
        wp_check(import->problem, WP_NO_MEMORY);
    }
    return import->bundle;
}

void wp_bundle_destroy(wp_bundle *bundle)
{
    if (bundle) {
        WP_ARRAY_FREE(&bundle->members);
        WP_ARRAY_FREE(&bundle->by_key);
        wp_free(bundle);
    }
}

/* Appends the steps of `name` to a path whose folders each end with "/". Returns its length. */
static size_t append_steps(char *path, size_t length, const char *name)
{
    while (*name != '\0') {
        wp_text step = {name, strcspn(name, "/\\")};
        name += step.length + (name[step.length] != '\0');
        size_t start = length - (length > 0);
        while (start > 0 && path[start - 1] != '/') {
            start--;
        }
        if (wp_text_is(step, "..") && length > 0 &&
            !wp_text_is((wp_text){path + start, length - start}, "../")) {
            length = start;
        } else if (step.length > 0 && !wp_text_is(step, ".")) {
            memcpy(path + length, step.bytes, step.length);
            length += step.length;
            path[length++] = '/';
        }
    }
    return length;
}

/* NULL on failure. */
static const char *resolve(wp_import *import, const char *from, const char *name)
{
    char path[MOST_PATH_BYTES + 2];
    bool is_absolute = name[0] == '/' || name[0] == '\\' || (name[0] != '\0' && name[1] == ':');
    size_t length = is_absolute ? 0 : (size_t)(wp_last_name(from) - from);
    if (length + strlen(name) > MOST_PATH_BYTES) {
        wp_fail(import->problem, WP_INVALID_MAP, "the path \"%.40s...\" is over %d bytes long",
                name, MOST_PATH_BYTES);
        return NULL;
    }
    memcpy(path, from, length);
    length = append_steps(path, length, name);
    return wp_keep_text(&import->scratch, (wp_text){path, length - (length > 0)}, import->problem);
}

/* Normalises a base name: lower case, with "?" for an accented letter, which macOS stores as a
 * letter and a mark, and Windows as a byte of some code page. Returns NULL on failure. */
static const char *key_of(wp_import *import, const char *path)
{
    const char *name = wp_last_name(path);
    char key[MOST_PATH_BYTES + 1];
    size_t length = 0;
    for (size_t left = strlen(name), size = 0; left > 0; left -= size, name += size) {
        unsigned char first = (unsigned char)*name;
        size = wp_utf8_length(name, left);
        bool is_mark = size == 2 && (first == 0xCC || first == 0xCD) && length > 0;
        if (size == 0 || is_mark || (first >= 0xC3 && first <= 0xC9)) {
            length -= is_mark;
            key[length++] = '?';
            size += size == 0;
        } else {
            memcpy(key + length, name, size);
            key[length] = (char)tolower(first);
            length += size;
        }
    }
    return wp_keep_text(&import->scratch, (wp_text){key, length}, import->problem);
}

bool wp_bundle_add(wp_import *import, const char *name, wp_text content)
{
    wp_bundle *bundle = bundle_of(import);
    if (bundle && bundle->members.count == MOST_FILES) {
        return wp_fail(import->problem, WP_TOO_LARGE, "the archive has over %d files", MOST_FILES);
    }
    const char *path = bundle ? resolve(import, "", name) : NULL;
    const char *key = path ? key_of(import, path) : NULL;
    return key && wp_check_memory(import->problem,
                                  WP_PUSH(&bundle->members, (member){{path, content}, key}));
}

const wp_file *wp_bundle_file(const wp_import *import, size_t index)
{
    const wp_bundle *bundle = import->bundle;
    return bundle && index < bundle->members.count ? &bundle->members.items[index].file : NULL;
}

bool wp_bundle_is_used(const wp_import *import, size_t index)
{
    WP_ASSERT(index < import->bundle->members.count);
    return import->bundle->members.items[index].is_decoded;
}

static int compare_members(const void *a, const void *b)
{
    const member *first = *(member *const *)a;
    const member *second = *(member *const *)b;
    int order = strcmp(first->key, second->key);
    return order != 0 ? order : (first > second) - (first < second);
}

static bool sort_members(wp_bundle *bundle, wp_problem *problem)
{
    size_t count = bundle->members.count;
    if (bundle->by_key.count == count) {
        return true;
    }
    if (!WP_RESERVE(&bundle->by_key, count)) {
        return wp_check(problem, WP_NO_MEMORY);
    }
    for (size_t i = 0; i < count; i++) {
        bundle->by_key.items[i] = &bundle->members.items[i];
    }
    bundle->by_key.count = count;
    qsort((void *)bundle->by_key.items, count, sizeof(member *), compare_members);
    return true;
}

static bool ends_with_path(const char *path, const char *end)
{
    size_t length = strlen(path);
    size_t start = length - strlen(end);
    return length > strlen(end) && path[start - 1] == '/' && strcasecmp(path + start, end) == 0;
}

static path_match match_paths(const char *a, const char *b)
{
    if (strcmp(a, b) == 0) {
        return SAME;
    }
    if (strcasecmp(a, b) == 0) {
        return SAME_BUT_CASE;
    }
    return ends_with_path(a, b) || ends_with_path(b, a) ? SAME_END : SAME_NAME;
}

/* The member that best matches the path, other than the file at `from`, or NULL if several tie. Of
 * two with the same path the later wins, as it would when unpacked. */
static member *find_best_match(const wp_bundle *bundle, const char *path, const char *key,
                               const char *from)
{
    member *const *members = bundle->by_key.items;
    size_t low = 0;
    WP_LOWER_BOUND(low, bundle->by_key.count, strcmp(members[low]->key, key) < 0);
    member *found = NULL;
    path_match best = UNLIKE;
    for (; low < bundle->by_key.count && strcmp(members[low]->key, key) == 0; low++) {
        const char *other = members[low]->file.path;
        path_match like = strcmp(other, from) == 0 ? UNLIKE : match_paths(path, other);
        if (like >= best && like != UNLIKE) {
            found = like > best || like == SAME ? members[low] : NULL;
            best = like;
        }
    }
    return found;
}

static void note_sought(wp_bundle *bundle, const char *path)
{
    for (size_t i = 0; i < bundle->sought_count; i++) {
        if (strcmp(bundle->sought[i], path) == 0) {
            return;
        }
    }
    if (bundle->sought_count < MOST_LISTED) {
        bundle->sought[bundle->sought_count++] = path;
    }
}

bool wp_find_companion(wp_import *import, const char *from, const char *name, wp_file *found)
{
    wp_bundle *bundle = bundle_of(import);
    *found = (wp_file){.path = bundle ? resolve(import, from, name) : NULL};
    const char *key = found->path ? key_of(import, found->path) : NULL;
    if (!key || !sort_members(bundle, import->problem)) {
        return false;
    }
    member *match = find_best_match(bundle, found->path, key, from);
    note_sought(bundle, match ? match->file.path : found->path);
    if (!match) {
        return true;
    }
    if (match_paths(found->path, match->file.path) == SAME_NAME && !match->is_warned_of) {
        wp_import_warn(import, "\"%.100s\" was taken for \"%.100s\"", match->file.path, name);
        match->is_warned_of = true;
    }
    if (!match->is_decoded &&
        !wp_decode_text(&match->file.content, &import->scratch, import->problem)) {
        return wp_fail_in_file(import, match->file.path);
    }
    match->is_decoded = true;
    *found = match->file;
    return true;
}

/* Appends a path as one shell word, if it fits and can be quoted safely. */
static void append_word(char *words, size_t size, const char *path)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/";
    size_t length = strlen(words);
    const char *quote = "";
    if (path[strspn(path, plain)] != '\0') {
        quote = strchr(path, '\'') ? "\"" : "'";
    }
    bool is_safe = *quote != '"' || !strpbrk(path, "\"$`!");
    if (is_safe && length + strlen(path) + sizeof " './'" <= size) {
        snprintf(words + length, size - length, " %s%s%s%s", quote, path[0] == '-' ? "./" : "",
                 path, quote);
    }
}

bool wp_fail_missing_companion(wp_import *import, const char *role, const wp_file *missing)
{
    char words[280] = "";
    import->is_problem_placed = true;
    append_word(words, sizeof words, import->path[0] != '\0' ? import->path : "MAP");
    append_word(words, sizeof words, missing->path);
    for (size_t i = 0; i < import->bundle->sought_count; i++) {
        const char *path = import->bundle->sought[i];
        if (strcmp(path, missing->path) != 0 && strcmp(path, import->path) != 0) {
            append_word(words, sizeof words, path);
        }
    }
    return wp_fail(import->problem, WP_INVALID_MAP,
                   "%s \"%.100s\" is needed, but was not sent. Send all in one archive: "
                   "tar -cf -%s | curl -T - URL",
                   role, missing->path, words);
}

bool wp_fail_in_file(wp_import *import, const char *path)
{
    wp_problem *problem = import->problem;
    if (path[0] != '\0' && !import->is_problem_placed) {
        import->is_problem_placed = true;
        char detail[sizeof problem->detail];
        memcpy(detail, problem->detail, sizeof detail);
        snprintf(problem->detail, sizeof problem->detail, "in %.100s: %.400s", path, detail);
    }
    return false;
}
