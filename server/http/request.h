/* Receives each request through MHD's callbacks: checks its headers, collects its body, and then
 * answers it or starts a job that will. The `context` of each callback is the wp_http. */
#pragma once

#include "http/connection.h"

void wp_http_on_connection(void *context, struct MHD_Connection *mhd, void **slot,
                           enum MHD_ConnectionNotificationCode change);
void *wp_http_on_target(void *context, const char *target, struct MHD_Connection *mhd);
enum MHD_Result wp_http_on_request(void *context, struct MHD_Connection *mhd, const char *url,
                                   const char *method, const char *version, const char *data,
                                   size_t *data_size, void **slot);
void wp_http_on_completed(void *context, struct MHD_Connection *mhd, void **slot,
                          enum MHD_RequestTerminationCode ending);
