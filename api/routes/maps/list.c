/* Listing maps: a page of the store's, merged with those in memory. */
#include "jobs/job.h"
#include "maps/summary.h"

enum {
    PAGE_BYTES = 512 << 10
};

typedef struct list_request {
    wp_argument after, limit;
} list_request;

static const wp_field list_fields[] = {
    {WP_ROW(list_request, after, WP_STRING, "The previous page's \"next\".")},
    {WP_ROW(list_request, limit, WP_INTEGER, "The most maps on a page."), .least = 1, .most = 1000,
     WP_DEFAULT(1000)},
    {0},
};

typedef struct listing {
    wp_store_request request;
    wp_job *job;
    char *line; /* The store's next line, with a NUL put after its id. */
    const char *line_end;
    size_t place; /* The place of the catalog's next entry. */
} listing;

static void discard(void *state)
{
    wp_store_request_free(&((listing *)state)->request);
}

/* Moves to the store's next line, or sets it to NULL. */
static void next_line(listing *list)
{
    wp_writer *content = &list->request.content;
    size_t offset = list->line_end ? (size_t)(list->line_end - content->bytes.items) + 1 : 0;
    size_t left = offset < content->bytes.count ? content->bytes.count - offset : 0;
    list->line = left > 0 ? content->bytes.items + offset : NULL;
    if (list->line) {
        const char *end = memchr(list->line, '\n', left);
        list->line_end = end ? end : list->line + left;
        *(char *)memchr(list->line, ' ', left) = '\0';
    }
}

/* The next entry whose map is in memory; NULL at the end. */
static const wp_entry *next_entry(listing *list, const wp_catalog *catalog)
{
    for (; list->place < catalog->entries.count; list->place++) {
        if (catalog->entries.items[list->place]->current.snapshot) {
            return catalog->entries.items[list->place];
        }
    }
    return NULL;
}

/* Writes the summary that comes next, and returns its id. */
static const char *write_next(listing *list, const wp_entry *entry, wp_writer *out)
{
    int order = entry ? -1 : 1; /* Below 0 if the entry comes first, and above if the line does. */
    if (entry && list->line) {
        order = strcmp(entry->id, list->line);
    }
    const char *id = order > 0 ? list->line : entry->id;
    wp_write_separator(out);
    size_t start = out->bytes.count;
    if (order > 0) {
        const char *summary = id + strlen(id) + 1;
        wp_write_bytes(out, summary, (size_t)(list->line_end - summary));
    } else {
        wp_write(out, "{");
        wp_write_summary(out, id, &entry->current, false);
        wp_write(out, "}");
        list->place++;
    }
    wp_summary_add_notice(&list->job->api->catalog.notices, id, out, start);
    if (order >= 0) {
        next_line(list);
    }
    return id;
}

static void write_page(listing *list)
{
    wp_job *job = list->job;
    const wp_catalog *catalog = &job->api->catalog;
    const wp_store_request *request = &list->request;
    wp_writer *out = &job->output;
    const char *last = NULL;
    list->place = wp_catalog_after(catalog, request->id);
    next_line(list);
    wp_write(out, "{\"maps\":[");
    bool has_more = false;
    for (size_t count = 0;; count++) {
        const wp_entry *entry = next_entry(list, catalog);
        /* If the store cut its page short, it may have maps that come before the next entry. */
        bool is_cut = !list->line && request->content.bytes.count >= PAGE_BYTES;
        has_more = entry || list->line || is_cut;
        if (!has_more || is_cut || count + 1 == request->list_count ||
            out->bytes.count >= PAGE_BYTES) {
            break;
        }
        last = write_next(list, entry, out);
    }
    wp_write(out, "],\"next\":");
    if (has_more && last) {
        wp_write_string(out, last);
    } else {
        wp_write(out, "null");
    }
    wp_write(out, "}");
}

static void after_listing(wp_store_request *request)
{
    listing *list = WP_CONTAINER(request, listing, request);
    wp_job *job = list->job;
    if (!wp_job_is_abandoned(job)) {
        if (request->outcome == WP_STORE_DONE) {
            write_page(list);
        } else {
            wp_fail_in_store(&job->problem, request);
        }
        wp_job_finish(job);
    }
    wp_job_drop(job);
}

static void handle_list(wp_job *job)
{
    listing *list = wp_job_create_state(job, sizeof *list, discard);
    if (!list) {
        return;
    }
    const list_request *request = job->request;
    wp_store *store = job->api->host->store;
    list->job = job;
    /* One more than a page, to learn whether there is another. */
    list->request = (wp_store_request){.action = WP_STORE_LIST,
                                       .id = request->after.json ? request->after.string : "",
                                       .list_count = (size_t)request->limit.number + 1,
                                       .list_bytes = PAGE_BYTES,
                                       .then = after_listing};
    job->holds++;
    if (store) {
        store->submit(store, &list->request);
    } else {
        after_listing(&list->request);
    }
}

const wp_route wp_list_maps_route = {
    .methods = WP_GET,
    .path = "/v1/maps",
    .name = "list_maps",
    .help = "List the maps, by id.",
    .fields = {{list_fields}},
    .request_size = sizeof(list_request),
    .reply = "MapList",
    .handle = handle_list,
};
