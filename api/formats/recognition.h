/* Recognises a file's format from its content. */
#pragma once

#include "formats/reader.h"

/* Sets the import's `format` and `json`, and decodes its content if that is text. */
bool wp_recognise(wp_import *import);

/* Advice for a file that could not be read, if its format may have been mistaken; else NULL. */
const char *wp_recognition_doubt(const wp_import *import);

/* Whether a JSON object has a field that describes a native map. */
bool wp_has_native_field(json_t *object);
