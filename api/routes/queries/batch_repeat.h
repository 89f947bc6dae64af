/* Reads a batch's query straight from its text, if it repeats the query before it.
 *
 * Most long batches ask one question about many points. Parsing such a query, filling in its
 * defaults and resolving its movement options would cost more than an indexed search does. So if
 * its text differs from that of a query in hand only in its points and its id, just those are
 * read, into the request that is already prepared. Anything unusual, and anything wrong, is left
 * to the full reader, which alone words the refusals. */
#pragma once

#include "query/call.h"

/* The call holds the query whose text is `model_text`. If `text` repeats that query, this gives the
 * call its points, sets `id` to the JSON of its id if that differs, and returns true. Otherwise the
 * call must be prepared again before it is used. */
bool wp_batch_read_repeat(wp_call *call, wp_text model_text, wp_text text, wp_text *id);
