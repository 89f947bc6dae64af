#include "preload.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "catalog/catalog.h"
#include "formats/format.h"
#include "framing.h"
#include "log.h"

static bool read_file(const char *path, const wp_limits *limits, wp_writer *content,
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

static void ignore_news(void *client)
{
    (void)client;
}

static void upload(wp_api *api, uv_loop_t *loop, const char *path, wp_request *request)
{
    wp_job *job = wp_api_start_job(api, request, ignore_news, NULL);
    if (!job) {
        wp_log("skipped %s: %s", path, wp_status_message(WP_NO_MEMORY));
        return;
    }
    while (!wp_job_reply(job)) {
        uv_run(loop, UV_RUN_ONCE);
    }
    const wp_reply *reply = wp_job_reply(job);
    if (reply->status == MHD_HTTP_CREATED) {
        wp_log("serving %s as %s", path, request->target);
    } else if (reply->status == MHD_HTTP_PRECONDITION_FAILED) {
        wp_log("skipped %s: another file is served as %s", path, request->target);
    } else {
        wp_log("skipped %s: %.*s", path, (int)reply->body.length - 1, reply->body.bytes);
    }
    wp_job_release(job);
}

static void load(wp_api *api, uv_loop_t *loop, const char *folder, const char *name,
                 const wp_limits *limits)
{
    static const char prefix[] = "/v1/maps/";
    char path[PATH_MAX];
    char target[sizeof prefix + NAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    snprintf(target, sizeof target, "%s%.*s", prefix, (int)(strrchr(name, '.') - name), name);
    wp_request request = {.method = "PUT", .target = target, .if_none_match = "*"};
    wp_problem problem;
    if (wp_check_map_id(target + strlen(prefix), &problem) &&
        read_file(path, limits, &request.body, &problem)) {
        upload(api, loop, path, &request);
    } else {
        wp_log("skipped %s: %s", path, problem.detail);
    }
    wp_writer_free(&request.body);
}

static int is_map_file(const struct dirent *entry)
{
    const char *extension = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && extension && wp_is_map_extension(extension);
}

bool wp_preload(wp_api *api, uv_loop_t *loop, const char *folder, const wp_limits *limits)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_map_file, alphasort);
    if (count < 0) {
        wp_log("--maps: cannot read %s: %s", folder, strerror(errno));
        return false;
    }
    if (count == 0) {
        wp_log("--maps: there is no map file in %s", folder);
    }
    for (int i = 0; i < count; i++) {
        load(api, loop, folder, entries[i]->d_name, limits);
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}
