#include "store/sqlite_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/migration.h"

enum {
    APPLICATION_ID = 0x57415950, /* "WAYP" */
    APPLICATION_ID_OFFSET = 68,
    CHECKPOINT_PAGES = 1000,
    LONG_LOG_PAGES = 4000,
    LOG_RESERVE_BYTES = 1 << 20,
    READER_WAIT_MS = 100
};

/* The schema's version is how many of these a file has had. Add to the end, and change none. */
static const char *const migrations[WP_STORE_FORMAT] = {
    "CREATE TABLE bases ("
    " key INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, content TEXT NOT NULL);"
    "CREATE TABLE maps ("
    " id TEXT NOT NULL PRIMARY KEY, stamp INTEGER NOT NULL, version INTEGER NOT NULL,"
    " base INTEGER, is_fork INTEGER, source INTEGER, ttl_ms INTEGER, expires_ms INTEGER,"
    " head_checksum INTEGER NOT NULL, edits_checksum INTEGER, summary_checksum INTEGER,"
    " summary TEXT);"
    "CREATE TABLE edits (position INTEGER PRIMARY KEY, map TEXT NOT NULL, items TEXT NOT NULL);"
    "CREATE INDEX maps_that_exist ON maps (id) WHERE base IS NOT NULL;"
    "CREATE INDEX maps_by_base ON maps (base) WHERE base IS NOT NULL;"
    "CREATE INDEX maps_by_expiry ON maps (expires_ms) WHERE expires_ms > 0;"
    "CREATE INDEX edits_by_map ON edits (map)",

    "ALTER TABLE maps ADD COLUMN source_state INTEGER;"
    "ALTER TABLE maps ADD COLUMN source_ms INTEGER;"
    "CREATE TABLE service (served_ms INTEGER NOT NULL);"
    "INSERT INTO service VALUES (0)",
};

/* Reads the first entry of each table and index. Deeper damage is found by whoever reads it. */
static const char probe[] =
    "SELECT key FROM bases LIMIT 1;"
    "SELECT stamp FROM maps NOT INDEXED LIMIT 1;"
    "SELECT id FROM maps ORDER BY id LIMIT 1;"
    "SELECT id FROM maps INDEXED BY maps_that_exist WHERE base IS NOT NULL ORDER BY id LIMIT 1;"
    "SELECT base FROM maps INDEXED BY maps_by_base WHERE base IS NOT NULL LIMIT 1;"
    "SELECT expires_ms FROM maps INDEXED BY maps_by_expiry WHERE expires_ms > 0 LIMIT 1;"
    "SELECT position FROM edits NOT INDEXED LIMIT 1;"
    "SELECT map FROM edits INDEXED BY edits_by_map ORDER BY map LIMIT 1";

static bool refuse(wp_store_failure *failure, const char *cause)
{
    return wp_store_fail(failure, WP_STORE_UNAVAILABLE, "%s", cause);
}

/* SQLite may repair or checkpoint what it opens, so it is not shown another program's file. */
static bool check_header(int descriptor, wp_store_failure *failure)
{
    static const char magic[] = "SQLite format 3";
    unsigned char header[APPLICATION_ID_OFFSET + sizeof(uint32_t)] = {0};
    ssize_t length = pread(descriptor, header, sizeof header, 0);
    if (length <= 0) {
        return length == 0 || refuse(failure, strerror(errno));
    }
    if (memcmp(header, magic, sizeof magic) != 0) {
        return refuse(failure, "it is not an SQLite database");
    }
    if (length < (ssize_t)sizeof header) {
        return refuse(failure, "it is damaged (its header is cut short)");
    }
    uint32_t id = 0;
    memcpy(&id, header + APPLICATION_ID_OFFSET, sizeof id);
    return be32toh(id) == APPLICATION_ID || refuse(failure, "it is another application's database");
}

