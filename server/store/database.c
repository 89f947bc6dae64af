#include "store/database.h"

#include "log.h"
#include "json/text.h"

static bool is_postgres(const char *location)
{
    return wp_starts_with(wp_text_of(location), "postgresql://") ||
           wp_starts_with(wp_text_of(location), "postgres://");
}

/* A mistyped URL, or libpq's keywords, would make a file with a password in its name. */
static bool is_path(const char *location)
{
    static const char *const marks[] = {"://", "postgres:", "postgresql:", "dbname=", "password="};
    for (size_t i = 0; i < WP_COUNT(marks); i++) {
        if (strstr(location, marks[i])) {
            return false;
        }
    }
    return location[0] != '\0';
}

bool wp_check_location(const char *location, const char *what)
{
    if (!is_postgres(location) && !is_path(location)) {
        wp_log("%s: expected the path of an SQLite file, or a URL that starts with postgresql://",
               what);
        return false;
    }
    return true;
}

const char *wp_location_name(const char *location)
{
    return is_postgres(location) ? "the PostgreSQL database" : location;
}

wp_database *wp_database_open(const char *location, wp_database_options options,
                              wp_store_failure *failure)
{
    return is_postgres(location) ? wp_postgres_open(location, options, failure)
                                 : wp_sqlite_open(location, options, failure);
}
