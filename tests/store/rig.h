/* A store on the subject, with a loop to answer on and a date that the test sets. */
#pragma once

#include <stdatomic.h>

#include "harness.h"
#include "store/queue.h"
#include "subject.h"

#define NEVER_MS UINT64_C(1000000000)

extern atomic_uint_fast64_t rig_date_ms;
extern atomic_size_t rig_commit_count;

typedef struct call {
    wp_store_request request;
    char id[16];
    size_t turn; /* in the order of all answers, from 1; 0 until it is answered */
} call;

/* A new, empty store that never clears expired maps; and its end. */
void rig_begin(void);
void rig_end(void);

/* The same store again, as after a restart. */
void rig_stop(void);
void rig_start(uint64_t clear_every_ms);

/* Waits for the next notification of a shared store. */
wp_notification rig_await_notification(void);

/* Makes the next commit wait until it is let go. Returns once `first` is waiting in it. */
void rig_hold_commit(call *first);
void rig_let_go(void);

/* A write leaves the stamp after `stamp`, and ten times that as its version. A NULL text is empty.
 * A call lasts until the store stops. */
call *new_call(wp_store_action action, const char *id, uint64_t stamp);
call *new_put(const char *id, uint64_t stamp, uint64_t base, const char *content);
call *new_append(const char *id, uint64_t stamp, const char *edits);
call *new_touch(const char *id, uint64_t stamp, uint64_t expires_ms);

/* Adds that many bytes to a text. */
void pad(wp_writer *text, size_t length);

call *submit(call *sent);
wp_store_request *await(call *sent);

/* Each submits and waits. */
wp_store_outcome perform(call *sent);
wp_store_request *find(const char *id);
wp_store_request *read_base(uint64_t key);
wp_store_request *list(const char *after, size_t count, size_t bytes);

bool says(const wp_writer *text, const char *expected);

#define EXPECT(sent, expected)                                                                     \
    do {                                                                                           \
        call *expected_of = (sent);                                                                \
        REQUIRE(perform(expected_of) == (expected), "%s gave %d: %s", #sent,                       \
                expected_of->request.outcome, expected_of->request.cause);                         \
    } while (0)