static bool claim(wp_sqlite_file *file, const char *path, wp_store_failure *failure)
{
    file->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY, 0644);
    struct stat status;
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0) {
        if (errno == EACCES || errno == EROFS) {
            return wp_store_fail(failure, WP_STORE_UNAVAILABLE,
                                 "it or its folder is read-only (%s)", strerror(errno));
        }
        return refuse(failure, errno == ENOENT ? "its folder does not exist" : strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return refuse(failure, "it is not a regular file");
    }
    /* Root could write to a read-only file, but the file's mode is respected. */
    if ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) {
        return refuse(failure, "it is read-only");
    }
    /* SQLite's own locks are of another kind, so this one keeps no other program out. */
    if (flock(file->descriptor, LOCK_EX | LOCK_NB) != 0) {
        return refuse(failure,
                      errno == EWOULDBLOCK ? "it is in use by another waypost" : strerror(errno));
    }
    return check_header(file->descriptor, failure);
}

static bool check_version(wp_sqlite *connection, uint64_t *version)
{
    *version = wp_sqlite_ask(connection, "PRAGMA user_version");
    return wp_store_check_format(&connection->sql.failure, *version, WP_COUNT(migrations));
}

static bool migrate(wp_sqlite *writer)
{
    uint64_t version = 0;
    if (!check_version(writer, &version)) {
        return false;
    }
    if (version == WP_COUNT(migrations)) {
        return wp_sqlite_script(writer, probe) &&
               wp_sqlite_script(writer, "SELECT served_ms FROM service");
    }
    wp_sqlite_script(writer, "BEGIN IMMEDIATE");
    for (size_t next = version; next < WP_COUNT(migrations); next++) {
        wp_sqlite_script(writer, migrations[next]);
    }
    if (version == 1 && wp_sqlite_script(writer, probe)) {
        wp_migrate_format_1(&writer->sql);
    }
    char sql[96];
    snprintf(sql, sizeof sql, "PRAGMA application_id = %d; PRAGMA user_version = %zu",
             APPLICATION_ID, WP_COUNT(migrations));
    wp_sqlite_script(writer, sql);
    wp_store_failure failure;
    bool is_migrated = writer->sql.dialect->end(&writer->sql, &failure);
    writer->sql.failure = failure;
    return is_migrated;
}

/* The store works without the reserve, so failures are passed over. */
static void reserve_log(const wp_sqlite_file *file)
{
    int log = open(file->log_path, O_WRONLY | O_CLOEXEC);
    if (log >= 0) {
        fallocate(log, FALLOC_FL_KEEP_SIZE, 0, LOG_RESERVE_BYTES);
        close(log);
    }
}

/* Restarts the write-ahead log, and frees its space beyond the reserve. Returns false if a reader
 * still needs the log. */
static bool empty_log(wp_sqlite_file *file)
{
    sqlite3 *handle = file->writer.handle;
    struct stat status;
    bool is_large = stat(file->log_path, &status) == 0 && status.st_size > LOG_RESERVE_BYTES;
    sqlite3_busy_timeout(handle, READER_WAIT_MS);
    int code = sqlite3_wal_checkpoint_v2(
        handle, NULL, is_large ? SQLITE_CHECKPOINT_TRUNCATE : SQLITE_CHECKPOINT_RESTART, NULL,
        NULL);
    sqlite3_busy_timeout(handle, WP_SQLITE_LOCK_WAIT_MS);
    reserve_log(file);
    return code == SQLITE_OK;
}

/* A passive checkpoint does not wait for readers, so constant reads could keep the log growing.
 * When the log is long, the checkpoint therefore waits for them. It does not wait at every commit,
 * since a reader may be a long backup. */
