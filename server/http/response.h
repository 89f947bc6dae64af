/* Replies, as MHD's responses. */
#pragma once

#include "http/connection.h"

/* The reply's body must last until the request ends. */
enum MHD_Result wp_respond(wp_connection *connection, const wp_reply *reply);

/* The same, with more headers: names and values, ending with NULL. */
enum MHD_Result wp_respond_with(wp_connection *connection, const wp_reply *reply,
                                const char *const *headers);
