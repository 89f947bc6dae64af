#include "service.h"

#include "engine/catalog/eviction.h"
#include "engine/catalog/indexing.h"
#include "engine/writes/expiry.h"
#include "engine/writes/loading.h"
#include "maps/profiles.h"
#include "maps/stored_map.h"
#include "openapi/openapi.h"

wp_api *wp_api_create(wp_host *host, const wp_limits *limits)
{
    wp_json_setup();
    wp_api *api = WP_NEW(wp_api);
    if (!api) {
        return NULL;
    }
    api->host = host;
    api->limits = *limits;
    api->limits.request_bytes = host->request_meter->limit_bytes;
    wp_catalog_init(&api->catalog, host, &wp_native_codec);
    wp_cache_init(&api->catalog.cache, host, &api->limits, wp_catalog_evict, wp_indexing_resume);
    api->catalog.indexer.add_profiles = wp_profiles_plan_indexes;
    wp_expiry_init(&api->catalog);
    /* One for each thread, and some for searches that wait between slices. */
    api->searches = wp_search_pool_create(4 * (host->worker_count + 1), host->search_bytes);
    if (!api->searches || !wp_metrics_init(&api->metrics) || !wp_write_openapi(&api->openapi)) {
        wp_api_destroy(api);
        return NULL;
    }
    return api;
}

bool wp_api_add_notice(wp_api *api, const char *id, const char *text)
{
    return wp_notices_add(&api->catalog.notices, id, text);
}

void wp_api_drain(wp_api *api)
{
    api->is_draining = true;
}

void wp_api_stop(wp_api *api)
{
    wp_api_drain(api);
    atomic_store(&api->is_stopping, true);
    wp_indexing_stop(&api->catalog);
    wp_catalog_stop(&api->catalog);
}

void wp_api_close(wp_api *api)
{
    wp_indexing_stop(&api->catalog);
    wp_loads_cancel(&api->catalog);
    wp_catalog_close(&api->catalog);
}

void wp_api_destroy(wp_api *api)
{
    if (api) {
        wp_api_close(api);
        wp_search_pool_destroy(api->searches);
        wp_writer_free(&api->openapi);
        wp_metrics_free(&api->metrics);
        wp_free(api);
    }
}