static int after_commit(void *context, sqlite3 *handle, const char *name, int log_pages)
{
    wp_sqlite_file *file = context;
    if (log_pages >= file->empty_log_at) {
        file->empty_log_at = LONG_LOG_PAGES + (empty_log(file) ? 0 : log_pages);
    } else if (log_pages >= CHECKPOINT_PAGES) {
        sqlite3_wal_checkpoint_v2(handle, name, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
    } else {
        file->empty_log_at = LONG_LOG_PAGES;
    }
    return SQLITE_OK;
}

static bool start_log(wp_sqlite_file *file)
{
    wp_sqlite *writer = &file->writer;
    if (!wp_sqlite_script(writer, "PRAGMA journal_mode = WAL") ||
        !wp_sqlite_ask(writer, "SELECT journal_mode = 'wal' FROM pragma_journal_mode")) {
        return refuse(&writer->sql.failure, "its file system cannot have a write-ahead log");
    }
    file->page_bytes = wp_sqlite_ask(writer, "PRAGMA page_size");
    file->empty_log_at = LONG_LOG_PAGES;
    sqlite3_wal_hook(writer->handle, after_commit, file);
    bool is_open =
        wp_sqlite_ask(writer, "PRAGMA page_count") > 0; /* the first read opens the log */
    reserve_log(file);
    return is_open;
}

static bool connect_both(wp_sqlite_file *file, const char *path, wp_store_failure *failure)
{
    /* The path is made absolute, so that SQLite cannot mistake it for a URI or for ":memory:". */
    char absolute[PATH_MAX];
    if (!realpath(path, absolute)) {
        return refuse(failure, strerror(errno));
    }
    snprintf(file->log_path, sizeof file->log_path, "%s-wal", absolute);
    int had_log = access(file->log_path, F_OK) == 0;
    if (wp_sqlite_connect(&file->writer, absolute) && migrate(&file->writer) && start_log(file) &&
        wp_sqlite_connect(&file->reader, absolute) && wp_sqlite_script(&file->reader, probe)) {
        return true;
    }
    *failure =
        wp_sql_is_sound(&file->writer.sql) ? file->reader.sql.failure : file->writer.sql.failure;
    if (file->writer.handle) {
        sqlite3_db_config(file->writer.handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log, NULL);
    }
    return false;
}

static bool connect_reader(wp_sqlite_file *file, const char *path, wp_store_failure *failure)
{
    char absolute[PATH_MAX];
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (file->descriptor < 0 || !realpath(path, absolute)) {
        return refuse(failure, strerror(errno));
    }
    if (!check_header(file->descriptor, failure)) {
        return false;
    }
    uint64_t version = 0;
    wp_sqlite *reader = &file->reader;
    if (wp_sqlite_connect(reader, absolute) && check_version(reader, &version) &&
        (version > 0 || refuse(&reader->sql.failure, "it is empty"))) {
        wp_sqlite_script(reader, probe);
    }
    reader->sql.is_format_1 = version == 1;
    return wp_sql_take_failure(&reader->sql, failure);
}

bool wp_sqlite_file_open(wp_sqlite_file *file, const char *path, bool is_read_only,
                         wp_store_failure *failure)
{
    *file = (wp_sqlite_file){0};
    if (is_read_only ? connect_reader(file, path, failure)
                     : claim(file, path, failure) && connect_both(file, path, failure)) {
        return true;
    }
    wp_sqlite_file_close(file);
    return false;
}

void wp_sqlite_file_close(wp_sqlite_file *file)
{
    wp_sqlite_close(&file->reader);
    wp_sqlite_close(&file->writer);
    /* Last, since closing any descriptor of a file drops SQLite's locks on it. */
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
}

static void grow_file(wp_sqlite_file *file)
{
    off_t needed = (off_t)(wp_sqlite_ask(&file->writer, "PRAGMA page_count") * file->page_bytes);
    struct stat status;
    if (fstat(file->descriptor, &status) != 0) {
        wp_fail_on_disk(&file->writer.sql.failure, errno);
    } else if (needed > status.st_size) {
        int error = posix_fallocate(file->descriptor, status.st_size, needed - status.st_size);
        if (error != 0) {
            /* posix_fallocate may have allocated a part of the space, which is given back. */
            bool is_restored = ftruncate(file->descriptor, status.st_size) == 0;
            wp_fail_on_disk(&file->writer.sql.failure, is_restored ? error : errno);
        }
    }
}

bool wp_sqlite_file_commit(wp_sqlite_file *file, wp_store_failure *failure)
{
    grow_file(file);
    bool is_durable = file->writer.sql.dialect->end(&file->writer.sql, failure);
    if (failure->outcome == WP_STORE_FULL) {
        empty_log(file);
    }
    return is_durable;
}
