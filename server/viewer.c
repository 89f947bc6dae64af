#include "viewer.h"

#include <string.h>

/* Embedded by the build. It ends with a row whose name is NULL. */
extern const wp_site_file wp_viewer_files[];

/* The page may run its own files and talk to its own server, and no text may become markup. */
static const char policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

static const wp_site_file *find_file(const char *name, size_t length)
{
    for (const wp_site_file *file = wp_viewer_files; file->name; file++) {
        if (strlen(file->name) == length && memcmp(file->name, name, length) == 0) {
            return file;
        }
    }
    return NULL;
}

const wp_site_file *wp_viewer_find(const char *method, const char *target)
{
    static const char page[] = "index.html";
    static const char folder[] = "/viewer/";
    const wp_site_file *file = NULL;
    if (target[0] == '/' && (target[1] == '\0' || target[1] == '?')) {
        file = find_file(page, strlen(page));
    } else if (strncmp(target, folder, strlen(folder)) == 0) {
        const char *name = target + strlen(folder);
        file = find_file(name, strcspn(name, "?"));
    }
    return file && (strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0) ? file : NULL;
}

const char *wp_site_file_type(const wp_site_file *file)
{
    const char *extension = strrchr(file->name, '.');
    if (strcmp(extension, ".js") == 0) {
        return "text/javascript; charset=utf-8";
    }
    if (strcmp(extension, ".css") == 0) {
        return "text/css; charset=utf-8";
    }
    return strcmp(extension, ".svg") == 0 ? "image/svg+xml" : "text/html; charset=utf-8";
}

const char *const wp_viewer_headers[] = {
    "Content-Security-Policy",
    policy, //
    "X-Content-Type-Options",
    "nosniff", //
    "Referrer-Policy",
    "same-origin", //
    "Cache-Control",
    "no-cache", /* so that a browser never mixes the modules of two releases */
    NULL};
