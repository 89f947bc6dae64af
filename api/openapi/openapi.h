/* The OpenAPI 3.1 document. Requests are described from the table of routes, and replies by the
 * schemas in schemas.json. */
#pragma once

#include "json/writer.h"

/* False when memory runs out. */
bool wp_write_openapi(wp_writer *out);
