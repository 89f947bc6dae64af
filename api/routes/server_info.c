/* The routes that are about the server, not about a map. */
#include "jobs/job.h"

static void handle_health(wp_job *job)
{
    wp_write(&job->output, "{\"status\":\"ok\"}");
    wp_job_finish(job);
}

const wp_route wp_health_route = {
    .methods = WP_GET,
    .path = "/healthz",
    .name = "health",
    .help = "Check that the server is alive.",
    .reply = "Health",
    .handle = handle_health,
    .is_public = true,
};

static void handle_readiness(wp_job *job)
{
    if (job->api->is_draining) {
        wp_fail_stopping(&job->problem);
    }
    handle_health(job);
}

const wp_route wp_ready_route = {
    .methods = WP_GET,
    .path = "/readyz",
    .name = "ready",
    .help = "Check that the server takes requests: it is not stopping.",
    .reply = "Health",
    .handle = handle_readiness,
    .is_public = true,
};

static void handle_metrics(wp_job *job)
{
    job->output_type = "text/plain; version=0.0.4; charset=utf-8";
    job->output.meter = NULL; /* they are needed most when it is full */
    wp_write_metrics(&job->output, job->api);
    wp_job_finish(job);
}

const wp_route wp_metrics_route = {
    .methods = WP_GET,
    .path = "/metrics",
    .name = "metrics",
    .help = "Get the server's figures, for Prometheus.",
    .reply = "Metrics",
    .handle = handle_metrics,
    .is_text = true,
};

static void handle_limits(wp_job *job)
{
    wp_write(&job->output, "{");
#define WRITE_LIMIT(name, fallback, most, help)                                                    \
    wp_write_integer(wp_write_key(&job->output, #name), (int64_t)job->api->limits.name);
    WP_LIMITS(WRITE_LIMIT)
#undef WRITE_LIMIT
    wp_write(&job->output, "}");
    wp_job_finish(job);
}

const wp_route wp_limits_route = {
    .methods = WP_GET,
    .path = "/v1/limits",
    .name = "limits",
    .help = "List this server's limits.",
    .reply = "Limits",
    .handle = handle_limits,
};

static void handle_openapi(wp_job *job)
{
    wp_write_writer(&job->output, &job->api->openapi);
    wp_job_finish(job);
}

const wp_route wp_openapi_route = {
    .methods = WP_GET,
    .path = "/openapi.json",
    .name = "openapi",
    .help = "Get this description of the API.",
    .reply = "OpenApi",
    .handle = handle_openapi,
};
