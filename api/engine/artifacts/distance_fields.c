#include "engine/artifacts/distance_fields.h"

#include <string.h>

enum {
    KEPT_FIELDS = 256,
    WORK_PER_STEP = 512
};

/* Counts the flood as holding `bytes`. Returns the total of all floods, or 0 if nothing changed. */
static size_t count_as(wp_running_flood *running, wp_cache *cache, size_t bytes)
{
    size_t growth = bytes - running->counted_bytes; /* wraps around when the flood shrinks */
    running->counted_bytes = bytes;
    return growth == 0 ? 0 : atomic_fetch_add(&cache->flood_bytes, growth) + growth;
}

wp_status wp_running_flood_step(wp_running_flood *running, wp_cache *cache, uint64_t expansions)
{
    wp_flood *flood = running->flood;
    WP_TRY(flood->methods->step(flood, (wp_budget){WORK_PER_STEP, expansions}));
    if (flood->is_done) {
        count_as(running, cache, 0);
        return WP_OK;
    }
    size_t total_bytes = count_as(running, cache, wp_ref_bytes(flood));
    return total_bytes > cache->host->search_bytes ? WP_SCRATCH_FULL : WP_OK;
}

void wp_running_flood_free(wp_running_flood *running, wp_cache *cache)
{
    count_as(running, cache, 0);
    wp_flood_release(running->flood);
    running->flood = NULL;
}

bool wp_flood_keys_equal(const wp_flood_key *a, const wp_flood_key *b)
{
    size_t count = a->text.bytes.count;
    return count == b->text.bytes.count &&
           (count == 0 || memcmp(a->text.bytes.items, b->text.bytes.items, count) == 0) &&
           wp_space_keys_equal(&a->space_key, &b->space_key);
}

typedef struct field_artifact {
    wp_artifact artifact;
    wp_running_flood running;
    wp_flood_key key;
    char key_text[]; /* the bytes that the key points to */
} field_artifact;

static bool build_field(wp_artifact *artifact, const wp_slice *slice)
{
    wp_running_flood *running = &((field_artifact *)artifact)->running;
    while (!running->flood->is_done && artifact->status == WP_OK) {
        artifact->status = wp_cancel_poll(&artifact->demand.cancel);
        if (artifact->status == WP_OK) {
            artifact->status = wp_running_flood_step(running, artifact->cache, UINT64_MAX);
        }
        if (wp_slice_is_over(slice, slice->now_ns())) {
            break;
        }
    }
    return running->flood->is_done || artifact->status != WP_OK;
}

static void clear_field(wp_artifact *artifact)
{
    wp_running_flood_free(&((field_artifact *)artifact)->running, artifact->cache);
}

/* A flood fails only for want of memory or of demand, so no failure is kept. */
static bool finish_field(wp_artifact *artifact)
{
    if (artifact->status != WP_OK) {
        clear_field(artifact);
    }
    return artifact->status == WP_OK;
}

static const wp_artifact_methods field_methods = {
    .kind = WP_ARTIFACT_FIELD,
    .size = sizeof(field_artifact),
    .kept_count = KEPT_FIELDS,
    .build = build_field,
    .finish = finish_field,
    .clear = clear_field,
};

static field_artifact *find(const wp_snapshot *snapshot, const wp_flood_key *key)
{
    WP_LIST_EACH (link, &snapshot->artifacts[WP_ARTIFACT_FIELD]) {
        field_artifact *cached = (field_artifact *)wp_artifact_at(link);
        if (wp_flood_keys_equal(&cached->key, key)) {
            return cached;
        }
    }
    return NULL;
}

/* NULL when memory runs out. */
static field_artifact *add(wp_snapshot *snapshot, const wp_flood_key *key)
{
    size_t count = key->text.bytes.count;
    field_artifact *cached = (field_artifact *)wp_artifact_add(snapshot, &field_methods, count);
    if (cached) {
        cached->key.space_key = key->space_key;
        cached->key.text.bytes.items = memcpy(cached->key_text, key->text.bytes.items, count);
        cached->key.text.bytes.count = count;
    }
    return cached;
}

bool wp_distance_field_get(wp_cache *cache, wp_snapshot *snapshot, const wp_field_request *request,
                           const wp_flood **field)
{
    wp_running_flood *begun = request->begun;
    field_artifact *cached = find(snapshot, request->key);
    *field = NULL;
    if (!cached && begun->flood) {
        cached = add(snapshot, request->key);
    }
    if (!cached) {
        return true;
    }
    wp_artifact *artifact = &cached->artifact;
    wp_artifact_note_use(artifact, snapshot, request->arrived_ns);
    if (artifact->state == WP_ARTIFACT_ABSENT && begun->flood) {
        cached->running = *begun;
        *begun = (wp_running_flood){0};
        wp_artifact_build(artifact, cache, snapshot, request->requester.entry, false);
    }
    if (artifact->state == WP_ARTIFACT_BUILDING) {
        wp_demand_await(&artifact->demand, &request->requester);
        return false;
    }
    *field = wp_ref_retain(cached->running.flood);
    return true;
}
