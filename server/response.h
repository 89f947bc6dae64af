/* Sending a reply. */
#pragma once

#include "connection.h"

/* Queues the reply, whose bytes must last until the request is completed. */
enum MHD_Result wp_respond(wp_connection *connection, const wp_reply *reply);
