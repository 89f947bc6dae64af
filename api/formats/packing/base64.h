/* Base64, as in RFC 4648. */
#pragma once

#include "json/writer.h"

void wp_write_base64(wp_writer *writer, wp_text bytes);

/* Decodes the text to `bytes[*count]`, which must have room for three quarters of its length, and
 * adds to `count`. White space is skipped. Returns how much of the text was read, which is less
 * than all of it if it has an invalid character. */
size_t wp_read_base64(wp_text text, char *bytes, size_t *count);
