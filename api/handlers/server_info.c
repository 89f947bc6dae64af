/* The routes that are about the server, not about a map. */
#include "handlers/handlers.h"
#include "jobs/job.h"

void wp_handle_health(wp_job *job)
{
    wp_write(&job->output, "{\"status\":\"ok\"}");
    wp_job_finish(job);
}

void wp_handle_limits(wp_job *job)
{
    wp_write(&job->output, "{");
#define WRITE_LIMIT(name, fallback, most, help)                                                    \
    wp_write_integer(wp_write_key(&job->output, #name), (int64_t)job->api->limits.name);
    WP_LIMITS(WRITE_LIMIT)
#undef WRITE_LIMIT
    wp_write(&job->output, "}");
    wp_job_finish(job);
}

void wp_handle_openapi(wp_job *job)
{
    wp_write_writer(&job->output, &job->api->openapi);
    wp_job_finish(job);
}
