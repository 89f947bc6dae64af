/* libarchive is given no filters, so it runs no program, and it is never asked to write to disk. */
#include "formats/packing/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>

#include "formats/packing/companions.h"
#include "formats/packing/inflate.h"

enum {
    TAR_MAGIC_OFFSET = 257
};

static const char empty_zip[] = "PK\5\6";

typedef struct reader {
    wp_import *import;
    struct archive *archive;
    bool is_zip;
    const char *name; /* of the current file */
    size_t size;
} reader;

static bool is_zip(wp_text content)
{
    return wp_starts_with(content, "PK\3\4") || wp_starts_with(content, empty_zip);
}

/* A tar header has a NUL after its name, which distinguishes it from text that happens to say
 * "ustar". */
bool wp_is_archive(wp_text content)
{
    return is_zip(content) || (content.length > TAR_MAGIC_OFFSET &&
                               wp_starts_with(wp_text_after(content, TAR_MAGIC_OFFSET), "ustar") &&
                               memchr(content.bytes, '\0', TAR_MAGIC_OFFSET));
}

static bool fail(const reader *r)
{
    const char *cause = archive_error_string(r->archive);
    if (archive_errno(r->archive) == ENOMEM) {
        return wp_check(r->import->problem, WP_NO_MEMORY);
    }
    wp_fail(r->import->problem, WP_INVALID_MAP,
            "the %s is damaged, cut short or of a rare kind: %s", r->is_zip ? "zip" : "tar",
            cause ? cause : "a file is not of the size announced");
    return wp_fail_in_file(r->import, r->name ? r->name : "");
}

/* A tar stores its files uncompressed, so they are used in place and not copied. */
static bool add_in_place(reader *r)
{
    const void *bytes = "";
    size_t length = 0;
    la_int64_t offset = 0;
    if (r->size > 0 &&
        archive_read_data_block(r->archive, &bytes, &length, &offset) != ARCHIVE_OK) {
        return fail(r);
    }
    wp_text whole = r->import->content;
    uintptr_t start = (uintptr_t)bytes - (uintptr_t)whole.bytes;
    bool is_inside = r->size == 0 || (start <= whole.length && length <= whole.length - start);
    return length == r->size && is_inside
               ? wp_bundle_add(r->import, r->name, (wp_text){bytes, length})
               : fail(r);
}

/* Asking for a byte too many takes libarchive to the file's end, where it checks the sum. */
static bool add_unpacked(reader *r)
{
    char *bytes = wp_arena_allocate(&r->import->scratch, r->size + 1, 1);
    if (!bytes) {
        return wp_check(r->import->problem, WP_NO_MEMORY);
    }
    return archive_read_data(r->archive, bytes, r->size + 1) == (la_ssize_t)r->size
               ? wp_bundle_add(r->import, r->name, (wp_text){bytes, r->size})
               : fail(r);
}

static bool count_size(reader *r)
{
    return wp_count_unpacked(r->import, r->size);
}

static bool is_wanted(struct archive_entry *entry)
{
    const char *path = archive_entry_pathname(entry);
    if (!path || archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry)) {
        return false;
    }
    wp_text name = {wp_last_name(path), strlen(wp_last_name(path))};
    return !wp_starts_with(name, "._") && !wp_text_is(name, ".DS_Store") && name.length > 0;
}

static bool visit_files(reader *r, bool (*visit)(reader *r))
{
    wp_text content = r->import->content;
    int status = r->is_zip ? archive_read_support_format_zip_seekable(r->archive)
                           : archive_read_support_format_tar(r->archive);
    if (status != ARCHIVE_OK ||
        archive_read_open_memory(r->archive, content.bytes, content.length) != ARCHIVE_OK) {
        return fail(r);
    }
    struct archive_entry *entry = NULL;
    while ((status = archive_read_next_header(r->archive, &entry)) == ARCHIVE_OK ||
           status == ARCHIVE_WARN) {
        archive_clear_error(r->archive);
        if (archive_entry_is_encrypted(entry)) {
            return wp_fail(r->import->problem, WP_INVALID_MAP,
                           "the zip has a password: make one without");
        }
        r->name = archive_entry_pathname(entry);
        r->size = (size_t)archive_entry_size(entry);
        if (is_wanted(entry) && !visit(r)) {
            return false;
        }
        r->name = NULL;
    }
    return status == ARCHIVE_EOF || fail(r);
}

static bool visit_archive(wp_import *import, bool (*visit)(reader *r))
{
    reader r = {import, archive_read_new(), is_zip(import->content)};
    bool ok = r.archive ? visit_files(&r, visit) : wp_check(import->problem, WP_NO_MEMORY);
    archive_read_free(r.archive);
    return ok;
}

/* libarchive gives names in the thread's locale, and in the C locale drops those outside ASCII. */
bool wp_read_archive(wp_import *import)
{
    if (wp_starts_with(import->content, empty_zip)) {
        return true;
    }
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    bool ok = is_zip(import->content)
                  ? visit_archive(import, count_size) && visit_archive(import, add_unpacked)
                  : visit_archive(import, add_in_place);
    if (utf8) {
        uselocale(before);
        freelocale(utf8);
    }
    return ok;
}

static la_ssize_t take_bytes(struct archive *archive, void *out, const void *bytes, size_t length)
{
    (void)archive;
    wp_write_bytes(out, bytes, length);
    return (la_ssize_t)length;
}

static bool write_file(struct archive *archive, struct archive_entry *entry, const wp_file *file)
{
    archive_entry_set_pathname(entry, file->path);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, (la_int64_t)file->content.length);
    return archive_write_header(archive, entry) >= ARCHIVE_WARN &&
           archive_write_data(archive, file->content.bytes, file->content.length) >= 0;
}

bool wp_write_archive(wp_writer *out, const wp_file *files, size_t count, wp_problem *problem)
{
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    bool ok = archive && entry && archive_write_set_format_gnutar(archive) == ARCHIVE_OK &&
              archive_write_open(archive, out, NULL, take_bytes, NULL) == ARCHIVE_OK;
    for (size_t i = 0; ok && i < count; i++) {
        ok = write_file(archive, entry, &files[i]);
    }
    ok = ok && archive_write_close(archive) == ARCHIVE_OK;
    archive_entry_free(entry);
    archive_write_free(archive);
    return wp_check_memory(problem, ok) && wp_check_writer(problem, out);
}
