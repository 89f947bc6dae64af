/* Validates UTF-8, and finds the invisible characters that a reader of text must skip. */
#pragma once

#include "engine/base/buffer.h"

/* The length of the character that begins the text, or 0 if that is not valid UTF-8. */
size_t wp_utf8_length(const char *bytes, size_t available);

/* The length of the variation selectors (U+FE0E, U+FE0F) that begin the text. Keyboards put such
 * an invisible character after a symbol, to say whether the symbol is drawn as an emoji. */
size_t wp_selectors_length(wp_text text);

/* The text without its byte order mark, if it begins with one. */
wp_text wp_without_bom(wp_text text);
