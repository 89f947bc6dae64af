/* Base64, as in RFC 4648. */
#pragma once

#include "json/writer.h"

void wp_write_base64(wp_writer *writer, wp_text bytes);

/* Puts what the text stands for at `bytes[*count]`, where there is room for three quarters of it,
 * and adds to `count`. White space is passed over. Returns how much of the text was read, which is
 * less than all if it has any other character. */
size_t wp_read_base64(wp_text text, char *bytes, size_t *count);
