/* What is fuzzed. Each target takes any bytes, and fails the test if it breaks a promise. */
#pragma once

#include <stdbool.h>

#include "json/utf8.h"

/* The targets are "mesh", "request", "upload", and each map format. NULL after the last. */
const char *fuzz_target_name(size_t index);

/* False if there is no such target. */
bool fuzz_run(const char *target, wp_text input);

/* Frees what is kept from one input to the next. */
void fuzz_finish(void);

/* Shapes on a coarse lattice, built with a radius and without. */
void fuzz_mesh(wp_text input);

/* Requests, with a record separator (1E) between: each is a method, a space, a target, a line break
 * and a body. The maps "grid", "hex", "mesh", "graph" and "level" are there to be asked about. */
void fuzz_request(wp_text input);

/* A query string, a line break, and a file. With no format, it is unpacked and recognised. */
void fuzz_upload(const char *format, wp_text input);
