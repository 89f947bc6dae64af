/* The interface of a store, which keeps maps that outlast the process.
 *
 * A stored map is a base, which is a whole map as text, and the edits that have been made to it
 * since. Bases never change, and many maps may refer to one: a base lasts until none does. A store
 * keeps these texts and understands none of them.
 *
 * Each write names the stamp that it expects the map to have, and leaves a new one, so a write
 * that was prepared on any version but the stored one can never be applied. Stamps alone keep order
 * where several processes share a store. Its notifications only tell them when to look. */
#pragma once

#include <stdint.h>

#include "base/containers/list.h"
#include "engine/base/buffer.h"

enum {
    WP_MAX_ID_BYTES = 128
};

/* How a map relates to the file that it came from. The values are stored. */
typedef enum wp_source_state {
    WP_SOURCE_WRITTEN = 0,   /* it has had a write since, or it came from no file */
    WP_SOURCE_UNTOUCHED = 1, /* it is just what the file gave */
    WP_SOURCE_UNKNOWN = 2,   /* format version 1 did not record which */
} wp_source_state;

/* What is known of a map without reading it. Keys and stamps are below 2^63. */
typedef struct wp_map_head {
    uint64_t stamp; /* 0 if the id has never been stored */
    uint64_t version;
    bool exists; /* a deleted map keeps its stamp and version, and nothing else */
    bool is_fork;
    uint64_t base;       /* the key of the map's base */
    uint64_t source;     /* a fingerprint of the file that it is served from, or 0 */
    uint64_t ttl_ms;     /* 0 if it is kept for good */
    uint64_t expires_ms; /* since 1970, or 0. From then on the store treats the map as deleted. Any
                            time in which no process serves the store is added to this date */
    wp_source_state source_state;
    uint64_t source_ms; /* when that file was last modified, since 1970; 0 if that is unknown */
} wp_map_head;

typedef enum wp_store_action {
    /* Reads see every write that has been answered. */
    WP_STORE_FIND,      /* sets `head` and, if the map exists, `summary` and `edits`. A damaged map
                           still gives its `head`, so that it can be replaced or deleted. If it has
                           only been appended to since `expected_stamp`, the store may give just
                           the edits since then, and set `is_continued` */
    WP_STORE_READ_BASE, /* sets `content` to the base `head.base` */
    WP_STORE_LIST,      /* sets `content` to maps that exist and come after `id`, in byte order */

    /* Writes are applied in the order submitted, each whole or not at all, and are answered in that
     * order, once durable. All need `expected_stamp` to be the map's. */
    WP_STORE_PUT,    /* replaces all of the map: `head`, `summary` and `edits`, which may be empty.
                        `content`, unless it is empty, is the base, to be kept if it is new */
    WP_STORE_APPEND, /* replaces `head` (all but its base) and `summary`, and adds `edits`. The map
                        must not have been deleted */
    WP_STORE_DELETE, /* leaves only `head.stamp` and `head.version` */
    WP_STORE_TOUCH, /* moves `head.expires_ms` on, never back. The map must not have been deleted */
} wp_store_action;

typedef enum wp_store_outcome {
    WP_STORE_DONE,
    WP_STORE_CONFLICT, /* the map is not as expected */
    WP_STORE_NO_BASE,  /* the base is not stored, and was not given */
    WP_STORE_FULL,
    WP_STORE_DAMAGED,     /* what was to be read is not what was written */
    WP_STORE_IN_DOUBT,    /* the write may have been applied, or may yet be */
    WP_STORE_UNAVAILABLE, /* any other failure */
} wp_store_outcome;

typedef struct wp_store_request wp_store_request;

/* A request belongs to the store from its submission until `then` is called. Whoever submitted it
 * frees the texts. */
struct wp_store_request {
    wp_store_action action;
    const char *id;
    uint64_t expected_stamp;
    wp_map_head head;
    wp_writer summary;
    /* JSON values with commas between. Those that were appended are found joined in the same way,
     * in their order. */
    wp_writer edits;
    bool is_continued;
    /* A list is a line for each map: its id, a space and its summary, which has no line break. It
     * ends after `list_count` maps, or with the one that takes it to `list_bytes`. A map whose head
     * or summary is damaged is left out. */
    wp_writer content;
    size_t list_count;
    size_t list_bytes;
    bool lists_only_files; /* those maps that have a `source` */

    wp_store_outcome outcome;
    char cause[200];                         /* of a failure, for people */
    void (*then)(wp_store_request *request); /* on the loop */
    /* These are for the store's use. */
    wp_list_node link;
    uint64_t submitted_ns;
};

typedef enum wp_notification_kind {
    WP_NOTIFY_CHANGED,
    WP_NOTIFY_DELETED,
    WP_NOTIFY_CONTESTED, /* a write to the map has met a conflict */
    WP_NOTIFY_MISSED,    /* anything may have happened, to any map */
} wp_notification_kind;

/* Notifications tell what other processes have done to a shared store, in the order that they did
 * it. A process hears of its own write only if that write was in doubt. */
typedef struct wp_notification {
    wp_notification_kind kind;
    uint64_t version;
    char id[WP_MAX_ID_BYTES + 1];
} wp_notification;

typedef struct wp_store wp_store;

struct wp_store {
    /* On the loop. It does not fail, or call back before it returns. */
    void (*submit)(wp_store *store, wp_store_request *request);
    bool is_shared; /* other processes may write to it */

    /* The subscriber to notifications sets these, on the loop. */
    void (*hear)(void *listener, const wp_notification *notification);
    void *listener;
};

static inline void wp_store_request_free(wp_store_request *request)
{
    wp_writer_free(&request->summary);
    wp_writer_free(&request->edits);
    wp_writer_free(&request->content);
}
