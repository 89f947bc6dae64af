/* Warnings of the links that a profile's agent cannot take, since it cannot stand at an end. */
#pragma once

#include "maps/document.h"

/* Adds a warning to a list of JSON strings for each profile that has such links. It looks only at
 * the spaces that have been built. */
void wp_write_unusable_links(wp_writer *warnings, wp_snapshot *snapshot);

/* Whether wp_write_unusable_links wrote this warning. */
bool wp_is_about_unusable_links(const char *warning);
