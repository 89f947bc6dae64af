#include "metrics.h"

#include <stdio.h>

#include "routes/routes.h"
#include "service.h"

/* A reply has one of few statuses, so a route's are kept as they turn up. */
enum {
    MOST_STATUSES = 24
};

typedef struct wp_route_metrics {
    int statuses[MOST_STATUSES];
    uint64_t counts[MOST_STATUSES];
    wp_histogram times;
} row;

bool wp_metrics_init(wp_metrics *metrics)
{
    *metrics = (wp_metrics){0};
    while (wp_routes[metrics->route_count]) {
        metrics->route_count++;
    }
    metrics->routes = wp_allocate_zeroed(metrics->route_count + 1, sizeof(row));
    return metrics->routes != NULL;
}

void wp_metrics_free(wp_metrics *metrics)
{
    wp_free(metrics->routes);
}

void wp_api_count_reply(wp_api *api, const wp_reply *reply, uint64_t took_ns)
{
    size_t place = 0;
    while (wp_routes[place] && wp_routes[place] != reply->route) {
        place++;
    }
    row *tally = &api->metrics.routes[place];
    size_t i = 0;
    while (i + 1 < MOST_STATUSES && tally->counts[i] > 0 && tally->statuses[i] != reply->status) {
        i++;
    }
    tally->statuses[i] = reply->status;
    tally->counts[i]++;
    wp_histogram_add(&tally->times, took_ns);
}

static const char *route_name(size_t index)
{
    return wp_routes[index] ? wp_routes[index]->name : "other";
}

static void write_requests(wp_writer *out, const wp_metrics *metrics)
{
    char labels[96];
    wp_write_metric(out, "requests_total", "counter", "Replies, by route and HTTP status.");
    for (size_t route = 0; route <= metrics->route_count; route++) {
        const row *tally = &metrics->routes[route];
        for (size_t i = 0; i < MOST_STATUSES && tally->counts[i] > 0; i++) {
            snprintf(labels, sizeof labels, "route=\"%s\",status=\"%d\"", route_name(route),
                     tally->statuses[i]);
            wp_write_sample(out, "requests_total", labels, (double)tally->counts[i]);
        }
    }
    wp_write_metric(out, "request_duration_seconds", "histogram",
                    "From a request's first line until its reply begins.");
    for (size_t route = 0; route <= metrics->route_count; route++) {
        if (metrics->routes[route].times.count > 0) {
            snprintf(labels, sizeof labels, "route=\"%s\"", route_name(route));
            wp_write_histogram(out, "request_duration_seconds", labels,
                               &metrics->routes[route].times);
        }
    }
    wp_write_figure(out, "batch_queries_total", (double)metrics->batch_query_count,
                    "Queries that came in batches.");
}

static void write_cache(wp_writer *out, const wp_api *api)
{
    size_t map_count = 0;
    for (size_t i = 0; i < api->catalog.entries.count; i++) {
        map_count += api->catalog.entries.items[i]->current.snapshot != NULL;
    }
    wp_write_figure(out, "cache_maps", (double)map_count, "Maps in memory, forks included.");
    wp_write_figure(out, "cache_bytes", (double)wp_ref_total_bytes(),
                    "Memory of maps, spaces, fields and indexes.");
    wp_write_figure(out, "cache_limit_bytes", (double)api->host->cache_bytes, "Its bound.");
    wp_write_figure(out, "cache_trims_total", (double)api->catalog.trim_count,
                    "Times that the cache was full, and dropped what was least used.");
}

static void write_indexing(wp_writer *out, const wp_api *api)
{
    static const char *const endings[] = {"outcome=\"built\"", "outcome=\"given_up\"",
                                          "outcome=\"cancelled\""};
    wp_write_metric(out, "index_builds_total", "counter",
                    "Builds of a map's indexes that have ended.");
    for (size_t i = 0; i < WP_COUNT(endings); i++) {
        wp_write_sample(out, "index_builds_total", endings[i],
                        (double)api->catalog.indexer.ending_counts[i]);
    }
    wp_write_figure(out, "index_build_seconds_total", (double)api->catalog.indexer.worked_ns / 1e9,
                    "The time that they took.");
    wp_write_figure(out, "index_builds_running", api->catalog.indexer.artifact != NULL,
                    "Builds under way: 0 or 1.");
}

void wp_write_metrics(wp_writer *out, const wp_api *api)
{
    const wp_meter *requests = api->host->request_meter;
    wp_write_metric(out, "build_info", "gauge", "The release that is running.");
    wp_write_sample(out, "build_info", "version=\"" WP_VERSION "\"", 1);
    write_requests(out, &api->metrics);
    wp_write_figure(out, "streams", (double)api->stream_count, "Streams that are open.");
    wp_write_figure(out, "request_bytes", (double)atomic_load(&requests->bytes),
                    "Memory of the bodies, JSON and replies of requests in flight.");
    wp_write_figure(out, "request_limit_bytes", (double)requests->limit_bytes, "Its bound.");
    wp_write_figure(out, "allocated_bytes", (double)wp_memory_held_bytes(),
                    "All memory that Waypost's own code holds.");
    write_cache(out, api);
    write_indexing(out, api);
    api->host->write_metrics(api->host, out);
}
