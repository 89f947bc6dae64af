/* Sends one request again and again, and fails each of its allocations in turn. Each time:
 *
 * - the reply is the one that comes when nothing fails, or says that memory ran out: as a whole, in
 *   place of a batch's result, or as a stream's last event;
 * - the map is as it was, unless the reply says that it was written, and the store has the same;
 * - the request, sent again, gets its whole reply.
 *
 * The harness checks for leaks. */
#pragma once

#include <stdbool.h>

#include "json/text.h"

/* In all but `file`, ' stands for ". */
typedef struct shortage {
    const char *map;     /* what is uploaded first, as "m" */
    const char *request; /* a method, a space, and the target after /v1/maps */
    const char *body;    /* may be NULL */
    wp_text file;        /* in place of `body` */
    const char *edit;    /* the body of a PATCH that follows the upload; may be NULL */
    bool is_restarted;   /* so the request finds the map only in the store */
    bool is_indexed;     /* the request finds an index, or with wait=true builds one */
} shortage;

void fail_each_allocation(shortage trial);
