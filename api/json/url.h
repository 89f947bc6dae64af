/* Reading a URL's parts. They arrive undecoded, so "%2F" is not a slash and "%00" cuts nothing. */
#pragma once

#include "json/fields.h"

/* A NUL-terminated copy in `arena`, with escapes decoded. NULL on failure. */
char *wp_url_decode(wp_arena *arena, wp_text text, bool plus_is_space, wp_problem *problem);

/* Reads the fields of a query string. Each value is turned into the JSON that a body would have
 * held, so both forms meet the same checks. */
bool wp_url_read_fields(const wp_fields *fields, void *arguments, const char *query,
                        wp_arena *arena, wp_problem *problem);
